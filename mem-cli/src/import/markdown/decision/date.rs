//! The day of a decision.

use jiff::civil::Date;

use super::fields::{Field, Fields};
use crate::import::Ingest;

const SPELLINGS: [&str; 6] =
    ["%B %d %Y", "%d %B %Y", "%b %d %Y", "%d %b %Y", "%d/%m/%Y", "%m/%d/%Y"];

/// By the record's own field, or else its status or its `name`.
pub(super) fn of(fields: &Fields, name: &str, ingest: &mut Ingest<'_>) -> Option<Date> {
    let Some(given) = fields.pieces(Field::Date).into_iter().next() else {
        return year_first(&fields.pieces(Field::Status).concat()).or_else(|| year_first(name));
    };
    let date = year_first(&given).or_else(|| spelled(&given));
    if date.is_none() {
        ingest.skip(
            "dates that are no whole date or can be read in two ways; write them as 2026-03-02",
        );
    }
    date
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

/// 01/02/2026 is none, as it is two.
fn spelled(text: &str) -> Option<Date> {
    let text = text.replace(',', "").replace(['.', '-'], "/");
    let mut dates =
        SPELLINGS.iter().filter_map(|spelling| Date::strptime(spelling, text.trim()).ok());
    dates.next().filter(|&first| dates.all(|other| other == first))
}
