//! Sync through git: fetch, let the engine merge, commit on top, push, and start over if another
//! machine was quicker. `docs/sharing.md` describes the repository.

mod address;
mod fetched;
mod git;
mod layout;
mod personal;
mod record;
mod remotes;
mod session;
mod snapshot;
mod team;

use std::path::PathBuf;

pub(crate) use address::Address;
use fetched::Changes;
use mem_core::sync::Synced;
use mem_store::Environment;
pub(crate) use remotes::{Remote, Remotes};
pub(crate) use session::{Session, sweep};
pub(crate) use snapshot::Audience;

/// Starts the name of whatever lasts only as long as one sync.
const FETCHED: &str = "fetched-";

/// How the person wants a remote treated.
pub(crate) struct Options {
    pub(crate) consent: Consent,
    /// What a team's remote calls this project.
    pub(crate) project: Option<String>,
    /// Whether it is to move to this mem's format.
    pub(crate) upgrade: bool,
}

/// Whether a first push may go ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Consent {
    Given,
    Ask,
    /// Nobody is there to give it.
    Missing,
    /// Nothing is to leave this time, even if the project is shared already.
    Withheld,
}

/// What a sync did, up to where it failed.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) received: usize,
    pub(crate) erased: usize,
    pub(crate) queued: usize,
    pub(crate) sent: usize,
    pub(crate) removed: usize,
    /// Whether something stayed here for want of consent.
    pub(crate) is_held: bool,
    /// Whether it moved to this mem's format.
    pub(crate) has_moved: bool,
    /// That move, the first time that a field stayed here for want of it.
    pub(crate) offer: Option<String>,
    /// What was left out of the remote's files, and why.
    pub(crate) faults: Vec<String>,
}

/// One merge with a remote's latest commit.
struct Round {
    synced: Synced,
    changes: Changes,
    /// Whether there is anything to push.
    is_due: bool,
    /// Whether that must stay here.
    is_held: bool,
    faults: Vec<String>,
}

fn folder(environment: &Environment) -> PathBuf {
    environment.home.join("sync")
}
