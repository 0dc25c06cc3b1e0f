//! The history of sessions, in a SQLite file of its own.

mod answer;
mod commands;
mod erase;
mod files;
mod health;
mod hidden;
mod ids;
mod read;
mod search;
mod write;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, Result, TransactionBehavior};

pub use self::answer::Findings;
pub use self::health::HistoryHealth;
pub use self::write::Addition;
use super::index::wipe;
use super::sqlite::connect;
use crate::pace::Pace;
use crate::{Environment, Error};

/// Migrations only append. The format version is their number.
const MIGRATIONS: &[&str] = &[include_str!("1.sql")];
/// A writer holds up no reader, so a lock is a repair or a wipe, which is not worth waiting for.
const READER_TIMEOUT: Duration = Duration::from_millis(20);

/// What was said and done in past sessions on this machine.
#[derive(Debug)]
pub struct History {
    db: Connection,
    path: PathBuf,
    pace: Pace,
}

impl History {
    /// Where a home keeps it.
    pub fn file(environment: &Environment) -> PathBuf {
        environment.home.join("history.db")
    }

    /// Opens the file, creating it if need be.
    pub(crate) fn open(path: &Path, pace: Pace) -> Result<Self, Error> {
        let db = connect::open_migrated(path, pace, MIGRATIONS)?;
        let history = Self { db, path: path.to_owned(), pace };
        history.read(|db| db.execute_batch(hidden::TABLE))?;
        if pace == Pace::Patient {
            history.read(|db| wipe::resume(db, pace.lock_timeout()))?;
        }
        Ok(history)
    }

    /// Opens the file without changing it. `None` if it is not there, or not in this release's format.
    pub(crate) fn open_to_read(path: &Path) -> Result<Option<Self>, Error> {
        let open = || {
            let db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            db.busy_timeout(READER_TIMEOUT)?;
            let format: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
            db.execute_batch(hidden::TABLE)?;
            let history = Self { db, path: path.to_owned(), pace: Pace::Hurried };
            Ok((format as usize == MIGRATIONS.len()).then_some(history))
        };
        if path.is_file() { open().map_err(|cause| Error::database(path, cause)) } else { Ok(None) }
    }

    /// Reads in one transaction, so that a writer cannot come between two statements.
    fn snapshot<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T, Error> {
        self.read(|db| work(&*db.unchecked_transaction()?))
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T, Error> {
        work(&self.db).map_err(|cause| Error::database(&self.path, cause))
    }

    fn write<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T, Error> {
        let written =
            self.db.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|db| {
                let outcome = work(&db)?;
                db.commit().map(|()| outcome)
            });
        written.map_err(|cause| Error::database(&self.path, cause))
    }
}

fn time(milliseconds: i64) -> Timestamp {
    Timestamp::from_millisecond(milliseconds).unwrap_or_default()
}
