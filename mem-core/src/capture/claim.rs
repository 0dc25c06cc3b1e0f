//! The parts of a message that could hold something lasting, cut free of tasks and questions.

use super::intent::{before_task, is_passing, is_question, is_task, opens_question};
use super::sentence::Sentence;
use crate::language::words::claims::{
    ASIDES, BEFORE_ASIDE, DESISTS, INSISTS, NAMES_WORK, PLEAS, PREFACES, REPROACHES, RULE_HEADINGS,
    TURNS,
};
use crate::language::words::intent::{FILLERS, PASSING, STANDING};
use crate::language::{clause_starts, ends_in_colon, trim, word_count};

const MIN_WORDS: usize = 3;
/// A longer sentence is an explanation or a paste, and would make a poor memory.
const MAX_WORDS: usize = 70;
const MAX_PREFACE_WORDS: usize = 9;

/// A piece of a sentence for the classifier to judge.
#[derive(Debug, Clone, Copy)]
pub struct Claim<'a> {
    pub(super) text: &'a str,
    /// The index of its sentence.
    pub(super) sentence: usize,
    pub(super) context: ClaimContext,
}

impl<'a> Claim<'a> {
    /// The words that are embedded.
    pub fn text(&self) -> &'a str {
        self.text
    }
}

/// What surrounded a claim, which its own words no longer show.
#[derive(Debug, Clone, Copy)]
pub(super) struct ClaimContext {
    pub(super) corrects: bool,
    pub(super) insists: bool,
    pub(super) listed: bool,
    /// It is an item of a list that was announced as the project's rules.
    pub(super) listed_rule: bool,
    pub(super) aside: bool,
    pub(super) before_question: bool,
    pub(super) before_task: bool,
    /// An earlier sentence ordered work, so this may be one of its requirements.
    pub(super) after_task: bool,
    /// An earlier sentence tied the message to this task or day.
    pub(super) after_passing: bool,
}

/// The claims in `sentences`, in order and at most one for each.
pub(super) fn claims<'a>(sentences: &[Sentence<'a>]) -> impl Iterator<Item = Claim<'a>> {
    let (mut after_task, mut after_passing, mut under_rules) = (false, false, false);
    sentences.iter().enumerate().filter_map(move |(at, sentence)| {
        if word_count(sentence.text) > MAX_WORDS {
            return None;
        }
        let (opening, general) = split_at_turn(sentence.text);
        let (insistence, general) = split_insistence(general);
        let heading = ends_in_colon(sentence.text);
        if !sentence.listed {
            under_rules =
                heading && !is_task(sentence.text) && RULE_HEADINGS.found_in(sentence.text);
        }
        let context = ClaimContext {
            listed: sentence.listed,
            listed_rule: under_rules && !after_passing && !is_passing(sentence.text),
            insists: !insistence.is_empty(),
            corrects: PREFACES.opens(FILLERS.skip(general)),
            aside: ASIDES.found_in(sentence.text),
            before_question: is_question(general),
            before_task: before_task(general).len() < general.len(),
            after_task: after_task || !opening.is_empty(),
            after_passing,
        };
        after_task |= is_task(sentence.text);
        after_passing |= PASSING.found_in(sentence.text);

        let text = trim(before_question(before_task(without_preface(general)), general)?);
        (word_count(text) >= MIN_WORDS && !heading).then_some(Claim { text, sentence: at, context })
    })
}

pub(super) fn without_preface(mut text: &str) -> &str {
    loop {
        text = FILLERS.skip(text);
        match PREFACES.after(text) {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// Parts "fix the header, and from now on use tabs" into the task and the rest.
fn split_at_turn(sentence: &str) -> (&str, &str) {
    let turns = |&start: &usize| {
        let (opening, rest) = sentence.split_at(start);
        let aside = ASIDES.opens(BEFORE_ASIDE.skip(rest));
        let general = || aside || TURNS.opens(rest) || TURNS.opens(FILLERS.skip(rest));
        let orders = || {
            is_task(opening)
                && (aside || NAMES_WORK.found_in(opening) || STANDING.opens(FILLERS.skip(rest)))
        };
        // A reproach such as "why npm again, this repo is on bun" only looks like a question.
        let reproaches = REPROACHES.opens(opening) && !is_question(rest);
        reproaches
            || (general() && (orders() || is_question(opening)) && !STANDING.found_in(opening))
    };
    sentence.split_at(clause_starts(sentence).into_iter().skip(1).find(turns).unwrap_or(0))
}

/// Parts "I keep telling you, no sleeps in tests" after its first clause.
fn split_insistence(sentence: &str) -> (&str, &str) {
    let second = clause_starts(sentence).get(1).copied();
    let insists = |&at: &usize| {
        word_count(&sentence[..at]) <= MAX_PREFACE_WORDS && INSISTS.found_in(&sentence[..at])
    };
    sentence.split_at(second.filter(insists).unwrap_or(0))
}

/// What `text` states before it starts to ask. A politely asked rule is all statement.
fn before_question<'a>(text: &'a str, sentence: &str) -> Option<&'a str> {
    let asks_for_rule = || {
        PLEAS.opens(FILLERS.skip(sentence))
            && [STANDING, DESISTS].iter().any(|cues| cues.found_in(text))
    };
    if !is_question(text) || asks_for_rule() {
        return Some(text);
    }
    let starts = clause_starts(text);
    let cut = starts.iter().find(|&&start| opens_question(&text[start..])).or(starts.last())?;
    (*cut > 0).then(|| &text[..*cut])
}
