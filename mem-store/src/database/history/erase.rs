//! Taking turns out of the history, for good.

use std::collections::BTreeSet;

use jiff::Timestamp;
use mem_core::history::{Erasures, Passage};
use mem_core::store::Terms;
use mem_core::{Engine, Memory};
use rusqlite::{Connection, Result, params};

use super::{History, read};
use crate::Error;
use crate::database::index::postings::PostingsWriter;
use crate::database::index::{Slot, cached, meta, sketch, wipe};
use crate::pace::Pace;

/// A session's number, and the number of one of its turns.
type TurnKey = (i64, u32);

impl History {
    /// The numbers of the turns that [`History::erase`] would take, in order within each session.
    pub fn turns_among(&self, erasures: &Erasures) -> Result<Vec<u32>, Error> {
        let turns = self.snapshot(|db| among(db, erasures))?;
        Ok(turns.into_iter().map(|(_, turn)| turn).collect())
    }

    /// The first passage of the turn that `memory` came from, which is what erasing it would take.
    pub fn source_of(&self, engine: &Engine, memory: &Memory) -> Result<Option<Passage>, Error> {
        let Some(session) = &memory.session_id else { return Ok(None) };
        let marks = engine.erasures_for(std::slice::from_ref(memory))?;
        let Some(marks) = marks.in_session(session) else { return Ok(None) };
        let passages = self.passages(session, 0..=u32::MAX)?;
        let turns = passages.chunk_by(|one, next| one.turn == next.turn);
        let openings = turns.filter(|turn| marks.take(turn)).map(|turn| &turn[0]);
        Ok(openings.min_by_key(|first| Some(first.turn) != memory.turn).cloned())
    }

    /// Erases the sessions and turns among `erasures`, and returns how many turns that was.
    pub fn erase(&mut self, erasures: &Erasures) -> Result<usize, Error> {
        self.remove(|db| among(db, erasures))
    }

    /// Erases the turns that ended before `time`, and returns how many.
    pub fn erase_before(&mut self, time: Timestamp) -> Result<usize, Error> {
        let sql = "SELECT session, turn FROM segments GROUP BY session, turn HAVING max(ended) < ?";
        self.remove(|db| cached::all(db, sql, [time.as_millisecond()], |row| row.try_into()))
    }

    /// A hook leaves the wiping of the file to the next process that has time.
    fn remove(
        &mut self,
        find: impl Fn(&Connection) -> Result<Vec<TurnKey>>,
    ) -> Result<usize, Error> {
        let mut turns = 0;
        // There is nearly always nothing to erase, and looking takes no lock.
        if !self.snapshot(&find)?.is_empty() {
            turns = self.write(|db| remove(db, &find(db)?))?;
        }
        let is_wiped = |db: &Connection| {
            Ok(meta::<i64>(db, "unwiped")?.is_none() || wipe::run(db, self.pace.lock_timeout())?)
        };
        if self.pace == Pace::Patient && !self.read(is_wiped)? {
            let cause = "another program is reading it".to_owned();
            return Err(Error::NotWiped { path: self.path.clone(), cause });
        }
        Ok(turns)
    }
}

fn among(db: &Connection, erasures: &Erasures) -> Result<Vec<TurnKey>> {
    let mut found = Vec::new();
    if erasures.is_empty() {
        return Ok(found);
    }
    let sql = "SELECT number, id FROM sessions";
    for (session, id) in cached::all::<(i64, String)>(db, sql, [], |row| row.try_into())? {
        let Some(erased) = erasures.in_session(&id) else { continue };
        let passages: Vec<Passage> =
            read::passages(db, session, 0..=u32::MAX)?.into_iter().map(|(_, it)| it).collect();
        let turns = passages.chunk_by(|one, next| one.turn == next.turn);
        found.extend(turns.filter(|turn| erased.take(turn)).map(|turn| (session, turn[0].turn)));
    }
    Ok(found)
}

fn remove(db: &Connection, turns: &[TurnKey]) -> Result<usize> {
    let (mut postings, mut blocks) = (PostingsWriter::default(), BTreeSet::new());
    for &(session, turn) in turns {
        for (slot, passage) in read::passages(db, session, turn..=turn)? {
            Terms::of(&passage.text).iter().for_each(|(term, _)| postings.remove(term, slot));
            blocks.insert(sketch::block(slot));
            remove_passage(db, slot)?;
        }
        let sql = "DELETE FROM segments WHERE session = ? AND turn = ?";
        cached::execute(db, sql, params![session, turn])?;
    }
    postings.finish(db)?;
    blocks.into_iter().try_for_each(|block| sketch::rebuild(db, block))?;
    db.execute("DELETE FROM sessions WHERE number NOT IN (SELECT session FROM segments)", [])?;
    wipe::schedule(db)?;
    Ok(turns.len())
}

fn remove_passage(db: &Connection, slot: Slot) -> Result<()> {
    cached::execute(db, "DELETE FROM passages WHERE slot = ?", [slot.0])?;
    cached::execute(db, "DELETE FROM index_entries WHERE slot = ?", [slot.0])
}
