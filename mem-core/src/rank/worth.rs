//! How much a memory is worth having with no prompt in sight.

use crate::{Kind, Memory, Origin, Trust};

/// More repeats than this add nothing.
const MAX_REPEATS: u32 = 7;

/// Orders memories: pinned, then asked for, said by the person, repeated, used, and by origin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Worth(pub(crate) u16);

impl Worth {
    pub(crate) fn of(memory: &Memory, is_used: bool) -> Self {
        let say = match memory.trust {
            Trust::Doubtful => 0,
            _ if memory.is_asked_for() => 4,
            _ if memory.has_authority() => 3,
            _ if memory.is_unbacked() => 1,
            _ => 2,
        };
        // What the files show is only a handful of facts, and they say what the project is.
        let origin = u16::from(memory.origin != Origin::Import || say != 2);
        let (pinned, used) = (u16::from(memory.pinned), u16::from(is_used));
        let repeats = memory.repeats.min(MAX_REPEATS) as u16;
        Self(pinned << 8 | say << 5 | repeats << 2 | used << 1 | origin)
    }
}

impl Memory {
    /// Whether the person asked for it to be saved, or vouched for it later.
    pub(crate) fn is_asked_for(&self) -> bool {
        self.trust == Trust::Confirmed || (self.quote.is_some() && self.confidence < 1.0)
    }

    /// Whether it is a model's save on which the person has said nothing.
    pub(crate) fn is_unbacked(&self) -> bool {
        self.origin == Origin::Agent
            && self.trust != Trust::Confirmed
            && self.quote.is_none()
            && self.author.is_none()
    }

    /// Whether it is a rule that the person stands behind.
    pub(crate) fn is_own_rule(&self) -> bool {
        self.kind == Kind::Preference && (self.has_authority() || self.is_asked_for())
    }
}
