//! The rules in the running text of a request, each with the sentences that explain it.

use super::intent::{before_task, hands_over, is_passing, is_question, is_task};
use super::omission::OmissionReason;
use crate::language::words::intent::{FILLERS, NEWS, STANDING};
use crate::language::words::requests::{DEPENDS, LEANS_BACK, ORDER_OF_WORK, OWN_SUBJECT};
use crate::language::{Phrases, append, trim, unquoted, without_quotations, word_count};

/// A shorter sentence or clause is no rule of its own.
const MIN_WORDS: usize = 2;

/// What was cut from a request.
#[derive(Default)]
pub(super) struct SplitRules {
    pub(super) rules: Vec<String>,
    pub(super) omitted: Vec<(String, OmissionReason)>,
    /// How many of the later sentences the request takes.
    pub(super) taken: usize,
}

/// Cuts `first` and the `later` sentences into rules, up to where they turn to the work in hand.
pub(super) fn cut<'a>(first: &str, later: impl Iterator<Item = &'a str>) -> SplitRules {
    let mut cut = SplitRules::default();
    let mut part = before_task(first);
    let mut is_whole = part.len() == first.len();
    cut.add(part);
    for sentence in later {
        part = before_task(sentence);
        let is_filler = FILLERS.skip(trim(part)).is_empty();
        if !is_whole || is_filler || hands_over(part) || is_question(part) || is_news(part) {
            break;
        }
        if is_passing(part) {
            cut.omitted.push((part.to_owned(), OmissionReason::Passing));
            break;
        }
        // What follows a task is usually one of its requirements.
        let is_order = is_task(part) && !ORDER_OF_WORK.found_in(part);
        if is_order || (!cut.omitted.is_empty() && !STANDING.found_in(part)) {
            cut.omitted.push((part.to_owned(), OmissionReason::Task));
            continue;
        }
        cut.add(part);
        cut.taken += usize::from(cut.omitted.is_empty());
        is_whole = part.len() == sentence.len();
    }
    cut
}

impl SplitRules {
    fn add(&mut self, sentence: &str) {
        let ends = unquoted(sentence)
            .filter(|&(at, c)| c == '；' || (c == ';' && sentence[at + 1..].starts_with(' ')));
        let mut start = 0;
        for end in ends.map(|(at, c)| at + c.len_utf8()).chain([sentence.len()]) {
            let part = sentence[start..end].trim();
            match self.rules.last_mut() {
                Some(rule) if !stands_alone(part) || word_count(rule) < MIN_WORDS => {
                    append(rule, part);
                }
                Some(_) => self.rules.push(FILLERS.skip(part).to_owned()),
                None => self.rules.push(part.to_owned()),
            }
            start = end;
        }
    }
}

fn stands_alone(part: &str) -> bool {
    word_count(FILLERS.skip(trim(part))) >= MIN_WORDS
        && !LEANS_BACK.opens(part)
        && (!DEPENDS.found_in(&without_quotations(part)) || OWN_SUBJECT.opens(part))
}

fn is_news(sentence: &str) -> bool {
    NEWS.found_in(sentence)
        && !STANDING.found_in(sentence)
        && !Phrases::new("just use").found_in(sentence)
}
