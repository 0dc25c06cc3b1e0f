//! What a question gets: the sessions that answer it, or an account of the work.

use jiff::Timestamp;
use mem_core::history::{HistoryFilter, HistoryHit, Inquiry, SessionLog};
use mem_core::{Context, Embedding, Engine};

use super::History;
use crate::Error;
use crate::database::index::cached;

/// What the history has to say to a question.
#[derive(Debug)]
pub enum Findings {
    /// The sessions that may answer it, best first.
    Sessions {
        /// Each with its passages.
        hits: Vec<HistoryHit>,
        /// Whether they are from any time, as the period that the question named had no answer.
        is_widened: bool,
    },
    /// What was done, for a question that names only a period or a file. The latest session is first.
    Log(Vec<SessionLog>),
}

impl History {
    /// Up to `limit` sessions for `query`, which may be empty, or for a log, `log_limit`.
    pub fn answer(
        &self,
        engine: &Engine,
        cx: &Context,
        query: &str,
        filter: &HistoryFilter,
        limit: usize,
        log_limit: usize,
    ) -> Result<Findings, Error> {
        let inquiry = Inquiry::new(cx, query, filter);
        if inquiry.subject.is_none() {
            let logs = self.log(engine, cx, &inquiry.narrow(filter), log_limit)?;
            if !logs.is_empty() || inquiry.period.is_none() {
                return Ok(Findings::Log(logs));
            }
        }
        let (hits, is_widened) = self.find(engine, &inquiry, None, filter, limit)?;
        Ok(match inquiry.subject {
            None if hits.first().is_none_or(HistoryHit::is_weak) => Findings::Log(Vec::new()),
            _ => Findings::Sessions { hits, is_widened },
        })
    }

    /// Up to `limit` sessions on the subject of `inquiry`, and whether they are from outside its
    /// period. `meaning` is its vector, if the engine's model has made that already.
    pub fn find(
        &self,
        engine: &Engine,
        inquiry: &Inquiry,
        meaning: Option<&Embedding>,
        filter: &HistoryFilter,
        limit: usize,
    ) -> Result<(Vec<HistoryHit>, bool), Error> {
        let search = |query, filter| self.search(engine, query, meaning, filter, limit);
        let narrowed = inquiry.narrow(filter);
        let hits = inquiry
            .subject
            .as_deref()
            .map(|it| search(it, &narrowed))
            .transpose()?
            .unwrap_or_default();
        // People misremember days, and "the Friday job" names none.
        if inquiry.period.is_some() && hits.first().is_none_or(HistoryHit::is_weak) {
            let others = search(&inquiry.text, filter)?;
            let best = |hits: &[HistoryHit]| hits.first().map(|hit| hit.score);
            if best(&others) > best(&hits) {
                let is_widened = hits.iter().all(|hit| hit.session.id != others[0].session.id);
                return Ok((others, is_widened));
            }
        }
        Ok((hits, false))
    }

    /// The tasks that have a turn which meets `filter`, in the latest `limit` sessions that have any.
    pub fn log(
        &self,
        engine: &Engine,
        cx: &Context,
        filter: &HistoryFilter,
        limit: usize,
    ) -> Result<Vec<SessionLog>, Error> {
        let logs = self.sessions(engine, filter)?.into_iter().map(|(session, turns)| {
            // A task may have been set before the first of those turns.
            let passages = self.passages(&session.id, 0..=turns.last().copied().unwrap_or(0))?;
            let mut log = SessionLog::new(cx, session, &passages);
            log.tasks.retain(|task| task.turns.iter().any(|turn| turns.contains(turn)));
            Ok(log)
        });
        logs.filter(|log| !log.as_ref().is_ok_and(|log| log.tasks.is_empty())).take(limit).collect()
    }

    /// When a session last changed `file`.
    pub fn last_edit(&self, session: &str, file: &str) -> Result<Option<Timestamp>, Error> {
        let sql = "SELECT max(at) FROM sessions JOIN segments ON session = number
                   JOIN passages ON passages.slot >= segments.slot AND passages.slot < segments.slot + count
                   WHERE id = ? AND kind = 6 AND text = ?";
        let at = self.read(|db| {
            cached::first(db, sql, [session, file], |row| row.get::<_, Option<i64>>(0))
        })?;
        Ok(at.flatten().map(super::time))
    }
}
