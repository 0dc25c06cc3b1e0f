//! Lists of words and phrases, matched with nothing to compile or build first.

use super::traditional::simplify;

/// Phrases separated by `|`, in lower case and simplified Chinese. An English phrase matches whole
/// words. For [`Cues::found_in`] only, `*` stands for a gap and a leading `^` for a clause's start.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cues(pub(super) &'static str);

impl Cues {
    /// Whether any phrase occurs in `text`.
    pub(super) fn found_in(self, text: &Folded) -> bool {
        self.0.split('|').any(|phrase| text.has(phrase))
    }

    /// What follows the longest phrase that `text` starts with.
    pub(super) fn after(self, text: &str) -> Option<&str> {
        let first = text.chars().next().map(fold)?;
        // Searching the list for one character is several times faster than splitting it.
        let starts =
            self.0.match_indices(first).filter(|&(at, _)| at == 0 || self.0[..at].ends_with('|'));
        let candidates = starts.filter_map(|(at, _)| self.0[at..].split('|').next());
        let ends = candidates.filter_map(|phrase| matched_len(text.chars(), phrase.chars()));
        ends.filter(|&end| !splits_word(text, end)).max().map(|end| text[end..].trim_start())
    }

    /// What precedes the longest phrase that `text` ends with.
    pub(super) fn before(self, text: &str) -> Option<&str> {
        let lengths = self
            .0
            .split('|')
            .filter_map(|phrase| matched_len(text.chars().rev(), phrase.chars().rev()));
        let starts = lengths.map(|length| text.len() - length);
        starts
            .filter(|&start| !splits_word(text, start))
            .min()
            .map(|start| text[..start].trim_end())
    }

    /// Whether `text` starts with a phrase.
    pub(super) fn opens(self, text: &str) -> bool {
        self.after(text).is_some()
    }

    /// Whether `text` ends with a phrase.
    pub(super) fn closes(self, text: &str) -> bool {
        self.before(text).is_some()
    }

    /// `text` without the run of phrases at its start.
    pub(super) fn skip(self, text: &str) -> &str {
        const MAX_RUN: usize = 12;
        std::iter::successors(Some(text), |text| self.after(text))
            .take(MAX_RUN + 1)
            .last()
            .unwrap_or(text)
    }
}

/// A text in the spelling of [`Cues`].
#[derive(Debug)]
pub(super) struct Folded(String);

impl Folded {
    pub(super) fn new(text: &str) -> Self {
        Self(text.chars().map(fold).collect())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    fn has(&self, phrase: &str) -> bool {
        let mut from = 0;
        phrase.split('*').all(|part| self.end_of(part, from).map(|end| from = end).is_some())
    }

    fn end_of(&self, part: &str, from: usize) -> Option<usize> {
        let text = self.0.as_str();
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
}

/// Whether `c` separates two clauses.
pub(super) fn is_pause(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '，' | '；' | '：' | '—' | '–')
}

/// Whether `c` is a Chinese character.
pub(super) fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}')
}

/// The length of `text` in words, where two Chinese characters make one.
pub(super) fn word_count(text: &str) -> usize {
    let words = text.split(|c: char| c.is_whitespace() || is_han(c) || is_pause(c));
    words.filter(|word| word.contains(char::is_alphanumeric)).count()
        + text.matches(is_han).count().div_ceil(2)
}

fn matched_len(
    mut text: impl Iterator<Item = char>,
    phrase: impl Iterator<Item = char>,
) -> Option<usize> {
    phrase.map(|wanted| text.next().filter(|&c| fold(c) == wanted).map(char::len_utf8)).sum()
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

fn fold(c: char) -> char {
    match c {
        '’' => '\'',
        _ if is_han(c) => simplify(c),
        _ => c.to_ascii_lowercase(),
    }
}
