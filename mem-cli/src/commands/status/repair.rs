//! What `--fix` does. No repair loses a memory or undoes a choice of the person's.

use std::path::PathBuf;

use anyhow::{Result, bail};
use jiff::Timestamp;
use mem_core::store::Store;
use mem_hooks::install::{Client, inspect, install};
use mem_hooks::worker::{self, History};
use mem_store::SqliteStore;
use mem_store::config::Config;

use super::check::Check;
use super::diagnosis::{self, Diagnosis};
use super::{history, permissions};
use crate::app::Launch;
use crate::commands::init;
use crate::view;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Repair {
    Permissions,
    Wipe,
    Index,
    HistoryIndex,
    DamagedHistory,
    Model,
    Vectors,
    Install(Client),
    /// Reads the known transcripts, and these.
    Scan(Vec<PathBuf>),
}

/// Does each repair once, and returns how things then are and what was done.
pub(super) fn mend(launch: &Launch) -> (Diagnosis, Vec<String>) {
    let (mut tried, mut done, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    // Mending one link can bring the next into sight.
    loop {
        let (mut diagnosis, before) = (diagnosis::examine(launch), tried.len());
        for repair in diagnosis.checks.iter().filter_map(|check| check.repair.as_ref()) {
            if !tried.contains(repair) {
                tried.push(repair.clone());
                match repair.run(launch) {
                    Ok(outcome) => done.extend(outcome),
                    Err(cause) => failures.push(Check::failure("repair", cause.root_cause())),
                }
            }
        }
        if tried.len() == before {
            diagnosis.checks.extend(failures);
            return (diagnosis, done);
        }
    }
}

impl Repair {
    /// What it did, if anything.
    fn run(&self, launch: &Launch) -> Result<Option<String>> {
        let environment = &launch.host.environment;
        let database = Config::read(environment).unwrap_or_default().database(environment);
        let open = || launch.clone().open();
        Ok(Some(match self {
            Self::Permissions => {
                let count = permissions::mend(environment, &database)?;
                format!("made {} private", view::count(count, "path"))
            }
            Self::Wipe => {
                SqliteStore::open(&database)?.scrub()?;
                "wiped the database's free pages".to_owned()
            }
            Self::Index => {
                // Without settings the emptied index could not be filled again.
                Config::read(environment)?;
                SqliteStore::open(&database)?.reset_index()?;
                open()?;
                "rebuilt the indexes".to_owned()
            }
            Self::HistoryIndex => {
                open()?.home.stored_history()?.map(|mut it| it.rebuild_index()).transpose()?;
                "rebuilt the history's indexes".to_owned()
            }
            Self::DamagedHistory => history::start_afresh(&mut open()?)?,
            Self::Model => {
                init::fetch_model(&mut open()?)?;
                "fetched the model again".to_owned()
            }
            Self::Vectors => {
                open()?.embed_missing()?;
                "added the missing vectors".to_owned()
            }
            Self::Install(client) => return reinstall(*client, launch),
            Self::Scan(transcripts) => return scan(transcripts, launch),
        }))
    }
}

fn reinstall(client: Client, launch: &Launch) -> Result<Option<String>> {
    let (host, root) = (&launch.host, mem_store::main_folder(&launch.folder));
    let mut files = Vec::new();
    for scope in inspect(client, &host.places, &root).scopes {
        let plan = install(client, &scope, &host.places, &host.binary)?;
        files.extend(plan.changes().iter().map(|change| change.file.display().to_string()));
        plan.apply(&host.environment.backups())?;
    }
    Ok((!files.is_empty()).then(|| format!("installed mem again in {}", files.join(", "))))
}

fn scan(transcripts: &[PathBuf], launch: &Launch) -> Result<Option<String>> {
    let mut app = launch.clone().open()?;
    let history = History::Only(transcripts);
    let report = worker::scan(&mut app.home, &app.host, history, Timestamp::now, |_| {})?;
    if let Some(failure) = report.failures.first() {
        bail!("{failure}");
    }
    let read = view::count(report.transcripts, "transcript");
    let learned = view::count(report.learned.len(), "memory");
    Ok((report.transcripts > 0).then(|| format!("read {read}, and learned {learned}")))
}
