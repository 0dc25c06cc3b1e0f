//! Reading memories, and what is kept beside them.

use std::collections::HashMap;

use mem_core::store::{Filter, Flag, KnownProject, Page, Tombstone};
use mem_core::{Memory, MemoryId, Past, Project, ProjectId, Revision, Scopes};
use postgres::Row;

use super::sql::{IS_VISIBLE, Sql};
use super::{Connection, Result, index, row};
use crate::database::query::{page_of, scope_key};

/// A filter's scopes and statuses, over the parameters of [`filtered`].
pub(super) const WIDE: &str = "($1 OR project_id = ANY ($2)) AND ($3 OR status = 'active')";
/// The rest of it, but for its topic and its file.
pub(super) const NARROW: &str = "($4 IS NULL OR kind = $4) AND ($5 IS NULL OR origin = $5) AND ($6 IS NULL OR created_at >= $6)";

/// `sql` with `scopes` as its first two parameters: whether it is all of them, and else which.
pub(super) fn scoped(sql: String, scopes: &Scopes) -> Sql {
    let only = if let Scopes::Only(only) = scopes { &only[..] } else { &[] };
    let names = only.iter().map(|scope| scope_key(scope.as_ref()));
    Sql::new(sql).flag(*scopes == Scopes::All).texts(names)
}

/// `sql` with `filter` as its first six parameters.
pub(super) fn filtered(sql: String, filter: &Filter) -> Sql {
    let statement = scoped(sql, &filter.scopes).flag(filter.retired);
    statement.optional(filter.kind).optional(filter.origin).time(filter.since)
}

pub(super) fn memories<'a>(
    db: &Connection,
    ids: impl IntoIterator<Item = &'a MemoryId>,
) -> Result<Vec<Memory>> {
    let sql = format!("SELECT {} FROM mem.visible WHERE id = ANY ($1)", row::selected(db));
    db.query(Sql::new(sql).texts(ids), row::read)
}

pub(super) fn revisions<'a>(
    db: &Connection,
    ids: impl IntoIterator<Item = &'a MemoryId>,
) -> Result<HashMap<MemoryId, Revision>> {
    let sql = "SELECT id, revision FROM mem.visible WHERE id = ANY ($1)";
    let read = |row: &Row| Ok((row::memory_id(row)?, Revision::new(row.try_get::<_, &str>(1)?)));
    db.query(Sql::new(sql).texts(ids), read).map(HashMap::from_iter)
}

pub(super) fn ids(db: &Connection, prefix: &str, limit: usize) -> Result<Vec<MemoryId>> {
    let sql = "SELECT id FROM mem.visible WHERE id >= $1 AND id < $2 ORDER BY id LIMIT $3";
    db.query(Sql::new(sql).range(prefix).number(limit), row::memory_id)
}

pub(super) fn list(db: &Connection, filter: &Filter, page: Page) -> Result<Vec<Memory>> {
    if let Some(keys) = filter.keys() {
        let found = index::lookup(db, &filter.scopes, &keys, usize::MAX)?;
        return Ok(page_of(found, filter, page));
    }
    let sql = format!(
        "SELECT {} FROM mem.visible WHERE {WIDE} AND {NARROW} ORDER BY created_at DESC, id LIMIT $7 OFFSET $8",
        row::selected(db)
    );
    db.query(filtered(sql, filter).number(page.limit).number(page.offset), row::read)
}

pub(super) fn count(db: &Connection, filter: &Filter) -> Result<usize> {
    if filter.keys().is_some() {
        return Ok(list(db, filter, Page::ALL)?.len());
    }
    let sql = format!("SELECT count(*) FROM mem.visible WHERE {WIDE} AND {NARROW}");
    let counts = db.query(filtered(sql, filter), |row| Ok(row.try_get::<_, i64>(0)?))?;
    Ok(counts.iter().sum::<i64>() as usize)
}

pub(super) fn history(db: &Connection, id: &MemoryId) -> Result<Vec<Past>> {
    let sql = format!(
        "SELECT past::text FROM mem.history
         WHERE memory = (SELECT number FROM mem.visible WHERE id = $1) AND {IS_VISIBLE} ORDER BY number"
    );
    db.query(Sql::new(sql).text(id), |row| Ok(serde_json::from_str(row.try_get(0)?)?))
}

pub(super) fn tombstones(db: &Connection, marks: &[String]) -> Result<Vec<Tombstone>> {
    db.query(tombstones_where("mark = ANY ($1)").texts(marks), tombstone)
}

pub(super) fn tombstones_under(db: &Connection, prefix: &str) -> Result<Vec<Tombstone>> {
    db.query(tombstones_where("mark >= $1 AND mark < $2").range(prefix), tombstone)
}

/// Of the team's and the role's own with one mark, the later counts.
fn tombstones_where(condition: &str) -> Sql {
    Sql::new(format!(
        "SELECT mark, project_id, max(erased_at) FROM mem.tombstones WHERE {condition} AND {IS_VISIBLE} GROUP BY 1, 2"
    ))
}

fn tombstone(row: &Row) -> Result<Tombstone> {
    Ok(Tombstone::new(row.try_get(0)?, row::project_id(row.try_get(1)?), row.try_get(2)?))
}

pub(super) fn flags(db: &Connection) -> Result<Vec<Flag>> {
    let sql =
        format!("SELECT problem, ids, verdict FROM mem.flags WHERE {IS_VISIBLE} ORDER BY 1, 2");
    db.query(Sql::new(sql), |row| {
        let ids = row.try_get::<_, Vec<&str>>(1)?.into_iter().map(MemoryId::new).collect();
        let verdict = row.try_get::<_, Option<&str>>(2)?.map(str::parse).transpose()?;
        Ok(Flag::new(row.try_get::<_, &str>(0)?.parse()?, ids, verdict))
    })
}

pub(super) fn projects(db: &Connection, alias: Option<&str>) -> Result<Vec<KnownProject>> {
    let sql = format!(
        "SELECT project_id, (array_agg(name ORDER BY private_to, alias))[1], array_agg(alias ORDER BY alias) FROM mem.aliases
         WHERE {IS_VISIBLE} AND ($1 IS NULL OR project_id = ANY (ARRAY(SELECT project_id FROM mem.aliases WHERE alias = $1 AND {IS_VISIBLE})))
         GROUP BY project_id ORDER BY project_id"
    );
    db.query(Sql::new(sql).optional(alias), |row| {
        let (id, name): (&str, &str) = (row.try_get(0)?, row.try_get(1)?);
        Ok(KnownProject::new(Project::new(ProjectId::new(id), name), row.try_get(2)?))
    })
}

/// The projects in which the role has a folder or has written a memory, and the global scope.
pub(super) fn own_scopes(db: &Connection) -> Result<Scopes> {
    let sql = "SELECT project_id FROM mem.aliases WHERE private_to = current_user::text
         UNION SELECT DISTINCT project_id FROM mem.memories WHERE writer = current_user::text
         UNION SELECT ''";
    db.query(Sql::new(sql), |row| Ok(row::project_id(row.try_get(0)?))).map(Scopes::Only)
}

pub(super) fn is_accepted(db: &Connection, id: &MemoryId) -> Result<bool> {
    let sql =
        "SELECT id FROM mem.memories WHERE private_to = '' AND id = $1 AND accepted_by <> '{}'";
    Ok(!db.query(Sql::new(sql).text(id.as_str()), row::memory_id)?.is_empty())
}
