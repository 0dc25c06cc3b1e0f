//! Applying a batch.

use mem_core::store::{Batch, Put};
use mem_core::{MemoryId, Revision, Scopes};
use rusqlite::{Connection, OptionalExtension, Result, params};

use super::index::{self, IndexWriter};
use super::{row, wipe};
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
        db.prepare_cached("DELETE FROM memories WHERE id = ?")?.execute([id.as_str()])?;
        db.prepare_cached("DELETE FROM flags WHERE ? IN (SELECT value FROM json_each(ids))")?
            .execute([id.as_str()])?;
        erase_history(db, id)?;
        mark_indexed(db, id)?;
    }
    for put in &batch.puts {
        let memory = put.memory();
        row::write(db, memory)?;
        index.put(memory, put.entry())?;
        mark_indexed(db, &memory.id)?;
        for past in put.pasts() {
            db.prepare_cached("INSERT INTO history (memory_id, past) VALUES (?, ?)")?
                .execute([memory.id.as_str(), &row::json(past)?])?;
        }
    }
    index.finish()?;
    batch.erase_history.iter().try_for_each(|id| erase_history(db, id))?;
    if !batch.erase.is_empty() || !batch.erase_history.is_empty() {
        wipe::schedule(db)?;
    }
    for tombstone in &batch.tombstones {
        let project = scope_key(tombstone.project.as_ref());
        db.prepare_cached("REPLACE INTO tombstones VALUES (?, ?, ?)")?.execute([
            &tombstone.mark,
            project,
            &row::time(tombstone.at),
        ])?;
    }
    for flag in &batch.flags {
        let values = params![
            flag.problem.as_str(),
            row::json(&flag.ids)?,
            flag.verdict.map(|verdict| verdict.as_str())
        ];
        db.prepare_cached("REPLACE INTO flags VALUES (?, ?, ?)")?.execute(values)?;
    }
    for (project, alias) in &batch.unlink {
        db.prepare_cached("DELETE FROM project_aliases WHERE project_id = ? AND alias = ?")?
            .execute([project.as_str(), alias])?;
    }
    for (project, alias) in &batch.link {
        db.prepare_cached("INSERT OR IGNORE INTO project_aliases VALUES (?, ?, ?)")?.execute([
            project.id.as_str(),
            alias,
            &project.name,
        ])?;
    }
    Ok(true)
}

fn preconditions_hold(db: &Connection, put: &Put) -> Result<bool> {
    let mut select = db.prepare_cached("SELECT revision FROM memories WHERE id = ?")?;
    let stored: Option<String> =
        select.query_row([put.memory().id.as_str()], |row| row.get(0)).optional()?;
    let has_twin = match put.unique_key() {
        Some(key) => !index::lookup(db, &Scopes::of(&put.memory().scope), &[key], 1)?.is_empty(),
        None => false,
    };
    Ok(stored.as_deref() == put.expected().map(Revision::as_str) && !has_twin)
}

fn erase_history(db: &Connection, id: &MemoryId) -> Result<()> {
    db.prepare_cached("DELETE FROM history WHERE memory_id = ?")?.execute([id.as_str()]).map(drop)
}

fn mark_indexed(db: &Connection, id: &MemoryId) -> Result<()> {
    db.prepare_cached("DELETE FROM unindexed WHERE id = ?")?.execute([id.as_str()])?;
    db.prepare_cached("DELETE FROM before_edit WHERE id = ?")?.execute([id.as_str()]).map(drop)
}
