//! What a question gets: the sessions that answer it, or an account of the work.

use jiff::Timestamp;
use mem_core::history::{HistoryFilter, HistoryHit, Inquiry, SessionLog};
use mem_core::{Context, Engine};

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
        let narrowed = inquiry.narrow(filter);
        let Some(subject) = &inquiry.subject else {
            return self.log(engine, cx, &narrowed, log_limit).map(Findings::Log);
        };
        let hits = self.search(engine, subject, &narrowed, limit)?;
        // People misremember days, and "the Friday job" names none.
        if inquiry.period.is_some() && hits.first().is_none_or(HistoryHit::is_weak) {
            let others = self.search(engine, query, filter, limit)?;
            let best =
                |hits: &[HistoryHit]| hits.first().map(|hit| (hit.score, hit.session.id.clone()));
            if best(&others) > best(&hits) {
                let is_widened = hits.iter().all(|hit| hit.session.id != others[0].session.id);
                return Ok(Findings::Sessions { hits: others, is_widened });
            }
        }
        Ok(Findings::Sessions { hits, is_widened: false })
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
