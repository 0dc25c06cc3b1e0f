//! The words that ask for something to be remembered, and their look-alikes.

use super::intent::{is_for_once, is_passing, is_task};
use super::omission::OmissionReason;
use crate::language::words::intent::{FILLERS, STANDING};
use crate::language::words::requests::{
    ACKNOWLEDGES, CAUTIONS, CLOSES_STATEMENT, DEMONSTRATIVES, EXPLICIT, FRONTED, GENERIC, HABITS,
    LEAD_INS, LOOK_ALIKES, MANNERS, MEANS_MEMORY, NAMES_A_THING, PERSISTS, POINTERS, POLITE,
    PREDICATES, REMINDERS, SAVING, STEMS, USUAL,
};
use crate::language::words::syntax::DASHES;
use crate::language::{Phrases, ends_in_colon, is_han, is_pause, trim, word_count};

/// How much a phrase says about what follows it, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    /// Names the memory itself, or comes before a colon, so the statement is kept unless it is for one occasion.
    Explicit,
    /// Usually a request, but also a feature's name or the start of a reminiscence.
    Usual,
    /// A request only before a colon, or with a word that rules out saving a file.
    Saving,
    /// A request on its own, but after a task it is one of the task's requirements.
    Caution,
    /// Usually a reminder within the task, and a request only before a standing rule.
    Reminder,
}

const THAT: Phrases = Phrases::new("that");

const PHRASES: [(Strength, Phrases); 5] = [
    (Strength::Explicit, EXPLICIT),
    (Strength::Usual, USUAL),
    (Strength::Saving, SAVING),
    (Strength::Caution, CAUTIONS),
    (Strength::Reminder, REMINDERS),
];

/// Whether `message` could hold a request.
pub(super) fn may_occur_in(message: &str) -> bool {
    STEMS.is_part_of(&message.to_ascii_lowercase())
}

/// A request at the start of a clause.
pub(super) struct Trigger<'a> {
    /// What follows the request's words: nothing when they point at another clause or sentence.
    pub(super) rest: &'a str,
    /// Whether it was put as "could you …".
    pub(super) polite: bool,
    /// Whether `rest` only names something, as in "remember this fix", and states nothing.
    pub(super) names_a_thing: bool,
    strength: Strength,
}

impl<'a> Trigger<'a> {
    /// The request that opens `clause`, if a statement or nothing follows it.
    pub(super) fn opening(clause: &'a str) -> Option<Self> {
        Self::naming(clause).filter(|trigger| !trigger.names_a_thing)
    }

    /// The request that opens `clause`, even if it only names what is to be remembered.
    pub(super) fn naming(clause: &'a str) -> Option<Self> {
        let clause = FILLERS.skip(clause);
        let asked = POLITE.after(clause);
        let polite = asked.is_some();
        let stating = |rest, strength| Some(Self { rest, polite, names_a_thing: false, strength });
        let naming = |rest, strength| Some(Self { rest, polite, names_a_thing: true, strength });
        let object = LEAD_INS.skip(asked.unwrap_or(clause));
        if let Some(statement) = fronted_object(object).and_then(enclosed) {
            return stating(statement, Strength::Explicit);
        }
        let verb = LEAD_INS.skip(FRONTED.skip(object));
        let matches = PHRASES.iter().filter_map(|(strength, phrases)| {
            Some((*strength, phrases.after(verb).or_else(|| phrases.after(clause))?))
        });
        let Some((strength, rest)) = matches.min_by_key(|(_, rest)| rest.len()) else {
            let first = object.split_inclusive(is_pause).next()?;
            let thing = fronted_object(object).or_else(|| fronted_object(first))?;
            return naming(thing, Strength::Usual);
        };

        let beyond = MANNERS.skip(POINTERS.skip(MANNERS.skip(POINTERS.skip(rest))));
        let after_pause = beyond.trim_start_matches(is_pause).trim_start();
        let ends = trim(beyond).trim_end_matches([')', '）', '.']).is_empty();
        if beyond.starts_with([':', '：']) {
            return stating(after_pause, Strength::Explicit);
        }
        if strength == Strength::Saving
            && !MEANS_MEMORY.found_in(&clause[..clause.len() - beyond.len()])
        {
            return None;
        }
        if ends {
            // "记住了" on its own is the person saying that they will remember.
            let acknowledges = ACKNOWLEDGES.closes(trim(clause));
            let is_weak = acknowledges || strength >= Strength::Caution;
            return stating("", if is_weak { Strength::Caution } else { Strength::Usual });
        }
        if beyond.starts_with(is_pause) || DASHES.opens(beyond) {
            let strength = if strength == Strength::Explicit { Strength::Saving } else { strength };
            return stating(after_pause, strength);
        }
        let rest = MANNERS.skip(rest);
        let that = THAT.after(rest);
        let is_look_alike =
            matches!(strength, Strength::Usual | Strength::Caution) && LOOK_ALIKES.opens(rest);
        let states = match strength {
            Strength::Reminder => true,
            Strength::Explicit | Strength::Saving => that.is_some() || is_clause(rest),
            Strength::Usual | Strength::Caution => {
                that.is_some() || is_clause(rest) || is_bare_clause(rest)
            }
        };
        if states && !is_look_alike && !is_short_pointer(rest) {
            return stating(that.unwrap_or(rest), strength);
        }
        // "Can you remember what we decided?" asks for it back.
        let orders = !polite && !THAT.opens(rest) && points(rest);
        naming(rest, strength).filter(|_| !is_look_alike || orders || ends_in_colon(rest))
    }

    /// Whether it names the memory itself or has a colon, so that it cannot be meant otherwise.
    pub(super) fn is_explicit(&self) -> bool {
        self.strength == Strength::Explicit
    }

    /// Whether the same words are mostly said with no thought of memory.
    pub(super) fn is_reminder(&self) -> bool {
        self.strength == Strength::Reminder
    }

    /// Whether it asks to save something that was said or done before.
    pub(super) fn points(&self) -> bool {
        let thing = self.names_a_thing && points(self.rest);
        self.strength < Strength::Caution && (self.rest.is_empty() || thing)
    }

    /// Why these words do not ask for `statement` to outlast the task.
    pub(super) fn refuses(&self, statement: &str, after_task: bool) -> Option<OmissionReason> {
        let is_standing = || STANDING.found_in(statement);
        let lasts = match self.strength {
            Strength::Explicit => return is_for_once(statement).then_some(OmissionReason::Passing),
            Strength::Usual => true,
            Strength::Saving => !is_task(statement),
            Strength::Caution => !after_task || is_standing(),
            Strength::Reminder => (!after_task && HABITS.opens(statement)) || is_standing(),
        };
        is_passing(statement)
            .then_some(OmissionReason::Passing)
            .or((!lasts).then_some(OmissionReason::Task))
    }
}

/// Whether `thing` is the name of something that was said or done before.
pub(super) fn points(thing: &str) -> bool {
    DEMONSTRATIVES.opens(thing) && !PERSISTS.found_in(thing)
}

/// Whether `rest` is too short for a statement: "that workaround for next time", "这个用法".
fn is_short_pointer(rest: &str) -> bool {
    const MAX_WORDS: usize = 3;
    let thing = MANNERS.trim_end(trim(rest));
    DEMONSTRATIVES.opens(thing)
        && word_count(thing) <= MAX_WORDS
        && !(thing.is_ascii() && is_clause(THAT.skip(thing)))
}

/// What the list under "remember …:" is about, or nothing if `rest` says only that one follows.
pub(super) fn subject(rest: &str) -> &str {
    let mut subject = trim(rest);
    while let Some(shorter) = [POINTERS, GENERIC, MANNERS].iter().find_map(|w| w.after(subject)) {
        subject = shorter;
    }
    if is_clause(subject) { trim(rest) } else { subject }
}

/// What stands between "把" and a closing "记下来".
fn fronted_object(clause: &str) -> Option<&str> {
    let clause = trim(clause.strip_prefix('把')?).trim_end_matches(['吧', '里', '中']);
    let object = USUAL.before(clause).or_else(|| EXPLICIT.before(clause))?;
    Some(object.trim_end_matches(['给', '都', '也']))
}

/// The statement inside "把“…”记下来" or "把…这件事记住".
fn enclosed(object: &str) -> Option<&str> {
    let quoted = || object.trim().strip_prefix(['“', '「', '"'])?.strip_suffix(['”', '」', '"']);
    CLOSES_STATEMENT.before(object).filter(|statement| is_clause(statement)).or_else(quoted)
}

pub(super) fn is_clause(text: &str) -> bool {
    let first = text.split(is_pause).next().unwrap_or(text);
    let labels_a_value = trim(text).contains(": ") || trim(text).contains('：');
    labels_a_value || PREDICATES.found_in(first) || STANDING.found_in(text)
}

/// In English the name of a thing to remember has an article, and "remember Dana reviews infra" has none.
fn is_bare_clause(text: &str) -> bool {
    let names_a_thing = NAMES_A_THING.opens(text);
    let persists_state = PERSISTS.found_in(text);
    !names_a_thing && !persists_state && !text.contains(is_han) && word_count(text) > 3
}
