//! Finding a session by its id, or by the start of it.

use mem_core::history::Session;
use rusqlite::params;

use super::History;
use super::read::{SESSIONS, session};
use crate::Error;
use crate::database::index::cached;
use crate::database::query::after_prefix;

/// The lengths at which an id may be cut. A UUID has a hyphen after each.
const SHORT_IDS: [usize; 3] = [8, 13, 18];

impl History {
    /// The session that has just this id, in any project.
    pub fn session(&self, id: &str) -> Result<Option<Session>, Error> {
        Ok(self.sessions_named(id, 1)?.pop().filter(|session| session.id == id))
    }

    /// Up to `limit` sessions whose ids start with `prefix`, in any project.
    pub fn sessions_named(&self, prefix: &str, limit: usize) -> Result<Vec<Session>, Error> {
        let sql = format!(
            "{SESSIONS} WHERE sessions.id >= ? AND sessions.id < ? AND sessions.number NOT IN hidden
             GROUP BY sessions.id LIMIT ?"
        );
        self.read(|db| {
            cached::all(db, &sql, params![prefix, after_prefix(prefix), limit as i64], session)
        })
    }

    /// The session whose id is `name`, or else the first few whose ids start with it.
    pub fn sessions_meant(&self, name: &str) -> Result<Vec<Session>, Error> {
        let mut found = self.sessions_named(name, 5)?;
        if found.first().is_some_and(|first| first.id == name) {
            found.truncate(1);
        }
        Ok(found)
    }

    /// A start of the session's id that no other has.
    pub fn short_id<'a>(&self, id: &'a str) -> Result<&'a str, Error> {
        for start in SHORT_IDS.iter().filter_map(|&length| id.get(..length)) {
            if self.sessions_named(start, 2)?.len() < 2 {
                return Ok(start);
            }
        }
        Ok(id)
    }
}
