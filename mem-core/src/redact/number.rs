//! Finds card, identity and phone numbers that show what they are without a label.

use super::Span;
use super::shape::surroundings::Surroundings;
use super::value::{first_bytes, last_bytes, prefix_while, words_of};
use crate::language::is_han;
use crate::language::words::secrets::{
    AMOUNTS, CHINESE_AMOUNTS, CONTACTS, NAMES_UNIT, QUANTITIES, SERIAL_FILLERS, SERIAL_NUMBERS,
};

struct NumberFormat {
    /// Alternatives, parted by `|`. `#` is a digit, and `_` is a space or a dash.
    layouts: &'static str,
    /// A further test of the digits alone.
    is_valid: fn(&[u8]) -> bool,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read the samples"))]
    samples: [&'static str; 2],
}

#[rustfmt::skip]
const FORMATS: &[NumberFormat] = &[
    NumberFormat {
        layouts: "##################|#################X|######_########_####|######_########_###X",
        is_valid: is_chinese_id,
        samples: ["他的是‹11010519491231002X›。", "雪花 ID 175928847299117063"],
    },
    NumberFormat {
        layouts: "####_####_####_####_###|####_####_####_####|####_######_#####|###################|################|###############",
        is_valid: is_card,
        samples: ["pay with ‹4111 1111 1111 1111› 12/29", "run 4111111111111112"],
    },
    NumberFormat {
        layouts: "###-##-####",
        is_valid: |digits| !digits.starts_with(&[0, 0, 0]),
        samples: ["Ann, ‹078-05-1120›", "on 2024-05-11"],
    },
    NumberFormat {
        layouts: "1##########|1##_####_####",
        is_valid: |digits| digits[1] >= 3,
        samples: ["找老王‹13800138000›就行", "at 1700000000000"],
    },
    NumberFormat {
        layouts: "(###)_###_####|(###)###_####|1-###-###-####|###-###-####|###.###.####",
        is_valid: |digits| digits[0] > 0,
        samples: ["Ann, ‹(415) 555-0132›", "sizes 128 256 1024"],
    },
    NumberFormat {
        layouts: "0##-########|0###-########|0###-#######|0##_####_####",
        is_valid: |digits| digits[1] > 0,
        samples: ["前台 ‹010-12345678›", "mask 000 1111 0000"],
    },
];

/// The length of an international phone number, in digits.
const INTERNATIONAL: std::ops::RangeInclusive<usize> = 10..=15;
/// The fewest digits of any format.
const MIN_DIGITS: usize = 9;
const MOBILE_DIGITS: usize = 11;
/// Room for the longest number with its separators.
const MAX_BYTES: usize = 40;
/// How far back a word such as "order" explains a number.
const CONTEXT_BYTES: usize = 40;

pub(super) fn find(text: &str) -> Vec<Span> {
    let starts = text.match_indices(|c: char| c.is_ascii_digit() || c == '+' || c == '(');
    let spans = starts.filter(|&(at, _)| !joins(text[..at].chars().rev())).filter_map(|(at, _)| {
        let rest = &text[at..];
        if rest.bytes().take(MAX_BYTES / 2).filter(u8::is_ascii_digit).count() < MIN_DIGITS {
            return None;
        }
        let len = international(rest).or_else(|| FORMATS.iter().find_map(|f| f.len_in(rest)))?;
        let before = last_bytes(&text[..at], CONTEXT_BYTES);
        let is_personal = !names_serial(before)
            && !is_amount(&rest[len..])
            && !is_quantity(&rest[..len], before, Surroundings::of(text, &(at..at + len)));
        is_personal.then_some(at..at + len)
    });
    spans.collect()
}

impl NumberFormat {
    fn len_in(&self, text: &str) -> Option<usize> {
        let fits = |(want, got): (u8, &u8)| match want {
            b'#' => got.is_ascii_digit(),
            b'_' => b" -".contains(got),
            _ => want.eq_ignore_ascii_case(got),
        };
        self.layouts.split('|').find_map(|layout| {
            let number = text.get(..layout.len())?;
            let matches = layout.bytes().zip(number.as_bytes()).all(fits)
                && !joins(text[number.len()..].chars())
                && (self.is_valid)(&digits(number));
            matches.then_some(number.len())
        })
    }
}

/// The digits at the start of the text, with the spaces, dashes and brackets among them.
pub(super) fn leading(text: &str) -> &str {
    let number = prefix_while(first_bytes(text, MAX_BYTES), |c| {
        c.is_ascii_digit() || "+-() ".contains(c) || (c == '.' && text.starts_with('+'))
    });
    let sentence = number.split(". ").next().unwrap_or(number);
    sentence.trim_end_matches(|c: char| !c.is_ascii_digit())
}

pub(super) fn digits(number: &str) -> Vec<u8> {
    number.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect()
}

/// Whether the text ends like "order no. " or "订单号是".
fn names_serial(before: &str) -> bool {
    let before = words_of(before).to_ascii_lowercase();
    let trim = |c: char| !c.is_alphanumeric() && c != '。' && c != '\n';
    let name = SERIAL_FILLERS.iter().fold(before.trim_end_matches(trim), |rest, filler| {
        rest.strip_suffix(filler).map_or(rest, |rest| rest.trim_end_matches(trim))
    });
    SERIAL_NUMBERS.closes(name)
}

/// Whether unbroken digits count something. Eleven of them are a phone number only in China.
fn is_quantity(number: &str, before: &str, around: Surroundings) -> bool {
    if !number.bytes().all(|b| b.is_ascii_digit()) {
        return false;
    }
    let clause = before.rsplit(['\n', '。', '，', ';']).next().unwrap_or(before);
    let is_about_people = || {
        around.before.contains(is_han) || around.after.contains(is_han) || around.mention(CONTACTS)
    };
    clause.trim_end().ends_with(['$', '¥', '￥', '€', '£'])
        || (QUANTITIES.found_in(&words_of(clause)) && !CONTACTS.found_in(clause))
        || NAMES_UNIT.found_in(first_bytes(around.after, CONTEXT_BYTES / 2))
        || (number.len() == MOBILE_DIGITS && (number.ends_with("00000") || !is_about_people()))
}

/// Whether the text after a number starts with a unit.
pub(super) fn is_amount(after: &str) -> bool {
    let after = after.strip_prefix(' ').unwrap_or(after);
    AMOUNTS.has(prefix_while(after, |c| c.is_ascii_alphabetic()))
        || CHINESE_AMOUNTS.opens(after)
        || after.strip_prefix('分').is_some_and(|rest| !rest.starts_with(is_han))
}

/// `2024-05-11` or `20240511`.
pub(super) fn is_date(number: &str) -> bool {
    let first = prefix_while(number, |c| c != ' ');
    matches!(digits(first)[..], [2, 0, _, _, 0 | 1, _, 0..=3, _])
}

fn international(text: &str) -> Option<usize> {
    let number = leading(text);
    let has_country = number.strip_prefix('+')?.starts_with(|c| matches!(c, '1'..='9'));
    (has_country
        && number.matches('.').count() != 1
        && INTERNATIONAL.contains(&digits(number).len()))
    .then_some(number.len())
}

/// Whether these characters, read away from a number, make it part of a name or a decimal.
fn joins(mut beside: impl Iterator<Item = char>) -> bool {
    match beside.next() {
        Some('-' | '.') => beside.next().is_some_and(|c| c.is_ascii_alphanumeric()),
        next => next.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_'),
    }
}

/// A region and a date of birth. A mistyped check digit leaves the number just as personal.
fn is_chinese_id(digits: &[u8]) -> bool {
    let pair = |at: usize| digits[at] * 10 + digits[at + 1];
    (11..=83).contains(&pair(0))
        && (19..=20).contains(&pair(6))
        && (1..=12).contains(&pair(10))
        && (1..=31).contains(&pair(12))
}

/// An issuer's first digits and the Luhn check, which one number in ten passes by chance.
fn is_card(digits: &[u8]) -> bool {
    let has_issuer = matches!(
        (digits, digits.len()),
        ([3, 4 | 7, ..], 15) | ([2, 2..=7, ..] | [3, 5, ..] | [4..=6, ..], 16) | ([6, 2, ..], 19)
    );
    let weigh = |(place, &digit): (usize, &u8)| {
        u32::from(if place % 2 == 0 { digit } else { digit * 2 % 10 + digit / 5 })
    };
    has_issuer && digits.iter().rev().enumerate().map(weigh).sum::<u32>() % 10 == 0
}

#[test]
fn every_format_agrees_with_its_samples() {
    FORMATS.iter().for_each(|format| super::sample::check(find, format.samples));
}
