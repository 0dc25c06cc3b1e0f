//! One part of a query, made ready for a store and for scoring.

use super::calibration::Calibration;
use crate::embed::dot;
use crate::language::Keywords;
use crate::{Embedding, Profile};

/// A bland memory is close to the average text, and so to every query. This much of that closeness is taken off.
const BLANDNESS: f32 = 0.6;
/// What a prompt loses when it names nothing: more than a chance similarity can make up.
const NO_SUBJECT: f32 = -0.2;
/// What a line of a pasted log loses: it is full of words that nobody chose.
const PASTED: f32 = -0.08;
/// What a prompt loses when it reads wholly like chat or general knowledge.
const GENERAL: f32 = -0.13;
/// What it gains when it reads like project work. This is small, since much work has no memory that bears on it.
const PROJECT_WORK: f32 = 0.017;
/// The score from which a prompt counts wholly as project work.
const SURELY_WORK: f32 = 0.25;

pub(crate) struct QueryPart {
    pub(crate) keywords: Keywords,
    pub(crate) is_pasted: bool,
    direction: Option<Embedding>,
    /// With `offset`, turns a cosine to `direction` into a similarity.
    scale: f32,
    offset: f32,
    /// From -1 for chat and general knowledge to 1 for project work, if the model can tell.
    work_score: Option<f32>,
}

impl QueryPart {
    pub(crate) fn new(text: &str, meaning: Option<&Embedding>, profile: Option<&Profile>) -> Self {
        let plain = Self {
            keywords: Keywords::of(text),
            is_pasted: false,
            direction: meaning.cloned(),
            scale: 1.0,
            offset: 0.0,
            work_score: None,
        };
        match meaning.zip(profile.and_then(Calibration::of)) {
            Some((meaning, calibration)) => plain.calibrated(meaning.values(), &calibration),
            None => plain,
        }
    }

    /// The similarity of query `q` and memory `v` is `q·v - b·m·(v - m)`, for the mean vector `m`.
    /// That is `(q - b·m)·v` plus a constant, so a store needs to know nothing of `m`.
    fn calibrated(
        self,
        query: &[f32],
        Calibration { mean, work, work_bias }: &Calibration,
    ) -> Self {
        let shifted: Vec<f32> = query.iter().zip(mean).map(|(q, m)| q - BLANDNESS * m).collect();
        Self {
            scale: dot(&shifted, &shifted).sqrt(),
            offset: BLANDNESS * dot(mean, mean),
            direction: Some(Embedding::new(shifted)),
            work_score: Some(dot(query, work) + work_bias),
            ..self
        }
    }

    /// The vector with which a store compares memories.
    pub(crate) fn direction(&self) -> Option<&Embedding> {
        self.direction.as_ref()
    }

    /// The similarity in meaning of a memory that has this cosine to [`QueryPart::direction`].
    pub(crate) fn similarity(&self, cosine: f32) -> f32 {
        self.scale * cosine + self.offset
    }

    /// What is added to every score at a prompt, for how likely the prompt is to need a memory at all.
    pub(crate) fn boost(&self) -> f32 {
        if !self.keywords.has_subject() {
            return NO_SUBJECT;
        }
        if self.is_pasted {
            return PASTED;
        }
        self.work_score.map_or(0.0, |work_score| {
            let work = ((work_score + 1.0) / (SURELY_WORK + 1.0)).clamp(0.0, 1.0);
            GENERAL + work * (PROJECT_WORK - GENERAL)
        })
    }
}
