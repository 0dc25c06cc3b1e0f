//! What each session was given, and by which way.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use jiff::{SignedDuration, Timestamp};
use mem_core::{Context, Injection, MemoryId, ProjectId};
use rusqlite::{Params, params};

use super::{State, time};
use crate::Error;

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

impl State {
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
        let (at, tokens) = (cx.now.as_millisecond(), tokens as i64);
        let values = params![at, cx.session, agent, project, channel.as_str(), tokens, joined];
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
        let wanted = given.into_iter().filter(|given| channels.contains(&given.channel));
        Ok(wanted.flat_map(|given| given.ids).collect())
    }

    /// The memories that have paused a tool call in this session.
    pub fn paused(&self, session: &str) -> Result<HashSet<MemoryId>, Error> {
        let given = self.given("session = ? AND channel = 'pause'", [session])?;
        Ok(given.into_iter().flat_map(|given| given.ids).collect())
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

    /// Whether this context has yet to be told of a `matter` from the history. If so, it counts as
    /// told from here on, at a cost of `tokens`.
    #[doc(hidden)]
    pub fn is_news(
        &self,
        cx: &Context,
        agent: Option<&str>,
        matter: impl Hash,
        tokens: usize,
    ) -> Result<bool, Error> {
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(matter);
        let sql = "INSERT INTO injections SELECT ?1, ?2, ?3, NULL, ?4, ?5, '', 1 WHERE NOT EXISTS (
                     SELECT 1 FROM injections WHERE session = ?2 AND agent IS ?3 AND channel = ?4 AND in_context)";
        let (at, channel) = (cx.now.as_millisecond(), format!("history:{digest:x}"));
        self.execute(sql, params![at, cx.session, agent, channel, tokens as i64])?;
        Ok(self.db.changes() > 0)
    }

    /// Notes that the main conversation has lost what it was given, as in a compaction.
    pub fn clear_context(&self, session: &str) -> Result<(), Error> {
        let sql = "UPDATE injections SET in_context = 0 WHERE session = ? AND agent IS NULL";
        self.execute(sql, [session])
    }

    /// Notes that the main conversation of `cx.session` was compacted just now.
    #[doc(hidden)]
    pub fn mark_compacted(&self, cx: &Context) -> Result<(), Error> {
        let sql =
            "INSERT INTO injections (at, session, channel, ids) VALUES (?, ?, 'compaction', '')";
        self.execute(sql, params![cx.now.as_millisecond(), cx.session])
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

    /// All that `session` was given, in order.
    #[doc(hidden)]
    pub fn given_to(&self, session: &str) -> Result<Vec<Given>, Error> {
        self.given("session = ?", [session])
    }

    /// At least as many tokens as were injected since `since`.
    pub fn tokens_since(&self, since: Timestamp) -> Result<u64, Error> {
        let sql = "SELECT total(tokens) FROM injections WHERE at >= ?";
        let sums = self.query(sql, [since.as_millisecond()], |row| row.get::<_, f64>(0))?;
        Ok(sums.iter().sum::<f64>() as u64)
    }

    /// Drops the records of injections that no session can need any more.
    pub fn prune(&self, now: Timestamp) -> Result<(), Error> {
        let oldest = now.saturating_sub(KEEP_INJECTIONS).unwrap_or(now).as_millisecond();
        let sql = "DELETE FROM notes WHERE key GLOB ? || '*' AND value ->> 0 < ?";
        self.execute(sql, params![PAUSED_CALL, oldest])?;
        self.execute("DELETE FROM injections WHERE at < ? OR rowid <= (SELECT max(rowid) FROM injections) - ?", [oldest, MAX_INJECTIONS])
    }

    fn given(&self, condition: &str, values: impl Params) -> Result<Vec<Given>, Error> {
        let sql = format!(
            "SELECT at, session, channel, ids FROM injections WHERE ids <> '' AND {condition} ORDER BY rowid"
        );
        self.query(&sql, values, |row| {
            let (at, session, channel, ids): (_, _, String, String) = row.try_into()?;
            let known = Channel::ALL.iter().copied().find(|known| known.as_str() == channel);
            let ids = ids.split(' ').map(MemoryId::new).collect();
            Ok(Given { at: time(at), session, channel: known.unwrap_or(Channel::Prompt), ids })
        })
    }
}
