//! Reads one value out of a note, and grades how much it looks like a secret.

use super::Span;
use super::reference::{is_code, is_description, is_placeholder, is_technical};
use crate::language::closing_quote;

/// Symbols that passwords have and names don't.
pub(super) const SYMBOLS: &str = "!@#$%^&*+?~！";
/// The fewest characters of a generated key.
const MIN_RANDOM: usize = 16;
/// The search for a closing quote stops here, so that unclosed quotes cost linear time.
const MAX_QUOTED_BYTES: usize = 512;

/// A word, or the inside of a pair of quotes.
#[derive(Clone, Copy)]
pub(super) struct ValueText<'a> {
    pub(super) start: usize,
    pub(super) text: &'a str,
    pub(super) is_quoted: bool,
}

/// How much a value looks like a secret, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Secrecy {
    /// Stands for a secret or describes one: `$DB_PASSWORD`, `config.token`, `required`.
    Reference,
    /// Words joined as in code, or a term of the trade: `db-main`, `userToken`, `argon2id`.
    Name,
    /// Letters alone: `swordfish`.
    Word,
    /// Digits alone.
    Number,
    /// Letters with digits or symbols: `hunter2`.
    Mixed,
    /// Mixed in a way that only a password is: `Tr0ub4dor&3`.
    Strong,
    /// Long noise.
    Random,
}

impl<'a> ValueText<'a> {
    /// The value that starts exactly here.
    pub(super) fn at(text: &'a str, start: usize) -> Option<Self> {
        let rest = &text[start..];
        let quoted = rest.chars().next().and_then(|open| {
            let (close, inside) = (closing_quote(open)?, &rest[open.len_utf8()..]);
            let is_end = |&(at, c): &(usize, char)| {
                c == '\n' || (c == close && !inside[..at].ends_with('\\'))
            };
            let (len, end) = first_bytes(inside, MAX_QUOTED_BYTES).char_indices().find(is_end)?;
            let start = start + open.len_utf8();
            (end == close).then_some(Self { start, text: &inside[..len], is_quoted: true })
        });
        quoted.or_else(|| {
            let bare = rest.trim_start_matches("**").trim_start_matches(['"', '\'', '`', '\\']);
            let word = without_punctuation(bare_value(bare));
            let start = text.len() - bare.len();
            (!word.is_empty()).then_some(Self { start, text: word, is_quoted: false })
        })
    }

    pub(super) fn closing_quote(&self, text: &str) -> Option<char> {
        text[self.end()..].chars().next().filter(|_| self.is_quoted)
    }

    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn span(&self) -> Span {
        self.start..self.end()
    }
}

/// The word at the start, which in `abc;Database=shop`, `abc&page=2` and `abc</tag>` is `abc`.
fn bare_value(text: &str) -> &str {
    let starts_field = |rest: &str| {
        let name = prefix_while(rest, |c| c.is_ascii_alphabetic() || "_-".contains(c));
        (name.len() > 2 && rest[name.len()..].starts_with('=')) || rest.starts_with("User Id=")
    };
    let is_end = |&(at, c): &(usize, char)| match c {
        ';' | '&' | ',' => starts_field(&text[at + 1..]),
        '<' => text[at..].starts_with("</"),
        ']' => text[at..].starts_with("]]>"),
        _ => !is_value_char(c),
    };
    text.char_indices().find(is_end).map_or(text, |(at, _)| &text[..at])
}

fn without_punctuation(word: &str) -> &str {
    let has_bracket = word.contains(['(', '[', '{']);
    // Two stars close a bold label.
    let word = word.trim_end_matches([':', '.', ',']).trim_end_matches("**");
    word.trim_end_matches(|c| ".,;:\"'`\\".contains(c) || (!has_bracket && ")]}".contains(c)))
}

impl Secrecy {
    pub(super) fn of(value: &str) -> Self {
        let has = |kind: fn(char) -> bool| value.chars().any(kind);
        let (has_digit, has_letter) = (has(char::is_numeric), has(char::is_alphabetic));
        let has_symbol = value.trim_end_matches(['!', '?', '*']).contains(|c| SYMBOLS.contains(c));
        if is_placeholder(value) || is_code(value) || is_description(value) {
            Self::Reference
        } else if value.chars().all(char::is_numeric) {
            Self::Number
        } else if value.len() >= MIN_RANDOM
            && has_letter
            && is_random(value)
            && !value.contains(' ')
        {
            Self::Random
        } else if is_technical(value) {
            Self::Name
        } else if has_digit && has_letter && is_strong(value) {
            Self::Strong
        } else if has_digit || has_symbol {
            Self::Mixed
        } else if value.chars().skip(1).all(|c| c.is_lowercase() || c == '!') {
            Self::Word
        } else {
            Self::Name
        }
    }
}

/// Whether letters and digits come with a symbol, with scrambled case, or as in `Winter2024`.
fn is_strong(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let stem = value.trim_end_matches(char::is_numeric);
    let is_word_and_number = value.len() - stem.len() >= 3 && stem.chars().all(char::is_alphabetic);
    value.len() >= 8
        && (value.trim_end_matches('?').contains(|c| SYMBOLS.contains(c))
            || (has_both_cases && (is_word_and_number || is_random(value))))
}

/// Whether case and digits alternate more often than in any name made of words.
pub(super) fn is_random(value: &str) -> bool {
    let is_break = |pair: &&[u8]| {
        let (a, b) = (pair[0], pair[1]);
        (a.is_ascii_lowercase() && b.is_ascii_uppercase())
            || (a.is_ascii_alphanumeric()
                && b.is_ascii_alphanumeric()
                && a.is_ascii_digit() != b.is_ascii_digit())
    };
    let breaks = value.as_bytes().windows(2).filter(is_break).count();
    let has_digit = value.contains(|c: char| c.is_ascii_digit());
    breaks >= 3 && breaks * if has_digit { 5 } else { 4 } >= value.len()
}

/// Whether a bare value can hold this character. Chinese text and punctuation end one.
pub(super) fn is_value_char(c: char) -> bool {
    let is_full_width = matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '＠' | '＃');
    is_full_width || (c < '\u{2000}' && !c.is_whitespace() && !c.is_control())
}

/// `text` with its identifiers taken apart, so that `next_page` and `nextPage` end with the word "page".
pub(super) fn words_of(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii_uppercase() && words.ends_with(|last: char| last.is_ascii_lowercase()) {
            words.push(' ');
        }
        words.push(if "_-.'".contains(c) { ' ' } else { c });
    }
    words
}

/// The longest start of the text whose characters all pass.
pub(super) fn prefix_while(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !passes(c)).unwrap_or(text.len())]
}

/// The whole characters among the first `bytes` bytes.
pub(super) fn first_bytes(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The whole characters among the last `bytes` bytes.
pub(super) fn last_bytes(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..text.len()).find_map(|at| text.get(at..)).unwrap_or_default()
}
