//! Reads one value out of a note, and grades how much it looks like a secret.

use super::noise::is_noise;
use super::{MARKER, Span};
use crate::language::closing_quote;
use crate::language::words::secrets::{
    DESCRIPTIONS, FUNCTION_WORDS, PLACEHOLDERS, TECHNICAL_NAMES, UNITS,
};

/// Symbols that passwords have and names don't.
const SYMBOLS: &str = "!@#$%^&*+?~！";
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

/// `$VAR`, `${VAR}`, `%VAR%`, `<your-key>`, `{{ key }}`, `****` or our own marker.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = prefix_while(name, |c| c != '/' && c != ':');
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_one_case = name == name.to_uppercase() || !name.contains(char::is_numeric);
        name.starts_with(['{', '(']) || (is_name && is_one_case)
    });
    let is_wrapped =
        [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')].iter().any(|&(open, close)| {
            value.starts_with(open)
                && (value.ends_with(close) || !value.contains(char::is_numeric) && open != '%')
        });
    let last = value.rsplit(['-', '_']).next().unwrap_or(value);
    let is_blanked = last.len() < value.len()
        && last.len() >= 4
        && ['x', 'X', '0'].iter().any(|blank| {
            last.trim_matches(*blank).is_empty() && (*blank != '0' || last.len() >= 12)
        });
    is_variable
        || is_wrapped
        || is_blanked
        || ["${", "%(", "...", "****"].iter().any(|gap| value.contains(gap) && !is_noise(value))
        || value.contains(MARKER)
        || value.chars().all(|c| !c.is_alphanumeric() || c.eq_ignore_ascii_case(&'x'))
        || (!value.contains(|c: char| c.is_numeric() || c == ' ' || SYMBOLS.contains(c))
            && PLACEHOLDERS.found_in(&words_of(value)))
}

/// A path, an address, a call, a field or the name of an environment variable.
fn is_code(value: &str) -> bool {
    let is_name = |part: &str| part.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_call = value.split_once(['(', '[', '<']).is_some_and(|(name, rest)| {
        name.len() > 2
            && name.split(['.', ':']).all(is_name)
            && !is_random(rest)
            && (rest.ends_with([')', ']', '>']) || !rest.contains(char::is_numeric))
    });
    // The label stood in an expression, or in quotes that this seems to open.
    let is_syntax = value.starts_with(['(', ')', ']', '|', ' ', '.'])
        || value.ends_with('{')
        || value.contains("?.")
        || value.contains("\")");
    if is_call
        || (is_syntax && !is_noise(value))
        || value.contains("://")
        || value.starts_with("arn:")
    {
        return true;
    }
    if value.trim_start_matches('~').contains(|c| SYMBOLS.contains(c)) || is_random(value) {
        return false;
    }
    let is_rooted = ["/", "./", "../", "~/"].iter().any(|root| value.starts_with(root))
        || value.contains(":\\");
    let first = prefix_while(value, |c| c != '.' && c != '/');
    let last = value.rsplit(['.', '/']).next().unwrap_or(value);
    let last = last
        .split_once(':')
        .filter(|(_, line)| line.parse::<u16>().is_ok())
        .map_or(last, |(file, _)| file);
    let is_constant = last.rsplit_once('_').is_some_and(|(_, end)| is_name(end) || end.len() <= 2)
        && !last.contains(char::is_lowercase);
    let is_dotted = first != value
        && is_name(first)
        && (is_name(last) || value.matches('/').count() > 1)
        && (first.starts_with(char::is_lowercase) || !value.contains(char::is_numeric));
    is_rooted || is_constant || is_dotted
}

fn is_description(value: &str) -> bool {
    let word = value.trim_end_matches(['!', '?']).trim_start_matches(['&', '(', '!']);
    DESCRIPTIONS.has(word) || FUNCTION_WORDS.has(word)
}

/// An algorithm, a quantity, a version, a date, an address or an issue.
fn is_technical(value: &str) -> bool {
    let letters = prefix_while(value, |c| c.is_ascii_alphabetic());
    let numbered = value[letters.len()..].trim_start_matches('-');
    let ending = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    // The `id` of `argon2id` and the `-GCM` of `AES-256-GCM` leave it a term.
    let variant =
        ending.strip_prefix(['-', '_']).filter(|name| name.starts_with(char::is_alphabetic));
    let is_short_ending = ending.len() <= 2
        || ending == "url"
        || variant.is_some_and(|name| name.len() <= 8 && value.len() - ending.len() > 4);
    let is_term = TECHNICAL_NAMES.has(letters)
        && !value.contains(|c| SYMBOLS.contains(c))
        && (1..=5).contains(&(numbered.len() - ending.len()))
        && is_short_ending;

    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || ".-:/".contains(c));
    let issue = value.trim_matches(['(', '[', ']', ')']).strip_prefix('#');
    let is_issue = issue.is_some_and(|number| number.parse::<u16>().is_ok());
    let is_figure =
        unit.is_empty() && (value.contains(['.', ':']) || value.matches(['-', '/']).count() > 1);
    is_term || is_issue || is_figure || (unit.len() < value.len() && UNITS.has(unit))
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
