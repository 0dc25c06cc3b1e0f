//! Sync through a git repository, with the person's other machines or with a team.
//!
//! [`Home::syncer`](crate::Home::syncer) is the way in. A sync fetches the latest commit, lets the
//! engine merge it, and pushes the result as the next commit. It starts over if another machine was
//! quicker, and completes one that was cut short. It runs the `git` on `PATH`.

mod error;
mod git;
mod layout;
mod memory_file;
mod merge;
mod remote;
mod remote_list;
mod snapshot;
mod syncer;
mod unsent;

use std::time::Duration;

use mem_core::Project;
use mem_core::sync::Shared;

pub use self::error::{Error, SyncFailure};
pub use self::remote::{Audience, Remote};
pub(crate) use self::remote_list::{RemoteList, forget, lock, sweep, try_lock};
pub use self::syncer::Syncer;
pub use self::unsent::Unsent;

/// How a sync treats its remote. By default it receives and sends, and git asks nothing.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Send nothing. What a team would have got is still shown, as an [`Outgoing`].
    pub receive_only: bool,
    /// Move the remote to this mem's format, which an older mem refuses.
    pub upgrade: bool,
    /// The name or id of this project in a team's remote, where mem cannot tell.
    pub team_project: Option<String>,
    /// Let git and ssh ask for credentials on the terminal.
    pub git_may_prompt: bool,
    /// Nobody is there: git may open no terminal and no dialog, and is stopped after this long.
    pub unattended: Option<Duration>,
}

/// What is about to leave this machine, and needs the person's consent.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Outgoing<'a> {
    /// All of their memories, to a repository that is still empty and may be meant for a team.
    #[non_exhaustive]
    Personal {
        /// How many there are.
        count: usize,
    },
    /// A project's memories, to a team. Consent also covers what the project gains later, until
    /// another project is merged into it.
    #[non_exhaustive]
    Team {
        /// The memories, as the team would get them.
        memories: &'a [Shared],
        /// The name under which they are shared.
        author: &'a str,
        /// As in [`SyncReport::other_projects`].
        other_projects: &'a [Project],
    },
}

/// What a sync did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SyncReport {
    /// How many memories were added or changed here.
    pub received: usize,
    /// How many were erased here.
    pub erased: usize,
    /// How many pairs were queued for review.
    pub queued: usize,
    /// How many memories were added to the remote, or changed there.
    pub sent: usize,
    /// How many were removed there. Its git history still holds them.
    pub removed: usize,
    /// Whether something stayed here, for want of consent or by [`SyncOptions::receive_only`].
    pub held_back: bool,
    /// Whether the remote moved to this mem's format.
    pub upgraded: bool,
    /// The remote's format, the first time that a field stays here because that is too old for it.
    pub outdated_format: Option<u64>,
    /// The address of the remote whose place this one took.
    pub replaced: Option<String>,
    /// The projects in a team's remote, if none of them is known to be this one.
    pub other_projects: Vec<Project>,
    /// Each file or memory of the remote that was not taken in, and why.
    pub skipped: Vec<String>,
}
