//! `state.db`: what this machine has shown, used and read. It holds no text, and can be deleted.

mod clients;
mod injections;
mod journal;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use mem_core::{MemoryId, ProjectId};
use rusqlite::{Connection, Params, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::injections::{Channel, Given};
pub use self::journal::JournalEntry;
use super::query::after_prefix;
use super::sqlite::{open_private, open_to_read};
use crate::pace::Pace;
use crate::{Environment, Error};

const VERSION: u32 = 2;
const SCHEMA: &str = "
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS injections (at INTEGER, session, agent, project_id, channel, tokens, ids, in_context);
    CREATE INDEX IF NOT EXISTS injections_by_session ON injections (session);
    CREATE TABLE IF NOT EXISTS uses (memory_id PRIMARY KEY, at INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS workdays (project_id, day, PRIMARY KEY (project_id, day)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS notes (key PRIMARY KEY, value) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS mirror_pages (
        path PRIMARY KEY, project_id, modified, length, edition, entries, obstacle, refusal
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS mirror_entries (memory_id PRIMARY KEY, path, since) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS mirror_entries_by_page ON mirror_entries (path, since);
    CREATE TABLE IF NOT EXISTS mirror_changes (number INTEGER PRIMARY KEY AUTOINCREMENT, memory_id UNIQUE, is_erased);
    PRAGMA user_version = 2;
    COMMIT;";

/// The per-machine state of a home.
#[derive(Debug)]
pub struct State {
    db: Connection,
    path: PathBuf,
}

impl State {
    pub(crate) fn file(environment: &Environment) -> PathBuf {
        environment.home.join("state.db")
    }

    /// The state alone, for a hook whose home is in the hands of a thread that ran out of time.
    #[doc(hidden)]
    pub fn open_in_a_hurry(environment: &Environment) -> Result<Self, Error> {
        Self::open(&Self::file(environment), Pace::Hurried)
    }

    /// Opens the file without changing it. If it cannot be read, the state is empty.
    pub(crate) fn open_to_read(path: &Path) -> Result<Self, Error> {
        let is_current = |db: &Connection| {
            db.pragma_query_value(None, "user_version", |row| row.get(0)) == Ok(VERSION)
        };
        let empty =
            || Connection::open_in_memory().and_then(|db| db.execute_batch(SCHEMA).map(|()| db));
        let db = open_to_read(path).ok().filter(is_current).map_or_else(empty, Ok);
        Ok(Self { db: db.map_err(|cause| Error::database(path, cause))?, path: path.to_owned() })
    }

    /// A file that is damaged, or from another release, is replaced by an empty one.
    pub(crate) fn open(path: &Path, pace: Pace) -> Result<Self, Error> {
        let db = match Self::connect(path, pace) {
            Err(Error::Damaged { .. }) => {
                std::fs::remove_file(path).map_err(Error::io("replace", path))?;
                Self::connect(path, pace)?
            }
            connected => connected?,
        };
        Ok(Self { db, path: path.to_owned() })
    }

    fn connect(path: &Path, pace: Pace) -> Result<Connection, Error> {
        let failed = |cause| Error::database(path, cause);
        let db = open_private(path, pace)?;
        // With no WAL to replay and no sync, opening and writing cost a hook well under a millisecond.
        db.execute_batch("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON").map_err(failed)?;
        match db.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(failed)? {
            0 => db.execute_batch(SCHEMA).map(|()| db).map_err(failed),
            VERSION => Ok(db),
            _ => {
                let cause = "another release keeps rewriting it".to_owned();
                Err(Error::Damaged { path: path.to_owned(), cause })
            }
        }
    }

    /// Records that these memories were of use at `now`.
    pub fn mark_used(&self, ids: &[MemoryId], now: Timestamp) -> Result<(), Error> {
        let values = params![now.as_millisecond(), serde_json::json!(ids).to_string()];
        self.execute("REPLACE INTO uses SELECT value, ? FROM json_each(?)", values)
    }

    /// When each memory was last of use.
    pub fn uses(&self) -> Result<HashMap<MemoryId, Timestamp>, Error> {
        let read = |row: &Row<'_>| Ok((MemoryId::new(row.get::<_, String>(0)?), time(row.get(1)?)));
        Ok(self.query("SELECT memory_id, at FROM uses", [], read)?.into_iter().collect())
    }

    /// Those of `ids` that have been of use since `since`.
    #[doc(hidden)]
    pub fn used_since(&self, ids: &[&MemoryId], since: Timestamp) -> Result<Vec<MemoryId>, Error> {
        self.query(
            "SELECT memory_id FROM json_each(?) JOIN uses ON memory_id = value WHERE at >= ?",
            params![serde_json::json!(ids).to_string(), since.as_millisecond()],
            |row| row.get::<_, String>(0).map(MemoryId::new),
        )
    }

    /// Records that the person worked in `project` on `day`.
    pub fn mark_workday(&self, project: &ProjectId, day: Date) -> Result<(), Error> {
        let values = [project.as_str(), &day.to_string()];
        self.execute("INSERT OR IGNORE INTO workdays VALUES (?, ?)", values)
    }

    /// The days on which the person worked in `project`, or for `None`, in any.
    pub fn workdays(&self, project: Option<&ProjectId>) -> Result<Vec<Date>, Error> {
        let sql = "SELECT DISTINCT day FROM workdays WHERE project_id = coalesce(?, project_id)";
        let days =
            self.query(sql, [project.map(ProjectId::as_str)], |row| row.get::<_, String>(0))?;
        Ok(days.iter().filter_map(|day| day.parse().ok()).collect())
    }

    /// The note under `key`; `None` if there is none of this type.
    pub fn note<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        let sql = "SELECT value FROM notes WHERE key = ?";
        let value = self.query(sql, [key], |row| row.get::<_, String>(0))?.pop();
        Ok(value.and_then(|value| serde_json::from_str(&value).ok()))
    }

    /// The notes whose keys start with `prefix`, each with the rest of its key.
    pub fn notes<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<(String, T)>, Error> {
        let sql = "SELECT key, value FROM notes WHERE key >= ? AND key < ?";
        let notes = self.query(sql, [prefix, &after_prefix(prefix)], |row| {
            let (key, value): (String, String) = row.try_into()?;
            Ok(serde_json::from_str(&value).ok().map(|note| (key[prefix.len()..].to_owned(), note)))
        })?;
        Ok(notes.into_iter().flatten().collect())
    }

    /// Keeps a note under `key`. It must hold no text of the person's, as erasing does not look here.
    pub fn set_note(&self, key: &str, value: &impl Serialize) -> Result<(), Error> {
        let value = serde_json::to_string(value)
            .map_err(|cause| Error::io("write", &self.path)(cause.into()))?;
        self.execute("REPLACE INTO notes VALUES (?, ?)", [key, &value])
    }

    /// Removes the note under `key`.
    pub fn remove_note(&self, key: &str) -> Result<(), Error> {
        self.execute("DELETE FROM notes WHERE key = ?", [key])
    }

    /// This and [`State::query`] also serve the mirror, which alone knows what the `mirror_*` tables mean.
    pub(crate) fn execute(&self, sql: &str, values: impl Params) -> Result<(), Error> {
        self.db.execute(sql, values).map(drop).map_err(|cause| self.failure(cause))
    }

    pub(crate) fn query<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        let rows =
            self.db.prepare(sql).and_then(|mut select| select.query_map(values, read)?.collect());
        rows.map_err(|cause| self.failure(cause))
    }

    /// Damage can lie deeper than opening looks. The file then goes, and the next process starts afresh.
    fn failure(&self, cause: rusqlite::Error) -> Error {
        match Error::database(&self.path, cause) {
            Error::Damaged { path, cause } if std::fs::remove_file(&path).is_ok() => {
                let hint = "it has been reset, so try again";
                Error::Database { path, cause: cause.into(), hint }
            }
            error => error,
        }
    }
}

fn time(millisecond: i64) -> Timestamp {
    Timestamp::from_millisecond(millisecond).unwrap_or_default()
}
