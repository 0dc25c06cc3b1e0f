//! The inside of the trained head, for the command that retrains it. It may change in any release.

pub use super::claim::Claim;
pub use super::features::{WIDTH, features};
pub use super::head::{KEEP, Question, Verdict};
use super::lasting::{shortlist, unrequested};

/// The parts of `message` that the head would be asked about.
pub fn claims(message: &str) -> Vec<Claim<'_>> {
    shortlist(&unrequested(message))
}
