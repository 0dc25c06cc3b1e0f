//! What the fuzz targets work in: a throwaway user, or an engine that needs no files.

use std::path::PathBuf;
use std::time::Duration;

use mem_core::store::InMemoryStore;
use mem_core::{Context, Draft, Engine, Origin, Project, Timestamp};
use mem_hooks::Host;
use mem_store::{Environment, Home};

/// Memories that give the guard and the ranking something to find.
const RULES: [&str; 4] = [
    "Use pnpm, not npm.",
    "Use uv, never pip.",
    "日期处理用 date-fns，不用 moment",
    "Never edit src/generated/api.ts.",
];

/// The time of every run, so that a finding can be repeated.
pub fn now() -> Timestamp {
    Timestamp::constant(1_780_000_000, 0)
}

/// An engine with a few rules, and the context of their project.
pub fn engine() -> (Engine, Context) {
    let mut engine = Engine::new(InMemoryStore::default());
    let cx = Context::new(Some(Project::named("shop")), now());
    remember_rules(&mut engine, &cx);
    (engine, cx)
}

fn remember_rules(engine: &mut Engine, cx: &Context) {
    for rule in RULES {
        engine.remember(cx, &Draft::new(rule, Origin::Direct)).unwrap();
    }
}

/// A user with one project and no model, in a temporary folder. No worker can start there.
pub struct User {
    _folder: tempfile::TempDir,
    /// The user's places.
    pub host: Host,
    /// The project's folder.
    pub project: PathBuf,
}

impl Default for User {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = folder.path().join("shop");
        std::fs::create_dir(&project).unwrap();
        let mut environment = Environment::new(folder.path());
        environment.hook_deadline = Duration::MAX;
        let mut host = Host::from_variables(environment, folder.path().join("absent"), |_| None);
        host.start = Some(project.clone());
        Self { _folder: folder, host, project }
    }
}

impl User {
    /// The user's home, after saving a few rules in it.
    pub fn home_with_rules(&self) -> Home {
        let mut home = Home::open(&self.host.environment).unwrap();
        let place = home.locate(&self.project).unwrap();
        let cx = home.context(Some(&place), now());
        remember_rules(&mut home.engine, &cx);
        home
    }
}

/// Panics unless `injected` is empty, or one fence of a size that the client accepts.
pub fn assert_fenced(injected: &str) {
    assert_eq!(injected.matches("</mem-notes").count(), usize::from(!injected.is_empty()));
    assert!(injected.encode_utf16().count() < 10_000);
    assert!(!injected.contains('\x1b'));
}
