//! The day of a decision.

use jiff::civil::Date;

use super::fields::{Field, Fields};
use crate::import::Ingest;
use crate::import::dates::{day, year_first};

/// By the record's own field, or else its status or its `name`.
pub(super) fn of(fields: &Fields, name: &str, ingest: &mut Ingest<'_>) -> Option<Date> {
    let Some(given) = fields.pieces(Field::Date).into_iter().next() else {
        return year_first(&fields.pieces(Field::Status).concat()).or_else(|| year_first(name));
    };
    let date = year_first(&given).or_else(|| day(&given));
    if date.is_none() {
        ingest.skip(
            "dates that are no whole date or can be read in two ways; write them as 2026-03-02",
        );
    }
    date
}
