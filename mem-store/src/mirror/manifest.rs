//! What this machine knows of the mirror, in `state.db`: each page as mem left it, which memories
//! are on it, and which memories have changed since. Without it, the pages are read afresh.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mem_core::store::Batch;
use mem_core::{MemoryId, Project, ProjectId};
use rusqlite::{Params, Row, params};
use serde_json::json;

use super::disk::FileStamp;
use super::names::{self, PagePath};
use crate::pace::Pace;
use crate::{Error, State};

const COMPLETE_NOTE: &str = "mirror:complete";

/// A page as mem last left it.
#[derive(Debug, Clone, Default)]
pub(super) struct PageRecord {
    pub(super) owner: Owner,
    pub(super) stamp: FileStamp,
    /// Zero if mem has never written it.
    pub(super) edition: i64,
    pub(super) entries: usize,
    /// Why mem leaves the file alone.
    pub(super) obstacle: Option<String>,
    /// Why some of it is not saved.
    pub(super) refusal: Option<String>,
}

/// A project, or the global scope as `None`.
pub(super) type Owner = Option<ProjectId>;

impl PageRecord {
    pub(super) fn is_blocked(&self) -> bool {
        self.obstacle.is_some()
    }
}

/// The memories that have changed since their pages were written.
#[derive(Debug, Default)]
pub(super) struct PendingChanges {
    pub(super) ids: BTreeSet<MemoryId>,
    pub(super) has_erasure: bool,
    last: i64,
}

/// Notes what `batch` changed. If that fails, the next rebuild finds it.
pub(crate) fn note_changes(state: &Path, pace: Pace, batch: &Batch) {
    if batch.puts.is_empty() && batch.erase.is_empty() {
        return;
    }
    let sql = "REPLACE INTO mirror_changes SELECT NULL, value, ? FROM json_each(?)";
    let _ = State::open(state, pace).and_then(|state| {
        state.execute(sql, params![true, list(&batch.erase)])?;
        state.execute(sql, params![false, list(batch.puts.iter().map(|put| &put.memory().id))])
    });
}

/// Has the next update compare every page with the store, which is another than they were written from.
pub(crate) fn note_new_store(state: &State) -> Result<(), Error> {
    state.remove_note(COMPLETE_NOTE)
}

pub(super) struct Manifest<'a>(pub(super) &'a State);

impl Manifest<'_> {
    /// Whether every memory has been given a page, or is among the changes.
    pub(super) fn is_complete(&self) -> Result<bool, Error> {
        Ok(self.0.note(COMPLETE_NOTE)?.unwrap_or(false))
    }

    pub(super) fn set_complete(&self) -> Result<(), Error> {
        self.0.set_note(COMPLETE_NOTE, &true)
    }

    pub(super) fn pages(&self) -> Result<BTreeMap<PagePath, PageRecord>, Error> {
        self.pages_where("1", [])
    }

    /// The global pages, the project's, and any others in the folder that has its name.
    pub(super) fn visible_pages(
        &self,
        project: Option<&Project>,
    ) -> Result<BTreeMap<PagePath, PageRecord>, Error> {
        // A file at the top of the mirror is in no scope.
        let condition = "(project_id IS NULL OR project_id = ? OR instr(path, ? || '/') = 1) AND instr(path, '/')";
        let id = project.map(|project| project.id.as_str());
        self.pages_where(condition, params![id, project.map(names::folder)])
    }

    /// The memories on a page, each with the first edition that had it.
    pub(super) fn entries(&self, page: &PagePath) -> Result<BTreeMap<MemoryId, i64>, Error> {
        let sql = "SELECT memory_id, since FROM mirror_entries WHERE path = ?";
        let entries = self.0.query(sql, [page.as_str()], |row| Ok((id(row)?, row.get(1)?)))?;
        Ok(entries.into_iter().collect())
    }

    /// The page of each of these memories that has one.
    pub(super) fn pages_of<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a MemoryId>,
    ) -> Result<BTreeMap<MemoryId, PagePath>, Error> {
        let sql = "SELECT memory_id, path FROM mirror_entries
                   WHERE memory_id IN (SELECT value FROM json_each(?))";
        let placements =
            self.0.query(sql, [list(ids)], |row| Ok((id(row)?, PagePath(row.get(1)?))))?;
        Ok(placements.into_iter().collect())
    }

    pub(super) fn set_page(&self, page: &PagePath, record: &PageRecord) -> Result<(), Error> {
        let PageRecord { owner, stamp, edition, entries, obstacle, refusal } = record;
        let (path, owner) = (page.as_str(), owner.as_ref().map(ProjectId::as_str));
        let (FileStamp { modified, length }, entries) = (stamp, *entries as i64);
        let values = params![path, owner, modified, length, edition, entries, obstacle, refusal];
        self.0.execute("REPLACE INTO mirror_pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
    }

    /// Makes these the memories on a page, the new ones as of `edition`.
    pub(super) fn set_entries<'a>(
        &self,
        page: &PagePath,
        ids: impl IntoIterator<Item = &'a MemoryId>,
        edition: i64,
    ) -> Result<(), Error> {
        let (path, ids) = (page.as_str(), list(ids));
        self.0.execute(
            "DELETE FROM mirror_entries WHERE path = ? AND memory_id NOT IN (SELECT value FROM json_each(?))",
            [path, &ids],
        )?;
        self.0.execute(
            "INSERT INTO mirror_entries SELECT value, ?1, ?2 FROM json_each(?3) WHERE 1
             ON CONFLICT DO UPDATE SET path = ?1, since = ?2 WHERE path <> ?1",
            params![path, edition, ids],
        )
    }

    pub(super) fn remove_page(&self, page: &PagePath) -> Result<(), Error> {
        self.set_entries(page, [], 0)?;
        self.0.execute("DELETE FROM mirror_pages WHERE path = ?", [page.as_str()])
    }

    /// Adds memories that have not changed to the changes, so that they are given a page.
    pub(super) fn note_unplaced(&self, ids: &BTreeSet<MemoryId>) -> Result<(), Error> {
        let sql = "INSERT OR IGNORE INTO mirror_changes SELECT NULL, value, 0 FROM json_each(?)";
        if ids.is_empty() { Ok(()) } else { self.0.execute(sql, [list(ids)]) }
    }

    pub(super) fn changes(&self) -> Result<PendingChanges, Error> {
        let sql = "SELECT memory_id, is_erased, number FROM mirror_changes ORDER BY number";
        let rows = self.0.query(sql, [], |row| Ok((id(row)?, row.get(1)?, row.get(2)?)))?;
        Ok(PendingChanges {
            has_erasure: rows.iter().any(|(_, is_erased, _)| *is_erased),
            last: rows.last().map_or(0, |(.., number)| *number),
            ids: rows.into_iter().map(|(id, ..)| id).collect(),
        })
    }

    /// Whether the change that waits for this memory is its erasure.
    pub(super) fn is_erased(&self, id: &MemoryId) -> Result<bool, Error> {
        let sql = "SELECT 1 FROM mirror_changes WHERE memory_id = ? AND is_erased";
        Ok(!self.0.query(sql, [id.as_str()], |_| Ok(()))?.is_empty())
    }

    /// Drops `changes`, but none that came after them.
    pub(super) fn clear_changes(&self, changes: &PendingChanges) -> Result<(), Error> {
        self.0.execute("DELETE FROM mirror_changes WHERE number <= ?", [changes.last])
    }

    fn pages_where(
        &self,
        condition: &str,
        values: impl Params,
    ) -> Result<BTreeMap<PagePath, PageRecord>, Error> {
        let read = |row: &Row<'_>| {
            let record = PageRecord {
                owner: row.get::<_, Option<String>>(1)?.map(ProjectId::new),
                stamp: FileStamp { modified: row.get(2)?, length: row.get(3)? },
                edition: row.get(4)?,
                entries: row.get::<_, u32>(5)? as usize,
                obstacle: row.get(6)?,
                refusal: row.get(7)?,
            };
            Ok((PagePath(row.get(0)?), record))
        };
        let sql = format!("SELECT * FROM mirror_pages WHERE {condition}");
        Ok(self.0.query(&sql, values, read)?.into_iter().collect())
    }
}

fn id(row: &Row<'_>) -> rusqlite::Result<MemoryId> {
    row.get::<_, String>(0).map(MemoryId::new)
}

fn list<'a>(ids: impl IntoIterator<Item = &'a MemoryId>) -> String {
    json!(Vec::from_iter(ids)).to_string()
}
