//! What can go wrong in a sync, with the next step for each. No message holds credentials.

use std::io;
use std::path::PathBuf;

use mem_core::Project;

use super::SyncReport;
use super::git::Address;

/// Why a sync, or a change to the remotes, failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant's fields")]
pub enum Error {
    #[error(
        "the memories are in {server}, which shares them already; point your other machines at it, or sync from a MEM_HOME with no storage.url"
    )]
    OnServer { server: String },
    #[error("cannot read {}: {cause}; delete it, and give `mem sync` each address again", path.display())]
    RemoteList { path: PathBuf, cause: io::Error },
    #[error(
        "that is not the address of a git repository; give a URL or a path, as for `git clone`"
    )]
    Address,
    #[error("cannot fetch {url}: {cause}; check that `git ls-remote` reaches it")]
    Fetch { url: String, cause: String },
    #[error("cannot push to {url}: {cause}; check that you may write to it")]
    Push { url: String, cause: String },
    #[error("other machines kept pushing to {url}; sync again")]
    Contended { url: String },
    #[error("{url} {cause}; {hint}")]
    Unsuitable { url: String, cause: String, hint: &'static str },
    #[error(
        "{url} has the format {found}, and this mem knows up to {supported}, so nothing was changed; upgrade mem"
    )]
    NewerFormat { url: String, found: u64, supported: u64 },
    #[error("{file} in the team's remote is damaged; restore it with git")]
    Damaged { file: String },
    #[error("nothing was sent; `mem sync --team GIT_URL` shares this project alone")]
    Declined,
    #[error("{url} is empty, and is not filled unasked; run `mem sync`")]
    Emptied { url: String },
    #[error(
        "the project that is shared with {url} is unknown here; give `mem sync --team` that address in its folder"
    )]
    UnknownProject { url: String },
    #[error(
        "{name:?} is not the name of one project in the team's remote; give one of these: {}",
        list(projects)
    )]
    UnknownTeamProject { name: String, projects: Vec<Project> },
    #[error(transparent)]
    Storage(#[from] crate::Error),
    #[error(transparent)]
    Engine(#[from] mem_core::Error),
}

impl Error {
    /// For a repository that `is` something else than the sync was meant for.
    pub(super) fn unsuitable(url: &Address, is: &str, hint: &'static str) -> Self {
        Self::Unsuitable { url: url.to_string(), cause: format!("{is}, so nothing was sent"), hint }
    }
}

/// A sync that failed. What it had received by then stays.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct SyncFailure {
    /// Why it failed.
    pub cause: Error,
    /// What it did before that.
    pub report: Box<SyncReport>,
}

fn list(projects: &[Project]) -> String {
    Vec::from_iter(projects.iter().map(|it| format!("{} ({})", it.name, it.id))).join(", ")
}
