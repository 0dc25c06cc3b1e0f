//! Which of a team's versions this person has met. The marks are tombstones, so that they hold no
//! text, land together with what they are about, and reach the person's other machines.

use std::collections::HashSet;

use crate::engine::{Engine, WritePlan};
use crate::memory::id::digest;
use crate::store::Tombstone;
use crate::sync::Shared;
use crate::{Error, MemoryId};

#[derive(Clone, Copy)]
pub(super) enum TeamMark<'a> {
    /// This version was taken in.
    Read(&'a Shared),
    /// This version was put forward from here. It may never have arrived.
    Wrote(&'a Shared),
    /// The team's version and the person's own differ, and neither is to change the other.
    Beside(&'a Shared, &'a Shared),
    /// The person took this memory out of sharing.
    Withdrew(&'a MemoryId),
}

pub(super) struct TeamMarks(HashSet<String>);

impl TeamMarks {
    pub(super) fn of(engine: &Engine) -> Result<Self, Error> {
        let marks = engine.store.tombstones_under(Tombstone::TEAM)?;
        Ok(Self(marks.into_iter().map(|tombstone| tombstone.mark).collect()))
    }

    pub(super) fn has(&self, mark: TeamMark<'_>) -> bool {
        self.0.contains(&mark.name())
    }

    pub(super) fn knows(&self, version: &Shared) -> bool {
        self.has(TeamMark::Read(version)) || self.has(TeamMark::Wrote(version))
    }
}

impl TeamMark<'_> {
    fn name(self) -> String {
        let name = match self {
            Self::Read(version) => digest(&["read", &version.version()]),
            Self::Wrote(version) => digest(&["wrote", &version.version()]),
            Self::Beside(theirs, ours) => digest(&["beside", &theirs.version(), &ours.content()]),
            Self::Withdrew(id) => digest(&["withdrew", id.as_str()]),
        };
        format!("{}{name}", Tombstone::TEAM)
    }

    pub(super) fn set(self, plan: &mut WritePlan) {
        plan.tombstone(self.name(), None);
    }
}
