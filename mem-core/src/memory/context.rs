//! What the core cannot find out for itself: where and when a call happens.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{RoundMode, Timestamp, TimestampRound, Unit};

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
    /// Whether that length is in bytes instead.
    #[doc(hidden)]
    pub counts_bytes: bool,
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
            counts_bytes: false,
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

    /// How much of `max_length` a text takes.
    #[doc(hidden)]
    pub fn length_of(&self, text: &str) -> usize {
        if self.counts_bytes { text.len() } else { text.encode_utf16().count() }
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
