//! The inside of the trained classifier, for the command that retrains it. It may change in any release.

pub use super::claim::Claim;
pub use super::classifier::{KEEP, Question, Verdict};
pub use super::features::{WIDTH, features};
use super::intent::{is_passing, is_task};
use super::lasting::unrequested;
use crate::language::words::features::SKIPS;

/// The parts of `message` that the classifier is trained on.
pub fn claims(message: &str) -> Vec<Claim<'_>> {
    super::claim::claims(&unrequested(message)).filter(|claim| !is_plain_chore(claim)).collect()
}

fn is_plain_chore(claim: &Claim<'_>) -> bool {
    (is_task(claim.text) || SKIPS.opens(claim.text)) && is_passing(claim.text)
}
