//! What a server of format 1 has no columns for. It is kept on this machine until the server has
//! moved, as a copy of each memory that has any of it.

use std::collections::HashMap;
use std::path::PathBuf;

use mem_core::store::{Batch, Put, StoreError};
use mem_core::{Memory, MemoryId, Revision};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

use crate::config::ServerUrl;
use crate::pace::Pace;
use crate::{Environment, Error, platform};

const SET_UP: &str = "PRAGMA secure_delete = ON; PRAGMA fullfsync = ON;
    CREATE TABLE IF NOT EXISTS memories (
      server TEXT, id TEXT, revision TEXT NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (server, id)
    )";
const REMOVE: &str = "DELETE FROM memories WHERE server = ? AND id = ?";

/// The file is opened for each call, as most homes never have one and another process may create it.
#[derive(Debug)]
pub(super) struct LocalFields {
    path: PathBuf,
    server: String,
    pace: Pace,
}

impl LocalFields {
    pub(super) fn new(environment: &Environment, server: &ServerUrl, pace: Pace) -> Self {
        Self { path: environment.home.join("withheld.db"), server: server.to_string(), pace }
    }

    /// Gives `memories`, as the server has them, the fields that stayed here.
    pub(super) fn refill<'a>(
        &self,
        memories: impl IntoIterator<Item = &'a mut Memory>,
        is_format_1: bool,
    ) -> Result<(), StoreError> {
        self.if_any(|db| {
            let mut select =
                db.prepare("SELECT memory FROM memories WHERE server = ? AND id = ?")?;
            for memory in memories {
                let key = [&self.server, memory.id.as_str()];
                let Some(copy) = select.query_row(key, |row| row.get::<_, String>(0)).optional()?
                else {
                    continue;
                };
                let mut copy: Memory = serde_json::from_str(&copy).map_err(unreadable)?;
                // Written to the server, they would pass a teammate's rewording off as the person's.
                if !is_format_1 && memory.is_unaccepted() {
                    copy.forbids.clear();
                }
                memory.refill(&copy);
            }
            Ok(())
        })
    }

    /// The revision that each copy has.
    pub(super) fn revisions(&self) -> Result<HashMap<MemoryId, Revision>, StoreError> {
        self.if_any(|db| {
            let mut select = db.prepare("SELECT id, revision FROM memories WHERE server = ?")?;
            let rows = select.query_map([&self.server], |row| {
                let (id, revision): (String, String) = row.try_into()?;
                Ok((MemoryId::new(id), Revision::new(revision)))
            })?;
            rows.collect()
        })
    }

    /// Keeps what the server cannot of `batch`, if `send` succeeds in writing the rest.
    pub(super) fn apply(
        &self,
        batch: &Batch,
        is_format_1: bool,
        send: impl FnOnce() -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let memories = batch.puts.iter().map(Put::memory);
        let (kept, whole): (Vec<_>, Vec<_>) =
            memories.partition(|memory| is_format_1 && !memory.fits_format_1());
        if kept.is_empty() {
            let copies = self.revisions()?;
            if whole.iter().all(|memory| !copies.contains_key(&memory.id)) {
                return send().and_then(|()| self.erase(&batch.erase));
            }
        }
        platform::touch_private(&self.path)
            .map_err(|cause| Error::io("create", &self.path)(cause).in_store())?;
        self.if_any(|db| {
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for memory in whole {
                transaction.execute(REMOVE, [&self.server, memory.id.as_str()])?;
            }
            for memory in kept {
                let copy = serde_json::to_string(memory).map_err(unreadable)?;
                let values =
                    params![self.server, memory.id.as_str(), memory.revision.as_str(), copy];
                transaction.execute("REPLACE INTO memories VALUES (?, ?, ?, ?)", values)?;
            }
            let failure = send().err();
            if failure.is_none() {
                transaction.commit()?;
            }
            Ok(failure)
        })?
        .map_or_else(|| self.erase(&batch.erase), Err)
    }

    pub(super) fn erase(&self, ids: &[MemoryId]) -> Result<(), StoreError> {
        if ids.is_empty() {
            return Ok(());
        }
        self.if_any(|db| {
            for id in ids {
                db.execute(REMOVE, [&self.server, id.as_str()])?;
            }
            // `secure_delete` zeroes freed cells, but not the copies that splitting a page leaves behind.
            db.execute_batch("VACUUM")
        })
    }

    fn if_any<T: Default>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        if !self.path.exists() {
            return Ok(T::default());
        }
        let outcome = Connection::open(&self.path).and_then(|mut db| {
            db.busy_timeout(self.pace.lock_timeout())?;
            db.execute_batch(SET_UP)?;
            work(&mut db)
        });
        outcome.map_err(|cause| Error::database(&self.path, cause).in_store())
    }
}

fn unreadable(cause: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(Box::new(cause))
}
