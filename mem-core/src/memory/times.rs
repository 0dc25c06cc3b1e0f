//! From the words for a time to instants, in the person's zone.

use std::ops::Range;

use jiff::civil::{Date, DateTime, Time};
use jiff::{Span, Timestamp};

use crate::language::{Period, Tense, last_day};
use crate::{Context, Error};

impl Context {
    /// The time that `text` names: a span back from now (`12h`, `7d`, `2w`, `3mo`, `1y`), the start
    /// of a day or a period in the person's zone (`2026-03-01`, `yesterday`, `last week`, `上周二`),
    /// a time of day there, or an RFC 3339 timestamp.
    pub fn parse_since(&self, text: &str) -> Result<Timestamp, Error> {
        self.parse_period(text).map(|period| period.start)
    }

    /// The same with its end, which for a span or a time of day is its start.
    #[doc(hidden)]
    pub fn parse_period(&self, text: &str) -> Result<Range<Timestamp>, Error> {
        let back = |span: Span| -span.abs();
        self.parse_time(text, Tense::Past, back).ok_or_else(|| Error::Since(text.trim().to_owned()))
    }

    /// The end that `text` names: a span from now (`12h`, `3d`, `2w`), a time of day or an RFC 3339
    /// timestamp, or the end of a coming day or period in the person's zone (`friday`, `下周一`).
    pub fn parse_until(&self, text: &str) -> Result<Timestamp, Error> {
        let end = self.parse_time(text, Tense::Future, |span| span).map(|period| period.end);
        end.filter(|&end| end > self.now).ok_or_else(|| Error::Until(text.trim().to_owned()))
    }

    /// The period gone by that `query` names, and the query without it.
    #[doc(hidden)]
    pub fn split_period(&self, query: &str) -> Option<(Range<Timestamp>, String)> {
        let (period, rest) = Period::split_from(query, self.date(self.now), Tense::Past)?;
        Some((self.times_of(&period)?, rest))
    }

    /// The end that a statement gives itself, as "code freeze until Friday" does.
    pub(crate) fn end_named_in(&self, statement: &str) -> Option<Timestamp> {
        self.end_of(last_day(statement, self.date(self.now))?)
    }

    pub(crate) fn times_of(&self, period: &Period) -> Option<Range<Timestamp>> {
        Some(self.zone.to_timestamp(period.first.into()).ok()?..self.end_of(period.last)?)
    }

    fn end_of(&self, day: Date) -> Option<Timestamp> {
        self.zone.to_timestamp(day.tomorrow().ok()?.into()).ok()
    }

    fn parse_time(
        &self,
        text: &str,
        tense: Tense,
        direct: impl Fn(Span) -> Span,
    ) -> Option<Range<Timestamp>> {
        let text = text.trim();
        let instant = if let Ok(span) = text.parse() {
            let now = self.now.to_zoned_datetime(self.zone.clone());
            now.checked_add(direct(span)).ok()?.timestamp()
        } else if let Some(period) = Period::parse(text, self.date(self.now), tense) {
            return self.times_of(&period);
        } else {
            let local = || self.zone.to_timestamp(text.parse::<DateTime>().ok()?).ok();
            text.parse().ok().or_else(local).or_else(|| self.day_and_hour(text, tense))?
        };
        Some(instant..instant)
    }

    /// "Friday 5pm", "yesterday at 14:30".
    fn day_and_hour(&self, text: &str, tense: Tense) -> Option<Timestamp> {
        let (day, hour) = text.rsplit_once(' ')?;
        let day = Period::parse(day.trim_end_matches(" at"), self.date(self.now), tense)?;
        let formats = ["%H:%M", "%I%p", "%I:%M%p"];
        let hour = formats.iter().find_map(|format| Time::strptime(format, hour).ok())?;
        self.zone.to_timestamp(day.first.to_datetime(hour)).ok().filter(|_| day.first == day.last)
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn since_is_a_span_a_local_date_or_a_timestamp() {
        let mut cx = Context::new(None, "2026-03-15T04:00:00Z".parse().unwrap());
        cx.zone = TimeZone::fixed(jiff::tz::offset(8));
        for (text, time) in [
            ("12h", "2026-03-14T16:00:00Z"),
            (" 7d ", "2026-03-08T04:00:00Z"),
            ("2 weeks ago", "2026-03-01T04:00:00Z"),
            ("1mo", "2026-02-15T04:00:00Z"),
            ("1y", "2025-03-15T04:00:00Z"),
            ("Yesterday", "2026-03-13T16:00:00Z"),
            ("上周二", "2026-03-02T16:00:00Z"),
            ("2026-03-01", "2026-02-28T16:00:00Z"),
            ("2026-03-01T09:00:00-05:00", "2026-03-01T14:00:00Z"),
        ] {
            assert_eq!(cx.parse_since(text).unwrap().to_string(), time, "{text}");
        }
        for junk in ["", "7", "上", "2026-13-01", "19000y", "99999999999999999999d"] {
            assert!(matches!(cx.parse_since(junk), Err(Error::Since(_))), "{junk}");
        }
    }

    #[test]
    fn a_period_runs_from_midnight_to_midnight_when_the_clocks_change() {
        let mut cx = Context::new(None, "2026-03-10T02:00:00Z".parse().unwrap());
        cx.zone = TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap();
        let (day, rest) = cx.split_period("the outage yesterday").unwrap();
        assert_eq!(
            format!("{day:?} {rest}"),
            "2026-03-08T05:00:00Z..2026-03-09T04:00:00Z the outage"
        );
        assert_eq!(cx.parse_period("sunday").unwrap(), day);
    }

    #[test]
    fn until_lies_ahead_and_takes_in_the_whole_day() {
        let mut cx = Context::new(None, "2026-03-15T04:00:00Z".parse().unwrap());
        cx.zone = TimeZone::fixed(jiff::tz::offset(8));
        for (text, time) in [
            ("3d", "2026-03-18T04:00:00Z"),
            ("2026-03-20", "2026-03-20T16:00:00Z"),
            ("Friday", "2026-03-20T16:00:00Z"),
            ("周五", "2026-03-20T16:00:00Z"),
            ("星期天", "2026-03-15T16:00:00Z"),
            ("明天下午", "2026-03-16T16:00:00Z"),
            ("friday 5pm", "2026-03-20T09:00:00Z"),
            ("tomorrow at 14:30", "2026-03-16T06:30:00Z"),
            ("tomorrow", "2026-03-16T16:00:00Z"),
            ("2026-03-20T09:00", "2026-03-20T01:00:00Z"),
            ("2026-03-20T09:00:00Z", "2026-03-20T09:00:00Z"),
        ] {
            assert_eq!(cx.parse_until(text).unwrap().to_string(), time, "{text}");
        }
        for junk in ["", "soon", "周", "2026-03-01", "2 days ago", "19000y"] {
            assert!(matches!(cx.parse_until(junk), Err(Error::Until(_))), "{junk}");
        }
    }
}
