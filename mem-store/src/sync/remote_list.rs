//! The home's `sync/` folder: the remotes that it remembers, and the lock that keeps syncs in turn.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use mem_core::{Engine, ProjectId};
use serde::{Deserialize, Serialize};

use super::layout::pretty;
use super::remote::RemoteRecord;
use super::{Audience, Error, Remote};
use crate::{Environment, Place, platform};

const FILE: &str = "remotes.json";
/// Starts the name of whatever lasts only as long as one sync.
pub(super) const TEMPORARY: &str = "fetched-";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct RemoteList {
    /// The personal remote comes first.
    pub(super) current: Vec<RemoteRecord>,
    /// Forgotten and replaced ones, whose git history still holds what was sent.
    former: Vec<RemoteRecord>,
}

impl RemoteList {
    pub(crate) fn load(environment: &Environment) -> Result<Self, Error> {
        let path = folder(environment).join(FILE);
        let read = || match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => Ok(serde_json::from_slice(&bytes?)?),
        };
        read().map_err(|cause| Error::RemoteList { path, cause })
    }

    pub(super) fn save(&self, environment: &Environment) -> Result<(), Error> {
        replace(environment, &folder(environment).join(FILE), self)
    }

    pub(crate) fn current(&self, engine: &Engine) -> Vec<Remote> {
        self.current.iter().map(|record| record.to_remote(engine)).collect()
    }

    pub(crate) fn former(&self, engine: &Engine) -> Vec<Remote> {
        self.former.iter().map(|record| record.to_remote(engine)).collect()
    }

    /// Where the team's remote of `project` is listed, or for `None`, the personal one.
    pub(super) fn position(&self, engine: &Engine, project: Option<&ProjectId>) -> Option<usize> {
        self.current.iter().position(|record| record.project_id(engine).as_ref() == project)
    }

    /// `record` as it is listed now, which it may not be any more, or not yet.
    pub(super) fn latest(&self, record: &RemoteRecord) -> RemoteRecord {
        match self.current.iter().find(|it| it.is(record)) {
            Some(listed) => RemoteRecord { url: record.url.clone(), ..listed.clone() },
            None => RemoteRecord::new(record.url.clone(), record.first_project().cloned()),
        }
    }

    /// Lists `record` in place of any other for the same project, and returns that one.
    pub(super) fn put(&mut self, engine: &Engine, record: &RemoteRecord) -> Option<RemoteRecord> {
        let project = record.project_id(engine);
        let is_same =
            |it: &RemoteRecord| it.project_id(engine) == project && it.url.is_same(&record.url);
        self.former.retain(|other| !is_same(other));
        // Two projects that were merged keep a record each, with its own part of the team's remote.
        let itself = self.current.iter().position(|other| other.is(record));
        if let Some(at) = itself.or_else(|| self.current.iter().position(is_same)) {
            self.current[at] = record.clone();
            return None;
        }
        let replaced = self.position(engine, project.as_ref()).map(|at| self.retire(at));
        self.current.push(record.clone());
        self.current.sort_by_key(|record| record.team.is_some());
        replaced
    }

    fn retire(&mut self, at: usize) -> RemoteRecord {
        let record = self.current.remove(at);
        let url = record.url.without_secrets();
        self.former.push(RemoteRecord { url, failure: None, ..record.clone() });
        record
    }
}

/// Stops using the personal remote, or that of the team of `place`.
pub(crate) fn forget(
    environment: &Environment,
    engine: &Engine,
    place: &Place,
    audience: Audience,
    on_wait: impl FnOnce(),
) -> Result<Option<Remote>, Error> {
    let _lock = lock(environment, on_wait)?;
    let mut list = RemoteList::load(environment)?;
    let Some(at) = list.position(engine, audience.project(Some(place))) else { return Ok(None) };
    let forgotten = list.retire(at).to_remote(engine);
    list.save(environment).map(|()| Some(forgotten))
}

/// Removes what a sync that was killed has fetched, so that no erased text outlasts it.
pub(crate) fn sweep(environment: &Environment) {
    let folder = folder(environment);
    let mut left = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten());
    left.retain(|entry| entry.file_name().to_string_lossy().starts_with(TEMPORARY));
    let lock = left.first().and_then(|_| lock_file(&folder).ok());
    if lock.as_ref().is_some_and(|lock| lock.try_lock().is_ok()) {
        for path in left.iter().map(fs::DirEntry::path) {
            // The next sweep tries again.
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
        }
    }
}

/// Waits for the right to sync and to change the list, which lasts until the file is dropped.
pub(crate) fn lock(environment: &Environment, on_wait: impl FnOnce()) -> Result<File, Error> {
    if let Some(lock) = try_lock(environment)? {
        return Ok(lock);
    }
    on_wait();
    let folder = folder(environment);
    let wait = lock_file(&folder).and_then(|lock| lock.lock().map(|()| lock));
    Ok(wait.map_err(crate::Error::io("use", &folder))?)
}

/// That right, unless another process has it.
pub(crate) fn try_lock(environment: &Environment) -> Result<Option<File>, Error> {
    let folder = folder(environment);
    let lock = platform::create_private_dir(&folder).and_then(|()| lock_file(&folder));
    let lock = lock.map_err(crate::Error::io("use", &folder))?;
    Ok(lock.try_lock().is_ok().then_some(lock))
}

/// Writes a file of the folder whole. It is its owner's alone, as an address may hold a password.
pub(super) fn replace(
    environment: &Environment,
    path: &Path,
    content: &impl Serialize,
) -> Result<(), Error> {
    let write = || {
        let mut file =
            tempfile::Builder::new().prefix(TEMPORARY).tempfile_in(folder(environment))?;
        file.write_all(pretty(content).as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    Ok(write().map_err(crate::Error::io("write", path))?)
}

pub(super) fn folder(environment: &Environment) -> PathBuf {
    environment.home.join("sync")
}

fn lock_file(folder: &Path) -> io::Result<File> {
    platform::append_private(&folder.join("lock"))
}
