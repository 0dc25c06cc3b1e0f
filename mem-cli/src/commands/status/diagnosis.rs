//! The links from the client to the memories, in order. Each is checked as far as the broken ones before it allow.

use std::path::Path;

use mem_store::config::Config;
use mem_store::{Environment, Error, Home, SqliteStore};

use super::check::{Check, Level};
use super::contents::Contents;
use super::repair::Repair;
use super::{activity, clients, history, llm, mirror, model, permissions, remotes};
use crate::app::{App, Launch};

pub(super) struct Diagnosis {
    pub(super) checks: Vec<Check>,
    /// `None` if the home cannot be read.
    pub(super) contents: Option<Contents>,
}

pub(super) fn examine(launch: &Launch) -> Diagnosis {
    let environment = &launch.host.environment;
    let config = Config::read(environment);
    let database = config.as_ref().unwrap_or(&Config::default()).database(environment);
    let mut opened = config.is_ok().then(|| launch.clone().open());
    let mirrored = opened.iter_mut().flatten().next().map(|app| mirror::check(&mut app.home));
    let app = opened.as_ref().and_then(|opened| opened.as_ref().ok());
    let home = app.map(|app| &app.home);

    let server = home.and_then(Home::server);
    let mut stored = match &opened {
        Some(Err(cause)) => Check::failure("database", cause),
        None if !database.exists() => Check::note("database", "not checked, for want of settings"),
        _ => server.map_or_else(|| verify(&database), |server| Check::ok("database", server)),
    };
    let contents = app.map(Contents::of).transpose().unwrap_or_else(|cause| {
        if stored.level == Level::Ok {
            stored = Check::failure("database", cause);
        }
        None
    });

    let mut checks = vec![folder(environment), settings(environment, config.as_ref().err())];
    checks.extend(permissions::check(environment, &database));
    // While the database is broken, so is whatever reads it.
    let mirrored = mirrored.filter(|_| stored.level != Level::Broken);
    checks.push(stored);
    let left_behind = home.and_then(|home| home.left_behind().ok()?);
    checks.extend(left_behind.map(|news| Check::advice("storage", &news)));
    checks.extend(mirrored.into_iter().flatten());
    checks.extend(home.map(history::check));
    checks.extend(model::check(environment, config.as_ref().ok(), home));
    let (wired, hooked) = clients::check(launch);
    checks.extend(wired);
    checks.extend(app.map(project));
    checks.extend(app.into_iter().flat_map(remotes::check));
    checks.extend(environment.off.then(|| {
        Check::note("MEM_OFF", "it is set, so sessions from this shell get and leave no memories")
            .remedy("unset it to use mem")
    }));
    checks.extend(config.iter().filter(|config| !config.recall.inject).map(|_| {
        Check::note("recall", "`recall.inject` is false, so nothing reaches the model unasked")
            .remedy("to get the briefing and notes, set it to true in the settings")
    }));
    checks.extend(activity::check(&launch.host, home, &hooked));
    checks.extend(home.map(llm::check));
    checks.extend(contents.iter().flat_map(Contents::checks));
    Diagnosis { checks, contents }
}

fn folder(environment: &Environment) -> Check {
    let path = environment.home.display();
    if environment.home.is_file() {
        Check::broken("home", format!("{path} is a file"), "move it, or set MEM_HOME to a folder")
    } else {
        Check::ok("home", format!("{path} (mem {})", env!("CARGO_PKG_VERSION")))
    }
}

fn settings(environment: &Environment, failure: Option<&Error>) -> Check {
    let path = environment.config_file();
    match failure {
        Some(cause) => Check::failure("settings", cause),
        None if path.exists() => Check::ok("settings", path.display()),
        None => Check::ok("settings", "the defaults"),
    }
}

fn verify(database: &Path) -> Check {
    match SqliteStore::open(database).and_then(|store| store.verify()) {
        // Whether free pages hold old text cannot be seen, so `--fix` always wipes them.
        Ok(()) => Check::ok("database", database.display()).repair(Repair::Wipe),
        Err(cause @ Error::StaleIndex(_)) => {
            Check::failure("database", cause).repair(Repair::Index)
        }
        Err(cause) => Check::failure("database", cause),
    }
}

fn project(app: &App) -> Check {
    let (name, root) = (&app.place.project.name, app.place.root.display());
    if app.place.ignored {
        let detail = format!("{root} is ignored, so mem neither records nor recalls here");
        let remedy = "to use mem here, change `capture.ignore` in the settings";
        Check::note("project", detail).remedy(remedy)
    } else if let Ok(Some(hint)) = app.home.project_hint(&app.place) {
        Check::advice("project", &format!("{name}, at {root}: {hint}"))
    } else {
        Check::ok("project", format!("{name}, at {root}"))
    }
}
