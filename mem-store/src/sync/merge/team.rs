//! A team's remote, of which one project is ours.

use mem_core::store::KnownProject;
use mem_core::sync::{Shared, Synced, TeamReplica};
use mem_core::{MemoryId, Project, ProjectId};

use super::Merger;
use crate::sync::git::FileChanges;
use crate::sync::layout::{FileKind, pretty, read_project, write_project};
use crate::sync::remote::TeamRecord;
use crate::sync::{Error, Outgoing};

impl Merger<'_> {
    pub(crate) fn team(
        mut self,
        ours: &KnownProject,
        author: &str,
        team: &mut TeamRecord,
    ) -> Result<(Synced, FileChanges), Error> {
        let mut projects = Vec::new();
        let is_project = |kind: &FileKind| matches!(kind, FileKind::Project(_));
        self.report.skipped = self.snapshot.read(is_project, |kind, text| {
            if let FileKind::Project(id) = kind {
                projects.push(read_project(id, text)?);
            }
            Ok(())
        })?;
        let is_remembered = |it: &&KnownProject| Some(&it.project.id) == team.shared_as.as_ref();
        let theirs = match &self.options.team_project {
            Some(name) => Some(named(&projects, name)?),
            None => projects.iter().find(is_remembered).or_else(|| ours.counterpart(&projects)),
        };
        if self.options.team_project.is_some() && !theirs.iter().any(is_remembered) {
            team.approved.clear();
        }
        team.shared_as = theirs.map(|theirs| theirs.project.id.clone());
        self.report.other_projects = if theirs.is_none() { plain(&projects) } else { Vec::new() };
        let mut project = ours.portable();
        if let Some(theirs) = theirs {
            project.project = theirs.project.clone();
            project.aliases.extend_from_slice(&theirs.aliases);
        }
        let (project, id) = (project.portable(), &project.project.id);

        let mut replica = self.read_team(id)?;
        let removed = replica.removed.clone();
        let mut cx = self.cx.clone();
        cx.project = Some(ours.project.clone());
        let synced = self.engine.sync_team(&cx, author, &mut replica)?;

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

        // The person is asked until they have agreed to share this project there, and again once
        // another project has been merged into it. A preview only shows them what would leave.
        let is_preview = self.options.receive_only;
        let is_approved = !is_preview && ours.ids().all(|id| team.approved.contains(&id));
        if !leaving.is_empty() && !is_approved {
            let other_projects = &self.report.other_projects[..];
            let outgoing = Outgoing::Team { memories: &leaving, author, other_projects };
            self.report.held_back = !(self.consent)(outgoing) || is_preview;
            if !self.report.held_back {
                team.approved = ours.ids().collect();
            }
        }
        Ok((synced, changes))
    }

    fn read_team(&mut self, project: &ProjectId) -> Result<TeamReplica, Error> {
        let (mut replica, removed) = (TeamReplica::default(), FileKind::Removed(project.clone()));
        replica.is_format_1 = self.snapshot.is_format_1();
        let mut is_whole = !self.snapshot.kinds().any(|kind| kind == removed);
        let is_ours = |kind: &FileKind| {
            *kind == removed || matches!(kind, FileKind::Memory(Some(id), _) if id == project)
        };
        self.report.skipped.extend(self.snapshot.read(is_ours, |kind, text| {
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
}

/// The one of `projects` that has this name or id.
fn named<'a>(projects: &'a [KnownProject], name: &str) -> Result<&'a KnownProject, Error> {
    let is_named = |it: &&KnownProject| it.project.name == name || it.project.id.as_str() == name;
    match projects.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [found] => Ok(found),
        _ => Err(Error::UnknownTeamProject { name: name.to_owned(), projects: plain(projects) }),
    }
}

fn plain(projects: &[KnownProject]) -> Vec<Project> {
    projects.iter().map(|known| known.project.clone()).collect()
}
