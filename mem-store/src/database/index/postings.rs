//! The keyword index: for each term, the entries that have it, packed into blobs.
//!
//! FTS5 needs 200 ms for a 15-word query over 100,000 memories; reading these lists takes a few.

use std::collections::BTreeMap;

use mem_core::store::{Posting, Term, Terms};
use rusqlite::{Connection, Result, params};

use super::{Slot, cached};

/// A list covers 8,192 positions of a partition, which bounds what one save rewrites.
const OFFSET_BITS: u32 = 13;
const STRETCH_BITS: u32 = 11;

/// The offset within the list's stretch, the count and the length.
type Packed = [u8; 5];

/// The key of a list. One term's lists in one partition are next to each other.
fn list(partition: i64, term: Term, stretch: usize) -> i64 {
    (partition << 32 | i64::from(term.0)) << STRETCH_BITS | stretch as i64
}

fn locate(term: Term, slot: Slot) -> (i64, u16) {
    let (stretch, offset) = (slot.position() >> OFFSET_BITS, slot.position() % (1 << OFFSET_BITS));
    (list(slot.partition(), term, stretch), offset as u16)
}

/// Every entry in `partition` that has `term`.
pub(in crate::database) fn read(
    db: &Connection,
    partition: i64,
    term: Term,
) -> Result<Vec<Posting>> {
    let first = list(partition, term, 0);
    let mut select = db
        .prepare_cached("SELECT list, postings FROM index_postings WHERE list >= ? AND list < ?")?;
    let mut rows = select.query([first, first + (1 << STRETCH_BITS)])?;
    let mut postings = Vec::new();
    while let Some(row) = rows.next()? {
        let start = ((row.get::<_, i64>(0)? - first) as u32) << OFFSET_BITS;
        let unpack = |&[a, b, count, c, d]: &Packed| {
            let position = start + u32::from(u16::from_le_bytes([a, b]));
            Posting { position, count, length: u16::from_le_bytes([c, d]) }
        };
        postings.extend(row.get_ref(1)?.as_blob()?.as_chunks().0.iter().map(unpack));
    }
    Ok(postings)
}

/// Gathers a transaction's changes, so that each list is rewritten once.
#[derive(Default)]
pub(in crate::database) struct PostingsWriter {
    /// By list and offset; `None` removes.
    changes: BTreeMap<i64, BTreeMap<u16, Option<Packed>>>,
}

impl PostingsWriter {
    pub(in crate::database) fn add_all(&mut self, terms: &Terms, slot: Slot) {
        let length = terms.length();
        terms.iter().for_each(|(term, count)| self.add(term, slot, count, length));
    }

    fn add(&mut self, term: Term, slot: Slot, count: u8, length: u32) {
        let (list, offset) = locate(term, slot);
        let ([a, b], [c, d]) =
            (offset.to_le_bytes(), u16::try_from(length).unwrap_or(u16::MAX).to_le_bytes());
        self.changes.entry(list).or_default().insert(offset, Some([a, b, count, c, d]));
    }

    pub(in crate::database) fn remove(&mut self, term: Term, slot: Slot) {
        let (list, offset) = locate(term, slot);
        self.changes.entry(list).or_default().insert(offset, None);
    }

    pub(in crate::database) fn finish(self, db: &Connection) -> Result<()> {
        for (list, changes) in self.changes {
            let sql = "SELECT postings FROM index_postings WHERE list = ?";
            let old: Vec<u8> =
                cached::first(db, sql, [list], |row| row.get(0))?.unwrap_or_default();
            let kept = old.as_chunks().0.iter().filter(|&&[a, b, ..]: &&Packed| {
                !changes.contains_key(&u16::from_le_bytes([a, b]))
            });
            let new: Vec<Packed> = kept.chain(changes.values().flatten()).copied().collect();
            if new.is_empty() {
                cached::execute(db, "DELETE FROM index_postings WHERE list = ?", [list])?;
            } else {
                let values = params![list, new.as_flattened()];
                cached::execute(db, "REPLACE INTO index_postings VALUES (?, ?)", values)?;
            }
        }
        Ok(())
    }
}
