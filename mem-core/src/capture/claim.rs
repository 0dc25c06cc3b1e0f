//! The parts of a message that could hold something lasting, cut free of tasks and questions.

use super::cues::{Cues, Folded, word_count};
use super::intent::{
    FILLERS, PASSING, STANDING, before_task, is_passing, is_question, is_task, opens_question,
};
use super::prose::{Sentence, clause_starts, trim};

const MIN_WORDS: usize = 3;
/// A longer sentence is an explanation or a paste, and would make a poor memory.
const MAX_WORDS: usize = 70;
const MAX_PREFACE_WORDS: usize = 9;

/// Opens a correction or a reminder, and is no part of what is being said.
const PREFACES: Cues = Cues(
    "no,|no no|nope|nah|no -|no —|wrong,|wait,|stop,|again,|i told you,|i told you|i already told you|as i said|\
     like i said|note that|note:|nit:|reminder:|remember to|don't forget to|can you|could you|would you|can we|\
     could we|不对，|不是，|不，|不不|错了，|不行，|等等，|我说过了|我说过|都说了|说了多少次了|说过多少次了|\
     再说一遍|再说一次|注意，|注意：|记得|好，|行，|对，|那就|那么|能不能",
);
/// Says that the person has had to say this before.
const INSISTS: Cues = Cues(
    "told you|telling you|said this before|said before|how many times|the third time|the last time|been over this|\
     once again|多少遍|多少次|几遍了|几次了|第三次了|说过|讲过|再说一遍|再强调",
);
/// Turns from the work in hand to something more general, within a sentence.
const TURNS: Cues = Cues(
    "from now on|from here on|going forward|in future|in the future|in general|as a rule|next time|we|and always|\
     and never|but always|but never|but we|以后|今后|往后|下次|从现在|我们|咱们|这个项目|本项目",
);
const ASIDES: Cues = Cues(
    "btw|by the way|fyi|for context|for the record|heads up|note that|对了|另外|顺便说|顺便提|注意",
);
const RULES: Cues = Cues(
    "conventions|house rules|ground rules|rules for this repo|rules for this project|coding standards|from now on|\
     going forward|约定|规矩|项目规范|团队规范|编码规范|以后",
);
const REPROACHES: Cues = Cues("why did you|why are you|怎么又|你怎么|为什么又|咋又");
const POLITE: Cues = Cues("can you|could you|would you|can we|could we|能不能|以后能不能|以后可以");
const DESISTS: Cues = Cues("stop|mind not|别老|别总");

/// A piece of a sentence for the head to judge.
#[derive(Debug, Clone, Copy)]
pub struct Claim<'a> {
    pub(super) text: &'a str,
    /// The index of its sentence.
    pub(super) sentence: usize,
    pub(super) setting: Setting,
}

impl<'a> Claim<'a> {
    /// The words that are embedded.
    pub fn text(&self) -> &'a str {
        self.text
    }
}

/// What surrounded a claim, which its own words no longer show.
#[derive(Debug, Clone, Copy)]
pub(super) struct Setting {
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
        let heading = sentence.text.ends_with([':', '：']);
        if !sentence.listed {
            under_rules =
                heading && !is_task(sentence.text) && RULES.found_in(&Folded::new(sentence.text));
        }
        let setting = Setting {
            listed: sentence.listed,
            listed_rule: under_rules && !after_passing && !is_passing(sentence.text),
            insists: !insistence.is_empty(),
            corrects: PREFACES.opens(FILLERS.skip(general)),
            aside: ASIDES.found_in(&Folded::new(sentence.text)),
            before_question: is_question(general),
            before_task: before_task(general).len() < general.len(),
            after_task: after_task || !opening.is_empty(),
            after_passing,
        };
        after_task |= is_task(sentence.text);
        after_passing |= PASSING.found_in(&Folded::new(sentence.text));

        let text = trim(before_question(before_task(without_preface(general)), general)?);
        (word_count(text) >= MIN_WORDS && !heading).then_some(Claim { text, sentence: at, setting })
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
        let aside = ASIDES.opens(Cues("and|oh|,").skip(rest));
        let general = || aside || TURNS.opens(rest) || TURNS.opens(FILLERS.skip(rest));
        let orders = || {
            is_task(opening)
                && (aside || points_at_work(opening) || STANDING.opens(FILLERS.skip(rest)))
        };
        // A reproach such as "why npm again, this repo is on bun" only looks like a question.
        let reproaches = REPROACHES.opens(opening) && !is_question(rest);
        reproaches
            || (general()
                && (orders() || is_question(opening))
                && !STANDING.found_in(&Folded::new(opening)))
    };
    sentence.split_at(clause_starts(sentence).into_iter().skip(1).find(turns).unwrap_or(0))
}

/// Parts "I keep telling you, no sleeps in tests" after its first clause.
fn split_insistence(sentence: &str) -> (&str, &str) {
    let second = clause_starts(sentence).get(1).copied();
    let insists = |&at: &usize| {
        word_count(&sentence[..at]) <= MAX_PREFACE_WORDS
            && INSISTS.found_in(&Folded::new(&sentence[..at]))
    };
    sentence.split_at(second.filter(insists).unwrap_or(0))
}

fn points_at_work(clause: &str) -> bool {
    Cues("it|this|that|the|these|those|一下|这|那|掉|把").found_in(&Folded::new(clause))
}

/// What `text` states before it starts to ask. A politely asked rule is all statement.
fn before_question<'a>(text: &'a str, sentence: &str) -> Option<&'a str> {
    let asks_for_rule = || {
        POLITE.opens(FILLERS.skip(sentence))
            && [STANDING, DESISTS].iter().any(|cues| cues.found_in(&Folded::new(text)))
    };
    if !is_question(text) || asks_for_rule() {
        return Some(text);
    }
    let starts = clause_starts(text);
    let cut = starts.iter().find(|&&start| opens_question(&text[start..])).or(starts.last())?;
    (*cut > 0).then(|| &text[..*cut])
}
