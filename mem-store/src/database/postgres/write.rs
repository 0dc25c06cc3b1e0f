//! Applying a batch, in a number of statements that does not grow with its memories.

use std::collections::HashMap;

use mem_core::store::{Batch, Key, Put};
use mem_core::{Memory, MemoryId, Past, Revision};
use serde_json::json;

use super::sql::{IS_VISIBLE, Sql};
use super::{Connection, Result, ServerError, metadata, row};
use crate::database::query::scope_key;

/// A row that a put is about to change.
struct LockedRow {
    number: i64,
    revision: Revision,
    is_private: bool,
}

/// Writes `batch` within a transaction, which the caller ends.
pub(super) fn apply(db: &Connection, batch: &Batch) -> Result<()> {
    let stored = check_preconditions(db, &batch.puts)?;
    let erased_for_all = erase(db, &batch.erase)?;
    let unshared = erase_history(db, &batch.erase_history)?;
    if !batch.puts.is_empty() {
        write_memories(db, &batch.puts, &stored)?;
        write_keys(db, &batch.puts)?;
        write_history(db, &batch.puts, &stored, &unshared)?;
        if !db.is_format_1() {
            write_quotes(db, &batch.puts)?;
        }
    }
    metadata::write_tombstones(db, &batch.tombstones, &erased_for_all)?;
    metadata::write_flags(db, &batch.flags)?;
    metadata::unlink(db, &batch.unlink)?;
    metadata::link(db, &batch.link)
}

/// Locks what the preconditions are about, and checks them.
fn check_preconditions(db: &Connection, puts: &[Put]) -> Result<HashMap<MemoryId, LockedRow>> {
    if puts.is_empty() {
        return Ok(HashMap::new());
    }
    let (scopes, twins): (Vec<&str>, Vec<Key>) = puts
        .iter()
        .filter_map(|put| Some((scope_key(put.memory().scope.project_id()), put.unique_key()?)))
        .unzip();
    if !twins.is_empty() {
        // A twin that is not there yet has no row to lock, so those who add to a scope take turns.
        let lock = "SELECT pg_advisory_xact_lock(hashtextextended('mem scope ' || scope, 0))
             FROM (SELECT DISTINCT coalesce(nullif(unnest, ''), current_user) FROM unnest($1) ORDER BY 1) AS scopes (scope)";
        db.execute(Sql::new(lock).texts(&scopes))?;
        let sql = format!(
            "SELECT FROM unnest($1, $2) AS wanted (scope, twin), LATERAL (
               SELECT FROM mem.keys WHERE project_id = scope AND {IS_VISIBLE} AND key = twin
                 AND EXISTS (SELECT FROM mem.visible WHERE number = memory AND project_id = scope) LIMIT 1
             ) AS found"
        );
        let statement = Sql::new(sql).texts(&scopes).texts(twins.iter().map(Key::as_str));
        if !db.query(statement, |_| Ok(()))?.is_empty() {
            return Err(ServerError::Conflict);
        }
    }
    let sql = "SELECT id, number, revision, private_to <> '' FROM mem.memories
         WHERE number = ANY (ARRAY(SELECT number FROM mem.visible WHERE id = ANY ($1))) ORDER BY number FOR UPDATE";
    let statement = Sql::new(sql).texts(puts.iter().map(|put| &put.memory().id));
    let stored = HashMap::from_iter(db.query(statement, |row| {
        let (number, is_private) = (row.try_get(1)?, row.try_get(3)?);
        let revision = Revision::new(row.try_get::<_, &str>(2)?);
        Ok((row::memory_id(row)?, LockedRow { number, revision, is_private }))
    })?);
    let holds = |put: &Put| stored.get(&put.memory().id).map(|row| &row.revision) == put.expected();
    if puts.iter().all(holds) { Ok(stored) } else { Err(ServerError::Conflict) }
}

/// Returns every version of the erased memories that the team could see.
fn erase(db: &Connection, ids: &[MemoryId]) -> Result<Vec<Memory>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let run = |sql: String| Sql::new(sql).texts(ids);
    let shared = "FROM mem.visible WHERE id = ANY ($1) AND private_to = ''";
    let mut versions =
        db.query(run(format!("SELECT {} {shared}", row::selected(db))), row::read)?;
    versions.extend(db.query(
        run(format!(
            "SELECT past::text FROM mem.history WHERE private_to = '' AND memory IN (SELECT number {shared})"
        )),
        |row| Ok(serde_json::from_str::<Past>(row.try_get(0)?)?.memory),
    )?);
    db.execute(run(format!(
        "WITH flags AS (DELETE FROM mem.flags WHERE {IS_VISIBLE} AND ids && $1)
         DELETE FROM mem.memories WHERE number IN (SELECT number FROM mem.visible WHERE id = ANY ($1))"
    )))?;
    Ok(versions)
}

/// While a text holds, the vectors from other models stay, as a teammate may be using them.
fn write_memories(
    db: &Connection,
    puts: &[Put],
    stored: &HashMap<MemoryId, LockedRow>,
) -> Result<()> {
    let mut rows = Vec::new();
    for put in puts {
        let mut row = row::of(put)?;
        row["number"] = json!(stored.get(&put.memory().id).map(|stored| stored.number));
        rows.push(row);
    }
    let columns = format!("{}, entry_version, digest, terms", row::written(db));
    let values = format!("put.{}", columns.replace(", ", ", put."));
    let sql = format!(
        "WITH put AS (SELECT * FROM jsonb_populate_recordset(NULL::mem.memories, $1::jsonb)),
         created AS (
           INSERT INTO mem.memories ({columns}, vectors, vector_models)
           SELECT {columns}, vectors, vector_models FROM put WHERE number IS NULL
         )
         UPDATE mem.memories AS stored SET ({columns}) = ({values}), (vectors, vector_models) = (
           SELECT array_agg(vector) || put.vectors, array_agg(model) || put.vector_models
           FROM unnest(stored.vectors, stored.vector_models) AS kept (vector, model)
           WHERE stored.digest = put.digest AND model <> ALL (put.vector_models)
         ) FROM put WHERE stored.number = put.number"
    );
    db.execute(Sql::new(sql).rows(rows))
}

fn write_keys(db: &Connection, puts: &[Put]) -> Result<()> {
    let sql = "
        WITH filed AS (
          SELECT number, rank, project_id, private_to, keys
          FROM jsonb_to_recordset($1::jsonb) AS put (id text, rank bigint, keys text[]) JOIN mem.visible USING (id)
        ),
        former AS (DELETE FROM mem.keys WHERE memory = ANY (ARRAY(SELECT number FROM filed)))
        INSERT INTO mem.keys SELECT number, rank, project_id, private_to, unnest(keys) FROM filed";
    db.execute(Sql::new(sql).rows(puts.iter().map(|put| {
        let keys = Vec::from_iter(put.entry().keys.iter().map(Key::as_str));
        json!({ "id": put.memory().id, "rank": put.entry().rank, "keys": keys })
    })))
}

fn write_quotes(db: &Connection, puts: &[Put]) -> Result<()> {
    let sql = "
        WITH put AS (
          SELECT number, text, given.quote
          FROM jsonb_to_recordset($1::jsonb) AS given (id text, quote text) JOIN mem.visible USING (id)
        ),
        former AS (
          DELETE FROM mem.quotes
          WHERE private_to = current_user::text AND memory = ANY (ARRAY(SELECT number FROM put WHERE quote IS NULL))
        )
        INSERT INTO mem.quotes (memory, text, quote) SELECT * FROM put WHERE quote IS NOT NULL
        ON CONFLICT (memory, private_to) DO UPDATE SET (text, quote) = (excluded.text, excluded.quote)";
    let row = |put: &Put| json!({ "id": put.memory().id, "quote": put.memory().quote });
    db.execute(Sql::new(sql).rows(puts.iter().map(row)))
}

/// Returns the revisions of the private versions among those that it removed.
fn erase_history(db: &Connection, ids: &[MemoryId]) -> Result<Vec<Revision>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let sql = format!(
        "WITH erased AS (
           DELETE FROM mem.history
           WHERE memory IN (SELECT number FROM mem.visible WHERE id = ANY ($1)) AND {IS_VISIBLE}
           RETURNING private_to, past
         ) SELECT past::text FROM erased WHERE private_to <> ''"
    );
    db.query(Sql::new(sql).texts(ids), |row| {
        Ok(serde_json::from_str::<Past>(row.try_get(0)?)?.memory.revision)
    })
}

/// A version that the team never saw stays private when its memory is shared. One that the team
/// can read has no quote.
fn write_history(
    db: &Connection,
    puts: &[Put],
    stored: &HashMap<MemoryId, LockedRow>,
    unshared: &[Revision],
) -> Result<()> {
    let mut rows = Vec::new();
    for put in puts {
        let id = &put.memory().id;
        let is_private = stored.get(id).is_none_or(|stored| stored.is_private);
        for past in put.pasts() {
            let is_private = is_private || unshared.contains(&past.memory.revision);
            let mut past = past.clone();
            past.memory.quote.take_if(|_| !is_private);
            let past = serde_json::to_string(&past)?;
            rows.push(
                json!({ "at": rows.len(), "id": id, "is_private": is_private, "past": past }),
            );
        }
    }
    if rows.is_empty() {
        return Ok(());
    }
    let sql = "
        INSERT INTO mem.history (memory, private_to, past)
        SELECT number, CASE WHEN is_private THEN current_user::text ELSE private_to END, past::json
        FROM jsonb_to_recordset($1::jsonb) AS put (at bigint, id text, is_private boolean, past text) JOIN mem.visible USING (id)
        ORDER BY at";
    db.execute(Sql::new(sql).rows(rows))
}
