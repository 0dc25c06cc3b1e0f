//! The store in one SQLite file.

pub(super) mod connect;
mod entries;
pub(super) mod health;
mod partition;
mod read;
mod row;
mod search;
mod write;

use std::path::{Path, PathBuf};

use mem_core::store::{
    Batch, Candidate, Filter, Flag, Key, KnownProject, Page, Query, Store, StoreError, Tombstone,
    Unindexed,
};
use mem_core::{Memory, MemoryId, Past, Scopes};
use rusqlite::{Connection, Result, Transaction, TransactionBehavior};

pub(super) use self::connect::{open_private, open_to_read};
use crate::Error;
use crate::database::index::wipe;
use crate::pace::Pace;

/// Memories in a SQLite file, which any number of processes may share.
///
/// A write that has returned survives a crash or a power cut.
#[derive(Debug)]
pub struct SqliteStore {
    db: Connection,
    path: PathBuf,
    pace: Pace,
}

impl SqliteStore {
    /// Opens the file, creating or upgrading it if need be. One from a newer mem is refused unchanged.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::open_at(path, Pace::Patient)
    }

    pub(crate) fn open_at(path: &Path, pace: Pace) -> Result<Self, Error> {
        Ok(Self {
            db: connect::open(path, pace, connect::MIGRATIONS)?,
            path: path.to_owned(),
            pace,
        })
    }

    /// Opens the file without changing it. `None` if it has yet to be created or upgraded.
    pub(crate) fn open_to_read(path: &Path) -> Result<Option<Self>, Error> {
        let Some(db) = path.exists().then(|| open_to_read(path)).transpose()? else {
            return Ok(None);
        };
        let is_ready =
            connect::version(&db, path, connect::MIGRATIONS)? == connect::MIGRATIONS.len();
        Ok(is_ready.then(|| Self { db, path: path.to_owned(), pace: Pace::Hurried }))
    }

    /// Runs `read` on one snapshot of the file.
    fn read<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T, StoreError> {
        let snapshot = Transaction::new_unchecked(&self.db, TransactionBehavior::Deferred);
        snapshot.and_then(|snapshot| read(&snapshot)).map_err(|cause| self.failure(cause))
    }

    /// Runs `write` under the write lock, and commits unless it fails.
    fn write<T>(&self, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let answer = write(&transaction)?;
        transaction.commit().map(|()| answer)
    }

    fn failure(&self, cause: rusqlite::Error) -> StoreError {
        Error::database(&self.path, cause).in_store()
    }
}

impl Store for SqliteStore {
    fn get(&self, id: &MemoryId) -> Result<Option<Memory>, StoreError> {
        row::get(&self.db, "memories", id).map_err(|cause| self.failure(cause))
    }

    fn ids(&self, prefix: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError> {
        self.read(|db| read::ids(db, prefix, limit))
    }

    fn list(&self, filter: &Filter, page: Page) -> Result<Vec<Memory>, StoreError> {
        self.read(|db| read::list(db, filter, page))
    }

    fn count(&self, filter: &Filter) -> Result<usize, StoreError> {
        self.read(|db| read::count(db, filter))
    }

    fn lookup(
        &self,
        scopes: &Scopes,
        keys: &[Key],
        limit: usize,
    ) -> Result<Vec<Memory>, StoreError> {
        self.read(|db| entries::lookup(db, scopes, keys, limit))
    }

    fn keys(&self, scopes: &Scopes, prefix: &str) -> Result<Vec<Key>, StoreError> {
        self.read(|db| entries::keys(db, scopes, prefix))
    }

    fn candidates(&self, query: &Query<'_>) -> Result<Vec<Candidate>, StoreError> {
        self.read(|db| search::candidates(db, query))
    }

    fn history(&self, id: &MemoryId) -> Result<Vec<Past>, StoreError> {
        self.read(|db| read::history(db, id))
    }

    fn tombstones(&self, marks: &[String]) -> Result<Vec<Tombstone>, StoreError> {
        self.read(|db| read::tombstones(db, marks))
    }

    fn tombstones_under(&self, prefix: &str) -> Result<Vec<Tombstone>, StoreError> {
        self.read(|db| read::tombstones_under(db, prefix))
    }

    fn flags(&self) -> Result<Vec<Flag>, StoreError> {
        self.read(read::flags)
    }

    fn projects(&self, alias: Option<&str>) -> Result<Vec<KnownProject>, StoreError> {
        self.read(|db| read::projects(db, alias))
    }

    fn unembedded(&self, model: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError> {
        self.read(|db| entries::unembedded(db, model, limit))
    }

    fn apply(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let applied =
            self.write(|db| write::apply(db, batch)).map_err(|cause| self.failure(cause))?;
        if applied { Ok(()) } else { Err(StoreError::Conflict) }
    }

    fn unindexed(&self, limit: usize) -> Result<Vec<Unindexed>, StoreError> {
        self.read(|db| read::unindexed(db, limit))
    }

    fn scrub(&mut self) -> Result<(), StoreError> {
        let cause = match wipe::run(&self.db, self.pace.lock_timeout()) {
            Ok(true) => return Ok(()),
            Ok(false) => "another program is reading it".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(Error::NotWiped { path: self.path.clone(), cause }.in_store())
    }
}
