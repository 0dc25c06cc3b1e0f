//! One round with a team's remote: from the files of one of its projects to the engine, and back.

use anyhow::{Context as _, Result, bail, ensure};
use mem_core::store::KnownProject;
use mem_core::sync::{Shared, TeamReplica};
use mem_core::{Context, MemoryId, ProjectId};

use super::fetched::Changes;
use super::layout::{Role, pretty, read_project, write_project};
use super::remotes::Team;
use super::snapshot::Snapshot;
use super::{Consent, Options, Round};
use crate::app::App;
use crate::view;
use crate::view::memory::Details;

pub(super) struct Sharing<'a> {
    pub(super) ours: KnownProject,
    pub(super) author: &'a str,
    pub(super) options: &'a Options,
}

impl Sharing<'_> {
    pub(super) fn round(
        &self,
        app: &mut App,
        snapshot: &Snapshot,
        team: &mut Team,
    ) -> Result<Round> {
        let mut projects = Vec::new();
        let mut faults = snapshot.read(
            |role| matches!(role, Role::Project(_)),
            |role, text| {
                if let Role::Project(id) = role {
                    projects.push(read_project(id, text)?);
                }
                Ok(())
            },
        )?;
        let theirs = self.choose(&projects, team)?;
        team.shared_as = theirs.map(|theirs| theirs.project.id.clone());
        let mut project = self.ours.portable();
        if let Some(theirs) = theirs {
            project.project = theirs.project.clone();
            project.aliases.extend_from_slice(&theirs.aliases);
        }
        let (project, id) = (project.portable(), &project.project.id);

        let mut replica = read(snapshot, id, &mut faults)?;
        let removed = replica.removed.clone();
        let mut cx = app.cx.clone();
        cx.project = Some(self.ours.project.clone());
        let synced = app.home.engine.sync_team(&cx, self.author, &mut replica)?;

        let path = |memory: &MemoryId| Role::Memory(Some(id.clone()), memory.clone()).path();
        let leaving: Vec<Shared> =
            synced.sent.iter().map(|id| replica.memories[id].clone()).collect();
        let mut changes: Changes = synced.removed.iter().map(|id| (path(id), None)).collect();
        for shared in &leaving {
            changes.insert(path(&shared.id), Some(pretty(shared)?));
        }
        if replica.removed != removed {
            changes.insert(Role::Removed(id.clone()).path(), Some(pretty(&replica.removed)?));
        }
        if !leaving.is_empty() && theirs != Some(&project) {
            changes.insert(Role::Project(id.clone()).path(), Some(write_project(&project)?));
        }
        let is_held = !changes.is_empty() && !self.may_send(&cx, snapshot, team, &leaving)?;
        Ok(Round { is_due: !changes.is_empty(), is_held, synced, changes, faults })
    }

    /// The remote's project that is ours, if it has one yet.
    fn choose<'a>(
        &self,
        projects: &'a [KnownProject],
        team: &mut Team,
    ) -> Result<Option<&'a KnownProject>> {
        let names = || {
            let each = projects
                .iter()
                .map(|KnownProject { project, .. }| format!("{} ({})", project.name, project.id));
            each.collect::<Vec<_>>().join(", ")
        };
        if let Some(name) = &self.options.project {
            let is_named = |known: &&KnownProject| {
                [&known.project.name, known.project.id.as_str()].contains(&&**name)
            };
            let [found] = projects.iter().filter(is_named).collect::<Vec<_>>()[..] else {
                bail!(
                    "{name:?} is not the name of one project in the team's remote; give one of these: {}",
                    names()
                );
            };
            if team.shared_as.as_ref() != Some(&found.project.id) {
                team.approved.clear();
            }
            return Ok(Some(found));
        }
        let remembered =
            projects.iter().find(|known| Some(&known.project.id) == team.shared_as.as_ref());
        let found = remembered.or_else(|| self.ours.counterpart(projects));
        if found.is_none() && !projects.is_empty() {
            view::notice(format!(
                "The team's remote has nothing for {} yet. If that is one of these, name it with --project: {}",
                self.ours.project.name,
                names()
            ));
        }
        Ok(found)
    }

    /// Whether `leaving` may leave. It is shown until the person has agreed to share this project
    /// there, and again once another project has been merged into it.
    fn may_send(
        &self,
        cx: &Context,
        snapshot: &Snapshot,
        team: &mut Team,
        leaving: &[Shared],
    ) -> Result<bool> {
        let ids: Vec<ProjectId> = self.ours.ids().collect();
        let is_preview = self.options.consent == Consent::Withheld;
        let is_approved = !is_preview && ids.iter().all(|id| team.approved.contains(id));
        if leaving.is_empty() || is_approved {
            return Ok(!is_preview);
        }
        let (count, address) = (view::count(leaving.len(), "memory"), &snapshot.fetched.address);
        let project = &self.ours.project.name;
        view::line(format!("{count} of {project} to share with {address}, as {}:", self.author))?;
        for shared in leaving {
            Details::of_shared(shared).print_under(cx, &shared.id, &shared.text)?;
        }
        let agrees = match self.options.consent {
            Consent::Given => true,
            Consent::Ask => view::confirm("Share these, and what you add to this project later?")?,
            Consent::Missing | Consent::Withheld => false,
        };
        if agrees {
            team.approved = ids;
        }
        Ok(agrees)
    }
}

fn read(snapshot: &Snapshot, project: &ProjectId, faults: &mut Vec<String>) -> Result<TeamReplica> {
    let (mut replica, removed) = (TeamReplica::default(), Role::Removed(project.clone()));
    replica.is_format_1 = snapshot.is_format_1();
    let mut is_whole = !snapshot.roles().any(|role| role == removed);
    faults.extend(snapshot.read(
        |role| *role == removed || matches!(role, Role::Memory(Some(id), _) if id == project),
        |role, text| {
            if let Role::Memory(_, id) = role {
                let shared: Shared = serde_json::from_str(text)?;
                ensure!(shared.id == *id, "its id is not that of its path");
                replica.memories.insert(id.clone(), shared);
            } else {
                (replica.removed, is_whole) = (serde_json::from_str(text)?, true);
            }
            Ok(())
        },
    )?);
    // Going on would write the file anew, and teammates who had not yet read it would keep what was erased.
    is_whole.then_some(replica).with_context(|| {
        format!("{} in the team's remote is damaged; restore it with git", removed.path())
    })
}
