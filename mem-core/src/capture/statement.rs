//! A statement worth keeping, and the cues to its kind, scope and reason.

use super::scope::holds_everywhere;
use crate::Kind;
use crate::language::words::statements::{
    BECAUSE, DANGLING, DECIDES, GOES_PAST_REASON, PRESCRIBES, SINCE,
};
use crate::language::{Phrases, trim, unquoted, word_count};
use crate::stance::stance;

/// Something that the person said, cut to stand alone.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Statement {
    /// The statement, in the person's words.
    pub text: String,
    /// Why, where the person said so and the text stands without it.
    pub reason: Option<String>,
    /// What sort of thing it says. Never a summary.
    pub kind: Kind,
    /// Whether its words say that it holds in every project.
    pub global: bool,
    /// From 0 to 1, where 1 means that the person asked for it to be kept.
    pub confidence: f32,
}

impl Statement {
    /// `said`, with the kind, scope and reason that its words show.
    pub fn new(said: &str, confidence: f32) -> Self {
        let (text, reason) =
            split_reason(said).map_or((said, None), |(text, reason)| (text, Some(reason)));
        Self {
            text: trim(text).to_owned(),
            reason: reason.map(str::to_owned),
            kind: kind_of(said),
            global: holds_everywhere(said),
            confidence,
        }
    }
}

const MIN_WORDS_ALONE: usize = 3;

/// The kind that the wording of `text` suggests: a fact unless it decides, prescribes or rejects something.
pub fn kind_of(text: &str) -> Kind {
    let rule = split_reason(text).map_or(text, |(rule, _)| rule);
    if DECIDES.found_in(rule) {
        Kind::Decision
    } else if PRESCRIBES.found_in(rule) {
        Kind::Preference
    } else if stance(text).rejected.is_empty() {
        Kind::Fact
    } else {
        Kind::Decision
    }
}

/// The two halves of "X because Y", if X stands alone and Y is nothing but the reason.
fn split_reason(said: &str) -> Option<(&str, &str)> {
    let starts_word =
        |&(at, c): &(usize, char)| !c.is_ascii_alphabetic() || said[..at].ends_with([' ', '(']);
    let (text, reason) = unquoted(said).filter(starts_word).find_map(|(at, _)| {
        let reason = BECAUSE.after(&said[at..]).or_else(|| SINCE.after(&said[at..]))?;
        Some((trim(&said[..at]), trim(reason)))
    })?;
    let goes_on = reason.contains(['。', '；', ')', '）'])
        || GOES_PAST_REASON.found_in(reason)
        || Phrases::new("of").opens(reason)
        || reason.starts_with(char::is_numeric);
    let stands =
        word_count(text) >= MIN_WORDS_ALONE && !DANGLING.closes(text) && !text.contains("之所以");
    (stands && !goes_on && !reason.is_empty()).then_some((text, reason))
}
