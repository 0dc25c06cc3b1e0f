//! The remotes that this machine remembers, and how the last sync with each went.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use jiff::Timestamp;
use mem_core::{Memory, ProjectId};
use mem_store::Environment;
use serde::{Deserialize, Serialize};

use super::snapshot::FORMAT;
use super::{Address, Audience};
use crate::app::App;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Remotes {
    /// At most one personal remote, which comes first, and one team's for each project.
    pub(crate) current: Vec<Remote>,
    /// Forgotten and replaced ones, whose git history still holds what was sent.
    former: Vec<Remote>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Remote {
    pub(crate) url: Address,
    /// `None` for the personal one.
    pub(crate) team: Option<Team>,
    pub(crate) synced_at: Option<Timestamp>,
    /// Why the last sync failed, if it did.
    pub(crate) failure: Option<String>,
    /// Its format at the last sync, which it gets again if it is emptied.
    #[serde(default = "first_format")]
    pub(crate) format: u64,
    /// Whether the person has been told that it can move to a newer one.
    #[serde(default)]
    pub(super) is_move_offered: bool,
}

fn first_format() -> u64 {
    1
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Team {
    project: ProjectId,
    /// The project's id in the remote.
    pub(super) shared_as: Option<ProjectId>,
    /// The ids that the project had when the person agreed to share it.
    pub(super) approved: Vec<ProjectId>,
}

impl Remotes {
    pub(crate) fn load(environment: &Environment) -> Result<Self> {
        let path = path(environment);
        let read = || match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => std::io::Result::Ok(serde_json::from_slice(&bytes?)?),
        };
        read().map_err(|cause| {
            let path = path.display();
            anyhow!(
                "cannot read {path}: {cause}; delete it, and give `mem sync` each address again"
            )
        })
    }

    /// The file is its owner's alone, as an address may hold a password.
    pub(super) fn save(&self, environment: &Environment) -> Result<()> {
        let path = path(environment);
        let write = || -> Result<()> {
            let mut file = tempfile::Builder::new()
                .prefix(super::FETCHED)
                .tempfile_in(super::folder(environment))?;
            file.write_all(super::layout::pretty(self)?.as_bytes())?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Where the personal remote is listed, or that of the current project's team.
    pub(crate) fn position(&self, app: &App, audience: Audience) -> Option<usize> {
        let wanted = (audience == Audience::Team).then(|| app.place.project.id.clone());
        self.current.iter().position(|remote| remote.project(app) == wanted)
    }

    /// Lists `remote` in place of any that had its role, and returns the address that it displaces.
    pub(super) fn put(&mut self, app: &App, remote: &Remote) -> Option<Address> {
        let has_role = |other: &Remote| other.project(app) == remote.project(app);
        let is_same = |other: &Remote| has_role(other) && other.url.is_same(&remote.url);
        self.former.retain(|other| !is_same(other));
        if let Some(known) = self.current.iter_mut().find(|other| is_same(other)) {
            *known = remote.clone();
            return None;
        }
        let displaced = self.current.iter().position(has_role).map(|at| self.forget(at));
        self.current.push(remote.clone());
        self.current.sort_by_key(|remote| remote.team.is_some());
        displaced
    }

    pub(super) fn forget(&mut self, at: usize) -> Address {
        let remote = self.current.remove(at);
        let url = remote.url.without_secrets();
        self.former.push(Remote { url: url.clone(), failure: None, ..remote });
        url
    }

    /// What to tell a person who has erased `memories`, about each remote that may have had them.
    pub(crate) fn after_erasing(app: &App, memories: &[Memory]) -> Vec<String> {
        let remotes = match Self::load(&app.home.environment) {
            Ok(remotes) => remotes,
            Err(cause) => {
                return vec![format!("A remote's git history may still hold the text: {cause}")];
            }
        };
        // A global memory may have been a project's once.
        let may_hold = |remote: &&Remote| {
            memories.iter().any(|memory| {
                let own = memory.scope.project_id();
                remote.project(app).is_none_or(|project| own.is_none_or(|own| *own == project))
            })
        };
        let holders = remotes.current.iter().chain(&remotes.former).filter(may_hold);
        let mut lines = Vec::from_iter(holders.map(|Remote { url, .. }| {
            format!("If it was synced, the git history of {url} still holds the text.")
        }));
        let are_teammates = memories.iter().all(|memory| memory.author.is_some());
        let (teams, personal): (Vec<_>, Vec<_>) =
            remotes.current.iter().filter(may_hold).partition(|remote| remote.team.is_some());
        if are_teammates && !teams.is_empty() {
            lines.push("A teammate shared it, so the team keeps it.".to_owned());
        }
        if !personal.is_empty() || (!are_teammates && !teams.is_empty()) {
            lines.push("Run `mem sync` to pass the erasure on.".to_owned());
        }
        lines
    }
}

impl Remote {
    pub(crate) fn new(app: &App, url: Address, audience: Audience) -> Self {
        let project = app.place.project.id.clone();
        let team = Team { project, shared_as: None, approved: Vec::new() };
        Self {
            url,
            team: (audience == Audience::Team).then_some(team),
            synced_at: None,
            failure: None,
            format: FORMAT,
            is_move_offered: false,
        }
    }

    /// What an older format costs and how to leave it, if it has one.
    pub(crate) fn offer(&self) -> Option<String> {
        let flag = if self.team.is_some() { " --team" } else { "" };
        (self.format < FORMAT).then(|| {
            format!(
                "It has format {}, so hints, forbidden calls and end dates stay on this machine. \
                 Once no older mem uses it, run `mem sync{flag} --upgrade`.",
                self.format
            )
        })
    }

    pub(crate) fn audience(&self) -> Audience {
        if self.team.is_some() { Audience::Team } else { Audience::Personal }
    }

    /// The project that is shared there, by the id that it has now.
    pub(crate) fn project(&self, app: &App) -> Option<ProjectId> {
        let id = &self.team.as_ref()?.project;
        let now = app.home.engine.project_by_id(id).ok().flatten();
        Some(now.map_or_else(|| id.clone(), |now| now.id))
    }

    /// Whose it is, where it is and when it was last synced.
    pub(crate) fn describe(&self, app: &App) -> String {
        let project = self.project(app).and_then(|id| app.home.engine.project_by_id(&id).ok()?);
        let whose =
            project.map_or("personal".to_owned(), |project| format!("team of {}", project.name));
        let time =
            |at| app.cx.zone.to_datetime(at).strftime("last synced %Y-%m-%d %H:%M").to_string();
        format!(
            "{} ({whose}), {}",
            self.url,
            self.synced_at.map_or("never synced".to_owned(), time)
        )
    }
}

fn path(environment: &Environment) -> PathBuf {
    super::folder(environment).join("remotes.json")
}
