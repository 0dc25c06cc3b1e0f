//! Taking turns out of the history, for good.

use std::collections::BTreeSet;

use jiff::Timestamp;
use mem_core::history::Erasures;
use mem_core::store::Terms;
use rusqlite::{Connection, Result};

use super::History;
use crate::Error;
use crate::database::index::postings::PostingsWriter;
use crate::database::index::{Slot, cached, sketch, wipe};
use crate::pace::Pace;

impl History {
    /// Erases the sessions and turns among `erasures`, and returns how many turns that was.
    pub fn erase(&mut self, erasures: &Erasures) -> Result<usize, Error> {
        if erasures.count() == 0 {
            return Ok(0);
        }
        let sql = "SELECT slot, count, id, turn FROM segments JOIN sessions ON number = session";
        self.remove(|db| {
            let mut all: Vec<Doomed> = cached::all(db, sql, [], |row| row.try_into())?;
            all.retain(|(_, _, id, turn)| erasures.has_session(id) || erasures.has_turn(id, *turn));
            Ok(all)
        })
    }

    /// Erases the turns that ended before `time`, and returns how many.
    pub fn erase_before(&mut self, time: Timestamp) -> Result<usize, Error> {
        let sql = "SELECT slot, count, id, turn FROM segments JOIN sessions ON number = session WHERE ended < ?";
        self.remove(|db| cached::all(db, sql, [time.as_millisecond()], |row| row.try_into()))
    }

    /// A hook leaves the wiping of the file to the next process that has time.
    fn remove(
        &mut self,
        find: impl Fn(&Connection) -> Result<Vec<Doomed>>,
    ) -> Result<usize, Error> {
        if self.read(&find)?.is_empty() {
            return Ok(0);
        }
        let turns = self.write(|db| remove(db, &find(db)?))?;
        if self.pace == Pace::Patient && !self.read(|db| wipe::run(db, self.pace.lock_timeout()))? {
            return Err(Error::NotWiped {
                path: self.path.clone(),
                cause: "another program is reading it".to_owned(),
            });
        }
        Ok(turns)
    }
}

/// A segment's first slot, its count, its session and its turn.
type Doomed = (i64, i64, String, u32);

fn remove(db: &Connection, segments: &[Doomed]) -> Result<usize> {
    let (mut postings, mut blocks) = (PostingsWriter::default(), BTreeSet::new());
    for &(first, count, ..) in segments {
        let sql = "DELETE FROM passages WHERE slot >= ? AND slot < ? RETURNING slot, text";
        for (slot, text) in
            cached::all::<(i64, String)>(db, sql, [first, first + count], |row| row.try_into())?
        {
            Terms::of(&text).iter().for_each(|(term, _)| postings.remove(term, Slot(slot)));
            blocks.insert(sketch::block(Slot(slot)));
        }
        cached::execute(
            db,
            "DELETE FROM index_entries WHERE slot >= ? AND slot < ?",
            [first, first + count],
        )?;
        cached::execute(db, "DELETE FROM segments WHERE slot = ?", [first])?;
    }
    postings.finish(db)?;
    blocks.into_iter().try_for_each(|block| sketch::rebuild(db, block))?;
    db.execute("DELETE FROM sessions WHERE number NOT IN (SELECT session FROM segments)", [])?;
    wipe::schedule(db)?;
    Ok(BTreeSet::from_iter(segments.iter().map(|(_, _, id, turn)| (id, turn))).len())
}
