//! Dates and times as other tools and people write them.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use mem_core::Context;

const SPELLINGS: [&str; 8] = [
    "%Y/%m/%d",
    "%Y年%m月%d日",
    "%B %d %Y",
    "%d %B %Y",
    "%b %d %Y",
    "%d %b %Y",
    "%d/%m/%Y",
    "%m/%d/%Y",
];

/// A timestamp, or a date or a time of day in the person's zone.
pub(super) fn time(cx: &Context, text: &str) -> Option<Timestamp> {
    let text = text.trim();
    let local = || text.parse().ok().or_else(|| day(text).map(DateTime::from));
    text.parse().ok().or_else(|| cx.zone.to_timestamp(local()?).ok())
}

/// The same, where a date counts to its end.
pub(super) fn end(cx: &Context, text: &str) -> Option<Timestamp> {
    match day(text) {
        Some(day) => cx.zone.to_timestamp(day.tomorrow().ok()?.into()).ok(),
        None => time(cx, text),
    }
}

/// The one day that all of `text` names. 01/02/2026 names two.
pub(super) fn day(text: &str) -> Option<Date> {
    let text = text.replace(',', "").replace(['.', '-'], "/");
    let read = SPELLINGS.iter().filter_map(|spelling| Date::strptime(spelling, text.trim()).ok());
    let mut days = read.filter(|day| day.year() >= 1_000);
    days.next().filter(|&first| days.all(|other| other == first))
}

/// The first date in `text` such as 2026-03-02, 2026年3月2日 or 20260302.
pub(super) fn year_first(text: &str) -> Option<Date> {
    let numbers =
        Vec::from_iter(text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()));
    (0..numbers.len()).find_map(|at| match numbers[at..] {
        [whole, ..] if whole.len() == 8 => Date::strptime("%Y%m%d", whole).ok(),
        [year, month, day, ..] if year.len() == 4 && !year.starts_with('0') => {
            Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
        }
        _ => None,
    })
}
