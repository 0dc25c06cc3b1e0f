//! How well a memory answers a query. `docs/dev/ranking.md` explains the constants.

mod bm25;
pub(crate) mod calibration;
mod crowd;
mod cutoff;
mod past;
mod priority;
mod query;
mod query_parts;
mod session;

pub use bm25::Bm25;
pub(crate) use crowd::discount_crowd;
pub(crate) use cutoff::Cutoff;
pub use cutoff::Outcome;
use jiff::Timestamp;
pub(crate) use past::{asks_about_past, asks_for_record, names_subject};
pub(crate) use priority::Priority;
pub(crate) use query::QueryPart;
pub(crate) use query_parts::query_parts;

use crate::language::Period;
use crate::{Context, Memory, Status, Trust};

/// The share of the keyword score beside the cosine.
const LEXICAL_WEIGHT: f32 = 0.1;
/// Without a cosine, the keyword score is put on the same scale, so that one threshold serves both.
const KEYWORD_BASE: f32 = 0.5;
const KEYWORD_WEIGHT: f32 = 0.3;
/// For having every word that the query is about, where the model often misses a rare name.
const WHOLE_MATCH: f32 = 0.1;
/// Under this keyword score those words are in too many memories to single one out.
const WHOLE_MATCH_FLOOR: f32 = 0.5;
/// At a prompt, what a memory with hints loses: they bring it closer to every prompt.
const HINTED: f32 = -0.065;
/// For being from the period that the query names.
const IN_PERIOD: f32 = 0.07;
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
    /// What the score is the sum of.
    pub breakdown: Breakdown,
}

/// The parts of a score.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The similarity in meaning, on the scale of a cosine, if there is a model.
    pub meaning: Option<f32>,
    /// For shared keywords. Without a model it stands in for the meaning too.
    pub keywords: f32,
    /// At a prompt: how much it reads like project work, rather than chat or general knowledge.
    pub prompt: f32,
    /// At a prompt: what a memory loses for the head start that its hints give it.
    pub hints: f32,
    /// At a prompt: what a model's note loses for being one of many.
    pub crowd: f32,
    /// In a search: for being from the period that the query names.
    pub date: f32,
    /// In a search: for being from the same session as a better match, or for summing up the one to go on with.
    pub session: f32,
    /// What age, doubt and retirement take off.
    pub standing: f32,
}

impl Breakdown {
    /// The parts that are not zero, each with its name.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        let parts = [
            ("meaning", self.meaning.unwrap_or(0.0)),
            ("keywords", self.keywords),
            ("kind of prompt", self.prompt),
            ("hints", self.hints),
            ("one of a model's many notes", self.crowd),
            ("date", self.date),
            ("session", self.session),
            ("age and trust", self.standing),
        ];
        parts.into_iter().filter(|&(_, value)| value != 0.0)
    }

    fn total(&self) -> f32 {
        self.parts().map(|(_, value)| value).sum()
    }
}

impl Hit {
    /// `boost` is given at a prompt, and not in a search.
    pub(crate) fn new(
        memory: Memory,
        cosine: Option<f32>,
        lexical: f32,
        query: &QueryPart,
        boost: Option<f32>,
        now: Timestamp,
    ) -> Self {
        let is_whole = lexical >= WHOLE_MATCH_FLOOR && query.keywords.are_all_in(&memory.body());
        let is_hinted = boost.is_some() && cosine.is_some() && !memory.when.is_empty();
        let breakdown = Breakdown {
            meaning: cosine.map(|cosine| query.similarity(cosine)),
            keywords: keywords(cosine, lexical) + if is_whole { WHOLE_MATCH } else { 0.0 },
            prompt: boost.unwrap_or(0.0),
            hints: if is_hinted { HINTED } else { 0.0 },
            standing: -discount(&memory, now),
            ..Breakdown::default()
        };
        Self { memory, score: breakdown.total(), breakdown }
    }

    /// A memory from the period that is all that the query asks for.
    pub(crate) fn dated(memory: Memory, score: f32) -> Self {
        Self { memory, score, breakdown: Breakdown { date: score, ..Breakdown::default() } }
    }

    /// The summary of the session that the query asks to go on with.
    pub(crate) fn resumed(memory: Memory, score: f32) -> Self {
        Self { memory, score, breakdown: Breakdown { session: score, ..Breakdown::default() } }
    }

    fn adjust(&mut self, change: impl FnOnce(&mut Breakdown)) {
        change(&mut self.breakdown);
        self.score = self.breakdown.total();
    }
}

/// The part of the score that a store can work out.
#[inline]
pub(crate) fn relevance(cosine: Option<f32>, lexical: f32) -> f32 {
    cosine.unwrap_or(0.0) + keywords(cosine, lexical)
}

#[inline]
fn keywords(cosine: Option<f32>, lexical: f32) -> f32 {
    match cosine {
        Some(_) => LEXICAL_WEIGHT * lexical,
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

/// Reorders a search by when each memory was said, and after what. Neither makes a memory worth
/// injecting, so a prompt goes without.
pub(crate) fn rerank(hits: &mut [Hit], period: Option<&Period>, cx: &Context) {
    if let Some(period) = period {
        for hit in &mut *hits {
            let fit = period.fit(cx.date(hit.memory.created_at));
            hit.adjust(|breakdown| breakdown.date = IN_PERIOD * fit);
        }
    }
    session::boost_sessions(hits);
    sort(hits);
}

/// Best first, and the newer first among equals.
pub(crate) fn sort(hits: &mut [Hit]) {
    hits.sort_by(|a, b| {
        let newer = b.memory.created_at.cmp(&a.memory.created_at);
        b.score.total_cmp(&a.score).then(newer).then_with(|| a.memory.id.cmp(&b.memory.id))
    });
}
