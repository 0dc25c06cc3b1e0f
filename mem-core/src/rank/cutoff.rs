//! Which of the best matches are worth putting before the model unasked.

use super::Hit;
use crate::{Memory, Profile, RecallSettings};

/// For the built-in model, and for keywords alone.
const THRESHOLD: f32 = 0.70;
/// For a model that was not measured. Some give 0.8 to any two texts.
const CAUTIOUS_THRESHOLD: f32 = 0.85;
/// How far behind the best match a memory may be.
const MARGIN: f32 = 0.05;
/// With the built-in model, a match this weak that shares no keyword is noise even in a search.
const NOISE: f32 = 0.55;

pub(crate) struct Cutoff {
    pub(crate) threshold: f32,
    top_k: usize,
}

impl Cutoff {
    pub(crate) fn new(profile: Option<&Profile>, settings: &RecallSettings) -> Self {
        let default =
            if profile.is_none_or(Profile::is_tuned) { THRESHOLD } else { CAUTIOUS_THRESHOLD };
        Self { threshold: settings.threshold.unwrap_or(default), top_k: settings.top_k }
    }

    /// What becomes of each of the sorted `hits`. One that `exclusion` keeps out shuts out no other.
    pub(crate) fn judge(
        &self,
        hits: &[Hit],
        exclusion: impl Fn(&Memory) -> Option<Outcome>,
    ) -> Vec<Outcome> {
        let (mut best, mut passed) = (None, 0);
        let judge = |hit: &Hit| {
            if hit.score < self.threshold {
                Outcome::BelowThreshold
            } else if let Some(refusal) = exclusion(&hit.memory) {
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
        profile.is_some_and(Profile::is_tuned)
            && hit.breakdown.meaning.is_some()
            && hit.breakdown.keywords == 0.0
            && hit.score < NOISE
    }
}

/// Why a memory was injected, or was not.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Injected for its score.
    Relevant,
    /// Injected because the prompt names this option, which it rejects.
    Rejects(String),
    /// Injected because the prompt names this topic.
    InTopic(String),
    /// Injected because the prompt asks to go on, and it says where the last session stopped.
    Resumed,
    /// Its score is under the threshold.
    BelowThreshold,
    /// Another memory fits much better.
    FarFromBest,
    /// Enough others fit better.
    PastTopK,
    /// The context has it already.
    Seen,
    /// It is global, and a rule of this project overrides it.
    Overridden,
    /// The budget had no room for it.
    OverBudget,
    /// Injected beside another memory, which it may contradict or have changed.
    Rival,
    /// It may not be meant to last, or awaits the person's word.
    Doubtful,
    /// Its end date has come.
    Over,
    /// It sums up a session, and the prompt does not ask about the past, or asks the history.
    NotAsked,
    /// A glance at the project's files shows as much.
    Obvious,
}

impl Outcome {
    /// Whether the memory reached the model.
    pub fn is_injected(&self) -> bool {
        matches!(
            self,
            Self::Relevant | Self::Rejects(_) | Self::InTopic(_) | Self::Resumed | Self::Rival
        )
    }
}
