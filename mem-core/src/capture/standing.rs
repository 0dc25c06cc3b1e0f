//! Whether a claim says in so many words that it outlasts the task.
//!
//! In real sessions most sentences that read like a rule are a requirement of the feature in hand.
//! So the wording must be plain, and the less it says, the more the claim must stand on its own.

use super::claim::Claim;
use super::scope::holds_everywhere;
use crate::language::words::claims::{
    CHINESE_ORDERS, CUSTOM, HENCEFORTH, NAMES_PROJECT, NO_VERB, ORDERS, SAYS_HOW, SETTLES,
};
use crate::language::words::features::{HEARSAY, HEDGES, TROUBLE};
use crate::language::words::intent::{FILLERS, PASSING};
use crate::language::words::statements::PRESCRIBES;
use crate::language::{clause_starts, is_pause, without_quotations, word_count};

/// A longer claim explains a design.
const MAX_WORDS: usize = 40;

/// Whether `claim` is plainly meant to last.
pub(super) fn is_standing(claim: &Claim<'_>) -> bool {
    let (context, words) = (claim.context, without_quotations(claim.text));
    if context.listed_rule {
        return true;
    }
    if !is_asserted(claim) {
        return false;
    }
    if HENCEFORTH.found_in(&words) || (holds_everywhere(claim.text) && PRESCRIBES.found_in(&words))
    {
        return true;
    }
    // In "it is set but never read" and in brackets, a clause speaks of what came before it.
    let is_free = |&at: &usize| at == 0 || claim.text[..at].trim_end().ends_with(is_pause);
    let clauses =
        || clause_starts(claim.text).into_iter().filter(is_free).map(|at| &claim.text[at..]);
    let is_order = clauses().any(is_endless_order) || CHINESE_ORDERS.found_in(&words);
    let is_custom = clauses().any(is_custom) || SETTLES.found_in(&words);
    !context.before_question
        && ((is_order && !context.after_task) || (is_custom && !TROUBLE.found_in(&words)))
}

/// Whether `claim` is short, firm, the person's own, and not tied to the moment or to a list of work.
pub(super) fn is_asserted(claim: &Claim<'_>) -> bool {
    let words = without_quotations(claim.text);
    !claim.context.listed
        && !claim.context.after_passing
        && word_count(claim.text) <= MAX_WORDS
        && ![PASSING, HEDGES, HEARSAY].iter().any(|cues| cues.found_in(&words))
}

fn is_endless_order(clause: &str) -> bool {
    ORDERS.after(FILLERS.skip(clause)).is_some_and(|rest| {
        // "Always fails" and "never called" have lost their subject.
        let verb = rest.split(' ').next().unwrap_or_default();
        let is_inflected = (verb.ends_with('s') && !verb.ends_with("ss"))
            || (verb.ends_with("ed") && !verb.ends_with("eed") && verb != "embed");
        !verb.is_empty() && !is_inflected && !NO_VERB.opens(rest)
    })
}

fn is_custom(clause: &str) -> bool {
    let clause = FILLERS.skip(clause);
    CUSTOM.opens(clause) && (!NAMES_PROJECT.opens(clause) || SAYS_HOW.found_in(clause))
}
