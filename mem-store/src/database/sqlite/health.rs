//! Checking, repairing and copying the file.

use std::path::Path;

use rusqlite::Connection;

use super::{SqliteStore, entries};
use crate::database::index::meta;
use crate::{Error, partial, platform};

/// Counts the rows on which the table and the index disagree, apart from hand edits still to be absorbed.
const DISAGREEMENTS: &str = "
    SELECT (SELECT count(*) FROM (SELECT id FROM memories EXCEPT SELECT memory_id FROM index_entries EXCEPT SELECT id FROM unindexed))
         + (SELECT count(*) FROM (SELECT memory_id FROM index_entries EXCEPT SELECT id FROM memories EXCEPT SELECT id FROM unindexed))
         + abs((SELECT count(*) FROM index_entries) - (SELECT coalesce(sum(memories), 0) FROM index_shelves))
         + abs((SELECT count(*) FROM index_entries) - (SELECT count(DISTINCT slot) FROM index_keys))
         + abs((SELECT coalesce(sum(length(terms)), 0) FROM index_entries)
             - (SELECT coalesce(sum(length(postings)), 0) FROM index_postings))
         + abs((SELECT count(DISTINCT slot >> 10) FROM index_entries WHERE vectors NOT NULL) - (SELECT count(*) FROM index_sketches))";

impl SqliteStore {
    /// Reads the whole file, and fails if it is damaged or if the index disagrees with the table.
    pub fn verify(&self) -> Result<(), Error> {
        let failed = |cause| Error::database(&self.path, cause);
        check_integrity(&self.db, &self.path)?;
        match self.db.query_row(DISAGREEMENTS, [], |row| row.get(0)).map_err(failed)? {
            0_i64 => Ok(()),
            _ => Err(Error::StaleIndex(self.path.clone())),
        }
    }

    /// Whether any model has given vectors to these memories.
    pub fn has_vectors(&self) -> Result<bool, Error> {
        let model = meta::<String>(&self.db, "model");
        Ok(model.map_err(|cause| Error::database(&self.path, cause))?.is_some())
    }

    /// Empties the index, for [`Engine::absorb_edits`](mem_core::Engine::absorb_edits) and
    /// [`Engine::embed_missing`](mem_core::Engine::embed_missing) to build it again.
    pub fn reset_index(&mut self) -> Result<(), Error> {
        let reset = |db: &Connection| {
            for table in ["meta", "shelves", "entries", "keys", "postings", "sketches"] {
                db.execute(&format!("DELETE FROM index_{table}"), [])?;
            }
            entries::mark_all_stale(db)
        };
        self.write(reset).map_err(|cause| Error::database(&self.path, cause))
    }

    /// Writes a consistent copy to `target`, while others go on writing.
    pub fn back_up(&self, target: &Path) -> Result<(), Error> {
        copy(&self.db, &self.path, target)
    }
}

pub(in crate::database) fn check_integrity(db: &Connection, path: &Path) -> Result<(), Error> {
    let verdict = db.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0));
    match verdict.map_err(|cause| Error::database(path, cause))? {
        verdict if verdict == "ok" => Ok(()),
        cause => Err(Error::Damaged { path: path.to_owned(), cause }),
    }
}

pub(in crate::database) fn copy(db: &Connection, path: &Path, target: &Path) -> Result<(), Error> {
    let folder = target.parent().unwrap_or(Path::new(""));
    platform::create_private_dir(folder).map_err(Error::io("create", folder))?;
    let partial = partial::create_in(folder).map_err(Error::io("write in", folder))?;
    db.execute("VACUUM INTO ?", [partial.path().to_string_lossy()])
        .map_err(|cause| Error::database(path, cause))?;
    // A copy is in rollback mode, in which a restored file would make readers wait for writers.
    let as_wal = Connection::open(partial.path())
        .and_then(|copy| copy.pragma_update(None, "journal_mode", "WAL"));
    as_wal.map_err(|cause| Error::database(target, cause))?;
    partial.as_file().sync_all().map_err(Error::io("write", target))?;
    partial.persist(target).map(drop).map_err(|failure| Error::io("write", target)(failure.error))
}
