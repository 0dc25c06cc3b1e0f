//! The keyword and vector indexes, which `memories.db` and `history.db` both have.
//!
//! They live in the tables `index_meta`, `index_postings` and `index_sketches`, and take their
//! vectors from `index_entries`.

pub(super) mod cached;
pub(super) mod postings;
pub(super) mod sketch;
mod slot;
pub(super) mod vectors;
pub(super) mod wipe;

use rusqlite::types::FromSql;
use rusqlite::{Connection, Result};

pub(super) use self::slot::Slot;

pub(super) fn meta<T: FromSql>(db: &Connection, name: &str) -> Result<Option<T>> {
    cached::first(db, "SELECT value FROM index_meta WHERE name = ?", [name], |row| row.get(0))
}
