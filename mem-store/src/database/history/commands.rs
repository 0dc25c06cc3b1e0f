//! What the hooks read: the fix of a known error, and a session's own commands.

use std::cmp::Reverse;

use mem_core::Engine;
use mem_core::history::{Failure, Fix, HistoryFilter, Passage, Session};
use rusqlite::{Connection, Result, params};

use super::History;
use super::read::{self, PASSAGES, passage};
use crate::Error;
use crate::database::index::{Slot, cached};

/// Of the times that an error struck, so many of the latest are followed up.
const MAX_OCCURRENCES: usize = 16;
/// So many passages are read from a failure on, in its turn and the next.
const SEQUEL: i64 = 64;
/// So many of a session's last commands and errors are read.
const MAX_COMMANDS: i64 = 300;

impl History {
    /// How a session in the projects of `filter`, other than its exception, got past `failure`.
    pub fn fix(
        &self,
        engine: &Engine,
        failure: &Failure,
        filter: &HistoryFilter,
    ) -> Result<Option<(Session, Fix)>, Error> {
        let projects = self.projects_in(engine, filter)?;
        self.snapshot(|db| {
            let mut fixes = Vec::new();
            for slot in occurrences(db, &projects, failure)? {
                let sql = "SELECT session, id, turn FROM segments JOIN sessions ON number = session
                           WHERE slot <= ? ORDER BY slot DESC LIMIT 1";
                let (session, id, turn): (i64, String, u32) =
                    db.prepare_cached(sql)?.query_row([slot], |row| row.try_into())?;
                // A session speaks once, through the last time that it got past the error.
                if filter.except == Some(id) || fixes.iter().any(|&(known, _)| known == session) {
                    continue;
                }
                let sql = format!(
                    "{PASSAGES} WHERE session = ?1 AND turn BETWEEN ?2 AND ?2 + 1 AND passages.slot >= ?3 - 1
                     ORDER BY turn, segments.slot, passages.slot LIMIT ?4"
                );
                let sequel = cached::all(db, &sql, params![session, turn, slot, SEQUEL], passage)?;
                fixes.extend(failure.fix_in(&sequel).map(|fix| (session, fix)));
            }
            Fix::best(fixes).map(|(session, fix)| Ok((read::numbered(db, session)?, fix))).transpose()
        })
    }

    /// The last commands and errors of `session`, in order.
    pub fn commands(&self, session: &str) -> Result<Vec<Passage>, Error> {
        let sql = format!(
            "{PASSAGES} WHERE session = (SELECT number FROM sessions WHERE id = ? AND number NOT IN hidden)
             AND kind IN (4, 5)
             ORDER BY turn DESC, segments.slot DESC, passages.slot DESC LIMIT ?"
        );
        let latest =
            self.read(|db| cached::all(db, &sql, params![session, MAX_COMMANDS], passage))?;
        Ok(latest.into_iter().rev().collect())
    }
}

/// The slots of the latest errors with the cause of `failure`, latest first.
fn occurrences(db: &Connection, projects: &[i64], failure: &Failure) -> Result<Vec<i64>> {
    let sql = "SELECT at, slot, text FROM passages WHERE kind = 5 AND slot >= ? AND slot < ? AND text LIKE ?
               AND (SELECT session FROM segments WHERE slot <= passages.slot ORDER BY slot DESC LIMIT 1) NOT IN hidden";
    // A signature has only letters and digits, and `LIKE` knows the letter case of ASCII alone.
    let words = failure.signature().iter().filter(|word| word.is_ascii());
    let pattern = words.fold("%".to_owned(), |pattern, word| pattern + word + "%");
    let mut errors = Vec::<(i64, i64, String)>::new();
    for slots in projects.iter().map(|&project| Slot::all_in(project)) {
        let values = params![slots.start, slots.end, pattern];
        errors.extend(cached::all::<(i64, i64, String)>(db, sql, values, |row| row.try_into())?);
    }
    errors.sort_unstable_by_key(|&(at, ..)| Reverse(at));
    let same = errors.into_iter().filter(|(.., text)| failure.is_in(text));
    Ok(same.map(|(_, slot, _)| slot).take(MAX_OCCURRENCES).collect())
}
