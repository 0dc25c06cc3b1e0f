//! The keyword statistics and scores of every memory in sight, from the lists that the server keeps.

use mem_core::store::{Bm25, Query};
use postgres::Row;

use super::sql::{IS_VISIBLE, Sql};
use super::{Connection, Result};

/// A memory's number in four bytes, the term's count in it, and its length up to 255.
const POSTING: usize = 6;
const PAGE: usize = 1 << 14;

pub(super) struct Postings {
    pub(super) bm25: Bm25,
    /// How many are in sight, with or without a term of the query.
    pub(super) memories: u64,
    /// Each with its term's place in the query.
    lists: Vec<(usize, Vec<u8>)>,
}

/// A score for each memory's number. A hash map is too slow for a million postings, and erasing
/// leaves gaps in the numbers, so these are pages that are made when first used.
pub(super) struct Scores(Vec<Vec<f32>>);

impl Postings {
    pub(super) fn read(db: &Connection, query: &Query<'_>) -> Result<Self> {
        let (memories, total_length) = totals(db, query)?;
        let lists = lists(db, query)?;
        let mut frequencies = vec![0; query.terms.len()];
        for (term, list) in &lists {
            frequencies[*term] += (list.len() / POSTING) as u64;
        }
        Ok(Self { bm25: query.bm25(memories, total_length, frequencies), memories, lists })
    }

    pub(super) fn scores(&self) -> Scores {
        let mut pages: Vec<Vec<f32>> = Vec::new();
        for (term, list) in &self.lists {
            for &[a, b, c, d, count, length] in list.as_chunks::<POSTING>().0 {
                let number = u32::from_be_bytes([a, b, c, d]) as usize;
                if pages.len() <= number / PAGE {
                    pages.resize(number / PAGE + 1, Vec::new());
                }
                let page = &mut pages[number / PAGE];
                if page.is_empty() {
                    *page = vec![0.0; PAGE];
                }
                page[number % PAGE] += self.bm25.weight(*term, count, length.into());
            }
        }
        Scores(pages)
    }
}

impl Scores {
    pub(super) fn of(&self, number: usize) -> f32 {
        self.0.get(number / PAGE).and_then(|page| page.get(number % PAGE)).copied().unwrap_or(0.0)
    }

    /// Up to `count` of the memories that have a term.
    pub(super) fn best(&self, count: usize) -> Vec<(usize, f32)> {
        let (mut best, mut floor) = (Vec::new(), f32::MIN_POSITIVE);
        for (page, scores) in self.0.iter().enumerate() {
            for (at, &score) in scores.iter().enumerate() {
                if score >= floor {
                    best.push((page * PAGE + at, score));
                }
            }
            floor = keep_best(&mut best, count).unwrap_or(floor);
        }
        best
    }
}

/// Returns the best score that it dropped. Among equals the later row stays, as the newer memory ranks first.
pub(super) fn keep_best(scored: &mut Vec<(usize, f32)>, count: usize) -> Option<f32> {
    let best_first = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0));
    let next = (scored.len() > count).then(|| scored.select_nth_unstable_by(count, best_first).1.1);
    scored.truncate(count);
    next
}

/// The number of memories in sight, and the sum of their lengths.
fn totals(db: &Connection, query: &Query<'_>) -> Result<(u64, u64)> {
    let sql =
        format!("SELECT memories, length FROM mem.totals WHERE {IS_VISIBLE} AND ($1 OR is_active)");
    let read = |row: &Row| Ok((row.try_get::<_, i64>(0)?, row.try_get::<_, i64>(1)?));
    let parts = db.query(Sql::new(sql).flag(query.filter.retired), read)?;
    let (memories, length) =
        parts.iter().fold((0, 0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
    Ok((memories.unsigned_abs(), length.unsigned_abs()))
}

fn lists(db: &Connection, query: &Query<'_>) -> Result<Vec<(usize, Vec<u8>)>> {
    // The offset keeps the planner to the index.
    let sql = format!(
        "SELECT place - 1, list FROM unnest($1) WITH ORDINALITY AS asked (wanted, place), LATERAL (
           SELECT list FROM mem.postings WHERE term = wanted AND {IS_VISIBLE} AND ($2 OR is_active) OFFSET 0
         ) AS found"
    );
    let terms = query.terms.iter().map(|term| term.0.cast_signed().into());
    let statement = Sql::new(sql).numbers(terms).flag(query.filter.retired);
    db.query(statement, |row| Ok((row.try_get::<_, i64>(0)? as usize, row.try_get(1)?)))
}
