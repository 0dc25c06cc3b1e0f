//! The closed vocabularies: a memory's kind, origin, status and trust, and the words of its review.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A word that is not in its vocabulary.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not a known {vocabulary}; use {}", expected.join(", "))]
pub struct UnknownName {
    vocabulary: &'static str,
    given: String,
    expected: &'static [&'static str],
}

/// Defines an enum that is spelled the same way in JSON, in SQL and on the command line.
macro_rules! vocabulary {
    ($(#[$meta:meta])* $type:ident, $noun:literal { $($(#[$doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The lower-case name.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(given: &str) -> Result<Self, UnknownName> {
                let name = given.trim();
                Self::ALL.iter().copied().find(|value| value.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
                    UnknownName { vocabulary: $noun, given: given.to_owned(), expected: &[$($name),+] }
                })
            }
        }
    };
}

vocabulary! {
    /// What sort of thing a memory says.
    Kind, "kind" {
        /// How the person wants work done: a rule, a convention, a taste.
        Preference = "preference",
        /// Something that is so.
        Fact = "fact",
        /// A choice among options, usually with a reason.
        Decision = "decision",
        /// What one session, or a run of them, did and left open.
        Summary = "summary",
    }
}

vocabulary! {
    /// How a memory came in, from the most authority to the least. The entry point sets it.
    Origin, "origin" {
        /// The person asked for it to be saved.
        Direct = "direct",
        /// mem learned it from what the person typed or accepted.
        Auto = "auto",
        /// A model saved it.
        Agent = "agent",
        /// It came from a file that the person imported.
        Import = "import",
        /// mem read it off the project's own files.
        File = "file",
    }
}

vocabulary! {
    /// Whether a memory still holds.
    Status, "status" {
        /// It holds, and is recalled.
        Active = "active",
        /// A newer memory replaced it.
        Superseded = "superseded",
        /// It was put away, and can be restored.
        Archived = "archived",
    }
}

vocabulary! {
    /// How far a memory is relied on, from the most to the least.
    Trust, "trust" {
        /// The person asked for it, or vouched for it later.
        Confirmed = "confirmed",
        /// Nobody vouched for it, and nothing speaks against it.
        Likely = "likely",
        /// It can be found, but stays out of the briefing until it is repeated or confirmed.
        Doubtful = "doubtful",
    }
}

vocabulary! {
    /// What ended one version of a memory and began the next.
    Change, "change" {
        /// Its text or its other fields were changed.
        Edited = "edited",
        /// It was said again.
        Repeated = "repeated",
        /// The person vouched for it.
        Confirmed = "confirmed",
        /// A newer memory replaced it.
        Superseded = "superseded",
        /// It was put away.
        Archived = "archived",
        /// It was brought back.
        Restored = "restored",
        /// A sync joined it with a version from another machine.
        Merged = "merged",
    }
}

impl Change {
    /// The change that takes a memory from one status to another, or leaves it in the same.
    pub(crate) fn between(before: Status, after: Status) -> Self {
        match after {
            _ if after == before => Self::Edited,
            Status::Active => Self::Restored,
            Status::Archived => Self::Archived,
            Status::Superseded => Self::Superseded,
        }
    }
}

vocabulary! {
    /// Why memories need a person's eye, most pressing first.
    Problem, "problem" {
        /// A model or a teammate wants to retire something that the person said or accepted.
        Replacement = "replacement",
        /// Two memories may contradict each other.
        Conflict = "conflict",
        /// Two memories may say the same.
        Duplicate = "duplicate",
        /// A model saved it, and the person has not confirmed it.
        Unconfirmed = "unconfirmed",
        /// A teammate shared it, and the person has not accepted these words.
        Shared = "shared",
        /// The person has said it in several sessions, so it could be a pinned rule.
        Repeated = "repeated",
        /// It was learned unasked, and may not be meant to last.
        Doubtful = "doubtful",
        /// The files that it is bound to are gone.
        Stale = "stale",
        /// It is long enough to crowd others out of the budget.
        Overlong = "overlong",
    }
}

vocabulary! {
    /// What the person decided in a review.
    Verdict, "verdict" {
        /// The memories stay.
        Kept = "kept",
        /// They were not worth keeping, and captures like them are doubted from now on.
        Discarded = "discarded",
    }
}
