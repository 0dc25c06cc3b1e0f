//! The days that a text names: "last week", "in March", "on Tuesday", 上周二, 5月8日.

mod amounts;
mod last_day;
mod reader;
#[cfg(test)]
mod tests;

use std::ops::Range;

use jiff::Span;
use jiff::civil::Date;
pub(crate) use last_day::last_day;
use reader::DateReader;

use super::words::dates::{LEADS_IN, OVERLAPS_END, OVERLAPS_START};
use super::{fold, is_han};

/// Things are told after they happen, so a period fades over this many more days.
const FADE_DAYS: f32 = 14.0;
/// How far back a period may start and be recent.
const RECENT_DAYS: i64 = 62;

/// Which "Friday" or "8 May" is meant: the latest or the coming one. Today counts as both.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Tense {
    Past,
    Future,
}

/// How often the name of a period comes round.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Cycle {
    Weekly,
    Yearly,
}

/// A stretch of days, both ends included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Period {
    pub(crate) first: Date,
    pub(crate) last: Date,
    cycle: Option<Cycle>,
}

impl Period {
    /// The period of which `text` is the name, and nothing else.
    pub(crate) fn parse(text: &str, today: Date, tense: Tense) -> Option<Self> {
        let text = fold(LEADS_IN.skip(text.trim()));
        let (words, _) = words(&text);
        let (period, rest) = DateReader { today, tense, expects_date: true }.period(&words)?;
        rest.is_empty().then_some(period)
    }

    /// The first period that `query` names, and the query without it.
    pub(crate) fn split_from(query: &str, today: Date, tense: Tense) -> Option<(Self, String)> {
        let reader = DateReader { today, tense, expects_date: false };
        let (period, place) = periods(query, reader).into_iter().next()?;
        let (before, after) = (query[..place.start].trim_end(), &query[place.end..]);
        let after =
            ["'s", "’s", "的"].iter().find_map(|it| after.strip_prefix(it)).unwrap_or(after);
        let rest = format!("{} {}", LEADS_IN.trim_end(before), after.trim_start());
        Some((period, rest.trim().to_owned()))
    }

    /// 1 for a day in the period, falling to 0 over the days after it.
    pub(crate) fn fit(&self, day: Date) -> f32 {
        let is_yearly = self.cycle == Some(Cycle::Yearly);
        let years = if is_yearly { self.first.year() - day.year() } else { 0 };
        let day = day.saturating_add(Span::new().try_years(years).unwrap_or_default());
        let late = day.duration_since(self.last).as_hours().max(0) as f32 / 24.0;
        if day < self.first { 0.0 } else { (1.0 - late / FADE_DAYS).max(0.0) }
    }

    /// Whether its name fits other days too, as "Friday" does and "yesterday" does not.
    pub(crate) fn recurs(&self) -> bool {
        self.cycle.is_some()
    }

    /// Whether it started not long before `today`.
    pub(crate) fn is_recent(&self, today: Date) -> bool {
        (0..=RECENT_DAYS).contains(&(today.duration_since(self.first).as_hours() / 24))
    }
}

/// Each period that `text` names, with its place there.
fn periods(text: &str, reader: DateReader) -> Vec<(Period, Range<usize>)> {
    // Folding only shortens a curled apostrophe, so three bytes in its place keep every offset.
    let text = fold(&text.replace('’', "'  "));
    let (words, starts) = words(&text);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let read = reader.period(&words[at..]).and_then(|(period, rest)| {
            let last = words.len() - rest.len() - 1;
            let place = starts[at]..starts[last] + words[last].len();
            stands_apart(&text, &place).then_some((period, place, last))
        });
        if let Some((period, place, last)) = read {
            found.push((period, place));
            at = last;
        }
        at += 1;
    }
    found
}

/// Whether the words at `place` are not part of a name, a path or another Chinese word.
fn stands_apart(text: &str, place: &Range<usize>) -> bool {
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let pair = |at: usize| {
        let pair = text[..at].chars().next_back().into_iter().chain(text[at..].chars().next());
        String::from_iter(pair.filter(|&c| is_han(c)))
    };
    let is_dotted = after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic));
    !(before.ends_with(['_', '/'])
        || after.starts_with(['_', '/'])
        || after.starts_with("()")
        || is_dotted
        || OVERLAPS_START.has(&pair(place.start))
        || OVERLAPS_END.has(&pair(place.end)))
}

/// Runs of letters or of digits, and single other characters, without those that only join them;
/// and where each starts.
fn words(text: &str) -> (Vec<&str>, Vec<usize>) {
    let same = |a: &u8, b: &u8| {
        let continues_character = b & 0xC0 == 0x80;
        continues_character
            || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
            || (a.is_ascii_digit() && b.is_ascii_digit())
    };
    let words = text.as_bytes().chunk_by(same).scan(0, |end, word| {
        let start = std::mem::replace(end, *end + word.len());
        Some((&text[start..*end], start))
    });
    let joins = |word: &str| matches!(word, " " | "," | "of" | "the" | "st" | "nd" | "rd" | "th");
    words.filter(|(word, _)| !joins(word)).unzip()
}
