//! Applying a batch.

use mem_core::store::{Batch, Flag, Put, Tombstone};
use mem_core::{MemoryId, Revision, Scopes};
use rusqlite::{Connection, Result, params};

use super::entries::{self, IndexWriter};
use super::row;
use crate::database::index::{cached, wipe};
use crate::database::query::scope_key;

/// Writes `batch`, or nothing and `false` if one of its preconditions fails.
pub(super) fn apply(db: &Connection, batch: &Batch) -> Result<bool> {
    for put in &batch.puts {
        if !preconditions_hold(db, put)? {
            return Ok(false);
        }
    }
    let mut index = IndexWriter::new(db);
    for id in &batch.erase {
        index.remove(id)?;
        cached::execute(db, "DELETE FROM memories WHERE id = ?", [id.as_str()])?;
        erase_history(db, id)?;
        mark_indexed(db, id)?;
    }
    if !batch.erase.is_empty() {
        let sql = "DELETE FROM flags WHERE EXISTS (
            SELECT 1 FROM json_each(ids) WHERE value IN (SELECT value FROM json_each(?))
        )";
        cached::execute(db, sql, [row::json(&batch.erase)?])?;
    }
    batch.erase_history.iter().try_for_each(|id| erase_history(db, id))?;
    for put in &batch.puts {
        let memory = put.memory();
        row::write(db, memory)?;
        index.put(memory, put.entry())?;
        mark_indexed(db, &memory.id)?;
        for past in put.pasts() {
            let values = [memory.id.as_str(), &row::json(past)?];
            cached::execute(db, "INSERT INTO history (memory_id, past) VALUES (?, ?)", values)?;
        }
    }
    index.finish()?;
    if !batch.erase.is_empty() || !batch.erase_history.is_empty() {
        wipe::schedule(db)?;
    }
    for Tombstone { mark, project, at, .. } in &batch.tombstones {
        let values = [mark, scope_key(project.as_ref()), &row::time(*at)];
        cached::execute(db, "REPLACE INTO tombstones VALUES (?, ?, ?)", values)?;
    }
    for Flag { problem, ids, verdict, .. } in &batch.flags {
        let values = params![problem.as_str(), row::json(ids)?, verdict.map(|it| it.as_str())];
        cached::execute(db, "REPLACE INTO flags VALUES (?, ?, ?)", values)?;
    }
    for (project, alias) in &batch.unlink {
        let sql = "DELETE FROM project_aliases WHERE project_id = ? AND alias = ?";
        cached::execute(db, sql, [project.as_str(), alias])?;
    }
    for (project, alias) in &batch.link {
        let values = [project.id.as_str(), alias, &project.name];
        cached::execute(db, "INSERT OR IGNORE INTO project_aliases VALUES (?, ?, ?)", values)?;
    }
    Ok(true)
}

fn preconditions_hold(db: &Connection, put: &Put) -> Result<bool> {
    let sql = "SELECT revision FROM memories WHERE id = ?";
    let stored: Option<String> =
        cached::first(db, sql, [put.memory().id.as_str()], |row| row.get(0))?;
    let has_twin = match put.unique_key() {
        Some(key) => !entries::lookup(db, &Scopes::of(&put.memory().scope), &[key], 1)?.is_empty(),
        None => false,
    };
    Ok(stored.as_deref() == put.expected().map(Revision::as_str) && !has_twin)
}

fn erase_history(db: &Connection, id: &MemoryId) -> Result<()> {
    cached::execute(db, "DELETE FROM history WHERE memory_id = ?", [id.as_str()])
}

fn mark_indexed(db: &Connection, id: &MemoryId) -> Result<()> {
    cached::execute(db, "DELETE FROM unindexed WHERE id = ?", [id.as_str()])?;
    cached::execute(db, "DELETE FROM before_edit WHERE id = ?", [id.as_str()])
}
