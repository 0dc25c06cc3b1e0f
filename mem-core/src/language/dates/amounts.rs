//! The numbers and units in a date: "three weeks", "last", 二十一天.

use jiff::{Span, ToSpan};

use crate::language::numeral;

pub(super) type Words<'a> = &'a [&'a str];
pub(super) type Read<'a, T> = Option<(T, Words<'a>)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    pub(super) fn times(self, count: i16) -> Option<Span> {
        let one = match self {
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Year => 1.year(),
        };
        one.checked_mul(count.into()).ok()
    }
}

pub(super) fn unit(words: Words<'_>) -> Read<'_, Unit> {
    match words.strip_prefix(&["个"]).unwrap_or(words) {
        ["day" | "days" | "天", rest @ ..] => Some((Unit::Day, rest)),
        ["week" | "weeks" | "周" | "週", rest @ ..]
        | ["星", "期", rest @ ..]
        | ["礼" | "禮", "拜", rest @ ..] => Some((Unit::Week, rest)),
        ["month" | "months" | "月", rest @ ..] => Some((Unit::Month, rest)),
        ["year" | "years" | "年", rest @ ..] => Some((Unit::Year, rest)),
        _ => None,
    }
}

/// How many weeks, months or years ahead "last", 这 or 下下 points.
pub(super) fn shift(words: Words<'_>) -> Read<'_, i16> {
    let (by, length) = match words {
        ["上", "上", ..] => (-2, 2),
        ["下", "下", ..] => (2, 2),
        ["前", "年", ..] => (-2, 1),
        ["last" | "previous" | "上", ..] | ["去", "年", ..] => (-1, 1),
        ["this" | "这" | "本", ..] | ["今", "年", ..] => (0, 1),
        ["next" | "下", ..] | ["明", "年", ..] => (1, 1),
        _ => return None,
    };
    Some((by, &words[length..]))
}

/// "3", "three", "a", 二十一.
pub(super) fn number(words: Words<'_>) -> Read<'_, i16> {
    let digit = |word: &str| numeral(word).map(i16::from).filter(|&it| it < 10 && !word.is_ascii());
    let (tens, rest) = match words {
        ["十", rest @ ..] => (1, rest),
        [tens, "十", rest @ ..] => (digit(tens)?, rest),
        ["a", rest @ ..] => return Some((1, rest)),
        [word, rest @ ..] => {
            return Some((numeral(word).map(i16::from).or_else(|| word.parse().ok())?, rest));
        }
        [] => return None,
    };
    let ones = rest.first().and_then(|word| digit(word));
    Some((10 * tens + ones.unwrap_or(0), &rest[usize::from(ones.is_some())..]))
}
