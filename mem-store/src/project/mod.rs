//! Which project a folder belongs to.

mod remote;
mod repository;

use std::path::{Component, Path, PathBuf};

use mem_core::{Engine, Landmarks, Project, ProjectId};
use repository::Repository;

use crate::config::Ignore;
use crate::pace::Pace;
use crate::{Error, State, platform};

/// The prefix of the state's notes on which project each folder was found to be.
const FOLDER_NOTE: &str = "folder:";

/// A folder's project, and where that is on this machine.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The project.
    pub project: Project,
    /// The top of this checkout, or the plain folder. A memory's files are relative to it.
    pub root: PathBuf,
    /// The git branch that is checked out.
    pub branch: Option<String>,
    /// Whether `capture.ignore` covers it.
    pub ignored: bool,
}

impl Place {
    /// The absolute `path` as a memory names it; `None` if it is outside the project.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let mut steps = Vec::new();
        for step in platform::real_path(path).strip_prefix(&self.root).ok()?.components() {
            match step {
                Component::ParentDir => drop(steps.pop()?),
                step => steps.push(step.as_os_str().to_string_lossy().into_owned()),
            }
        }
        Some(steps.join("/"))
    }
}

/// The main checkout of the repository around `folder`, or else the real path of `folder`.
pub fn main_folder(folder: &Path) -> PathBuf {
    let folder = platform::real_path(folder);
    Repository::around(&folder).map_or(folder, |repository| repository.main_folder().to_owned())
}

/// Finds the projects of folders, and registers the new ones.
pub(crate) struct Locator<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) state: &'a State,
    pub(crate) ignore: &'a Ignore,
    pub(crate) pace: Pace,
}

impl Locator<'_> {
    /// The repository around `folder`, or else that around `start`, or else `start` itself.
    pub(crate) fn locate(&mut self, folder: &Path, start: &Path) -> Result<Place, Error> {
        let (folder, start) = (platform::real_path(folder), platform::real_path(start));
        let repository = Repository::around(&folder).or_else(|| Repository::around(&start));
        let root = repository.as_ref().map_or(start, |repository| repository.root.clone());
        let main = repository.as_ref().map_or(&*root, Repository::main_folder);
        let ignored = self.ignore.covers(&folder) || self.ignore.covers(main);

        let name = main.file_name().unwrap_or(main.as_os_str()).to_string_lossy();
        let mut landmarks =
            Landmarks::new(name.strip_suffix(".git").unwrap_or(&name), main.to_string_lossy());
        let anchor = repository.as_ref().map_or(&root, |repository| &repository.common);
        landmarks.inode = anchor.metadata().ok().as_ref().and_then(platform::folder_identity);
        landmarks.is_repository = repository.is_some();
        let project = if ignored {
            self.engine.recognise(&landmarks)?.project
        } else {
            self.identify(landmarks, repository.as_ref())?
        };
        let branch = repository.as_ref().and_then(Repository::branch);
        Ok(Place { project, root, branch, ignored })
    }

    /// Asks git only when the folder is new, or its remote or its root commit may have changed.
    fn identify(
        &mut self,
        mut landmarks: Landmarks,
        repository: Option<&Repository>,
    ) -> Result<Project, Error> {
        let key = format!("{FOLDER_NOTE}{}", landmarks.path);
        let stamp = format!("{:?} {:?}", landmarks.inode, repository.map(Repository::stamp));
        // The note only saves time, so a state that cannot be read or written stops nothing.
        if let Ok(Some((known, id))) = self.state.note::<(String, ProjectId)>(&key)
            && known == stamp
            && let Some(project) = self.engine.project_by_id(&id)?
        {
            return Ok(project);
        }
        let is_complete = repository
            .is_none_or(|repository| repository.ask_git(&mut landmarks, self.pace.lock_timeout()));
        match self.engine.identify(&landmarks) {
            Ok(project) => {
                if is_complete {
                    let _ = self.state.set_note(&key, &(stamp, &project.id));
                }
                Ok(project)
            }
            // A store that cannot be written now can still be read.
            Err(_) => Ok(self.engine.recognise(&landmarks)?.project),
        }
    }
}

/// Drops the notes on folders that no longer exist.
pub(crate) fn prune_notes(state: &State) -> Result<(), Error> {
    let notes = state.notes::<serde::de::IgnoredAny>(FOLDER_NOTE)?;
    let mut gone = notes.iter().filter(|(path, _)| !Path::new(path).exists());
    gone.try_for_each(|(path, _)| state.remove_note(&format!("{FOLDER_NOTE}{path}")))
}
