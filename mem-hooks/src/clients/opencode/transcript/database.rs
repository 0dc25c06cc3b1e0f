//! Every query of OpenCode's database. That also holds credentials, so it is opened read-only, and
//! only the tables `session`, `message` and `part` are named.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use jiff::Timestamp;
use mem_store::{ForeignDatabase, ForeignRow};
use serde::Deserialize;
use serde_json::Value;

use crate::json;
use crate::transcript::Stamp;

/// The rows of one session.
pub(super) struct SessionRows {
    database: ForeignDatabase,
    id: String,
}

pub(super) struct Header {
    pub(super) id: String,
    pub(super) is_subagent: bool,
    pub(super) directory: PathBuf,
    pub(super) created: Timestamp,
    pub(super) permission: Value,
    /// The message from which the person has undone the session. The next prompt deletes those.
    pub(super) undone_from: Option<String>,
}

/// A message's place in its session.
pub(super) struct MessageKey {
    pub(super) created: i64,
    pub(super) id: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Message {
    pub(super) role: String,
    /// The client's own agent for a compaction is `compaction`.
    pub(super) agent: String,
    pub(super) error: Option<serde::de::IgnoredAny>,
    pub(super) time: MessageTime,
}

#[derive(Default, Deserialize)]
pub(super) struct MessageTime {
    pub(super) completed: Option<i64>,
}

/// The transcripts in `database`, without those of subagents.
pub(in crate::clients::opencode) fn sessions(database: &Path) -> io::Result<Vec<PathBuf>> {
    let sql = "SELECT id FROM session WHERE parent_id IS NULL ORDER BY id";
    ForeignDatabase::open(database)?.rows(sql, &[], |row| database.join(row.text(0)))
}

impl SessionRows {
    pub(super) fn at(transcript: &Path) -> io::Result<Self> {
        let (database, id) =
            transcript.parent().zip(transcript.file_name()).ok_or(io::ErrorKind::NotFound)?;
        Ok(Self {
            database: ForeignDatabase::open(database)?,
            id: id.to_string_lossy().into_owned(),
        })
    }

    pub(super) fn header(&self) -> io::Result<Header> {
        let sql = "SELECT parent_id IS NOT NULL, directory, time_created, permission, revert
                   FROM session WHERE id = ?1";
        let mut found = self.database.rows(sql, &[&self.id], |row| Header {
            id: self.id.clone(),
            is_subagent: row.integer(0) != 0,
            directory: row.text(1).into(),
            created: time(row.integer(2)),
            permission: parsed(&row, 3),
            undone_from: parsed::<Value>(&row, 4)["messageID"].as_str().map(str::to_owned),
        })?;
        found.pop().ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such session"))
    }

    /// Only the last messages change, of which one may be a prompt that waits for its turn.
    pub(super) fn stamp(&self) -> io::Result<Option<Stamp>> {
        let sql = "WITH last AS (SELECT id, time_updated, octet_length(data) AS bytes FROM message
                                 WHERE session_id = ?1 ORDER BY time_created DESC, id DESC LIMIT 2)
                   SELECT time_updated, ifnull(octet_length(revert), 0) FROM session WHERE id = ?1
                   UNION ALL SELECT time_updated, bytes FROM last
                   UNION ALL SELECT part.time_updated, octet_length(data)
                             FROM last CROSS JOIN part ON message_id = last.id";
        let rows = self
            .database
            .rows(sql, &[&self.id], |row| [0, 1].map(|at| row.integer(at).unsigned_abs()))?;
        let bytes = rows.iter().map(|[_, bytes]| bytes).sum();
        let updated = rows.iter().map(|&[updated, _]| Duration::from_millis(updated));
        Ok(updated.max().map(|updated| Stamp { bytes, modified: UNIX_EPOCH.checked_add(updated) }))
    }

    /// The ids of its subagents, and of theirs.
    pub(super) fn subagents(&self) -> io::Result<Vec<String>> {
        let sql = "WITH RECURSIVE below(id) AS (
                       SELECT id FROM session WHERE parent_id = ?1
                       UNION SELECT session.id FROM below JOIN session ON parent_id = below.id)
                   SELECT id FROM below";
        self.database.rows(sql, &[&self.id], |row| row.text(0))
    }

    /// The id of the session at the top of its subagents.
    pub(super) fn root(&self) -> io::Result<String> {
        let sql = "WITH RECURSIVE above(id, parent) AS (
                       SELECT id, parent_id FROM session WHERE id = ?1
                       UNION SELECT session.id, parent_id FROM above JOIN session ON session.id = parent)
                   SELECT id FROM above WHERE parent IS NULL";
        let mut found = self.database.rows(sql, &[&self.id], |row| row.text(0))?;
        Ok(found.pop().unwrap_or_else(|| self.id.clone()))
    }

    /// The keys of its messages, in order. An index has them, so no message is read.
    pub(super) fn keys(&self) -> io::Result<Vec<MessageKey>> {
        let sql =
            "SELECT time_created, id FROM message WHERE session_id = ?1 ORDER BY time_created, id";
        self.database
            .rows(sql, &[&self.id], |row| MessageKey { created: row.integer(0), id: row.text(1) })
    }

    pub(super) fn message(&self, id: &str) -> io::Result<Message> {
        let sql = "SELECT data FROM message WHERE id = ?1";
        Ok(self.database.rows(sql, &[id], |row| parsed(&row, 0))?.pop().unwrap_or_default())
    }

    /// The parts of a message whose JSON `is_wanted`, in order.
    pub(super) fn parts(&self, id: &str, is_wanted: fn(&[u8]) -> bool) -> io::Result<Vec<Value>> {
        let sql = "SELECT data FROM part WHERE message_id = ?1 ORDER BY id";
        let parts = self
            .database
            .rows(sql, &[id], |row| is_wanted(row.bytes(0)).then(|| parsed(&row, 0)))?;
        Ok(parts.into_iter().flatten().collect())
    }
}

pub(super) fn time(millisecond: i64) -> Timestamp {
    Timestamp::from_millisecond(millisecond).unwrap_or_default()
}

/// The format is the client's own and changes between releases, so what is not understood is empty.
fn parsed<T: Default + serde::de::DeserializeOwned>(row: &ForeignRow<'_>, column: usize) -> T {
    json::from_slice(row.bytes(column)).unwrap_or_default()
}
