//! The day after which a statement no longer holds: "code freeze until Friday", 周五之前不要发布.

use jiff::civil::Date;

use super::{Cycle, DateReader, Tense, periods};
use crate::language::words::dates::{BEFORE, HOLDS_OFF, OUTLASTS, PAST_TENSE, UNTIL};
use crate::language::{Phrases, sentences};

/// A date with no year that is further ahead may as well be the one that has passed.
const MAX_DAYS_AHEAD: i64 = 183;

/// The last day on which all of `statement` holds, if its words leave no doubt. A wrong one would
/// cost a memory, and a missing one only leaves it for the person to archive.
pub(crate) fn last_day(statement: &str, today: Date) -> Option<Date> {
    let reader = DateReader { today, tense: Tense::Future, expects_date: false };
    let short_names = || periods(statement, DateReader { expects_date: true, ..reader });
    let found = Some(periods(statement, reader)).filter(|found| !found.is_empty());
    let [(period, place)] = <[_; 1]>::try_from(found.unwrap_or_else(short_names)).ok()?;
    let name = &statement[place.clone()];
    let before = Phrases::new("the").trim_end(statement[..place.start].trim_end());
    let after = statement[place.end..].trim_start();

    let ends_ban = |rest| HOLDS_OFF.found_in(rest) || HOLDS_OFF.found_in(before);
    let is_end = UNTIL.closes(before)
        || after.starts_with("为止")
        || BEFORE.after(after).is_some_and(ends_ban);
    let is_from_now = period.first == today && period.last > today;
    let lasts = is_from_now
        && (Phrases::new("接下来\n未来").opens(name) && ends_ban(after)
            || Phrases::new("next").opens(name) && Phrases::new("for").closes(before));
    let ahead = period.last.duration_since(today).as_hours() / 24;
    let is_one_day = period.first == period.last
        && match period.cycle {
            // Said on a Friday, "until Friday" may be a day or a week.
            Some(Cycle::Weekly) => ahead > 0,
            Some(Cycle::Yearly) => ahead <= MAX_DAYS_AHEAD,
            // People differ on "next Friday" while this week's is still to come.
            None => {
                (ahead > 0 || (ahead == 0 && !Phrases::new("today").has(name)))
                    && !(Phrases::new("next").opens(name) && ahead > 7)
            }
        };
    let covers_all = sentences(statement).count() == 1
        && !before.contains([',', ';', '，', '；'])
        && !after.starts_with(['\'', '’', '的'])
        && !OUTLASTS.found_in(&format!("{before} {after}"))
        && !PAST_TENSE.found_in(statement);
    ((is_end && is_one_day || lasts) && covers_all).then_some(period.last)
}
