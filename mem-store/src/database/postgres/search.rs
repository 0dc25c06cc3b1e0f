//! A query's candidates, scored by meaning on the server and by keywords in the core.
//!
//! Every memory of a project is scored, as an approximate index over the whole table would return
//! mostly other projects' memories. Across all projects, only a shortlist is.

use std::collections::{HashMap, HashSet};

use mem_core::store::{Bm25, Candidate, Page, Query, Term};
use mem_core::{MemoryId, Scopes};
use postgres::Row;

use super::postings::Postings;
use super::read::{self, NARROW, WIDE};
use super::shortlist::{self, Shortlist};
use super::{Connection, Result, row};

/// What scoring needs of one memory.
struct ScannedRow {
    id: MemoryId,
    /// Whether it meets the filter, as far as SQL can tell. The others count for the statistics.
    is_wanted: bool,
    cosine: Option<f32>,
    length: u32,
    /// The place in the query of each term that it shares, with its count.
    shared: Vec<(usize, u8)>,
}

/// The rows in a query's scopes that a scan reads.
enum Among<'a> {
    All,
    Numbers(Vec<i64>),
    /// Those that meet the filter, given the ids that have its topic or its file.
    Wanted(Option<&'a HashSet<MemoryId>>),
}

pub(super) fn candidates(db: &Connection, query: &Query<'_>) -> Result<Vec<Candidate>> {
    let labelled = query.filter.keys().map(|_| read::list(db, query.filter, Page::ALL));
    let labelled: Option<HashSet<MemoryId>> =
        labelled.transpose()?.map(|found| found.into_iter().map(|memory| memory.id).collect());
    let (bm25, corpus) = if query.filter.scopes == Scopes::All && !db.is_format_1() {
        scan_shortlist(db, query, labelled.as_ref())?
    } else {
        scan_scopes(db, query)?
    };
    let mut scored: Vec<(&MemoryId, (Option<f32>, f32))> = corpus
        .iter()
        .filter(|one| one.is_wanted && (one.cosine.is_some() || !one.shared.is_empty()))
        .filter(|one| labelled.as_ref().is_none_or(|ids| ids.contains(&one.id)))
        .map(|one| {
            let weigh = |sum, &(term, count)| sum + bm25.weight(term, count, one.length);
            (&one.id, (one.cosine, one.shared.iter().fold(0.0, weigh)))
        })
        .collect();
    let estimate = |(cosine, lexical)| Candidate::estimate(cosine, lexical);
    scored.sort_unstable_by(|a, b| estimate(b.1).total_cmp(&estimate(a.1)).then(a.0.cmp(b.0)));
    scored.truncate(query.limit);

    let memories = read::memories(db, scored.iter().map(|&(id, _)| id))?;
    let mut by_id: HashMap<_, _> = memories.into_iter().map(|one| (one.id.clone(), one)).collect();
    let candidates = scored.into_iter().filter_map(|(id, (cosine, lexical))| {
        // It may have been changed or erased since the scan.
        let memory = by_id.remove(id).filter(|memory| query.filter.matches(memory))?;
        Some(Candidate::new(memory, cosine, lexical))
    });
    Ok(candidates.collect())
}

fn scan_scopes(db: &Connection, query: &Query<'_>) -> Result<(Bm25, Vec<ScannedRow>)> {
    let corpus = scan(db, query, Among::All)?;
    let mut frequencies = vec![0; query.terms.len()];
    corpus.iter().flat_map(|one| &one.shared).for_each(|&(term, _)| frequencies[term] += 1);
    let total_length = corpus.iter().map(|one| u64::from(one.length)).sum();
    Ok((query.bm25(corpus.len() as u64, total_length, frequencies), corpus))
}

/// If too little of the shortlist meets the filter, this reads all that does.
fn scan_shortlist(
    db: &Connection,
    query: &Query<'_>,
    labelled: Option<&HashSet<MemoryId>>,
) -> Result<(Bm25, Vec<ScannedRow>)> {
    let postings = Postings::read(db, query)?;
    if labelled.is_none() {
        let Shortlist { numbers, is_complete } = shortlist::of(db, query, &postings)?;
        let rows = scan(db, query, Among::Numbers(numbers))?;
        if is_complete || rows.iter().filter(|one| one.is_wanted).count() >= query.limit {
            return Ok((postings.bm25, rows));
        }
    }
    Ok((postings.bm25, scan(db, query, Among::Wanted(labelled))?))
}

fn scan(db: &Connection, query: &Query<'_>, among: Among<'_>) -> Result<Vec<ScannedRow>> {
    let condition = match among {
        Among::All => "true",
        Among::Numbers(_) => "number = ANY ($9)",
        Among::Wanted(Some(_)) => "id = ANY ($9)",
        Among::Wanted(None) => NARROW,
    };
    let pgvector = db.pgvector();
    // Vectors have length one, and `<#>` is the negative of their product.
    let sql = format!(
        "SELECT id, {NARROW}, terms, (
           SELECT -min(vectors[at] OPERATOR({pgvector}.<#>) $8::{pgvector}.halfvec)::real
           FROM generate_subscripts(vectors, 1) AS at WHERE vector_models[at] = $7
         ) FROM mem.visible WHERE {WIDE} AND {condition}"
    );
    let (model, vector) = query.meaning.map(|(model, vector)| (model, vector.values())).unzip();
    let places: HashMap<Term, usize> = query.terms.iter().copied().zip(0..).collect();
    let read = move |row: &Row| {
        let (mut length, mut shared) = (0, Vec::new());
        for (term, count) in row::terms(row.try_get(2)?) {
            length += u32::from(count);
            shared.extend(places.get(&term).map(|&place| (place, count)));
        }
        let (is_wanted, cosine) = (row.try_get(1)?, row.try_get(3)?);
        Ok(ScannedRow { id: row::memory_id(row)?, is_wanted, cosine, length, shared })
    };
    let statement = read::filtered(sql, query.filter).optional(model).floats(vector);
    let statement = match among {
        Among::Numbers(numbers) => statement.numbers(numbers),
        Among::Wanted(Some(ids)) => statement.texts(ids),
        Among::All | Among::Wanted(None) => statement,
    };
    db.query(statement, read)
}
