//! Reads a number and its unit, so that "1 hour", "60 min" and "一小时" are equal.

use std::sync::LazyLock;

use crate::stance::phrases::Phrases;
use crate::stance::pieces::{Piece, Shape};

const ENGLISH: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const CHINESE: &str = "零一二三四五六七八九";

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Count,
    Milliseconds,
    Bytes,
    Percent,
    Clock,
}

static UNITS: LazyLock<Phrases<(Unit, f64)>> = LazyLock::new(|| {
    const DAY: f64 = 86_400e3;
    Phrases::new([
        ((Unit::Count, 1.0), "times|x|个|个人|人|次|条|位|台|份"),
        ((Unit::Count, 1e3), "k"),
        ((Unit::Count, 1e4), "万"),
        ((Unit::Milliseconds, 1.0), "ms|milliseconds|毫秒"),
        ((Unit::Milliseconds, 1e3), "s|sec|secs|second|seconds|秒|秒钟"),
        ((Unit::Milliseconds, 60e3), "min|mins|minute|minutes|分钟"),
        ((Unit::Milliseconds, 3_600e3), "h|hr|hour|hours|小时|个小时"),
        ((Unit::Milliseconds, DAY), "d|day|days|天"),
        ((Unit::Milliseconds, 7.0 * DAY), "week|weeks|周"),
        ((Unit::Milliseconds, 30.4 * DAY), "month|months|个月"),
        ((Unit::Milliseconds, 365.25 * DAY), "year|years|年"),
        ((Unit::Bytes, 1e3), "kb|kib"),
        ((Unit::Bytes, 1e6), "mb|mib|mi"),
        ((Unit::Bytes, 1e9), "gb|gib|gi"),
        ((Unit::Percent, 1.0), "%|percent"),
    ])
});

#[derive(Debug)]
pub(super) struct Number {
    /// Equal for equal quantities.
    pub(super) key: String,
    pub(super) unit: Option<Unit>,
    /// How many pieces it covers.
    pub(super) length: usize,
}

/// The number that starts `pieces`.
pub(super) fn number_at(pieces: &[Piece]) -> Option<Number> {
    let first = pieces.first()?;
    let word = first.text.to_lowercase().replace([',', '$'], "");
    let (digits, suffix, length) = if first.shape == Shape::Han {
        let (value, length) = chinese(pieces)?;
        // Without a unit a numeral is usually part of a word.
        UNITS.longest(&pieces[length..])?;
        (value.to_string(), "", length)
    } else if let Some(value) = ENGLISH.iter().position(|name| *name == word) {
        (value.to_string(), "", 1)
    } else {
        let end = word.find(|c: char| !c.is_ascii_digit() && c != '.' && c != ':');
        let (digits, suffix) = word.split_at(end.unwrap_or(word.len()));
        digits.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
        (digits.to_owned(), suffix.trim_start_matches('-'), 1)
    };
    let is_hour = |word: &str| matches!(word, "am" | "pm" | "点");
    let hour = pieces.get(length).map(|next| next.text).filter(|next| is_hour(next));
    if digits.contains(':') || is_hour(suffix) || hour.is_some() {
        let key = format!("{}{suffix}{}", digits.trim_start_matches('0'), hour.unwrap_or_default());
        let length = length + usize::from(hour.is_some());
        return Some(Number { key, unit: Some(Unit::Clock), length });
    }
    let unit = match suffix {
        "" => UNITS.longest(&pieces[length..]),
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
fn chinese(pieces: &[Piece]) -> Option<(usize, usize)> {
    let digit = |text: &str| CHINESE.chars().position(|c| text.replace('两', "二").starts_with(c));
    let (mut value, mut length) = (0, 0);
    for piece in pieces.iter().take(3) {
        value = match digit(piece.text) {
            Some(digit) => value + digit,
            None if piece.text == "十" => value.max(1) * 10,
            None => break,
        };
        length += 1;
    }
    (length > 0).then_some((value, length))
}
