//! A home with a given number of memories in one project. Embedding them takes minutes, so the
//! database is kept in the target folder, and each run works on a copy.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use mem_core::{Engine, ImportOptions, Project};
use mem_store::model::Model;
use mem_store::{Environment, Home, SqliteStore};
use tempfile::TempDir;

use crate::{baseline, corpus};

pub(crate) struct Fixture {
    _folder: TempDir,
    pub(crate) size: usize,
    pub(crate) binary: PathBuf,
    pub(crate) environment: Environment,
    pub(crate) project: PathBuf,
    pub(crate) baseline: PathBuf,
}

/// Builds the `mem` program as `cargo install` would.
pub(crate) fn build_mem() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    // Cargo describes this package in variables that `ring` watches, so passing them on would rebuild it each time.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    let built = cargo.args(["build", "--release", "-p", "mem-cli"]).status()?;
    ensure!(built.success(), "mem does not build");
    Ok(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("release").join("mem"))
}

impl Fixture {
    pub(crate) fn open(size: usize, binary: &Path) -> Result<Self> {
        Self::open_in(size, binary, None)
    }

    /// With the memories in the project at `project`, or else in a new repository.
    pub(crate) fn open_in(size: usize, binary: &Path, project: Option<&Path>) -> Result<Self> {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let mut environment = Environment::new(folder.path());
        environment.cache =
            Environment::from_variables(|name| std::env::var_os(name), TimeZone::UTC)?.cache;
        Home::open(&environment)?.install_model(&mut |_| {})?;
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("memories-{size}"));
        if !kept.exists() {
            eprintln!("Embedding {size} memories, once, into {}.", kept.display());
            generate(size, &environment.cache, &kept)?;
        }
        std::fs::copy(kept.join("memories.db"), environment.home.join("memories.db"))?;

        let shop = folder.path().join("shop");
        ensure!(
            Command::new("git").args(["init", "--quiet"]).arg(&shop).status()?.success(),
            "git init failed"
        );
        let project = project.map_or(shop, Path::to_owned);
        let mut home = Home::open(&environment)?;
        // The folder becomes the project that the memories were imported into.
        let place = home.locate(&project)?;
        let cx = home.context(Some(&place), Timestamp::now());
        home.engine.merge_projects(&cx, &place.project, &Project::named("shop"))?;
        home.catch_up(cx.now, |_| {})?;
        home.rebuild_mirror(cx.now)?;
        // Otherwise the system writes all this to disk while the first rows are timed.
        Command::new("sync").status()?;
        Ok(Self {
            _folder: folder,
            size,
            binary: binary.to_owned(),
            environment,
            project,
            baseline: kept.join("baseline.db"),
        })
    }

    /// `program` in the project's folder, seeing nothing of the real home.
    pub(crate) fn command(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.project).env_clear();
        command
            .env("HOME", &self.environment.user_home)
            .env("MEM_CACHE", &self.environment.cache)
            .env("PATH", "/usr/bin:/bin");
        command
    }

    pub(crate) fn mem(&self, arguments: &[&str]) -> Command {
        self.command(&self.binary, arguments)
    }
}

fn generate(size: usize, cache: &Path, target: &Path) -> Result<()> {
    let partial = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let model = Model::open(cache)?.context("the model is missing")?;
    let embedder = baseline::Recorder::new(model, &partial.path().join("baseline.db"))?;
    let mut engine = Engine::new(SqliteStore::open(&partial.path().join("memories.db"))?)
        .with_embedder(embedder);
    let cx = mem_core::Context::new(Some(Project::named("shop")), Timestamp::now());
    let mut options = ImportOptions::default();
    options.mine = true;
    // Now and then two numbers give the same text.
    let (mut added, mut next) = (0, 0);
    while added < size {
        let numbers = next..next + size - added;
        next = numbers.end;
        added += engine.import(&cx, numbers.map(corpus::memory).collect(), options, |_| {})?.added;
    }
    drop(engine);
    Ok(std::fs::rename(partial.keep(), target)?)
}
