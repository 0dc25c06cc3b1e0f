//! Merging with a remote's latest commit: from its files to the engine, and back.

mod personal;
mod team;

use mem_core::sync::Synced;
use mem_core::{Context, Engine};

use super::git::FileChanges;
use super::snapshot::Snapshot;
use super::{Outgoing, SyncOptions, SyncReport};

/// One attempt at a merge. It reports what was skipped or held back, and leaves the counts to its caller.
pub(super) struct Merger<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) cx: &'a Context,
    pub(super) snapshot: &'a Snapshot,
    pub(super) options: &'a SyncOptions,
    pub(super) consent: &'a mut dyn FnMut(Outgoing<'_>) -> bool,
    pub(super) report: &'a mut SyncReport,
}

/// What the engine made of a snapshot, and the commit that would follow it.
pub(crate) struct Merge {
    pub(super) synced: Synced,
    pub(super) changes: FileChanges,
    /// Whether there is anything to push.
    pub(super) is_due: bool,
}
