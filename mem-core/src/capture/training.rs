//! The inside of the trained classifier, for the command that retrains it. It may change in any release.

pub use super::claim::Claim;
use super::classifier::is_plain_chore;
pub use super::classifier::{KEEP, Question, Verdict};
pub use super::features::{WIDTH, features};
use super::lasting::unrequested;

/// The parts of `message` that the classifier is trained on.
pub fn claims(message: &str) -> Vec<Claim<'_>> {
    super::claim::claims(&unrequested(message)).filter(|claim| !is_plain_chore(claim)).collect()
}
