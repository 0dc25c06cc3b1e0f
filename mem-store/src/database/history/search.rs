//! Fetching what the core needs to rank sessions and to choose their passages.

use std::collections::{HashMap, HashSet};

use mem_core::history::{
    Candidate, HistoryFilter, HistoryHit, Matches, PassageKind, Question, RankedTurn, Ranking,
    Segment, excerpts, rank,
};
use mem_core::store::Posting;
use mem_core::{Embedding, Engine};
use rusqlite::{Connection, Result};

use super::{History, read};
use crate::Error;
use crate::database::index::{Slot, cached, meta, postings, sketch, vectors};

/// How many of the closest passages by estimate have their vectors read.
const SHORTLIST: usize = 200;

/// Where each project's positions start among those of one search.
type Offsets = HashMap<i64, usize>;

impl History {
    /// Up to `limit` sessions that may answer `query`, best first.
    pub(super) fn search(
        &self,
        engine: &Engine,
        query: &str,
        meaning: Option<&Embedding>,
        filter: &HistoryFilter,
        limit: usize,
    ) -> Result<Vec<HistoryHit>, Error> {
        let projects = self.projects_in(engine, filter)?;
        let model: Option<String> = self.read(|db| meta(db, "model"))?;
        let embedder =
            engine.local_embedder().filter(|it| Some(it.profile().name()) == model.as_deref());
        let question = Question::new(query, embedder, meaning.cloned());
        self.snapshot(|db| {
            let (matches, offsets) = matches(db, &projects, filter, &question)?;
            let ranking = rank(&question, &matches, limit);
            hits(db, &question, &ranking, &offsets)
        })
    }
}

fn matches(
    db: &Connection,
    projects: &[i64],
    filter: &HistoryFilter,
    question: &Question,
) -> Result<(Matches, Offsets)> {
    let mut matches =
        Matches { postings: vec![Vec::new(); question.terms().len()], ..Matches::default() };
    let (mut offsets, mut estimates, mut offset) = (Offsets::new(), Vec::new(), 0);
    let segments = read::segments(db, projects, filter)?;
    for segments in segments.chunk_by(|one, next| one.first.partition() == next.first.partition()) {
        let project = segments[0].first.partition();
        offsets.insert(project, offset);
        for (&term, all) in question.terms().iter().zip(&mut matches.postings) {
            let moved = |posting: Posting| Posting {
                position: posting.position + offset as u32,
                ..posting
            };
            all.extend(postings::read(db, project, term)?.into_iter().map(moved));
        }
        if let Some(direction) = question.direction() {
            sketch::scan(db, project, direction, |position, cosine| {
                estimates.push((Slot::new(project, position), cosine))
            })?;
        }
        matches.segments.extend(segments.iter().map(|it| Segment {
            first: offset + it.first.position(),
            count: it.count,
            session: it.session,
            turn: it.turn,
            length: it.length,
            is_allowed: it.is_allowed,
        }));
        offset = matches.segments.last().map_or(0, |last| last.first + last.count);
    }
    question.direction().map(|direction| refine(db, direction, &mut estimates)).transpose()?;
    matches.cosines =
        estimates.into_iter().map(|(slot, cosine)| (position(slot, &offsets), cosine)).collect();
    Ok((matches, offsets))
}

/// Puts the exact cosine in place of each of the best estimates.
fn refine(db: &Connection, direction: &Embedding, estimates: &mut [(Slot, f32)]) -> Result<()> {
    if estimates.len() > SHORTLIST {
        estimates.select_nth_unstable_by(SHORTLIST, |a, b| b.1.total_cmp(&a.1));
    }
    for (slot, cosine) in estimates.iter_mut().take(SHORTLIST) {
        let sql = "SELECT vectors FROM index_entries WHERE slot = ? AND vectors NOT NULL";
        let vector = cached::first(db, sql, [slot.0], |row| {
            Ok(vectors::unpack(row.get_ref(0)?.as_blob()?).next())
        })?;
        *cosine = vector.flatten().map_or(*cosine, |vector| vector.cosine(direction));
    }
    Ok(())
}

fn hits(
    db: &Connection,
    question: &Question,
    ranking: &Ranking,
    offsets: &Offsets,
) -> Result<Vec<HistoryHit>> {
    let (mut sessions, mut changes) = (Vec::new(), Vec::new());
    for ranked in &ranking.sessions {
        let mut candidates = Vec::new();
        for &RankedTurn { turn, lag } in &ranked.turns {
            for (slot, passage) in read::passages(db, ranked.session, turn..=turn)? {
                let at = position(slot, offsets);
                let (keywords, meaning) = (ranking.keywords[at], ranking.meanings[at]);
                candidates.push(Candidate { passage, keywords, meaning, lag });
            }
        }
        let files = candidates.extract_if(.., |it| it.passage.kind == PassageKind::File);
        changes.push(Vec::from_iter(files.map(|file| file.passage)));
        sessions.push((ranked.share, candidates));
    }
    let shown = ranking.sessions.iter().zip(excerpts(question, &sessions)).zip(changes);
    let hits = shown.map(|((ranked, passages), mut changes)| {
        let mut met = HashSet::new();
        changes.retain(|file| {
            passages.iter().any(|it| it.turn == file.turn) && met.insert(file.text.clone())
        });
        let files = changes.into_iter().map(|file| file.text).collect();
        Ok(HistoryHit {
            session: read::numbered(db, ranked.session)?,
            score: ranked.score,
            passages,
            files,
        })
    });
    hits.collect()
}

fn position(slot: Slot, offsets: &Offsets) -> usize {
    offsets[&slot.partition()] + slot.position()
}
