//! A memory as a row of the `memories` table.

use std::str::FromStr;

use crate::database::index::cached;
use jiff::Timestamp;
use mem_core::{Memory, MemoryId, Project, ProjectId, Revision, Scope};
use rusqlite::types::Type;
use rusqlite::{Connection, Result, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What [`read`] expects. SQLite turns a time that was typed in by hand into the one form.
pub(super) const COLUMNS: &str = "id, kind, project_id, project, text, reason, topics, files, rejects, origin, status, pinned, \
    strftime('%Y-%m-%dT%H:%M:%fZ', created_at), strftime('%Y-%m-%dT%H:%M:%fZ', updated_at), trust, confidence, repeats, \
    replaces, overrides, author, session_id, branch, revision, parents, tokens, \
    \"when\", forbids, quote, source, turn, strftime('%Y-%m-%dT%H:%M:%fZ', expires_at)";

/// The memory with `id` in `table`, which has the columns of `memories`.
pub(super) fn get(db: &Connection, table: &str, id: &MemoryId) -> Result<Option<Memory>> {
    cached::first(db, &format!("SELECT {COLUMNS} FROM {table} WHERE id = ?"), [id.as_str()], read)
}

pub(super) fn read(row: &Row<'_>) -> Result<Memory> {
    let scope = match text(row, 2)? {
        Some(id) => {
            Scope::Project(Project::new(ProjectId::new(id), text(row, 3)?.unwrap_or_default()))
        }
        None => Scope::Global,
    };
    let id = MemoryId::new(row.get::<_, String>(0)?);
    let (kind, origin, created_at) = (parsed(row, 1)?, parsed(row, 9)?, parsed(row, 12)?);
    let statement = text(row, 4)?.unwrap_or_default();
    let mut memory = Memory::new(id, scope, kind, origin, statement, created_at);
    memory.reason = text(row, 5)?;
    memory.topics = list(row, 6, String::from)?;
    memory.files = list(row, 7, String::from)?;
    memory.rejects = list(row, 8, String::from)?;
    memory.status = parsed(row, 10)?;
    memory.pinned = row.get(11)?;
    memory.updated_at = parsed(row, 13)?;
    memory.trust = parsed(row, 14)?;
    memory.confidence = row.get(15)?;
    memory.repeats = row.get(16)?;
    memory.replaces = list(row, 17, MemoryId::new)?;
    memory.overrides = list(row, 18, MemoryId::new)?;
    memory.author = text(row, 19)?;
    memory.session_id = text(row, 20)?;
    memory.branch = text(row, 21)?;
    memory.revision = Revision::new(row.get::<_, String>(22)?);
    memory.parents = list(row, 23, Revision::new)?;
    memory.tokens = row.get(24)?;
    memory.when = list(row, 25, String::from)?;
    memory.forbids = list(row, 26, String::from)?;
    memory.quote = text(row, 27)?;
    memory.source = text(row, 28)?;
    memory.turn = row.get(29)?;
    memory.expires_at =
        text(row, 30)?.map(|end| end.parse()).transpose().map_err(unreadable(30))?;
    Ok(memory)
}

pub(super) fn write(db: &Connection, memory: &Memory) -> Result<()> {
    let project = memory.scope.project();
    let mut insert = db.prepare_cached(
        "REPLACE INTO memories (id, kind, scope, project, project_id, text, reason, topics, files, rejects, origin, status, pinned,
            created_at, updated_at, trust, confidence, repeats, replaces, overrides, author, session_id, branch, revision, parents, tokens,
            \"when\", forbids, quote, source, turn, expires_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    insert.execute(params![
        memory.id.as_str(),
        memory.kind.as_str(),
        memory.scope.as_str(),
        project.map(|project| &project.name),
        project.map(|project| project.id.as_str()),
        memory.text,
        memory.reason,
        json(&memory.topics)?,
        json(&memory.files)?,
        json(&memory.rejects)?,
        memory.origin.as_str(),
        memory.status.as_str(),
        memory.pinned,
        time(memory.created_at),
        time(memory.updated_at),
        memory.trust.as_str(),
        memory.confidence,
        memory.repeats,
        json(&memory.replaces)?,
        json(&memory.overrides)?,
        memory.author,
        memory.session_id,
        memory.branch,
        memory.revision.as_str(),
        json(&memory.parents)?,
        memory.tokens,
        json(&memory.when)?,
        json(&memory.forbids)?,
        memory.quote,
        memory.source,
        memory.turn,
        memory.expires_at.map(time),
    ])?;
    Ok(())
}

/// Of fixed width, so that times sort as text.
pub(super) fn time(time: Timestamp) -> String {
    format!("{time:.3}")
}

pub(super) fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(Box::new(cause)))
}

pub(super) fn from_json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> Result<T> {
    serde_json::from_slice(row.get_ref(column)?.as_bytes()?).map_err(unreadable(column))
}

pub(super) fn parsed<T>(row: &Row<'_>, column: usize) -> Result<T>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    row.get_ref(column)?.as_str()?.parse().map_err(unreadable(column))
}

/// A terminal in another encoding can leave bytes that are not UTF-8, which must not hide the other rows.
fn text(row: &Row<'_>, column: usize) -> Result<Option<String>> {
    let bytes = row.get_ref(column)?.as_bytes_or_null()?;
    Ok(bytes.map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
}

/// The table can only check that a list is an array, so an entry typed in as a number is read as text.
fn list<T>(row: &Row<'_>, column: usize, wrap: impl Fn(String) -> T) -> Result<Vec<T>> {
    let entries: Vec<serde_json::Value> = from_json(row, column)?;
    let texts = entries.iter().map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    Ok(texts.map(wrap).collect())
}

fn unreadable<E: std::error::Error + Send + Sync + 'static>(
    column: usize,
) -> impl Fn(E) -> rusqlite::Error {
    move |cause| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(cause))
}
