//! The rules in the running text of a request, each with the sentences that explain it.

use super::cues::{Cues, Folded, word_count};
use super::intent::{
    FILLERS, NEWS, STANDING, before_task, hands_over, is_passing, is_question, is_task,
};
use super::omission::Why;
use super::prose::{self, own_words, trim, unquoted};

/// Opens a sentence that leans on the one before it.
pub(super) const LEANS_BACK: Cues = Cues(
    "because|otherwise|reason|the reason|it|it's|its|they|they're|that|that's|this is|this way|not|so|which|except|\
     same|goes for|因为|原因|理由|不然|否则|免得|这样|那样|它|所以|因此|主要是|毕竟|除非",
);
/// Shows that a sentence would mean something else without the one before it.
const DEPENDS: Cues = Cues(
    "it|its|them|^this|^these|^those|^but|^then|^or|^unless|^if not|^if so|^e.g|^for example|instead|he|she|his|her|\
     was|were|^last|它|他|她|其中|那里|除外|^但|^不过|^然后|^比如|^例如|^上次",
);
/// Makes an order one of how work is done: "write the test first".
const MANNER: Cues = Cues("before|after|when|first|only|instead|前|时");
/// A shorter sentence or clause is no rule of its own.
const MIN_WORDS: usize = 2;

/// What was cut from a request.
#[derive(Default)]
pub(super) struct Cut {
    pub(super) rules: Vec<String>,
    pub(super) omitted: Vec<(String, Why)>,
    /// How many of the later sentences the request takes.
    pub(super) taken: usize,
}

/// Cuts `first` and the `later` sentences into rules, up to where they turn to the work in hand.
pub(super) fn cut<'a>(first: &str, later: impl Iterator<Item = &'a str>) -> Cut {
    let mut cut = Cut::default();
    let mut part = before_task(first);
    let mut is_whole = part.len() == first.len();
    cut.add(part);
    for sentence in later {
        part = before_task(sentence);
        let is_filler = FILLERS.skip(trim(part)).is_empty();
        if !is_whole || is_filler || hands_over(part) || is_question(part) || is_news(part) {
            break;
        }
        let words = Folded::new(part);
        if is_passing(part) {
            cut.omitted.push((part.to_owned(), Why::Passing));
            break;
        }
        // What follows a task is usually one of its requirements.
        let is_order = is_task(part) && !MANNER.found_in(&words);
        if is_order || (!cut.omitted.is_empty() && !STANDING.found_in(&words)) {
            cut.omitted.push((part.to_owned(), Why::Task));
            continue;
        }
        cut.add(part);
        cut.taken += usize::from(cut.omitted.is_empty());
        is_whole = part.len() == sentence.len();
    }
    cut
}

impl Cut {
    fn add(&mut self, sentence: &str) {
        let ends = unquoted(sentence)
            .filter(|&(at, c)| c == '；' || (c == ';' && sentence[at + 1..].starts_with(' ')));
        let mut start = 0;
        for end in ends.map(|(at, c)| at + c.len_utf8()).chain([sentence.len()]) {
            let part = sentence[start..end].trim();
            match self.rules.last_mut() {
                Some(rule) if !stands_alone(part) || word_count(rule) < MIN_WORDS => {
                    prose::append(rule, part);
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
        && (!DEPENDS.found_in(&own_words(part)) || Cues("this repo|this project").opens(part))
}

fn is_news(sentence: &str) -> bool {
    let words = Folded::new(sentence);
    NEWS.found_in(&words) && !STANDING.found_in(&words) && !Cues("just use").found_in(&words)
}
