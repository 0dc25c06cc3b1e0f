//! One remote, and what this machine remembers of it.

use jiff::Timestamp;
use mem_core::{Engine, Project, ProjectId};
use serde::{Deserialize, Serialize};

use super::git::Address;
use super::layout::FORMAT;
use crate::Place;

/// Whom a remote is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Audience {
    /// One person's machines, which exchange everything.
    Personal,
    /// A team, which exchanges one project's facts, decisions and rules.
    Team,
}

impl Audience {
    /// The project that a remote for this audience shares, as seen from `place`.
    pub(super) fn project(self, place: Option<&Place>) -> Option<&ProjectId> {
        place.filter(|_| self == Self::Team).map(|place| &place.project.id)
    }
}

/// A git repository to sync with. A home has at most one personal remote, and one team's for each project.
#[derive(Debug, Clone)]
pub struct Remote {
    pub(super) record: RemoteRecord,
    project: Option<Project>,
}

impl Remote {
    /// Its address, without any credentials.
    pub fn url(&self) -> String {
        self.record.url.to_string()
    }

    /// Whom it is for.
    pub fn audience(&self) -> Audience {
        self.record.audience()
    }

    /// The project that is shared there; `None` for the personal remote.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// When the last sync that succeeded began.
    pub fn synced_at(&self) -> Option<Timestamp> {
        self.record.synced_at
    }

    /// Why the last sync failed, if it did.
    pub fn failure(&self) -> Option<&str> {
        self.record.failure.as_deref()
    }

    /// Its format at the last sync.
    pub fn format(&self) -> u64 {
        self.record.format
    }

    /// Whether that is older than this mem's, so that the newer fields of a memory stay here.
    pub fn is_upgradable(&self) -> bool {
        self.record.format < FORMAT
    }
}

/// A remote in `remotes.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct RemoteRecord {
    pub(super) url: Address,
    /// `None` for the personal one.
    pub(super) team: Option<TeamRecord>,
    pub(super) synced_at: Option<Timestamp>,
    pub(super) failure: Option<String>,
    /// It gets this format again if it is emptied.
    #[serde(default = "first_format")]
    pub(super) format: u64,
    /// Whether a report has named its format as outdated.
    #[serde(default)]
    pub(super) is_move_offered: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TeamRecord {
    pub(super) project: ProjectId,
    /// The project's id in the remote.
    pub(super) shared_as: Option<ProjectId>,
    /// The ids that the project had when the person agreed to share it.
    pub(super) approved: Vec<ProjectId>,
}

impl RemoteRecord {
    /// The team's remote of `project`, or without one, the personal remote.
    pub(super) fn new(url: Address, project: Option<ProjectId>) -> Self {
        let team = project.map(|project| TeamRecord { project, shared_as: None, approved: vec![] });
        Self { url, team, synced_at: None, failure: None, format: FORMAT, is_move_offered: false }
    }

    pub(super) fn to_remote(&self, engine: &Engine) -> Remote {
        Remote { record: self.clone(), project: self.project(engine) }
    }

    pub(super) fn audience(&self) -> Audience {
        if self.team.is_some() { Audience::Team } else { Audience::Personal }
    }

    /// Whether the two are states of one record.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.first_project() == other.first_project() && self.url.is_same(&other.url)
    }

    /// The id that the shared project had when this was made.
    pub(super) fn first_project(&self) -> Option<&ProjectId> {
        self.team.as_ref().map(|team| &team.project)
    }

    /// The id that the shared project has now, which a merge of projects changes.
    pub(super) fn project_id(&self, engine: &Engine) -> Option<ProjectId> {
        self.project(engine).map(|project| project.id)
    }

    /// One that the store does not know goes by its id.
    pub(super) fn project(&self, engine: &Engine) -> Option<Project> {
        let id = &self.team.as_ref()?.project;
        let known = engine.project_by_id(id).ok().flatten();
        Some(known.unwrap_or_else(|| Project::new(id.clone(), id.as_str())))
    }
}

fn first_format() -> u64 {
    1
}
