//! How well a memory answers a query.

mod bm25;
mod gate;

pub use bm25::Bm25;
pub(crate) use gate::Gate;
use jiff::Timestamp;

use crate::store::Candidate;
use crate::{Memory, Status, Trust};

/// The share of the keyword score beside the cosine.
const LEXICAL_WEIGHT: f32 = 0.1;
/// Without a cosine, the keyword score is put on the same scale, so that one threshold serves both.
const KEYWORD_BASE: f32 = 0.5;
const KEYWORD_WEIGHT: f32 = 0.3;
/// The most that trust, and likewise age, takes off: enough to order equals, and no more.
const TIE_BREAK: f32 = 0.002;
/// The age at which half of that is taken off.
const HALF_AGE_DAYS: f32 = 30.0;
/// A retired memory comes after the one that replaced it, though it may echo the query more closely.
const RETIRED_PENALTY: f32 = 0.03;

/// A memory that was found, with the figures that ranked it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hit {
    /// The memory.
    pub memory: Memory,
    /// Higher is better; about 0.7 and up is relevant. The scale may change between releases.
    pub score: f32,
    /// The likeness in meaning, if there is a model.
    pub cosine: Option<f32>,
    /// The keyword score, where 1 is a match on one rare word.
    pub lexical: f32,
}

impl Hit {
    pub(crate) fn new(candidate: Candidate, now: Timestamp) -> Self {
        let Candidate { memory, cosine, lexical } = candidate;
        Self { score: relevance(cosine, lexical) - discount(&memory, now), memory, cosine, lexical }
    }
}

#[inline]
pub(crate) fn relevance(cosine: Option<f32>, lexical: f32) -> f32 {
    match cosine {
        Some(cosine) => cosine + LEXICAL_WEIGHT * lexical,
        None => KEYWORD_BASE + KEYWORD_WEIGHT * lexical,
    }
}

fn discount(memory: &Memory, now: Timestamp) -> f32 {
    let days = now.duration_since(memory.created_at).as_secs_f32().max(0.0) / 86_400.0;
    let distrust = match memory.trust {
        Trust::Confirmed => 0.0,
        Trust::Likely => 0.5,
        Trust::Doubtful => 1.0,
    };
    let retired = if memory.status == Status::Active { 0.0 } else { RETIRED_PENALTY };
    TIE_BREAK * (distrust + days / (days + HALF_AGE_DAYS)) + retired
}

/// Best first, and the newer first among equals.
pub(crate) fn sort(hits: &mut [Hit]) {
    hits.sort_by(|a, b| {
        let newer = b.memory.created_at.cmp(&a.memory.created_at);
        b.score.total_cmp(&a.score).then(newer).then_with(|| a.memory.id.cmp(&b.memory.id))
    });
}
