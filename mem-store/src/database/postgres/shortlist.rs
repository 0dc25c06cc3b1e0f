//! The memories that a search of all projects scores: the best by keywords, and the nearest by meaning.

use std::collections::HashMap;

use mem_core::store::{Candidate, Query};

use super::postings::{Postings, keep_best};
use super::read::{self, NARROW, WIDE};
use super::{Connection, Result, vector_index};

/// How many memories beyond the limit are taken for their keywords alone.
const BY_KEYWORDS: usize = 500;
/// How many vectors beyond the limit are read, as keywords can bring a farther one to the top.
const NEAREST: usize = 500;
/// If no more memories than this meet a filter, reading them all is quicker than the indexes.
const FEW: usize = 2_000;

pub(super) struct Shortlist {
    /// Of rows in `mem.memories`.
    pub(super) numbers: Vec<i64>,
    /// Whether no other memory can match.
    pub(super) is_complete: bool,
}

pub(super) fn of(db: &Connection, query: &Query<'_>, postings: &Postings) -> Result<Shortlist> {
    let is_narrow = query.filter.is_narrow();
    if is_narrow {
        let sql = format!("SELECT number FROM mem.visible WHERE {WIDE} AND {NARROW} LIMIT $7");
        let statement = read::filtered(sql, query.filter).number(FEW + 1);
        let numbers = db.query(statement, |row| Ok(row.try_get(0)?))?;
        if numbers.len() <= FEW {
            return Ok(Shortlist { numbers, is_complete: true });
        }
    }

    let lexical = postings.scores();
    let by_keywords = query.limit.saturating_add(BY_KEYWORDS);
    let mut chosen = lexical.best(by_keywords);
    if let Some((model, vector)) = query.meaning {
        let count = query.limit.saturating_add(NEAREST);
        let cosines = vector_index::nearest(db, model, vector, query.filter.retired, count)?;
        // A memory with several vectors counts once, with the nearest.
        let cosines: HashMap<usize, f32> = cosines.into_iter().rev().collect();
        let estimate =
            |(number, cosine)| (number, Candidate::estimate(Some(cosine), lexical.of(number)));
        let mut nearest = Vec::from_iter(cosines.into_iter().map(estimate));
        // It is not yet known which of them a narrow filter lets through.
        if !is_narrow {
            keep_best(&mut nearest, query.limit);
        }
        chosen.extend(nearest);
    }
    let mut numbers = Vec::from_iter(chosen.into_iter().map(|(number, _)| number as i64));
    numbers.sort_unstable();
    numbers.dedup();
    let is_complete = match query.meaning {
        Some(_) => numbers.len() as u64 >= postings.memories,
        None => numbers.len() < by_keywords,
    };
    Ok(Shortlist { numbers, is_complete })
}
