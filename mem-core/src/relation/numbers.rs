//! Reads a number and its unit, so that "1 hour", "60 min" and "一小时" are equal.

use std::sync::LazyLock;

use crate::language::words::units;
use crate::language::{Lexicon, Token, TokenKind, numeral};

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unit {
    Count,
    Milliseconds,
    Bytes,
    Percent,
    Clock,
}

static UNITS: LazyLock<Lexicon<(Unit, f64)>> = LazyLock::new(|| {
    const DAY: f64 = 86_400e3;
    Lexicon::new(&[
        ((Unit::Count, 1.0), units::COUNTS),
        ((Unit::Count, 1e3), units::THOUSANDS),
        ((Unit::Count, 1e4), units::TEN_THOUSANDS),
        ((Unit::Milliseconds, 1.0), units::MILLISECONDS),
        ((Unit::Milliseconds, 1e3), units::SECONDS),
        ((Unit::Milliseconds, 60e3), units::MINUTES),
        ((Unit::Milliseconds, 3_600e3), units::HOURS),
        ((Unit::Milliseconds, DAY), units::DAYS),
        ((Unit::Milliseconds, 7.0 * DAY), units::WEEKS),
        ((Unit::Milliseconds, 30.4 * DAY), units::MONTHS),
        ((Unit::Milliseconds, 365.25 * DAY), units::YEARS),
        ((Unit::Bytes, 1e3), units::KILOBYTES),
        ((Unit::Bytes, 1e6), units::MEGABYTES),
        ((Unit::Bytes, 1e9), units::GIGABYTES),
        ((Unit::Percent, 1.0), units::PERCENT),
    ])
});

#[derive(Debug)]
pub(super) struct Number {
    /// Equal for equal quantities.
    pub(super) key: String,
    pub(super) unit: Option<Unit>,
    /// How many tokens it covers.
    pub(super) length: usize,
}

/// The number that starts `tokens`.
pub(super) fn number_at(tokens: &[Token]) -> Option<Number> {
    let first = tokens.first()?;
    let word = first.text.to_lowercase().replace([',', '$'], "");
    let (digits, suffix, length) = if first.kind == TokenKind::Cjk {
        let (value, length) = chinese(tokens)?;
        // Without a unit a numeral is usually part of a word.
        UNITS.longest(&tokens[length..])?;
        (value.to_string(), "", length)
    } else if let Some(value) = numeral(&word) {
        (value.to_string(), "", 1)
    } else {
        let end = word.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ':');
        let (digits, suffix) = word.split_at(end.unwrap_or(word.len()));
        digits.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
        (digits.to_owned(), suffix.trim_start_matches('-'), 1)
    };
    let is_hour = |word: &str| matches!(word, "am" | "pm" | "点");
    let hour = tokens.get(length).map(|next| next.text).filter(|next| is_hour(next));
    if digits.contains(':') || is_hour(suffix) || hour.is_some() {
        let key = format!("{}{suffix}{}", digits.trim_start_matches('0'), hour.unwrap_or_default());
        let length = length + usize::from(hour.is_some());
        return Some(Number { key, unit: Some(Unit::Clock), length });
    }
    let unit = match suffix {
        "" => UNITS.longest(&tokens[length..]),
        "+" | ".x" => None,
        _ => Some((UNITS.get(suffix)?, 0)),
    };
    let Some(((unit, scale), extra)) = unit else {
        // Kept as written, since version 3.10 is not 3.1.
        return Some(Number { key: digits + suffix, unit: None, length });
    };
    let value = digits.parse::<f64>().ok()? * scale;
    let key = if unit == Unit::Count { value.to_string() } else { format!("{value} {unit:?}") };
    Some(Number { key, unit: Some(unit), length: length + extra })
}

/// A Chinese numeral below a hundred, and its length.
fn chinese(tokens: &[Token]) -> Option<(usize, usize)> {
    let (mut value, mut length) = (0, 0);
    for token in tokens.iter().take(3) {
        value = match numeral(token.text).filter(|_| token.kind == TokenKind::Cjk).map(usize::from)
        {
            Some(10) => value.max(1) * 10,
            Some(digit) => value + digit,
            None => break,
        };
        length += 1;
    }
    (length > 0).then_some((value, length))
}
