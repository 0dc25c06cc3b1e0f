//! What is exchanged with other machines and with a team, however it is carried.
//!
//! A caller reads the remote's copy, hands it to [`Engine::sync`](crate::Engine::sync) or
//! [`Engine::sync_team`](crate::Engine::sync_team), and writes it back unless another machine has
//! written in between. Then, as after a crash, it starts over.

mod format;
mod lineage;
mod merge;
mod shared;
mod traces;

use std::collections::BTreeMap;

pub use lineage::Lineage;
pub(crate) use merge::{Merged, merge};
pub use shared::{Removal, Shared, TeamReplica};
pub(crate) use traces::{quotes_any, remove_traces, wordings};

use crate::store::{Flag, KnownProject, Tombstone};
use crate::{Invalid, MemoryId, ProjectId};

/// All that one person's machines have in common.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Replica {
    /// The projects, each with the aliases that mean the same on every machine.
    pub projects: BTreeMap<ProjectId, KnownProject>,
    /// The memories.
    pub memories: BTreeMap<MemoryId, Lineage>,
    /// The erasures, the excluded sessions, and the marks of what was exchanged with teams.
    pub tombstones: Vec<Tombstone>,
    /// The review's questions and verdicts.
    pub flags: Vec<Flag>,
    /// Whether an older mem shares it, so that what format 2 added must stay out of it.
    #[doc(hidden)]
    pub is_format_1: bool,
}

/// What a sync did.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Synced {
    /// How many memories were added or changed here.
    pub received: usize,
    /// How many were erased here.
    pub erased: usize,
    /// How many pairs were queued for review.
    pub queued: usize,
    /// The memories that were added to the replica, or changed in it.
    pub sent: Vec<MemoryId>,
    /// The memories that were taken out of the replica.
    pub removed: Vec<MemoryId>,
    /// Whether some fields stayed here, as the replica is of format 1.
    #[doc(hidden)]
    pub is_partial: bool,
    /// The memories of the replica that the write gate refused. They stay there as they are.
    pub refused: BTreeMap<MemoryId, Invalid>,
}
