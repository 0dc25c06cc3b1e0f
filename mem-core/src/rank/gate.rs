//! Which of the best matches are worth putting before the model unasked.

use super::Hit;
use crate::{Memory, Outcome, Profile, RecallSettings};

/// For the built-in model, and for keywords alone.
const THRESHOLD: f32 = 0.70;
/// For a model that was not measured. Some give 0.8 to any two texts.
const CAUTIOUS_THRESHOLD: f32 = 0.85;
/// How far behind the best match a memory may be.
const MARGIN: f32 = 0.05;
/// With the built-in model, a match this weak that shares no keyword is noise even in a search.
const NOISE: f32 = 0.55;

pub(crate) struct Gate {
    pub(crate) threshold: f32,
    top_k: usize,
}

impl Gate {
    pub(crate) fn new(profile: Option<&Profile>, settings: &RecallSettings) -> Self {
        let default =
            if profile.is_none_or(Profile::is_tuned) { THRESHOLD } else { CAUTIOUS_THRESHOLD };
        Self { threshold: settings.threshold.unwrap_or(default), top_k: settings.top_k }
    }

    /// What becomes of each of the sorted `hits`. One that `bar` keeps out shuts out no other.
    pub(crate) fn judge(
        &self,
        hits: &[Hit],
        bar: impl Fn(&Memory) -> Option<Outcome>,
    ) -> Vec<Outcome> {
        let (mut best, mut passed) = (None, 0);
        let judge = |hit: &Hit| {
            if hit.score < self.threshold {
                Outcome::BelowThreshold
            } else if let Some(refusal) = bar(&hit.memory) {
                refusal
            } else if hit.score < *best.get_or_insert(hit.score) - MARGIN {
                Outcome::FarFromBest
            } else if passed >= self.top_k {
                Outcome::PastTopK
            } else {
                passed += 1;
                Outcome::Relevant
            }
        };
        hits.iter().map(judge).collect()
    }

    pub(crate) fn is_noise(profile: Option<&Profile>, hit: &Hit) -> bool {
        profile.is_some_and(Profile::is_tuned) && hit.breakdown.keywords == 0.0 && hit.score < NOISE
    }
}
