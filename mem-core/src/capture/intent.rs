//! What a sentence is doing: asking, ordering work, laying down a rule, or speaking of the moment.

use super::statement::kind_of;
use crate::Kind;
use crate::language::words::intent::{
    ALLOWS, CONDITIONS, FILLERS, FORBIDS, HANDS_OVER, NOW, ONCE, PASSING, POINTS_AT_WORK,
    QUESTION_ENDS, QUESTION_STARTS, STANDING, SUPPOSES, TAGS, TASK_VERBS, URGES,
};
use crate::language::words::requests::{LEAD_INS, POLITE};
use crate::language::{clause_starts, trim};

pub(crate) fn is_question(sentence: &str) -> bool {
    sentence.trim_end_matches('!').ends_with(['?', '？'])
        || QUESTION_ENDS.closes(trim(sentence))
        || opens_question(sentence)
        || SUPPOSES.found_in(sentence)
}

pub(super) fn opens_question(clause: &str) -> bool {
    QUESTION_STARTS.opens(FILLERS.skip(clause))
}

/// Whether `sentence` orders a piece of work, and no rule with it.
pub(crate) fn is_task(sentence: &str) -> bool {
    opens_with_order(sentence) && !STANDING.found_in(sentence)
}

pub(super) fn opens_with_order(clause: &str) -> bool {
    hands_over(clause) || TASK_VERBS.opens(URGES.skip(FILLERS.skip(clause)))
}

/// Whether `text` is about this task or day alone.
pub(super) fn is_passing(text: &str) -> bool {
    PASSING.found_in(text) && !STANDING.found_in(text)
}

/// Whether `text` orders, forbids or allows something for one occasion.
pub(crate) fn is_for_once(text: &str) -> bool {
    ONCE.found_in(text)
        && !STANDING.found_in(text)
        && (ALLOWS.found_in(text) || kind_of(text) == Kind::Preference)
}

/// Whether `sentence` puts a ban or a rule as a question: "can you stop using npm?"
pub(crate) fn pleads(sentence: &str) -> bool {
    POLITE.after(FILLERS.skip(sentence)).is_some_and(|plea| {
        let plea = LEAD_INS.skip(plea);
        FORBIDS.opens(plea) || STANDING.found_in(sentence)
    })
}

/// `sentence` up to the clause that turns to the work in hand, and without a closing "ok?".
pub(super) fn before_task(sentence: &str) -> &str {
    // In "when it fails, fix it" the order is the rule's second half.
    let conditional = CONDITIONS.opens(FILLERS.skip(sentence));
    let is_aside = |rest: &str| {
        TAGS.after(trim(rest)) == Some("") || (hands_over(rest) && !STANDING.found_in(rest))
    };
    let mut later = clause_starts(sentence).into_iter().skip(1 + usize::from(conditional));
    let cut = later.find(|&start| is_aside(&sentence[start..]));
    cut.map_or(sentence, |start| trim(&sentence[..start]))
}

pub(super) fn hands_over(clause: &str) -> bool {
    let clause = FILLERS.skip(clause);
    let order = URGES.skip(clause);
    let acts_now = |object| NOW.opens(clause) || POINTS_AT_WORK.opens(object);
    HANDS_OVER.opens(clause)
        || HANDS_OVER.opens(order)
        || TASK_VERBS.after(order).is_some_and(acts_now)
}
