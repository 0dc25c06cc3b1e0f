//! Merging with a remote's latest commit: from its files to the engine, and back.

mod personal;
mod team;

use mem_core::{Context, Engine};

use super::snapshot::Snapshot;
use super::{Outgoing, SyncOptions, SyncReport};

/// One attempt at a merge, which gives what the engine made of the snapshot and the commit that would
/// follow it. It reports what was skipped or got no consent, and leaves the counts to its caller.
pub(super) struct Merger<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) cx: &'a Context,
    pub(super) snapshot: &'a Snapshot,
    pub(super) options: &'a SyncOptions,
    pub(super) consent: &'a mut dyn FnMut(Outgoing<'_>) -> bool,
    pub(super) report: &'a mut SyncReport,
}
