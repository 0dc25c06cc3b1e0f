//! Merging with a team's remote: from the files of one of its projects to the engine, and back.

use mem_core::store::KnownProject;
use mem_core::sync::{Shared, TeamReplica};
use mem_core::{Context, Engine, MemoryId, Project, ProjectId};

use super::git::FileChanges;
use super::layout::{FileKind, pretty, read_project, write_project};
use super::remote::TeamRecord;
use super::snapshot::{Merge, Snapshot};
use super::{Error, Outgoing, SyncOptions, SyncReport};

pub(super) struct TeamMerge<'a> {
    pub(super) ours: KnownProject,
    pub(super) author: &'a str,
    pub(super) options: &'a SyncOptions,
}

impl TeamMerge<'_> {
    pub(super) fn merge(
        &self,
        engine: &mut Engine,
        cx: &Context,
        snapshot: &Snapshot,
        team: &mut TeamRecord,
        consent: &mut dyn FnMut(Outgoing<'_>) -> bool,
        report: &mut SyncReport,
    ) -> Result<Merge, Error> {
        let mut projects = Vec::new();
        let is_project = |kind: &FileKind| matches!(kind, FileKind::Project(_));
        let mut skipped = snapshot.read(is_project, |kind, text| {
            if let FileKind::Project(id) = kind {
                projects.push(read_project(id, text)?);
            }
            Ok(())
        })?;
        let theirs = self.counterpart(&projects, team)?;
        team.shared_as = theirs.map(|theirs| theirs.project.id.clone());
        report.other_projects = if theirs.is_none() { plain(&projects) } else { Vec::new() };
        let mut project = self.ours.portable();
        if let Some(theirs) = theirs {
            project.project = theirs.project.clone();
            project.aliases.extend_from_slice(&theirs.aliases);
        }
        let (project, id) = (project.portable(), &project.project.id);

        let mut replica = read(snapshot, id, &mut skipped)?;
        report.skipped = skipped;
        let removed = replica.removed.clone();
        let mut cx = cx.clone();
        cx.project = Some(self.ours.project.clone());
        let synced = engine.sync_team(&cx, self.author, &mut replica)?;

        let path = |memory: &MemoryId| FileKind::Memory(Some(id.clone()), memory.clone()).path();
        let leaving = Vec::from_iter(synced.sent.iter().map(|id| replica.memories[id].clone()));
        let mut changes: FileChanges = synced.removed.iter().map(|id| (path(id), None)).collect();
        changes.extend(leaving.iter().map(|shared| (path(&shared.id), Some(pretty(shared)))));
        if replica.removed != removed {
            changes.insert(FileKind::Removed(id.clone()).path(), Some(pretty(&replica.removed)));
        }
        if !leaving.is_empty() && theirs != Some(&project) {
            changes.insert(FileKind::Project(id.clone()).path(), Some(write_project(&project)));
        }
        let (author, other_projects) = (self.author, &report.other_projects[..]);
        let ask = || consent(Outgoing::Team { memories: &leaving, author, other_projects });
        let is_due = !changes.is_empty();
        report.held_back = is_due && !self.may_send(team, &leaving, ask);
        Ok(Merge { synced, changes, is_due })
    }

    /// The remote's project that is ours, if it has one yet.
    fn counterpart<'a>(
        &self,
        projects: &'a [KnownProject],
        team: &mut TeamRecord,
    ) -> Result<Option<&'a KnownProject>, Error> {
        let is_remembered = |it: &&KnownProject| Some(&it.project.id) == team.shared_as.as_ref();
        let Some(name) = &self.options.team_project else {
            return Ok(projects
                .iter()
                .find(is_remembered)
                .or_else(|| self.ours.counterpart(projects)));
        };
        let is_named =
            |it: &&KnownProject| it.project.name == *name || it.project.id.as_str() == name;
        let [found] = projects.iter().filter(is_named).collect::<Vec<_>>()[..] else {
            return Err(Error::UnknownTeamProject {
                name: name.clone(),
                projects: plain(projects),
            });
        };
        if !is_remembered(&found) {
            team.approved.clear();
        }
        Ok(Some(found))
    }

    /// The person is asked until they have agreed to share this project there, and again once
    /// another project has been merged into it. When nothing is to leave, they are only shown it.
    fn may_send(
        &self,
        team: &mut TeamRecord,
        leaving: &[Shared],
        ask: impl FnOnce() -> bool,
    ) -> bool {
        let ids: Vec<ProjectId> = self.ours.ids().collect();
        let is_preview = self.options.receive_only;
        let is_approved = !is_preview && ids.iter().all(|id| team.approved.contains(id));
        if leaving.is_empty() || is_approved {
            return !is_preview;
        }
        let agrees = ask() && !is_preview;
        if agrees {
            team.approved = ids;
        }
        agrees
    }
}

fn read(
    snapshot: &Snapshot,
    project: &ProjectId,
    skipped: &mut Vec<String>,
) -> Result<TeamReplica, Error> {
    let (mut replica, removed) = (TeamReplica::default(), FileKind::Removed(project.clone()));
    replica.is_format_1 = snapshot.is_format_1();
    let mut is_whole = !snapshot.kinds().any(|kind| kind == removed);
    let is_ours = |kind: &FileKind| {
        *kind == removed || matches!(kind, FileKind::Memory(Some(id), _) if id == project)
    };
    skipped.extend(snapshot.read(is_ours, |kind, text| {
        if let FileKind::Memory(_, id) = kind {
            let shared: Shared = serde_json::from_str(text)?;
            if shared.id != *id {
                return Err("its id is not that of its path".into());
            }
            replica.memories.insert(id.clone(), shared);
        } else {
            (replica.removed, is_whole) = (serde_json::from_str(text)?, true);
        }
        Ok(())
    })?);
    // Going on would write the file anew, and teammates who had not yet read it would keep what was erased.
    if is_whole { Ok(replica) } else { Err(Error::Damaged { file: removed.path() }) }
}

fn plain(projects: &[KnownProject]) -> Vec<Project> {
    projects.iter().map(|known| known.project.clone()).collect()
}
