//! Which project a folder belongs to.

mod changes;
mod kin;
mod remote;
mod repository;
mod resolve;
mod ssh;

use std::path::{Component, Path, PathBuf};

use mem_core::store::KnownProject;
use mem_core::{Engine, Landmarks, Project, ProjectId};

pub use self::changes::changed_since;
pub(crate) use self::kin::hint;
use self::repository::Repository;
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
    pub(crate) user_home: &'a Path,
    pub(crate) pace: Pace,
}

impl Locator<'_> {
    /// See [`Home::locate_session`](crate::Home::locate_session).
    pub(crate) fn locate(&mut self, folder: &Path, start: &Path) -> Result<Place, Error> {
        let (folder, start) = (platform::real_path(folder), platform::real_path(start));
        let mut ignored = self.ignore.covers(&folder)
            || Repository::around(&folder).is_some_and(|it| self.ignore.covers(it.main_folder()));
        let repository = self.repository_of(&folder, &start);
        let mut root = repository.as_ref().map_or(start, |repository| repository.root.clone());
        if let Some((top, known)) = self.once_around(&root)? {
            // A removed worktree is ignored if its main checkout is.
            ignored |= known.paths().any(|path| self.ignore.covers(Path::new(path)));
            root = top;
        }
        let main = repository.as_ref().map_or(&*root, Repository::main_folder);
        ignored |= self.ignore.covers(main);

        let name = main.file_name().unwrap_or(main.as_os_str()).to_string_lossy();
        let mut landmarks =
            Landmarks::new(name.strip_suffix(".git").unwrap_or(&name), main.to_string_lossy());
        let anchor = repository.as_ref().map_or(&root, |repository| &repository.common);
        landmarks.inode = platform::folder_identity(anchor);
        landmarks.is_repository = repository.is_some();
        let project = if ignored {
            self.engine.recognise(&landmarks)?.project
        } else {
            let project = self.identify(landmarks, repository.as_ref())?;
            // A failure is tried again next time, and matters only once a worktree is gone.
            let _ = repository.as_ref().map(|it| self.note_worktrees(it, &project));
            project
        };
        let branch = repository.as_ref().and_then(Repository::branch);
        Ok(Place { project, root, branch, ignored })
    }

    /// A session keeps its repository in any other that lies inside it. One in the home folder, as
    /// for dotfiles, is around every project, and keeps none.
    fn repository_of(&self, folder: &Path, start: &Path) -> Option<Repository> {
        let Some(first) = Repository::around(start) else { return Repository::around(folder) };
        let is_first = |it: &Repository| it.common == first.common;
        let around = Repository::outwards(folder).enumerate().find(|(_, it)| is_first(it));
        match around {
            Some((0, same)) => Some(same),
            Some((_, outer)) if outer.root != platform::real_path(self.user_home) => Some(outer),
            _ => Repository::around(folder).or(Some(first)),
        }
    }

    /// For a folder that is gone, the top of the project that went with it.
    fn once_around(&self, folder: &Path) -> Result<Option<(PathBuf, KnownProject)>, Error> {
        for top in folder.ancestors().take_while(|folder| !folder.exists()) {
            let known = self.engine.recognise(&Landmarks::new("", top.to_string_lossy()))?;
            if known.paths().next().is_some() {
                return Ok(Some((top.to_owned(), known)));
            }
        }
        Ok(None)
    }

    /// Transcripts outlast the worktrees that they name.
    fn note_worktrees(&mut self, repository: &Repository, project: &Project) -> Result<(), Error> {
        let Some(changed) = repository.worktrees_changed() else { return Ok(()) };
        let key = format!("{FOLDER_NOTE}{}", repository.own_file().display());
        let stamp = format!("{changed:?} {:?} {}", repository.root, project.id);
        if self.state.note::<String>(&key)?.as_ref() == Some(&stamp) {
            return Ok(());
        }
        self.engine.note_worktrees(project, &repository.worktrees())?;
        self.state.set_note(&key, &stamp)
    }

    /// Asks git only when the folder is new, or its remote or its root commit may have changed.
    fn identify(
        &mut self,
        mut landmarks: Landmarks,
        repository: Option<&Repository>,
    ) -> Result<Project, Error> {
        let key = format!("{FOLDER_NOTE}{}", landmarks.path);
        let settings = repository.map(|repository| repository.stamp(self.user_home));
        let inode = format!("{:?} ", landmarks.inode);
        let stamp = format!("{inode}{settings:?}");
        // A state that cannot be read or written stops nothing.
        if let Ok(Some((known, id))) = self.state.note::<(String, ProjectId)>(&key) {
            if known == stamp
                && let Some(project) = self.engine.project_by_id(&id)?
            {
                return Ok(project);
            }
            let is_same_folder = landmarks.inode.is_some() && known.starts_with(&inode);
            landmarks.former_id = is_same_folder.then_some(id);
        }
        let is_complete = match repository {
            Some(repository) => {
                let (known, patience) = (self.engine.projects()?, self.pace.lock_timeout());
                repository.ask_git(&mut landmarks, &known, self.user_home, patience)
            }
            None => true,
        };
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
