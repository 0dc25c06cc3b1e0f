//! A memory and its entry as a row of `mem.memories`.

use std::fmt::Write;

use mem_core::store::{Entry, Put, Term};
use mem_core::{Memory, MemoryId, Project, ProjectId, Revision, Scope};
use postgres::Row;
use serde_json::{Value, json};

use super::{Connection, Result};
use crate::database::query::scope_key;

/// The fields of a memory in format 1. The other columns are its entry, or are set by the server.
const FORMAT_1: &str = "id, kind, project_id, project, text, reason, topics, files, rejects, origin, status, pinned, \
    created_at, updated_at, trust, confidence, repeats, replaces, overrides, author, session_id, branch, revision, parents, tokens";
const FORMAT_2: &str = "\"when\", forbids, source, turn, expires_at";
const NONE_OF_FORMAT_2: &str = "'{}'::text[] AS \"when\", '{}'::text[] AS forbids, NULL::text AS source, \
    NULL::bigint AS turn, NULL::timestamptz AS expires_at, NULL::text AS quote";

/// What [`read`] expects from `mem.visible`.
pub(super) fn selected(db: &Connection) -> String {
    if db.is_format_1() {
        format!("{FORMAT_1}, {NONE_OF_FORMAT_2}")
    } else {
        format!("{FORMAT_1}, {FORMAT_2}, quote")
    }
}

/// The fields that `mem.memories` has.
pub(super) fn written(db: &Connection) -> String {
    if db.is_format_1() { FORMAT_1.to_owned() } else { format!("{FORMAT_1}, {FORMAT_2}") }
}

pub(super) fn read(row: &Row) -> Result<Memory> {
    let word = |column: &str| row.try_get::<_, &str>(column);
    let list = |column: &str| row.try_get::<_, Vec<String>>(column);
    let ids = |column| list(column).map(|ids| ids.into_iter().map(MemoryId::new).collect());
    let count = |column: &str| row.try_get(column).map(|n: i64| n.try_into().unwrap_or(u32::MAX));
    let scope = match project_id(word("project_id")?) {
        Some(id) => Scope::Project(Project::new(id, word("project")?)),
        None => Scope::Global,
    };
    let (id, kind, origin) = (memory_id(row)?, word("kind")?.parse()?, word("origin")?.parse()?);
    let (text, created_at) = (row.try_get("text")?, row.try_get("created_at")?);
    let mut memory = Memory::new(id, scope, kind, origin, text, created_at);
    memory.reason = row.try_get("reason")?;
    memory.topics = list("topics")?;
    memory.files = list("files")?;
    memory.rejects = list("rejects")?;
    memory.status = word("status")?.parse()?;
    memory.pinned = row.try_get("pinned")?;
    memory.updated_at = row.try_get("updated_at")?;
    memory.trust = word("trust")?.parse()?;
    memory.confidence = row.try_get("confidence")?;
    memory.repeats = count("repeats")?;
    memory.replaces = ids("replaces")?;
    memory.overrides = ids("overrides")?;
    memory.author = row.try_get("author")?;
    memory.session_id = row.try_get("session_id")?;
    memory.branch = row.try_get("branch")?;
    memory.revision = Revision::new(word("revision")?);
    memory.parents = list("parents")?.into_iter().map(Revision::new).collect();
    memory.tokens = count("tokens")?;
    memory.when = list("when")?;
    memory.forbids = list("forbids")?;
    memory.quote = row.try_get("quote")?;
    memory.source = row.try_get("source")?;
    memory.turn = row.try_get::<_, Option<i64>>("turn")?.and_then(|turn| turn.try_into().ok());
    memory.expires_at = row.try_get("expires_at")?;
    Ok(memory)
}

/// The row for `put`, as `jsonb_populate_recordset` takes it.
pub(super) fn of(put: &Put) -> Result<Value> {
    let (memory, entry) = (put.memory(), put.entry());
    let mut terms = String::from("\\x");
    for (term, count) in entry.terms.iter() {
        let _ = write!(terms, "{:08x}{count:02x}", term.0);
    }
    let (mut vectors, mut models) = (Vec::new(), Vec::new());
    if let Some(given) = &entry.vectors {
        for passage in &given.passages {
            vectors.push(serde_json::to_string(passage.values())?);
            models.push(&given.model);
        }
    }
    let mut row = serde_json::to_value(memory)?;
    row["project_id"] = json!(scope_key(memory.scope.project_id()));
    row["quote"] = Value::Null;
    row["tokens"] = json!(memory.tokens);
    row["entry_version"] = json!(Entry::VERSION);
    row["digest"] = json!(entry.digest);
    row["terms"] = json!(terms);
    row["vectors"] = json!(vectors);
    row["vector_models"] = json!(models);
    Ok(row)
}

/// Each term in the column `terms`, with its count.
pub(super) fn terms(packed: &[u8]) -> impl Iterator<Item = (Term, u8)> {
    let (terms, _) = packed.as_chunks();
    terms.iter().map(|&[a, b, c, d, count]| (Term(u32::from_be_bytes([a, b, c, d])), count))
}

pub(super) fn memory_id(row: &Row) -> Result<MemoryId> {
    Ok(MemoryId::new(row.try_get::<_, &str>("id")?))
}

pub(super) fn project_id(scope_key: &str) -> Option<ProjectId> {
    (!scope_key.is_empty()).then(|| ProjectId::new(scope_key))
}
