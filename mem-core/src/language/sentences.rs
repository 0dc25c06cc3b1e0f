//! Where a sentence ends.

use super::is_punctuation;
use super::words::syntax::ABBREVIATIONS;

/// Sentences and lines, which joined together give `text` back.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n').flat_map(|mut line| {
        std::iter::from_fn(move || {
            let rest = line[sentence_end(line, line.char_indices())..].trim_start();
            let sentence = &line[..line.len() - rest.len()];
            line = rest;
            (!sentence.is_empty()).then_some(sentence)
        })
    })
}

/// The length of the first sentence of `line`, which can end only at one of `candidates`.
pub(crate) fn sentence_end(line: &str, candidates: impl Iterator<Item = (usize, char)>) -> usize {
    let mut stops = candidates.filter(|&(_, c)| is_stop(c));
    stops.find_map(|(at, mark)| end_at(line, at, mark)).unwrap_or(line.len())
}

/// The end of the sentence that the stop `mark` at `at` closes, if it closes one.
pub(super) fn end_at(text: &str, at: usize, mark: char) -> Option<usize> {
    let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
    // The dot of `git add .` is an argument, unless a capital shows that a sentence starts.
    if mark.is_ascii()
        && before.ends_with(' ')
        && !after.trim_start().starts_with(char::is_uppercase)
    {
        return None;
    }
    let rest = if is_punctuation(text, at, mark) {
        after.trim_start_matches(is_stop)
    } else {
        // A full stop may stand inside a bracket, a quotation or bold type.
        let rest = after.trim_start_matches([')', '"', '”', '\'', '’']).trim_start_matches("**");
        let goes_on = rest.trim_start_matches(' ').starts_with(char::is_lowercase);
        let is_last = rest.chars().next().is_none_or(char::is_whitespace);
        (mark == '.' && is_last && !goes_on).then_some(rest)?
    };
    (!ABBREVIATIONS.closes(before)).then_some(text.len() - rest.len())
}

/// Whether `c` may end a sentence.
pub(crate) fn is_stop(c: char) -> bool {
    matches!(c, '。' | '！' | '？' | '.' | '!' | '?')
}

pub(crate) fn ends_in_question_mark(sentence: &str) -> bool {
    sentence.trim_end().ends_with(['?', '？'])
}

/// Appends a sentence to `text`, with a space between them unless they are Chinese.
pub(crate) fn append(text: &mut String, sentence: &str) {
    if text.ends_with(|c: char| c.is_ascii()) {
        text.push(' ');
    }
    text.push_str(sentence);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_ends_at_a_stop_that_punctuates_and_at_a_line_break() {
        for expected in [
            &["Use pnpm. ", "Why?! ", "It is faster\n", "  indented"][..],
            &["部署前先迁移。", "为什么?", "因为要快。\n"],
            &["Run git add . in src/cart.rs, e.g. v1.2... or wait"],
            &["It takes 500 ms. ", "**Never use npm.** ", "Others (yarn, etc.) are fine"],
        ] {
            assert_eq!(Vec::from_iter(sentences(&expected.concat())), expected);
        }
    }
}
