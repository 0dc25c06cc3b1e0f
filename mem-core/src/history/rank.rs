//! Which sessions answer a question.

use std::collections::HashMap;

use super::Question;
use crate::rank::Bm25;
use crate::store::Posting;

/// Passages of one turn that stand next to each other in the index.
#[derive(Debug, Clone)]
pub struct Segment {
    /// The position of the first.
    pub first: usize,
    /// How many they are.
    pub count: usize,
    /// The store's number for their session.
    pub session: i64,
    /// Their turn.
    pub turn: u32,
    /// Their length in terms.
    pub length: u32,
    /// Whether they may be returned. The others count only towards the statistics.
    pub is_allowed: bool,
}

/// What the index has for a question. Positions count from 0 through all the projects searched.
#[derive(Debug, Default)]
pub struct Matches {
    /// Every segment, in order of position.
    pub segments: Vec<Segment>,
    /// For each of the question's terms, the passages that have it.
    pub postings: Vec<Vec<Posting>>,
    /// The position and the cosine of each passage that has a vector.
    pub cosines: Vec<(usize, f32)>,
}

/// The best sessions, and the figures by which their passages are chosen.
#[derive(Debug)]
pub struct Ranking {
    /// Best first.
    pub sessions: Vec<RankedSession>,
    /// The keyword score at each position.
    pub keywords: Vec<f32>,
    /// The similarity in meaning at each position, or NaN.
    pub meanings: Vec<f32>,
}

/// One session of a [`Ranking`].
#[derive(Debug)]
pub struct RankedSession {
    /// The store's number for it.
    pub session: i64,
    /// As [`HistoryHit::score`](super::HistoryHit::score).
    pub score: f32,
    /// Its best turns, best first.
    pub turns: Vec<RankedTurn>,
}

/// One turn of a [`RankedSession`].
#[derive(Debug, Clone, Copy)]
pub struct RankedTurn {
    /// Its number.
    pub turn: u32,
    /// How far it is behind the session's best.
    pub lag: f32,
}

/// The best `limit` sessions.
pub fn rank(question: &Question, matches: &Matches, limit: usize) -> Ranking {
    let positions = matches.segments.last().map_or(0, |last| last.first + last.count);
    let (mut owner, mut turns, mut index) =
        (vec![usize::MAX; positions], Vec::new(), HashMap::new());
    for segment in &matches.segments {
        let at = *index.entry((segment.session, segment.turn)).or_insert(turns.len());
        if at == turns.len() {
            turns.push((segment, 0.0_f32, 0.0_f32));
        }
        owner[segment.first..][..segment.count].fill(at);
    }
    let count = matches.segments.iter().map(|it| it.count as u64).sum();
    let length = matches.segments.iter().map(|it| u64::from(it.length)).sum();
    let frequencies = matches.postings.iter().map(|list| list.len() as u64);
    let bm25 =
        Bm25::new(count, length, question.keywords().weights.iter().copied().zip(frequencies));
    let (mut keywords, mut meanings) = (vec![0.0; positions], vec![f32::NAN; positions]);
    for (term, list) in matches.postings.iter().enumerate() {
        for posting in list.iter().filter(|it| (it.position as usize) < positions) {
            keywords[posting.position as usize] +=
                bm25.weight(term, posting.count, posting.length.into());
        }
    }
    for &(position, cosine) in matches.cosines.iter().filter(|it| it.0 < positions) {
        meanings[position] = question.similarity(cosine);
    }
    for (position, &at) in owner.iter().enumerate() {
        if let Some(turn) = turns.get_mut(at) {
            (turn.1, turn.2) = (turn.1.max(keywords[position]), turn.2.max(meanings[position]));
        }
    }
    let scored = turns.iter().filter(|it| it.0.is_allowed && it.1 + it.2 > 0.0);
    let mut scored = Vec::from_iter(scored.map(|it| (it.0, 0.3 * it.1 + it.2.max(0.5))));
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut sessions = Vec::<RankedSession>::new();
    for (segment, score) in scored {
        let is_full = sessions.len() == limit;
        match sessions.iter_mut().find(|it| it.session == segment.session) {
            Some(it) if it.turns.len() < 3 => {
                it.turns.push(RankedTurn { turn: segment.turn, lag: it.score - score })
            }
            None if !is_full => sessions.push(RankedSession {
                session: segment.session,
                score,
                turns: vec![RankedTurn { turn: segment.turn, lag: 0.0 }],
            }),
            _ => {}
        }
    }
    Ranking { sessions, keywords, meanings }
}
