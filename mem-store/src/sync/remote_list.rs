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

    /// The file is its owner's alone, as an address may hold a password.
    pub(super) fn save(&self, environment: &Environment) -> Result<(), Error> {
        let folder = folder(environment);
        let write = || {
            let mut file = tempfile::Builder::new().prefix(TEMPORARY).tempfile_in(&folder)?;
            file.write_all(pretty(self).as_bytes())?;
            file.as_file().sync_all()?;
            Ok(file.persist(folder.join(FILE)).map(drop)?)
        };
        Ok(write().map_err(crate::Error::io("write", &folder.join(FILE)))?)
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
        let project = |it: &RemoteRecord| it.team.as_ref().map(|team| team.project.clone());
        let is_it =
            |it: &&RemoteRecord| project(it) == project(record) && it.url.is_same(&record.url);
        match self.current.iter().find(is_it) {
            Some(listed) => RemoteRecord { url: record.url.clone(), ..listed.clone() },
            None => RemoteRecord::new(record.url.clone(), project(record)),
        }
    }

    /// Lists `record` in place of any other for the same project, and returns that one.
    pub(super) fn put(&mut self, engine: &Engine, record: &RemoteRecord) -> Option<RemoteRecord> {
        let project = record.project_id(engine);
        let is_same =
            |it: &RemoteRecord| it.project_id(engine) == project && it.url.is_same(&record.url);
        self.former.retain(|other| !is_same(other));
        if let Some(known) = self.current.iter_mut().find(|other| is_same(other)) {
            *known = record.clone();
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
    let Some(at) = list.position(engine, audience.project(place)) else { return Ok(None) };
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
pub(super) fn lock(environment: &Environment, on_wait: impl FnOnce()) -> Result<File, Error> {
    let folder = folder(environment);
    let take = || {
        platform::create_private_dir(&folder)?;
        let lock = lock_file(&folder)?;
        if lock.try_lock().is_err() {
            on_wait();
            lock.lock()?;
        }
        Ok(lock)
    };
    Ok(take().map_err(crate::Error::io("use", &folder))?)
}

pub(super) fn folder(environment: &Environment) -> PathBuf {
    environment.home.join("sync")
}

fn lock_file(folder: &Path) -> io::Result<File> {
    platform::append_private(&folder.join("lock"))
}
