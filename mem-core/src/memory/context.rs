//! What the core cannot find out for itself: where and when a call happens.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{RoundMode, Span, Timestamp, TimestampRound, Unit};

use crate::language::coming_day;
use crate::{Error, Project, Scope, Scopes};

/// For a caller that states no limit of its own. Programs rely on it, so it may not rise.
const DEFAULT_MAX_LENGTH: usize = 9_600;

/// Where and when a call happens.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Context {
    /// The current project. Without one, only the global scope is in sight.
    pub project: Option<Project>,
    /// The time. For a statement read from a transcript, the time at which it was said.
    pub now: Timestamp,
    /// The zone in which dates are shown.
    pub zone: TimeZone,
    /// The client's session.
    pub session: Option<String>,
    /// The turn of that session: 1 for the person's first message.
    pub turn: Option<u32>,
    /// The git branch.
    pub branch: Option<String>,
    /// The most UTF-16 units in one injection, whatever its budget of tokens.
    #[doc(hidden)]
    pub max_length: usize,
}

impl Context {
    /// In UTC, with no session or branch.
    pub fn new(project: Option<Project>, now: Timestamp) -> Self {
        Self {
            project,
            now,
            zone: TimeZone::UTC,
            session: None,
            turn: None,
            branch: None,
            max_length: DEFAULT_MAX_LENGTH,
        }
    }

    /// The current project and the global scope.
    pub fn scopes(&self) -> Scopes {
        Scopes::Only(
            self.project.iter().map(|project| Some(project.id.clone())).chain([None]).collect(),
        )
    }

    /// The day on which `time` falls in the person's zone.
    pub fn date(&self, time: Timestamp) -> Date {
        self.zone.to_datetime(time).date()
    }

    /// The time that `text` names: a span back from now (`12h`, `7d`, `2w`, `3mo`, `1y`), a date or
    /// a time of day in the person's zone, or an RFC 3339 timestamp.
    pub fn parse_since(&self, text: &str) -> Result<Timestamp, Error> {
        let text = text.trim();
        let local = |_| self.zone.to_timestamp(text.parse::<DateTime>()?);
        let ago = |_| {
            let now = self.now.to_zoned_datetime(self.zone.clone());
            now.checked_sub(text.parse::<Span>()?.abs()).map(|then| then.timestamp())
        };
        text.parse().or_else(local).or_else(ago).map_err(|_| Error::Since(text.to_owned()))
    }

    /// The end that `text` names: a span from now (`12h`, `3d`, `2w`), a time of day or an RFC 3339
    /// timestamp, or the end of a date or of the coming weekday in the person's zone.
    pub fn parse_until(&self, text: &str) -> Result<Timestamp, Error> {
        let text = text.trim();
        let end_of = |day: Date| self.zone.to_timestamp(day.tomorrow().ok()?.into()).ok();
        let ahead = || {
            let now = self.now.to_zoned_datetime(self.zone.clone());
            Some(now.checked_add(text.parse::<Span>().ok()?).ok()?.timestamp())
        };
        let day = Date::strptime("%F", text).ok().or_else(|| coming_day(text, self.date(self.now)));
        let end = day
            .and_then(end_of)
            .or_else(|| text.parse().ok())
            .or_else(|| self.zone.to_timestamp(text.parse().ok()?).ok())
            .or_else(ahead);
        end.filter(|&end| end > self.now).ok_or_else(|| Error::Until(text.to_owned()))
    }

    pub(crate) fn project_scope(&self) -> Result<Scope, Error> {
        self.project.clone().map(Scope::Project).ok_or(Error::NoProject)
    }
}

/// Times are kept to the millisecond, so that every store gives back what it was given.
pub(crate) fn to_millisecond(time: Timestamp) -> Timestamp {
    time.round(TimestampRound::new().smallest(Unit::Millisecond).mode(RoundMode::Trunc))
        .unwrap_or(time)
}

#[cfg(test)]
mod tests {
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
            ("2026-03-01", "2026-02-28T16:00:00Z"),
            ("2026-03-01T09:00:00-05:00", "2026-03-01T14:00:00Z"),
        ] {
            assert_eq!(cx.parse_since(text).unwrap().to_string(), time, "{text}");
        }
        for junk in ["", "7", "上周", "2026-13-01", "19000y", "99999999999999999999d"] {
            assert!(matches!(cx.parse_since(junk), Err(Error::Since(_))), "{junk}");
        }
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
