//! Checking that words which a model ascribes to the person are theirs.

use std::ops::Range;

use super::Statement;
use super::sentence::{Sentence, own_sentences};
use crate::language::{ends_in_question_mark, letters, unquoted};

/// A shorter quotation could be found in anything.
const MIN_LETTERS: usize = 4;

/// The sentence of `message` that holds the words of `claim`, if it is in the person's own voice
/// and no question. It is the whole sentence, since part of one can say the opposite.
pub fn quoted(message: &str, claim: &Statement) -> Option<Statement> {
    let words = letters(&claim.text);
    let sentence =
        own_sentences(message).into_iter().find(|own| letters(own.text).contains(&words))?;
    (words.chars().count() >= MIN_LETTERS && !ends_in_question_mark(sentence.text))
        .then(|| Statement::new(sentence.text, claim.confidence))
}

/// The whole sentences of the person's own in `message` that hold `quote`, unless they only cite it.
/// Pastes, logs, documents and a wrapper's preamble are not theirs.
pub(crate) fn said<'a>(message: &'a str, quote: &str) -> Option<&'a str> {
    let words = letters(quote);
    if words.chars().count() < MIN_LETTERS {
        return None;
    }
    passages(message, &own_sentences(message)).find_map(|passage| {
        let (mut all, mut ends) = (String::new(), Vec::new());
        for sentence in passage {
            all.push_str(&letters(sentence.text));
            ends.push(all.len());
        }
        all.match_indices(&words).find_map(|(start, _)| {
            let first = ends.partition_point(|&end| end <= start);
            let last = ends.partition_point(|&end| end < start + words.len());
            let text = &message[span(message, &passage[first..=last])];
            let offset = start - first.checked_sub(1).map_or(0, |before| ends[before]);
            is_voiced(text, offset..offset + words.len()).then_some(text)
        })
    })
}

/// The runs of `sentences` that nothing but spaces and bullets part.
fn passages<'a>(
    message: &'a str,
    sentences: &'a [Sentence<'a>],
) -> impl Iterator<Item = &'a [Sentence<'a>]> {
    sentences.chunk_by(|&first, &second| {
        let gap = span(message, &[first]).end..span(message, &[second]).start;
        !message[gap].contains(char::is_alphabetic)
    })
}

/// Where a run of its sentences lies in `message`.
fn span(message: &str, run: &[Sentence<'_>]) -> Range<usize> {
    let start = |sentence: &Sentence<'_>| sentence.text.as_ptr().addr() - message.as_ptr().addr();
    let end = |sentence: &Sentence<'_>| start(sentence) + sentence.text.len();
    run.first().map_or(0, start)..run.last().map_or(0, end)
}

/// Whether some of this `part` of the [`letters`] of `text` lies outside quotation marks.
fn is_voiced(text: &str, part: Range<usize>) -> bool {
    let (mut read, mut count) = (0, 0);
    unquoted(text).filter(|(_, c)| c.is_alphanumeric()).any(|(at, _)| {
        count += letters(&text[read..at]).len();
        read = at;
        part.contains(&count)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_persons_own_whole_sentence_counts() {
        let message = "Fix the cart. We never use npm here. Is yarn faster?\n金额按分存储。\n```\nalways force push\n```";
        for (claim, found) in [
            ("use NPM", Some("We never use npm here")),
            ("金额按分存储", Some("金额按分存储")),
            ("yarn faster", None),
            ("always force push", None),
            ("The user prefers pnpm", None),
            ("…", None),
        ] {
            let statement = quoted(message, &Statement::new(claim, 0.8));
            let text = statement.as_ref().map(|found| found.text.trim_end_matches(['.', '。']));
            assert_eq!(text, found, "{claim}");
        }
    }
}
