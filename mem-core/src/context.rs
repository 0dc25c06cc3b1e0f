//! What the core cannot find out for itself: where and when a call happens.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{RoundMode, Span, Timestamp, TimestampRound, Unit};

use crate::{Error, Project, Scope, Scopes};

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
    /// The git branch.
    pub branch: Option<String>,
}

impl Context {
    /// In UTC, with no session or branch.
    pub fn new(project: Option<Project>, now: Timestamp) -> Self {
        Self { project, now, zone: TimeZone::UTC, session: None, branch: None }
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
}
