//! `state.db`: what this machine has shown, used and read. It holds no text, and can be deleted.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use mem_core::{Context, Injection, MemoryId, ProjectId};
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sqlite::Pace;
use crate::{Error, platform};

const VERSION: u32 = 2;
const SCHEMA: &str = "
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS injections (at INTEGER, session, agent, project_id, channel, tokens, ids, in_context);
    CREATE INDEX IF NOT EXISTS injections_by_session ON injections (session);
    CREATE TABLE IF NOT EXISTS uses (memory_id PRIMARY KEY, at INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS workdays (project_id, day, PRIMARY KEY (project_id, day)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS notes (key PRIMARY KEY, value) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS mirror_pages (
        path PRIMARY KEY, project_id, modified, length, edition, entries, obstacle, refusal
    ) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS mirror_entries (memory_id PRIMARY KEY, path, since) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS mirror_entries_by_page ON mirror_entries (path, since);
    CREATE TABLE IF NOT EXISTS mirror_changes (number INTEGER PRIMARY KEY AUTOINCREMENT, memory_id UNIQUE, is_erased);
    PRAGMA user_version = 2;
    COMMIT;";
/// What was injected is kept for as long as the client keeps a session, up to a fixed number of rows.
const KEEP_INJECTIONS: SignedDuration = SignedDuration::from_hours(30 * 24);
const MAX_INJECTIONS: i64 = 20_000;
/// Starts the key of a note on a paused call, which is kept as long as an injection.
const PAUSED_CALL: &str = "paused-call:";

/// The way by which memories reached a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// At the start of a session or a subagent.
    Briefing,
    /// At a prompt.
    Prompt,
    /// As a note on a tool call.
    Note,
    /// As the reason for pausing a tool call.
    Pause,
}

impl Channel {
    /// Every channel.
    pub const ALL: &[Self] = &[Self::Briefing, Self::Prompt, Self::Note, Self::Pause];

    /// The lower-case name.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Briefing => "briefing",
            Self::Prompt => "prompt",
            Self::Note => "note",
            Self::Pause => "pause",
        }
    }
}

/// One injection, as it was recorded.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Given {
    /// When.
    pub at: Timestamp,
    /// To which session.
    pub session: String,
    /// By which way.
    pub channel: Channel,
    /// Which memories.
    pub ids: Vec<MemoryId>,
}

/// The per-machine state of a home.
#[derive(Debug)]
pub struct State {
    db: Connection,
    path: PathBuf,
}

impl State {
    /// A file that is damaged, or from another release, is replaced by an empty one.
    pub(crate) fn open(path: &Path, pace: Pace) -> Result<Self, Error> {
        let connect = || -> Result<Option<Connection>, Error> {
            platform::touch_private(path).map_err(Error::io("create", path))?;
            Self::connect(path, pace).map_err(|cause| Error::database(path, cause))
        };
        let db = match connect() {
            Ok(None) | Err(Error::Damaged { .. }) => {
                std::fs::remove_file(path).map_err(Error::io("replace", path))?;
                connect()?
            }
            connected => connected?,
        };
        let db = db.ok_or_else(|| Error::Damaged {
            path: path.to_owned(),
            cause: "another release keeps rewriting it".to_owned(),
        })?;
        Ok(Self { db, path: path.to_owned() })
    }

    fn connect(path: &Path, pace: Pace) -> rusqlite::Result<Option<Connection>> {
        let db = Connection::open(path)?;
        db.busy_timeout(pace.lock_timeout())?;
        // With no WAL to replay and no sync, opening and writing cost a hook well under a millisecond.
        db.execute_batch("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON")?;
        match db.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => db.execute_batch(SCHEMA).map(|()| Some(db)),
            VERSION => Ok(Some(db)),
            _ => Ok(None),
        }
    }

    /// Records that the main conversation of `cx.session`, or its subagent `agent`, was given `injection`.
    pub fn record(
        &self,
        cx: &Context,
        agent: Option<&str>,
        channel: Channel,
        injection: &Injection,
    ) -> Result<(), Error> {
        self.record_ids(cx, agent, channel, &injection.ids, injection.tokens)
    }

    /// The same for memories that the model was told about in other words.
    pub fn record_ids(
        &self,
        cx: &Context,
        agent: Option<&str>,
        channel: Channel,
        ids: &[MemoryId],
        tokens: usize,
    ) -> Result<(), Error> {
        if ids.is_empty() {
            return Ok(());
        }
        let project = cx.project.as_ref().map(|project| project.id.as_str());
        let joined = ids.iter().map(MemoryId::as_str).collect::<Vec<_>>().join(" ");
        let values = params![
            cx.now.as_millisecond(),
            cx.session,
            agent,
            project,
            channel.as_str(),
            tokens as i64,
            joined
        ];
        self.execute("INSERT INTO injections VALUES (?, ?, ?, ?, ?, ?, ?, 1)", values)?;
        // Being in the briefing says nothing about whether a memory was of use.
        if channel == Channel::Briefing { Ok(()) } else { self.mark_used(ids, cx.now) }
    }

    /// The memories that reached this context by any of `channels`, and are still in it.
    pub fn in_context(
        &self,
        session: &str,
        agent: Option<&str>,
        channels: &[Channel],
    ) -> Result<HashSet<MemoryId>, Error> {
        let given =
            self.given("session = ? AND agent IS ? AND in_context", params![session, agent])?;
        Ok(given
            .into_iter()
            .filter(|given| channels.contains(&given.channel))
            .flat_map(|given| given.ids)
            .collect())
    }

    /// The memories that have paused a tool call in this session.
    pub fn paused(&self, session: &str) -> Result<HashSet<MemoryId>, Error> {
        Ok(self
            .given("session = ? AND channel = 'pause'", [session])?
            .into_iter()
            .flat_map(|given| given.ids)
            .collect())
    }

    /// The memories that have paused the call with this [`digest`](mem_core::ToolCall::digest).
    #[doc(hidden)]
    pub fn paused_call(&self, digest: &str) -> Result<HashSet<MemoryId>, Error> {
        let note = self.note::<(i64, _)>(&format!("{PAUSED_CALL}{digest}"))?;
        Ok(note.map(|(_, ids)| ids).unwrap_or_default())
    }

    /// Records a `pause` as [`record`](Self::record) does, and that its memories have paused that call.
    #[doc(hidden)]
    pub fn record_pause(
        &self,
        cx: &Context,
        agent: Option<&str>,
        pause: &Injection,
        digest: &str,
    ) -> Result<(), Error> {
        let mut ids = self.paused_call(digest)?;
        ids.extend(pause.ids.iter().cloned());
        let together = self.db.unchecked_transaction().map_err(|cause| self.failure(cause))?;
        self.set_note(&format!("{PAUSED_CALL}{digest}"), &(cx.now.as_millisecond(), ids))?;
        self.record(cx, agent, Channel::Pause, pause)?;
        together.commit().map_err(|cause| self.failure(cause))
    }

    /// Notes that the main conversation has lost what it was given, as in a compaction.
    pub fn clear_context(&self, session: &str) -> Result<(), Error> {
        self.execute(
            "UPDATE injections SET in_context = 0 WHERE session = ? AND agent IS NULL",
            [session],
        )
    }

    /// Notes that the main conversation of `cx.session` was compacted just now.
    #[doc(hidden)]
    pub fn mark_compacted(&self, cx: &Context) -> Result<(), Error> {
        self.execute(
            "INSERT INTO injections (at, session, channel, ids) VALUES (?, ?, 'compaction', '')",
            params![cx.now.as_millisecond(), cx.session],
        )
    }

    /// The time from which the main conversation holds all that was said in it.
    #[doc(hidden)]
    pub fn held_since(&self, session: &str) -> Result<Timestamp, Error> {
        let sql = "SELECT at FROM injections WHERE session = ? AND channel = 'compaction'";
        let times = self.query(sql, [session], |row| row.get(0))?;
        Ok(time(times.into_iter().max().unwrap_or(0)))
    }

    /// All that the project's latest session was given, in order.
    pub fn last_session(&self, project: &ProjectId) -> Result<Vec<Given>, Error> {
        self.given("session = (SELECT session FROM injections WHERE project_id = ? ORDER BY rowid DESC LIMIT 1)", [project.as_str()])
    }

    /// At least as many tokens as were injected since `since`.
    pub fn tokens_since(&self, since: Timestamp) -> Result<u64, Error> {
        let sums = self.query(
            "SELECT total(tokens) FROM injections WHERE at >= ?",
            [since.as_millisecond()],
            |row| row.get::<_, f64>(0),
        )?;
        Ok(sums.iter().sum::<f64>() as u64)
    }

    /// Records that these memories were of use at `now`.
    pub fn mark_used(&self, ids: &[MemoryId], now: Timestamp) -> Result<(), Error> {
        let ids = serde_json::json!(ids).to_string();
        self.execute(
            "REPLACE INTO uses SELECT value, ? FROM json_each(?)",
            params![now.as_millisecond(), ids],
        )
    }

    /// When each memory was last of use.
    pub fn uses(&self) -> Result<HashMap<MemoryId, Timestamp>, Error> {
        let read = |row: &Row<'_>| Ok((MemoryId::new(row.get::<_, String>(0)?), time(row.get(1)?)));
        Ok(self.query("SELECT memory_id, at FROM uses", [], read)?.into_iter().collect())
    }

    /// Those of `ids` that have been of use since `since`.
    #[doc(hidden)]
    pub fn used_since(&self, ids: &[&MemoryId], since: Timestamp) -> Result<Vec<MemoryId>, Error> {
        self.query(
            "SELECT memory_id FROM json_each(?) JOIN uses ON memory_id = value WHERE at >= ?",
            params![serde_json::json!(ids).to_string(), since.as_millisecond()],
            |row| row.get::<_, String>(0).map(MemoryId::new),
        )
    }

    /// Records that the person worked in `project` on `day`.
    pub fn mark_workday(&self, project: &ProjectId, day: Date) -> Result<(), Error> {
        self.execute(
            "INSERT OR IGNORE INTO workdays VALUES (?, ?)",
            [project.as_str(), &day.to_string()],
        )
    }

    /// The days on which the person worked in `project`, or for `None`, in any.
    pub fn workdays(&self, project: Option<&ProjectId>) -> Result<Vec<Date>, Error> {
        let sql = "SELECT DISTINCT day FROM workdays WHERE project_id = coalesce(?, project_id)";
        let days =
            self.query(sql, [project.map(ProjectId::as_str)], |row| row.get::<_, String>(0))?;
        Ok(days.iter().filter_map(|day| day.parse().ok()).collect())
    }

    /// The note under `key`; `None` if there is none of this type.
    pub fn note<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Error> {
        let value = self
            .db
            .query_row("SELECT value FROM notes WHERE key = ?", [key], |row| {
                row.get::<_, String>(0)
            })
            .optional();
        Ok(value
            .map_err(|cause| self.failure(cause))?
            .and_then(|value| serde_json::from_str(&value).ok()))
    }

    /// The notes whose keys start with `prefix`, each with the rest of its key.
    pub fn notes<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<(String, T)>, Error> {
        let read = |row: &Row<'_>| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?));
        let rows = self.query(
            "SELECT key, value FROM notes WHERE key >= ?1 AND key < ?1 || char(1114111)",
            [prefix],
            read,
        )?;
        Ok(rows
            .iter()
            .filter_map(|(key, value)| {
                Some((key[prefix.len()..].to_owned(), serde_json::from_str(value).ok()?))
            })
            .collect())
    }

    /// Keeps a note under `key`. It must hold no text of the person's, as erasing does not look here.
    pub fn set_note(&self, key: &str, value: &impl Serialize) -> Result<(), Error> {
        let value = serde_json::to_string(value)
            .map_err(|cause| Error::io("write", &self.path)(cause.into()))?;
        self.execute("REPLACE INTO notes VALUES (?, ?)", [key, &value])
    }

    /// Removes the note under `key`.
    pub fn remove_note(&self, key: &str) -> Result<(), Error> {
        self.execute("DELETE FROM notes WHERE key = ?", [key])
    }

    /// Drops the records of injections that no session can need any more.
    pub fn prune(&self, now: Timestamp) -> Result<(), Error> {
        let oldest = now.saturating_sub(KEEP_INJECTIONS).unwrap_or(now).as_millisecond();
        self.execute(
            "DELETE FROM notes WHERE key GLOB ? || '*' AND value ->> 0 < ?",
            params![PAUSED_CALL, oldest],
        )?;
        self.execute("DELETE FROM injections WHERE at < ? OR rowid <= (SELECT max(rowid) FROM injections) - ?", [oldest, MAX_INJECTIONS])
    }

    fn given(&self, condition: &str, values: impl Params) -> Result<Vec<Given>, Error> {
        self.query(
            &format!(
                "SELECT at, session, channel, ids FROM injections WHERE ids <> '' AND {condition} ORDER BY rowid"
            ),
            values,
            |row| {
                let (channel, ids): (String, String) = (row.get(2)?, row.get(3)?);
                Ok(Given {
                    at: time(row.get(0)?),
                    session: row.get(1)?,
                    channel: Channel::ALL
                        .iter()
                        .copied()
                        .find(|known| known.as_str() == channel)
                        .unwrap_or(Channel::Prompt),
                    ids: ids.split(' ').map(MemoryId::new).collect(),
                })
            },
        )
    }

    pub(crate) fn execute(&self, sql: &str, values: impl Params) -> Result<(), Error> {
        self.db.execute(sql, values).map(drop).map_err(|cause| self.failure(cause))
    }

    pub(crate) fn query<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, Error> {
        let rows =
            self.db.prepare(sql).and_then(|mut select| select.query_map(values, read)?.collect());
        rows.map_err(|cause| self.failure(cause))
    }

    /// Damage can lie deeper than opening looks. The file then goes, and the next process starts afresh.
    fn failure(&self, cause: rusqlite::Error) -> Error {
        match Error::database(&self.path, cause) {
            Error::Damaged { path, cause } if std::fs::remove_file(&path).is_ok() => {
                Error::Database {
                    path,
                    cause: cause.into(),
                    hint: "it has been reset, so try again",
                }
            }
            error => error,
        }
    }
}

fn time(millisecond: i64) -> Timestamp {
    Timestamp::from_millisecond(millisecond).unwrap_or_default()
}
