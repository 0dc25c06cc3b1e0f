//! Checking, repairing and copying the file.

use std::path::Path;

use rusqlite::Connection;

use super::History;
use super::files::with_side_files;
use crate::Error;
use crate::database::index::{Slot, cached, sketch};
use crate::database::sqlite::health::{check_integrity, copy};

/// Counts the signs that the indexes disagree with the passages. A list's project is above bit 43.
const DISAGREEMENTS: &str = "
    SELECT (SELECT count(*) FROM (SELECT slot FROM index_entries EXCEPT SELECT slot FROM passages))
         + (SELECT count(*) FROM (SELECT slot >> 24 FROM segments WHERE length > 0 EXCEPT SELECT list >> 43 FROM index_postings))
         + abs((SELECT count(DISTINCT slot >> 10) FROM index_entries WHERE vectors NOT NULL) - (SELECT count(*) FROM index_sketches))";

/// How a history stands.
#[derive(Debug)]
pub struct HistoryHealth {
    /// How many sessions it holds.
    pub sessions: usize,
    /// The size of the file and its log.
    pub bytes: u64,
    /// How many passages wait for their vector.
    pub unembedded: usize,
    /// Whether it needs [`History::rebuild_index`].
    pub is_index_stale: bool,
}

impl History {
    /// Reads the whole file, and fails if it is damaged.
    pub fn examine(&self) -> Result<HistoryHealth, Error> {
        check_integrity(&self.db, &self.path)?;
        let count = |sql| self.read(|db| db.query_row(sql, [], |row| row.get::<_, u32>(0)));
        let files = with_side_files(&self.path).into_iter().take(2);
        Ok(HistoryHealth {
            sessions: count("SELECT count(*) FROM sessions")? as usize,
            bytes: files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum(),
            unembedded: self.unembedded()?,
            is_index_stale: count(DISAGREEMENTS)? > 0,
        })
    }

    /// Derives the indexes again from the passages and their vectors.
    pub fn rebuild_index(&mut self) -> Result<(), Error> {
        self.write(|db: &Connection| {
            db.execute_batch(
                "DELETE FROM index_meta WHERE name = 'version'; DELETE FROM index_sketches;
                 DELETE FROM index_entries WHERE slot NOT IN (SELECT slot FROM passages)",
            )?;
            let sql = "SELECT slot FROM index_entries ORDER BY slot";
            let mut blocks = cached::all(db, sql, [], |row| Ok(sketch::block(Slot(row.get(0)?))))?;
            blocks.dedup();
            blocks.into_iter().try_for_each(|block| sketch::rebuild(db, block))
        })?;
        self.update_keywords()
    }

    /// Writes a consistent copy to `target`, while others go on writing.
    pub fn back_up(&self, target: &Path) -> Result<(), Error> {
        copy(&self.db, &self.path, target)
    }
}
