//! The lookups by key, and the memories whose entries need work. None reads a whole scope.

use mem_core::store::{Entry, Key, Unindexed};
use mem_core::{Memory, MemoryId, Scopes};

use super::read::scoped;
use super::sql::{IS_VISIBLE, Sql};
use super::{Connection, Result, row};

/// The team's rows and the role's own are apart in each index, so each is read by itself.
const SIDES: &str = "unnest(ARRAY['', current_user::text]) AS side";

pub(super) fn lookup(
    db: &Connection,
    scopes: &Scopes,
    keys: &[Key],
    limit: usize,
) -> Result<Vec<Memory>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let columns = row::selected(db);
    // The subqueries with a limit keep the planner to the indexes, whatever its statistics say.
    let sql = format!(
        "SELECT DISTINCT ON (rank, id) {columns}
         FROM unnest(CASE WHEN $1 THEN '{{all}}' ELSE $2 END) AS scope, {SIDES}, unnest($3) AS wanted, LATERAL (
           SELECT rank, found.*
           FROM mem.keys, LATERAL (SELECT {columns} FROM mem.visible WHERE number = memory LIMIT 1) AS found
           WHERE ($1 OR keys.project_id = scope) AND private_to = side AND key = wanted
           ORDER BY rank DESC LIMIT $4
         ) AS best
         WHERE $1 OR project_id = scope
         ORDER BY rank DESC, id DESC LIMIT $4"
    );
    db.query(scoped(sql, scopes).texts(keys.iter().map(Key::as_str)).number(limit), row::read)
}

pub(super) fn keys(db: &Connection, scopes: &Scopes, prefix: &str) -> Result<Vec<Key>> {
    let sql = format!(
        "SELECT DISTINCT key FROM mem.keys
         WHERE ($1 OR project_id = ANY ($2)) AND {IS_VISIBLE} AND key >= $3 AND key < $4 ORDER BY key"
    );
    db.query(scoped(sql, scopes).range(prefix), |row| Ok(Key::new(row.try_get::<_, &str>(0)?)))
}

/// No index finds what a list lacks. But there are few distinct lists of models, so this skips from
/// one to the next, and reads the memories of those that lack `model`.
pub(super) fn unembedded(db: &Connection, model: &str, limit: usize) -> Result<Vec<MemoryId>> {
    // With `models = list`, the planner expects most rows to match, and reads the whole table.
    let sql = format!(
        "WITH RECURSIVE lists (side, list) AS (
           SELECT side, '' COLLATE \"C\" FROM {SIDES}
           UNION ALL
           SELECT side, (SELECT min(models) FROM mem.memories WHERE private_to = side AND models > list)
           FROM lists WHERE list IS NOT NULL
         )
         SELECT id FROM lists, LATERAL (
           SELECT id FROM mem.visible WHERE private_to = side AND models BETWEEN list AND list ORDER BY models LIMIT $2
         ) AS lacking
         WHERE $1 <> ALL (string_to_array(list, E'\\n')) LIMIT $2"
    );
    db.query(Sql::new(sql).text(model).number(limit), row::memory_id)
}

/// The memories whose entries an earlier release derived.
pub(super) fn outdated(db: &Connection, limit: usize) -> Result<Vec<Unindexed>> {
    let sql = "SELECT id FROM mem.visible WHERE entry_version < $1 LIMIT $2";
    let statement = Sql::new(sql).number(Entry::VERSION as usize).number(limit);
    db.query(statement, |row| Ok(Unindexed::new(row::memory_id(row)?, None)))
}
