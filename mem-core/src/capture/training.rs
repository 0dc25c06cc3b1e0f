//! The inside of the trained head, for the command that retrains it. It may change in any release.

pub use super::claim::Claim;
use super::cues::Cues;
pub use super::features::{WIDTH, features};
pub use super::head::{KEEP, Question, Verdict};
use super::intent::{is_passing, is_task};
use super::lasting::unrequested;

/// The parts of `message` that the head is trained on.
pub fn claims(message: &str) -> Vec<Claim<'_>> {
    super::claim::claims(&unrequested(message)).filter(|claim| !is_plain_chore(claim)).collect()
}

fn is_plain_chore(claim: &Claim<'_>) -> bool {
    (is_task(claim.text) || Cues("don't|do not|skip|别|不要|不用").opens(claim.text))
        && is_passing(claim.text)
}
