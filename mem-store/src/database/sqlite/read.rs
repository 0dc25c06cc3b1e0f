//! Reading the tables that hold the truth.

use mem_core::store::{Filter, Flag, KnownProject, Page, Tombstone, Unindexed};
use mem_core::{Memory, MemoryId, Past, Project, ProjectId, Scopes};
use rusqlite::{Connection, Result, Row, params, params_from_iter};

use super::{index, row};
use crate::database::query::{after_prefix, page_of, sql_limit};

pub(super) fn ids(db: &Connection, prefix: &str, limit: usize) -> Result<Vec<MemoryId>> {
    let mut select =
        db.prepare_cached("SELECT id FROM memories WHERE id >= ? AND id < ? ORDER BY id LIMIT ?")?;
    select.query_map(params![prefix, after_prefix(prefix), sql_limit(limit)], memory_id)?.collect()
}

pub(super) fn list(db: &Connection, filter: &Filter, page: Page) -> Result<Vec<Memory>> {
    if let Some(keys) = filter.keys() {
        let found = index::lookup(db, &filter.scopes, &keys, usize::MAX)?;
        return Ok(page_of(found, filter, page));
    }
    let (conditions, values) = conditions(filter);
    let (limit, offset) = (sql_limit(page.limit), sql_limit(page.offset));
    let sql = format!(
        "SELECT {} FROM memories WHERE {conditions} ORDER BY created_at DESC, id LIMIT {limit} OFFSET {offset}",
        row::COLUMNS
    );
    db.prepare(&sql)?.query_map(params_from_iter(values), row::read)?.collect()
}

pub(super) fn count(db: &Connection, filter: &Filter) -> Result<usize> {
    if filter.keys().is_some() {
        return Ok(list(db, filter, Page::ALL)?.len());
    }
    let (conditions, values) = conditions(filter);
    let count: u32 = db.query_row(
        &format!("SELECT count(*) FROM memories WHERE {conditions}"),
        params_from_iter(values),
        |row| row.get(0),
    )?;
    Ok(count as usize)
}

/// All of `filter` but its topic and its file, as SQL with its parameters.
pub(super) fn conditions(filter: &Filter) -> (String, Vec<Option<String>>) {
    let (mut sql, mut values) =
        (vec![if filter.retired { "1" } else { "status = 'active'" }.to_owned()], Vec::new());
    if let Scopes::Only(scopes) = &filter.scopes {
        sql.push(format!(
            "({})",
            if scopes.is_empty() {
                "0".to_owned()
            } else {
                vec!["project_id IS ?"; scopes.len()].join(" OR ")
            }
        ));
        values.extend(scopes.iter().map(|scope| scope.as_ref().map(ProjectId::to_string)));
    }
    let others = [
        ("kind = ?", filter.kind.map(|kind| kind.to_string())),
        ("origin = ?", filter.origin.map(|origin| origin.to_string())),
        ("created_at >= ?", filter.since.map(row::time)),
    ];
    for (condition, value) in others.into_iter().filter(|(_, value)| value.is_some()) {
        sql.push(condition.to_owned());
        values.push(value);
    }
    (sql.join(" AND "), values)
}

pub(super) fn history(db: &Connection, id: &MemoryId) -> Result<Vec<Past>> {
    let mut select =
        db.prepare_cached("SELECT past FROM history WHERE memory_id = ? ORDER BY id")?;
    select.query_map([id.as_str()], |row| row::from_json(row, 0))?.collect()
}

pub(super) fn tombstones(db: &Connection, marks: &[String]) -> Result<Vec<Tombstone>> {
    let mut select = db.prepare_cached(
        "SELECT mark, nullif(project_id, ''), erased_at FROM tombstones WHERE mark = ?",
    )?;
    let mut found = Vec::new();
    for mark in marks {
        found.extend(select.query_map([mark], tombstone)?.collect::<Result<Vec<_>>>()?);
    }
    Ok(found)
}

pub(super) fn tombstones_under(db: &Connection, prefix: &str) -> Result<Vec<Tombstone>> {
    let mut select = db.prepare_cached(
        "SELECT mark, nullif(project_id, ''), erased_at FROM tombstones WHERE mark >= ? AND mark < ?",
    )?;
    select.query_map([prefix, &after_prefix(prefix)], tombstone)?.collect()
}

fn tombstone(row: &Row<'_>) -> Result<Tombstone> {
    let project = row.get::<_, Option<String>>(1)?.map(ProjectId::new);
    Ok(Tombstone::new(row.get(0)?, project, row::parsed(row, 2)?))
}

pub(super) fn flags(db: &Connection) -> Result<Vec<Flag>> {
    let read = |row: &Row<'_>| {
        let verdict = if row.get(3)? { Some(row::parsed(row, 2)?) } else { None };
        Ok(Flag::new(row::parsed(row, 0)?, row::from_json(row, 1)?, verdict))
    };
    db.prepare_cached("SELECT problem, ids, verdict, verdict NOT NULL FROM flags")?
        .query_map([], read)?
        .collect()
}

pub(super) fn projects(db: &Connection, alias: Option<&str>) -> Result<Vec<KnownProject>> {
    let holders = if alias.is_some() {
        "WHERE project_id IN (SELECT project_id FROM project_aliases WHERE alias = ?)"
    } else {
        ""
    };
    let mut select = db.prepare_cached(&format!(
        "SELECT project_id, name, alias FROM project_aliases {holders} ORDER BY project_id, alias"
    ))?;
    let mut rows = select.query(params_from_iter(alias))?;
    let mut projects: Vec<KnownProject> = Vec::new();
    while let Some(row) = rows.next()? {
        let id = ProjectId::new(row.get::<_, String>(0)?);
        match projects.last_mut().filter(|known| known.project.id == id) {
            Some(known) => known.aliases.push(row.get(2)?),
            None => projects.push(KnownProject::new(
                Project::new(id, row.get::<_, String>(1)?),
                vec![row.get(2)?],
            )),
        }
    }
    Ok(projects)
}

pub(super) fn unindexed(db: &Connection, limit: usize) -> Result<Vec<Unindexed>> {
    let mut select = db.prepare_cached("SELECT id FROM unindexed LIMIT ?")?;
    let ids = select.query_map([sql_limit(limit)], memory_id)?;
    ids.map(|id| {
        id.and_then(|id| row::get(db, "before_edit", &id).map(|before| Unindexed::new(id, before)))
    })
    .collect()
}

pub(super) fn memory_id(row: &Row<'_>) -> Result<MemoryId> {
    row.get::<_, String>(0).map(MemoryId::new)
}
