//! How much a memory is worth having with no prompt in sight.

use crate::{Memory, Origin, Trust};

/// More repeats than this add nothing.
const MAX_REPEATS: u32 = 7;

/// Orders memories: pinned, then asked for, said by the person, repeated, used, and by origin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Priority(pub(crate) u16);

impl Priority {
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
