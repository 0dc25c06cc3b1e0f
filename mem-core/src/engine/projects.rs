//! Telling which project a folder is, and joining two that were taken for different ones.

use super::{Engine, WritePlan};
use crate::language::one_line;
use crate::memory::files::is_absolute;
use crate::memory::id::digest;
use crate::store::{Filter, KnownProject, Page};
use crate::{Change, Context, Error, Project, ProjectId, Scope, Scopes, Status};

pub(super) const ID: &str = "id:";
const PATH: &str = "path:";
const FORMER_PATH: &str = "was:";
const INODE: &str = "inode:";
pub(super) const REMOTE: &str = "remote:";
pub(super) const ROOT: &str = "root:";

/// What is known about a project's folder.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landmarks {
    /// What to call the project if it is new.
    pub name: String,
    /// The real path of its main checkout, or of the plain folder.
    pub path: String,
    /// What the file system knows the repository or the folder by, wherever it is moved.
    pub inode: Option<String>,
    /// Whether it is a git repository.
    pub is_repository: bool,
    /// Its remote, normalised.
    pub remote: Option<String>,
    /// Other spellings of that remote, such as by an SSH alias, under which it may be known.
    pub other_remotes: Vec<String>,
    /// Its root commit.
    pub root: Option<String>,
    /// The id that this very folder had before, perhaps in another store.
    pub former_id: Option<ProjectId>,
}

impl Landmarks {
    /// A plain folder.
    pub fn new(name: impl Into<String>, path: impl Into<String>) -> Self {
        Self { name: name.into(), path: path.into(), ..Self::default() }
    }

    /// Whether nothing but the path is known, as of a folder that no longer exists.
    fn is_gone(&self) -> bool {
        self.inode.is_none() && !self.is_repository
    }

    /// The strongest across machines first.
    fn aliases(&self) -> Vec<String> {
        let marks =
            [(ROOT, self.root.as_ref()), (INODE, self.inode.as_ref()), (PATH, Some(&self.path))];
        let marks = marks.into_iter().filter_map(|(sort, value)| Some((sort, value?)));
        let remotes = self.remotes().map(|remote| (REMOTE, remote));
        remotes.chain(marks).map(|(sort, value)| format!("{sort}{value}")).collect()
    }

    /// The other ids by which an export may name it.
    fn other_ids(&self) -> impl Iterator<Item = ProjectId> {
        let id_of = |remote| ProjectId::new(digest(&[&format!("{REMOTE}{remote}")]));
        self.former_id.iter().cloned().chain(self.other_remotes.iter().map(id_of))
    }

    fn remotes(&self) -> impl Iterator<Item = &String> {
        self.remote.iter().chain(&self.other_remotes)
    }
}

impl Engine {
    /// The project with these landmarks, which is recorded if it is new. When unsure, it is new.
    pub fn identify(&mut self, landmarks: &Landmarks) -> Result<Project, Error> {
        self.commit(jiff::Timestamp::UNIX_EPOCH, |engine, plan| {
            let known = engine.recognise(landmarks)?;
            if landmarks.is_gone() && known.paths().next().is_some() {
                return Ok(known.project);
            }
            let aliases = landmarks.aliases();
            let is_repointed = !known.remotes().any(|had| landmarks.remotes().any(|it| it == had));
            for alias in aliases.iter().filter(|alias| !known.aliases.contains(alias)) {
                // A path is one project's at a time, and so is a checkout that is pointed at another remote.
                if alias.starts_with(PATH) {
                    for holder in engine.store.projects(Some(alias))? {
                        plan.unlink(&holder.project, alias);
                    }
                    if let Some(path) = known.moved_from(landmarks) {
                        plan.unlink(&known.project, &format!("{PATH}{path}"));
                        plan.link(&known.project, &format!("{FORMER_PATH}{path}"));
                    }
                } else if alias.starts_with(REMOTE) && is_repointed {
                    for former in known.remotes() {
                        plan.unlink(&known.project, &format!("{REMOTE}{former}"));
                    }
                }
                plan.register(&known.project);
                plan.link(&known.project, alias);
            }
            for id in landmarks.other_ids() {
                if engine.project_by_id(&id)?.is_none() {
                    plan.link(&known.project, &id_alias(&id));
                }
            }
            Ok(known.project)
        })
    }

    /// The project that [`Engine::identify`] would give, without recording anything.
    pub fn recognise(&self, landmarks: &Landmarks) -> Result<KnownProject, Error> {
        let holders = |sort: &str, value: Option<&String>| match value {
            Some(value) => self.store.projects(Some(&format!("{sort}{value}"))),
            None => Ok(Vec::new()),
        };
        // Two repositories made from one template have the same root and different remotes.
        let mut same_root = holders(ROOT, landmarks.root.as_ref())?;
        same_root.retain(|known| landmarks.remote.is_none() || !known.has(REMOTE));
        // A path can come to hold something else. One that holds nothing is what it last was, as
        // old transcripts still name it.
        let is_gone = landmarks.is_gone();
        let mut same_path = holders(PATH, Some(&landmarks.path))?;
        same_path.retain(|known| is_gone || !(known.has(REMOTE) || known.has(ROOT)));
        // Where two spellings were taken for two projects, a clone goes with its own spelling.
        let mut candidates = vec![holders(INODE, landmarks.inode.as_ref())?];
        for remote in landmarks.other_remotes.iter().chain(&landmarks.remote) {
            candidates.push(holders(REMOTE, Some(remote))?);
            candidates.push(holders(REMOTE, Some(&portable_remote(remote)))?);
        }
        let once_here = holders(FORMER_PATH, is_gone.then_some(&landmarks.path))?;
        candidates.extend([same_root, same_path, once_here]);
        if let Some(mut found) = candidates.into_iter().find(|found| found.len() == 1) {
            return Ok(found.remove(0));
        }
        for id in landmarks.other_ids() {
            let named = self.store.projects(Some(&id_alias(&id)))?.pop();
            if let Some(imported) = named.filter(KnownProject::came_by_import) {
                return Ok(imported);
            }
        }
        // The id follows from the strongest alias, so that processes and machines agree without talking.
        let aliases = landmarks.aliases();
        let mut id = ProjectId::new(digest(&[&aliases[0]]));
        while let Some(taken) = self.store.projects(Some(&id_alias(&id)))?.pop() {
            let has = |alias| taken.aliases.contains(alias);
            let has_remote = landmarks.remote.is_some() && has(&aliases[0]);
            if taken.came_by_import() || has_remote || aliases.iter().all(has) {
                return Ok(taken);
            }
            id = ProjectId::new(digest(&[id.as_str(), &aliases.concat()]));
        }
        Ok(KnownProject::new(Project::new(id, one_line(&landmarks.name)), Vec::new()))
    }

    /// Records the folders of a project's worktrees, by which it is recognised once they are gone.
    #[doc(hidden)]
    pub fn note_worktrees(&mut self, project: &Project, paths: &[String]) -> Result<(), Error> {
        self.commit(jiff::Timestamp::UNIX_EPOCH, |engine, plan| {
            for alias in paths.iter().map(|path| format!("{FORMER_PATH}{path}")) {
                for holder in engine.store.projects(Some(&alias))? {
                    plan.unlink(&holder.project, &alias);
                }
                plan.link(project, &alias);
            }
            Ok(())
        })
    }

    /// The projects that have one of this one's remotes, itself among them.
    #[doc(hidden)]
    pub fn projects_sharing_a_remote(&self, id: &ProjectId) -> Result<Vec<KnownProject>, Error> {
        let mut sharing = Vec::new();
        for remote in self.store.projects(Some(&id_alias(id)))?.iter().flat_map(|it| it.remotes()) {
            sharing.extend(self.store.projects(Some(&format!("{REMOTE}{remote}")))?);
        }
        Ok(sharing)
    }

    /// Every project that has been seen.
    pub fn projects(&self) -> Result<Vec<KnownProject>, Error> {
        Ok(self.store.projects(None)?)
    }

    /// The project that has this id now, which after a merge is another than at first.
    pub fn project_by_id(&self, id: &ProjectId) -> Result<Option<Project>, Error> {
        Ok(self.store.projects(Some(&id_alias(id)))?.pop().map(|known| known.project))
    }

    /// What has become of a project's id through merges. `None` is the global scope.
    pub(super) fn current_id(&self, id: Option<&ProjectId>) -> Result<Option<ProjectId>, Error> {
        let Some(id) = id else { return Ok(None) };
        Ok(Some(self.project_by_id(id)?.map_or_else(|| id.clone(), |project| project.id)))
    }

    /// The one project that has this name, or whose id starts with this.
    pub fn find_project(&self, name: &str) -> Result<Project, Error> {
        let all = self.projects()?.into_iter().map(|known| known.project);
        let (mut found, mut others): (Vec<_>, Vec<_>) =
            all.partition(|project| project.name == name);
        if found.is_empty() && !name.is_empty() {
            others.retain(|project| project.id.as_str().starts_with(name));
            found = others;
        }
        match found.len() {
            1 => Ok(found.remove(0)),
            count => Err(Error::UnknownProject { name: name.to_owned(), count }),
        }
    }

    /// Moves the memories and the aliases of `from` to `into`, and returns how many memories moved.
    /// One that `into` has already is archived.
    pub fn merge_projects(
        &mut self,
        cx: &Context,
        from: &Project,
        into: &Project,
    ) -> Result<usize, Error> {
        if from.id == into.id {
            return Ok(0);
        }
        let filter = Filter::with_retired(Scopes::Only(vec![Some(from.id.clone())]));
        let why = format!("the project {} was merged into {}", from.id, into.id);
        self.commit(cx.now, |engine, plan| {
            let moving = engine.store.list(&filter, Page::ALL)?;
            for stored in &moving {
                let memory = plan.change(stored, Change::Edited, Some(&why));
                memory.scope = Scope::Project(into.clone());
                if memory.is_active() && !engine.twins(memory, 1)?.is_empty() {
                    memory.status = Status::Archived;
                }
            }
            plan.register(into);
            let known = engine.store.projects(Some(&id_alias(&from.id)))?;
            for alias in known.iter().flat_map(|known| &known.aliases) {
                plan.unlink(from, alias);
                plan.link(into, alias);
            }
            Ok(moving.len())
        })
    }
}

impl WritePlan {
    /// Makes `project` known by its id.
    pub(super) fn register(&mut self, project: &Project) {
        self.link(project, &id_alias(&project.id));
    }

    pub(super) fn link(&mut self, project: &Project, alias: &str) {
        self.batch.link.push((project.clone(), alias.to_owned()));
    }

    fn unlink(&mut self, project: &Project, alias: &str) {
        self.batch.unlink.push((project.id.clone(), alias.to_owned()));
    }
}

pub(super) fn id_alias(id: &ProjectId) -> String {
    format!("{ID}{id}")
}

/// A remote as other machines are told of it. One that is a folder becomes a digest, as no path leaves.
pub(super) fn portable_remote(remote: &str) -> String {
    let is_folder = is_absolute(remote) || remote.contains('\\');
    if is_folder { digest(&[remote]) } else { remote.to_owned() }
}

impl KnownProject {
    /// Its only folder, if that is the very one which `landmarks` finds at another path.
    fn moved_from(&self, landmarks: &Landmarks) -> Option<&str> {
        let is_same_folder =
            self.aliases.contains(&format!("{INODE}{}", landmarks.inode.as_ref()?));
        self.paths().next().filter(|_| is_same_folder && self.paths().count() == 1)
    }

    /// Whether it has only been named, and never seen.
    fn came_by_import(&self) -> bool {
        self.aliases.iter().all(|alias| alias.starts_with(ID))
    }

    /// Whether it has an alias of this sort.
    pub(super) fn has(&self, sort: &str) -> bool {
        self.aliases.iter().any(|alias| alias.starts_with(sort))
    }

    /// Its id, and those of the projects that were merged into it.
    pub fn ids(&self) -> impl Iterator<Item = ProjectId> {
        self.aliases.iter().filter_map(|alias| alias.strip_prefix(ID)).map(ProjectId::new)
    }

    /// The folders in which it has been seen.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.aliases.iter().filter_map(|alias| alias.strip_prefix(PATH))
    }

    /// Its remotes, normalised.
    pub fn remotes(&self) -> impl Iterator<Item = &str> {
        self.aliases.iter().filter_map(|alias| alias.strip_prefix(REMOTE))
    }
}
