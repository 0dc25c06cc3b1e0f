//! Which passages of a session hold the answer.

use super::{Passage, PassageKind};

/// The most passages of one session that are worth showing.
const MAX_PASSAGES: usize = 6;

/// A passage of one of a session's best turns.
#[derive(Debug)]
pub struct Candidate {
    /// The passage.
    pub passage: Passage,
    /// Its figures in the [`Ranking`](super::Ranking).
    pub keywords: f32,
    /// NaN if it has no vector.
    pub meaning: f32,
    /// That of its turn.
    pub lag: f32,
}

/// The best of `candidates`, which are in the order of the session, best first.
pub fn excerpt(mut candidates: Vec<Candidate>) -> Vec<Passage> {
    candidates.retain(|it| it.passage.kind != PassageKind::File);
    candidates.sort_by(|a, b| (b.keywords - b.lag).total_cmp(&(a.keywords - a.lag)));
    candidates.into_iter().take(MAX_PASSAGES).map(|it| it.passage).collect()
}
