//! Where a memory holds: everywhere, or in one project.

use serde::{Deserialize, Serialize};

use super::id::{ProjectId, digest};

/// A body of work that has its own memories.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Project {
    /// What tells it from other projects.
    pub id: ProjectId,
    /// What people call it.
    pub name: String,
}

impl Project {
    /// A project whose id is already known.
    pub fn new(id: ProjectId, name: impl Into<String>) -> Self {
        Self { id, name: name.into() }
    }

    /// A project for a caller whose names are unique, so that the name can decide the id.
    pub fn named(name: &str) -> Self {
        Self::new(ProjectId::new(digest(&["project", name])), name)
    }
}

/// Where a memory holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "ScopeFields", from = "ScopeFields")]
pub enum Scope {
    /// In every project.
    Global,
    /// In this project alone.
    Project(Project),
}

impl Scope {
    /// The project, unless the scope is global.
    pub fn project(&self) -> Option<&Project> {
        match self {
            Self::Global => None,
            Self::Project(project) => Some(project),
        }
    }

    /// The project's id, unless the scope is global.
    pub fn project_id(&self) -> Option<&ProjectId> {
        self.project().map(|project| &project.id)
    }

    /// What stands for it in a digest.
    pub(crate) fn digest_part(&self) -> &str {
        self.project_id().map_or("", ProjectId::as_str)
    }

    /// `global` or `project`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Project(_) => "project",
        }
    }

    /// Whether this is the global scope.
    pub fn is_global(&self) -> bool {
        *self == Self::Global
    }
}

/// The scopes that a reader sees.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scopes {
    /// The global scope and every project.
    All,
    /// These: a project by its id, the global scope as `None`.
    Only(Vec<Option<ProjectId>>),
}

impl Scopes {
    /// This scope and no other.
    pub fn of(scope: &Scope) -> Self {
        Self::Only(vec![scope.project_id().cloned()])
    }

    /// Whether the project with this id, or the global scope for `None`, is among them.
    pub fn contains(&self, project: Option<&ProjectId>) -> bool {
        match self {
            Self::All => true,
            Self::Only(scopes) => scopes.iter().any(|scope| scope.as_ref() == project),
        }
    }
}

/// A scope as the three JSON fields of a memory.
#[derive(Serialize, Deserialize)]
struct ScopeFields {
    scope: String,
    project: Option<String>,
    project_id: Option<ProjectId>,
}

impl From<Scope> for ScopeFields {
    fn from(scope: Scope) -> Self {
        Self {
            scope: scope.as_str().to_owned(),
            project: scope.project().map(|project| project.name.clone()),
            project_id: scope.project_id().cloned(),
        }
    }
}

impl From<ScopeFields> for Scope {
    fn from(fields: ScopeFields) -> Self {
        let name = fields.project.unwrap_or_default();
        fields.project_id.map_or(Self::Global, |id| Self::Project(Project::new(id, name)))
    }
}
