//! Reading the tables that hold the truth.

use mem_core::store::{Filter, Flag, KnownProject, Page, Tombstone, Unindexed};
use mem_core::{Memory, MemoryId, Past, Project, ProjectId, Scopes};
use rusqlite::{Connection, Result, Row, params, params_from_iter};

use super::{entries, row};
use crate::database::index::cached;
use crate::database::query::{after_prefix, page_of, sql_limit};

pub(super) fn ids(db: &Connection, prefix: &str, limit: usize) -> Result<Vec<MemoryId>> {
    let sql = "SELECT id FROM memories WHERE id >= ? AND id < ? ORDER BY id LIMIT ?";
    cached::all(db, sql, params![prefix, after_prefix(prefix), sql_limit(limit)], memory_id)
}

pub(super) fn list(db: &Connection, filter: &Filter, page: Page) -> Result<Vec<Memory>> {
    if let Some(keys) = filter.keys() {
        let found = entries::lookup(db, &filter.scopes, &keys, usize::MAX)?;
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
    let sql = format!("SELECT count(*) FROM memories WHERE {conditions}");
    Ok(db.query_row(&sql, params_from_iter(values), |row| row.get::<_, u32>(0))? as usize)
}

/// All of `filter` but its topic and its file, as SQL with its parameters.
pub(super) fn conditions(filter: &Filter) -> (String, Vec<Option<String>>) {
    let (mut sql, mut values) =
        (vec![if filter.retired { "1" } else { "status = 'active'" }.to_owned()], Vec::new());
    if let Scopes::Only(scopes) = &filter.scopes {
        let any = vec!["project_id IS ?"; scopes.len()].join(" OR ");
        sql.push(format!("({})", if scopes.is_empty() { "0" } else { &any }));
        values.extend(scopes.iter().map(|scope| scope.as_ref().map(ProjectId::to_string)));
    }
    let folder = |path: &str| match path.trim_end_matches('/') {
        "" => String::new(),
        path => format!("{path}/"),
    };
    let others = [
        ("kind = ?", filter.kind.map(|kind| kind.to_string())),
        ("origin = ?", filter.origin.map(|origin| origin.to_string())),
        ("created_at >= ?", filter.since.map(row::time)),
        ("created_at < ?", filter.before.map(row::time)),
        ("instr(source || '/', ?) = 1", filter.source.as_deref().map(folder)),
    ];
    for (condition, value) in others.into_iter().filter(|(_, value)| value.is_some()) {
        sql.push(condition.to_owned());
        values.push(value);
    }
    (sql.join(" AND "), values)
}

pub(super) fn history(db: &Connection, id: &MemoryId) -> Result<Vec<Past>> {
    let sql = "SELECT past FROM history WHERE memory_id = ? ORDER BY id";
    cached::all(db, sql, [id.as_str()], |row| row::from_json(row, 0))
}

pub(super) fn tombstones(db: &Connection, marks: &[String]) -> Result<Vec<Tombstone>> {
    let sql = "SELECT mark, nullif(project_id, ''), erased_at FROM tombstones WHERE mark = ?";
    let mut found = Vec::new();
    for mark in marks {
        found.extend(cached::all(db, sql, [mark], tombstone)?);
    }
    Ok(found)
}

pub(super) fn tombstones_under(db: &Connection, prefix: &str) -> Result<Vec<Tombstone>> {
    let sql = "SELECT mark, nullif(project_id, ''), erased_at FROM tombstones WHERE mark >= ? AND mark < ?";
    cached::all(db, sql, [prefix, &after_prefix(prefix)], tombstone)
}

fn tombstone(row: &Row<'_>) -> Result<Tombstone> {
    let project = row.get::<_, Option<String>>(1)?.map(ProjectId::new);
    Ok(Tombstone::new(row.get(0)?, project, row::parsed(row, 2)?))
}

pub(super) fn flags(db: &Connection) -> Result<Vec<Flag>> {
    cached::all(db, "SELECT problem, ids, verdict, verdict NOT NULL FROM flags", [], |row| {
        let verdict = if row.get(3)? { Some(row::parsed(row, 2)?) } else { None };
        Ok(Flag::new(row::parsed(row, 0)?, row::from_json(row, 1)?, verdict))
    })
}

pub(super) fn projects(db: &Connection, alias: Option<&str>) -> Result<Vec<KnownProject>> {
    let holders = "WHERE project_id IN (SELECT project_id FROM project_aliases WHERE alias = ?)";
    let holders = if alias.is_some() { holders } else { "" };
    let sql = format!(
        "SELECT project_id, name, alias FROM project_aliases {holders} ORDER BY project_id, alias"
    );
    let rows: Vec<(String, String, String)> =
        cached::all(db, &sql, params_from_iter(alias), |row| row.try_into())?;
    let projects = rows.chunk_by(|one, next| one.0 == next.0).map(|rows| {
        let project = Project::new(ProjectId::new(&rows[0].0), &rows[0].1);
        KnownProject::new(project, rows.iter().map(|(.., alias)| alias.clone()).collect())
    });
    Ok(projects.collect())
}

pub(super) fn unindexed(db: &Connection, limit: usize) -> Result<Vec<Unindexed>> {
    cached::all(db, "SELECT id FROM unindexed LIMIT ?", [sql_limit(limit)], |row| {
        let id = memory_id(row)?;
        row::get(db, "before_edit", &id).map(|before| Unindexed::new(id, before))
    })
}

pub(super) fn memory_id(row: &Row<'_>) -> Result<MemoryId> {
    row.get::<_, String>(0).map(MemoryId::new)
}
