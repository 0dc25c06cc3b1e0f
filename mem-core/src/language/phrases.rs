//! The phrase matcher. It compiles and builds nothing first, since most processes match once.

use super::is_pause;
use super::script::{fold, fold_char};

/// One of the [word lists](super::words), a phrase on each line.
///
/// Unless a method says otherwise, letter case and traditional characters make no difference, and a
/// phrase never matches part of an English word.
#[derive(Debug, Clone, Copy)]
pub struct Phrases(&'static str);

impl Phrases {
    /// For one word of grammar, in lower case. Anything more belongs in a word list.
    pub(crate) const fn new(lines: &'static str) -> Self {
        Self(lines)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split('\n')
    }

    /// Whether a phrase occurs in `text`. Here `*` in a phrase stands for a gap, and a leading `^`
    /// for the start of a clause.
    pub fn found_in(self, text: &str) -> bool {
        let text = fold(text);
        self.iter().any(|phrase| {
            phrase.split('*').try_fold(0, |from, part| end_of(part, &text, from)).is_some()
        })
    }

    /// Whether `text` starts with a phrase.
    pub(crate) fn opens(self, text: &str) -> bool {
        self.after(text).is_some()
    }

    /// What follows the longest phrase that `text` starts with.
    pub fn after(self, text: &str) -> Option<&str> {
        let end = self.prefixes(text).filter(|&end| !splits_word(text, end)).max()?;
        Some(text[end..].trim_start())
    }

    /// `text` without the run of phrases at its start.
    pub(crate) fn skip(self, text: &str) -> &str {
        const MAX_RUN: usize = 12;
        let rests = std::iter::successors(Some(text), |text| self.after(text));
        rests.take(MAX_RUN + 1).last().unwrap_or(text)
    }

    /// Whether `text` ends with a phrase.
    pub fn closes(self, text: &str) -> bool {
        self.before(text).is_some()
    }

    /// What precedes the longest phrase that `text` ends with.
    pub(crate) fn before(self, text: &str) -> Option<&str> {
        let length = |phrase: &str| matched_len(text.chars().rev(), phrase.chars().rev());
        let starts = self.iter().filter_map(length).map(|length| text.len() - length);
        let start = starts.filter(|&start| !splits_word(text, start)).min()?;
        Some(text[..start].trim_end())
    }

    /// `text` without the run of phrases at its end.
    pub(crate) fn trim_end(self, text: &str) -> &str {
        std::iter::successors(Some(text), |text| self.before(text)).last().unwrap_or(text)
    }

    /// Whether `word` is one of the phrases.
    pub fn has(self, word: &str) -> bool {
        self.prefixes(word).any(|end| end == word.len())
    }

    /// The same, letter for letter.
    pub(crate) fn has_exactly(self, word: &str) -> bool {
        self.iter().any(|phrase| phrase == word)
    }

    /// Whether a phrase is anywhere in `text`, letter for letter, even inside a word.
    pub(crate) fn is_part_of(self, text: &str) -> bool {
        self.iter().any(|phrase| text.contains(phrase))
    }

    /// Whether `word` ends in a phrase, letter for letter.
    pub(crate) fn is_suffix_of(self, word: &str) -> bool {
        self.iter().any(|phrase| word.ends_with(phrase))
    }

    /// The length in `text` of each phrase that it starts with.
    fn prefixes(self, text: &str) -> impl Iterator<Item = usize> {
        // Searching the list for one character is several times faster than splitting it.
        let first = text.chars().next().map(fold_char);
        first
            .into_iter()
            .flat_map(move |first| self.0.match_indices(first))
            .filter(move |&(at, _)| at == 0 || self.0[..at].ends_with('\n'))
            .filter_map(move |(at, _)| {
                matched_len(text.chars(), self.0[at..].chars().take_while(|&c| c != '\n'))
            })
    }
}

/// Where the first occurrence of `part` after `from` ends, in a folded `text`.
fn end_of(part: &str, text: &str, from: usize) -> Option<usize> {
    let (anchored, part) = part.strip_prefix('^').map_or((false, part), |rest| (true, rest));
    // `contains` is several times cheaper than setting up `match_indices`, and nearly always says no.
    if !text[from..].contains(part) {
        return None;
    }
    let starts_clause =
        |start: usize| text[..start].trim_end().chars().next_back().is_none_or(is_pause);
    let mut starts = text[from..].match_indices(part).map(|(at, _)| from + at);
    let fits = |&start: &usize| {
        !splits_word(text, start)
            && !splits_word(text, start + part.len())
            && (!anchored || starts_clause(start))
    };
    starts.find(fits).map(|start| start + part.len())
}

fn matched_len(
    mut text: impl Iterator<Item = char>,
    phrase: impl Iterator<Item = char>,
) -> Option<usize> {
    phrase.map(|wanted| text.next().filter(|&c| fold_char(c) == wanted).map(char::len_utf8)).sum()
}

/// Whether `at` is inside a word. Identifiers such as `remember_me`, `no-op` and `note.md` are one word.
fn splits_word(text: &str, at: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(at);
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    match (before, after) {
        ([.., a], [b'-' | b'\'' | b'.', b, ..])
        | ([.., a, b'-' | b'\'' | b'.'], [b, ..])
        | ([.., a], [b, ..]) => in_word(a) && in_word(b),
        _ => false,
    }
}
