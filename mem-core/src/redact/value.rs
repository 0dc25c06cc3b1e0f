//! Reads one value out of a note, and grades how much it looks like a secret.

use super::vocabulary::{
    DESCRIPTIONS, FUNCTION_WORDS, PLACEHOLDERS, TECHNICAL_NAMES, lists, mentions,
};
use super::{MARKER, Span};

const QUOTES: [(char, char); 7] =
    [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('「', '」'), ('『', '』')];
/// Symbols that passwords have and names don't.
const SYMBOLS: &str = "!@#$%^&*+?~！";
const UNITS: &str = "s ms m h d w y k kb mb gb x px bit bits min sec day days chars digit digits";
/// The fewest characters of a generated key.
const MIN_RANDOM: usize = 16;

/// A word, or the inside of a pair of quotes.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub(super) start: usize,
    pub(super) text: &'a str,
    pub(super) is_quoted: bool,
}

/// How much a value looks like a secret, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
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

impl<'a> Value<'a> {
    /// The value that starts exactly here.
    pub(super) fn at(text: &'a str, start: usize) -> Option<Self> {
        let rest = &text[start..];
        let quoted = QUOTES.iter().find_map(|&(open, close)| {
            let inside = rest.strip_prefix(open)?;
            let is_end = |&(at, c): &(usize, char)| {
                c == '\n' || (c == close && !inside[..at].ends_with('\\'))
            };
            let (len, end) = inside.char_indices().find(is_end)?;
            let start = start + open.len_utf8();
            (end == close).then_some(Self { start, text: &inside[..len], is_quoted: true })
        });
        quoted.or_else(|| {
            let bare = rest.trim_start_matches(['"', '\'', '`', '\\']);
            let word = without_punctuation(before_next_field(run(bare, is_value_char)));
            let start = text.len() - bare.len();
            (!word.is_empty()).then_some(Self { start, text: word, is_quoted: false })
        })
    }

    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn span(&self) -> Span {
        self.start..self.end()
    }
}

/// Cuts `abc;Database=shop` and `abc&page=2` after `abc`.
fn before_next_field(word: &str) -> &str {
    let starts_field = |&(at, _): &(usize, &str)| {
        let rest = &word[at + 1..];
        let name = run(rest, |c| c.is_ascii_alphabetic() || "_-".contains(c));
        let is_tag = word[at..].starts_with("</");
        is_tag
            || (!name.is_empty() && rest[name.len()..].starts_with('='))
            || lists("user initial data", name)
    };
    let end = word.match_indices([';', '&', ',', '<']).find(starts_field);
    end.map_or(word, |(at, _)| &word[..at])
}

fn without_punctuation(word: &str) -> &str {
    let has_bracket = word.contains(['(', '[', '{']);
    word.trim_end_matches(|c| ".,;:\"'`\\".contains(c) || (!has_bracket && ")]}".contains(c)))
}

impl Look {
    pub(super) fn of(value: &str) -> Self {
        let has = |class: fn(char) -> bool| value.chars().any(class);
        let (has_digit, has_letter) = (has(char::is_numeric), has(char::is_alphabetic));
        let has_symbol = value.trim_end_matches(['!', '?']).contains(|c| SYMBOLS.contains(c));
        let has_both_cases = has(char::is_uppercase) && has(char::is_lowercase);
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
        } else if !has_symbol && is_technical(value) {
            Self::Name
        } else if has_digit
            && has_letter
            && value.len() >= 8
            && (has_symbol || value.ends_with('!') || (has_both_cases && is_random(value)))
        {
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

/// `$VAR`, `${VAR}`, `%VAR%`, `<your-key>`, `{{ key }}`, `****` or our own marker.
pub(super) fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = run(name, |c| c != '/' && c != ':');
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_one_case = name == name.to_uppercase() || !name.contains(char::is_numeric);
        name.starts_with(['{', '(']) || (is_name && is_one_case)
    });
    let is_wrapped =
        [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')].iter().any(|&(open, close)| {
            value.starts_with(open)
                && (value.ends_with(close) || !value.contains(char::is_numeric) && open != '%')
        });
    is_variable
        || is_wrapped
        || value.contains(MARKER)
        || value.chars().all(|c| !c.is_alphanumeric() || c.eq_ignore_ascii_case(&'x'))
        || (!value.contains(|c: char| c.is_numeric() || c == ' ') && mentions(value, PLACEHOLDERS))
}

/// A path, an address, a call, a field or the name of an environment variable.
fn is_code(value: &str) -> bool {
    let is_name = |part: &str| part.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_plain = !value.contains(|c| SYMBOLS.contains(c) && c != '~') && !is_random(value);
    let is_path = ["/", "./", "../", "~/"].iter().any(|root| value.starts_with(root))
        || value.contains(":\\")
        || value.matches('/').count() >= 2
        || value.rsplit_once(['.', '/']).is_some_and(|(_, last)| !last.is_empty() && is_name(last));
    let is_call = value.split_once(['(', '[', '<']).is_some_and(|(name, rest)| {
        name.len() > 2
            && name.split(['.', ':']).all(is_name)
            && (rest.ends_with([')', ']', '>', '?']) || !rest.contains(char::is_numeric))
    });
    let is_constant = value.contains('_')
        && value.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        && value.rsplit('_').next().is_some_and(is_name);
    value.contains("://")
        || value.starts_with("arn:")
        || is_call
        || (is_plain && (is_path || is_constant))
}

fn is_description(value: &str) -> bool {
    let word = value.trim_end_matches(['!', '?']).trim_start_matches(['&', '(']);
    lists(DESCRIPTIONS, word) || lists(FUNCTION_WORDS, word) || lists("1password 2fa", word)
}

/// An algorithm, a quantity, a version, a date, an address or a ticket.
fn is_technical(value: &str) -> bool {
    let letters = run(value, |c| c.is_ascii_alphabetic());
    let after = &value[letters.len()..];
    let number = run(after.strip_prefix('-').unwrap_or(after), |c| c.is_ascii_digit());
    let is_term = !number.is_empty()
        && number.len() <= 5
        && lists(TECHNICAL_NAMES, letters)
        && !is_noise_after(after);
    let is_ticket = letters.len() > 1
        && letters == letters.to_uppercase()
        && after.strip_prefix('-') == Some(number)
        && number.len() <= 5;
    let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || ".-:/".contains(c));
    is_term || is_ticket || unit.is_empty() || (unit.len() < value.len() && lists(UNITS, unit))
}

/// Whether more follows a term's number than the `id` of `argon2id` or the `-GCM` of `AES-256-GCM`.
fn is_noise_after(after_letters: &str) -> bool {
    run(after_letters, |c| c.is_ascii_alphanumeric()).trim_start_matches(char::is_numeric).len() > 2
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

/// The longest start of the text whose characters all pass.
pub(super) fn run(text: &str, passes: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !passes(c)).unwrap_or(text.len())]
}

/// The whole characters among the first `bytes` bytes.
pub(super) fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The whole characters among the last `bytes` bytes.
pub(super) fn tail(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..text.len()).find_map(|at| text.get(at..)).unwrap_or_default()
}
