//! The trained judgement of a claim: whether it lasts, its kind and its scope.

use super::claim::Claim;
use super::features::{WIDTH, features};
use super::intent::{is_passing, is_task};
use crate::language::words::features::{EVERYWHERE, LOCAL, PERSON, PERSONAL, SKIPS};
use crate::{Embedding, Kind};

/// [`WIDTH`] little-endian `f32` weights for each of [`Question::ALL`]. `mem-training` writes them.
static WEIGHTS: &[u8] = include_bytes!("classifier.bin");

/// A claim is kept from this probability up.
pub const KEEP: f32 = 0.55;
/// A wrong global memory intrudes on every project, so the classifier must be well past even.
const GLOBAL: f32 = 0.6;

/// What one logistic regression answers about a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Is it worth keeping?
    Lasts,
    /// Is it about the person, in every project?
    Global,
    /// Is it of this kind?
    Is(Kind),
}

impl Question {
    /// Every question, in the order of the weights.
    pub const ALL: [Self; 5] = [
        Self::Lasts,
        Self::Global,
        Self::Is(Kind::Preference),
        Self::Is(Kind::Fact),
        Self::Is(Kind::Decision),
    ];
}

/// The classifier's answers for one claim.
#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    /// The probability that it is worth keeping.
    pub lasts: f32,
    pub(super) global: f32,
    /// Its likeliest kind.
    pub kind: Kind,
}

impl Verdict {
    pub(super) fn of(claim: &Claim<'_>, meaning: &Embedding) -> Self {
        Self::from_weights(WEIGHTS, &features(claim, meaning))
    }

    /// Whether there is clear evidence that `text`, which this verdict is on, holds in every project.
    pub fn is_global(&self, text: &str) -> bool {
        let personal = PERSON.found_in(text) || PERSONAL.found_in(text);
        EVERYWHERE.found_in(text) || (self.global >= GLOBAL && personal && !LOCAL.found_in(text))
    }

    /// Judges `features` by `weights`, which are laid out as in the built-in file.
    pub fn from_weights(weights: &[u8], features: &[(usize, f32)]) -> Self {
        let mut verdict = Self { lasts: 0.0, global: 0.0, kind: Kind::Fact };
        let mut likeliest = 0.0;
        for (question, weights) in
            Question::ALL.into_iter().zip(weights.as_chunks::<4>().0.chunks_exact(WIDTH))
        {
            let margin: f32 = features
                .iter()
                .map(|&(index, value)| f32::from_le_bytes(weights[index]) * value)
                .sum();
            let probability = 1.0 / (1.0 + (-margin).exp());
            match question {
                Question::Lasts => verdict.lasts = probability,
                Question::Global => verdict.global = probability,
                Question::Is(kind) if probability > likeliest => {
                    (verdict.kind, likeliest) = (kind, probability)
                }
                Question::Is(_) => {}
            }
        }
        verdict
    }
}

/// Whether `claim` is so plainly for the moment that training would learn nothing from it.
pub(super) fn is_plain_chore(claim: &Claim<'_>) -> bool {
    (is_task(claim.text) || SKIPS.opens(claim.text)) && is_passing(claim.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_fit_the_features() {
        assert_eq!(
            WEIGHTS.len(),
            Question::ALL.len() * WIDTH * size_of::<f32>(),
            "retrain the classifier"
        );
    }
}
