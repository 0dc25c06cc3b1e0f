//! A query's candidates: every memory gets an estimate, and the best are then scored exactly.

use std::collections::HashSet;

use mem_core::Embedding;
use mem_core::store::{Candidate, Filter, Page, Query};
use rusqlite::{Connection, Result, params_from_iter};

use super::partition::Partition;
use super::{entries, read};
use crate::database::index::{Slot, cached, meta, postings, sketch, vectors};

/// How many memories beyond the limit have their vectors read.
const SHORTLIST: usize = 200;

struct Match {
    slot: Slot,
    cosine: Option<f32>,
    lexical: f32,
}

impl Match {
    fn estimate(&self) -> f32 {
        Candidate::estimate(self.cosine, self.lexical)
    }
}

/// The best `size` of the matches that it is offered.
struct TopMatches {
    size: usize,
    matches: Vec<Match>,
    /// What a match must beat to have a chance.
    floor: f32,
}

impl TopMatches {
    fn new(size: usize) -> Self {
        Self { size, matches: Vec::new(), floor: f32::NEG_INFINITY }
    }

    fn offer(&mut self, found: Match) {
        if found.estimate() > self.floor {
            self.matches.push(found);
            if self.matches.len() / 2 > self.size {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        if self.matches.len() > self.size {
            let best_first = |a: &Match, b: &Match| b.estimate().total_cmp(&a.estimate());
            self.floor = self.matches.select_nth_unstable_by(self.size, best_first).1.estimate();
            self.matches.truncate(self.size);
        }
    }

    fn finish(mut self) -> Vec<Match> {
        self.trim();
        self.matches
    }
}

pub(super) fn candidates(db: &Connection, query: &Query<'_>) -> Result<Vec<Candidate>> {
    let model: Option<String> = meta(db, "model")?;
    let meaning =
        query.meaning.filter(|(name, _)| model.as_deref() == Some(name)).map(|(_, vector)| vector);
    let mut best = TopMatches::new(query.limit);
    for mut found in shortlist(db, query, meaning)? {
        if let Some(meaning) = meaning {
            let sql = "SELECT vectors FROM index_entries WHERE slot = ? AND vectors NOT NULL";
            let closest = cached::first(db, sql, [found.slot.0], |row| {
                let passages = vectors::unpack(row.get_ref(0)?.as_blob()?);
                Ok(passages.map(|vector| vector.cosine(meaning)).reduce(f32::max))
            });
            found.cosine = closest?.flatten();
        }
        best.offer(found);
    }
    let mut candidates = Vec::new();
    for Match { slot, cosine, lexical } in best.finish() {
        let memory = entries::memory_at(db, slot, &query.filter.scopes)?
            .filter(|memory| query.filter.matches(memory));
        candidates.extend(memory.map(|memory| Candidate::new(memory, cosine, lexical)));
    }
    Ok(candidates)
}

fn shortlist(
    db: &Connection,
    query: &Query<'_>,
    meaning: Option<&Embedding>,
) -> Result<Vec<Match>> {
    let partitions = Partition::all(db, &query.filter.scopes, query.filter.retired)?;
    let allowed = query.filter.is_narrow().then(|| allowed_slots(db, query.filter)).transpose()?;
    let mut lists = Vec::new();
    for partition in &partitions {
        let of_terms = query.terms.iter().map(|&term| postings::read(db, partition.number, term));
        lists.push(of_terms.collect::<Result<Vec<_>>>()?);
    }
    let bm25 = query.bm25(
        partitions.iter().map(|partition| partition.memories.unsigned_abs()).sum(),
        partitions.iter().map(|partition| partition.length.unsigned_abs()).sum(),
        (0..query.terms.len()).map(|term| lists.iter().map(|lists| lists[term].len() as u64).sum()),
    );

    let mut best =
        TopMatches::new(query.limit.saturating_add(if meaning.is_some() { SHORTLIST } else { 0 }));
    for (partition, lists) in partitions.iter().zip(lists) {
        if meaning.is_none() && lists.iter().all(Vec::is_empty) {
            continue;
        }
        let positions = Partition::end(db, partition.number)?.position();
        let mut lexical = vec![0.0; positions];
        for (term, list) in lists.iter().enumerate() {
            for posting in list.iter().filter(|posting| (posting.position as usize) < positions) {
                lexical[posting.position as usize] +=
                    bm25.weight(term, posting.count, posting.length.into());
            }
        }
        let mut cosines = vec![f32::NAN; positions];
        if let Some(meaning) = meaning {
            sketch::scan(db, partition.number, meaning, |position, cosine| {
                if let Some(closest) = cosines.get_mut(position) {
                    *closest = closest.max(cosine);
                }
            })?;
        }
        for (position, (cosine, lexical)) in cosines.into_iter().zip(lexical).enumerate() {
            let (slot, cosine) =
                (Slot::new(partition.number, position), (!cosine.is_nan()).then_some(cosine));
            if (cosine.is_some() || lexical > 0.0)
                && allowed.as_ref().is_none_or(|allowed| allowed.contains(&slot))
            {
                best.offer(Match { slot, cosine, lexical });
            }
        }
    }
    Ok(best.finish())
}

fn allowed_slots(db: &Connection, filter: &Filter) -> Result<HashSet<Slot>> {
    let slot = |row: &rusqlite::Row<'_>| row.get(0).map(Slot);
    if filter.keys().is_some() {
        let mut select = db.prepare_cached("SELECT slot FROM index_entries WHERE memory_id = ?")?;
        let memories = read::list(db, filter, Page::ALL)?;
        return memories.iter().map(|it| select.query_row([it.id.as_str()], slot)).collect();
    }
    let (conditions, values) = read::conditions(filter);
    let sql = format!(
        "SELECT slot FROM memories JOIN index_entries ON memory_id = id WHERE {conditions}"
    );
    db.prepare(&sql)?.query_map(params_from_iter(values), slot)?.collect()
}
