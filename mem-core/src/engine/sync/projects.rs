//! Giving a project one id on every machine, whatever its path there.

use std::collections::HashSet;

use super::Engine;
use crate::engine::projects::{ID, REMOTE, ROOT, id_alias, portable_remote};
use crate::language::one_line;
use crate::memory::id::is_plain;
use crate::store::KnownProject;
use crate::sync::Replica;
use crate::{Context, Error, Project};

const MAX_ALIAS_BYTES: usize = 512;

impl Engine {
    pub(super) fn join_projects(&mut self, cx: &Context, replica: &Replica) -> Result<(), Error> {
        let mut ours = self.projects()?;
        for theirs in replica.projects.values().map(KnownProject::portable) {
            if is_plain(theirs.project.id.as_str()) && self.join(cx, &theirs, &ours)? {
                ours = self.projects()?;
            }
        }
        Ok(())
    }

    /// Makes one project of all that `theirs` stands for here, and returns whether anything changed.
    fn join(
        &mut self,
        cx: &Context,
        theirs: &KnownProject,
        ours: &[KnownProject],
    ) -> Result<bool, Error> {
        let has_folder = |known: &&KnownProject| known.paths().next().is_some();
        let mut same: Vec<&KnownProject> =
            ours.iter().filter(|known| known.shares(theirs, ID)).collect();
        if !same.iter().any(has_folder) {
            let here: Vec<_> = ours.iter().filter(has_folder).map(KnownProject::portable).collect();
            let found = theirs.same_repository(&here).map(|found| &found.project.id);
            same.extend(ours.iter().find(|known| Some(&known.project.id) == found));
        }
        // The replica's id stands, unless it was merged away here and the replica has not heard.
        let merged_here = same.iter().find(|known| {
            known.aliases.contains(&id_alias(&theirs.project.id))
                && !theirs.aliases.contains(&id_alias(&known.project.id))
        });
        let named =
            same.iter().find(|known| known.project.id == theirs.project.id).or(same.first());
        let name = &named.map_or(&theirs.project, |known| &known.project).name;
        let project = merged_here.map_or_else(
            || Project::new(theirs.project.id.clone(), name),
            |known| known.project.clone(),
        );
        // A checkout on this machine says best what its remote and its root are.
        let is_here = same.iter().any(has_folder);
        let mut news = theirs.aliases.clone();
        news.retain(|alias| {
            (alias.starts_with(ID) || !is_here)
                && !same.iter().any(|own| own.aliases.contains(alias))
        });
        same.retain(|known| known.project.id != project.id);
        for known in &same {
            self.merge_projects(cx, &known.project, &project)?;
        }
        self.commit(cx.now, |_, plan| {
            news.iter().for_each(|alias| plan.link(&project, alias));
            Ok(!news.is_empty() || !same.is_empty())
        })
    }

    /// A project with no memories stays behind, name and all.
    pub(super) fn offer_projects(&self, replica: &mut Replica) -> Result<(), Error> {
        let used: HashSet<_> =
            replica.memories.values().filter_map(|one| one.memory.scope.project_id()).collect();
        let before = std::mem::take(&mut replica.projects);
        for mut ours in self.projects()?.iter().map(KnownProject::portable) {
            let theirs: Vec<_> = before.values().filter(|theirs| ours.shares(theirs, ID)).collect();
            if theirs.is_empty() && !used.contains(&ours.project.id) {
                continue;
            }
            for theirs in theirs {
                ours.aliases.extend(theirs.portable().aliases);
                // Each machine names it after its own folder.
                if theirs.project.id == ours.project.id {
                    ours.project.name.clone_from(&theirs.project.name);
                }
            }
            replica.projects.insert(ours.project.id.clone(), ours.portable());
        }
        Ok(())
    }
}

impl KnownProject {
    /// The project with only those aliases that mean the same on another machine.
    #[must_use]
    pub fn portable(&self) -> Self {
        let portable = |alias: &String| match alias.split_inclusive(':').next()? {
            _ if alias.len() > MAX_ALIAS_BYTES || one_line(alias) != *alias => None,
            REMOTE => Some(format!("{REMOTE}{}", portable_remote(&alias[REMOTE.len()..]))),
            ID | ROOT => Some(alias.clone()),
            _ => None,
        };
        let mut aliases: Vec<String> = self.aliases.iter().filter_map(portable).collect();
        aliases.push(id_alias(&self.project.id));
        aliases.sort();
        aliases.dedup();
        let name: String = one_line(&self.project.name).chars().take(MAX_ALIAS_BYTES / 4).collect();
        Self::new(Project::new(self.project.id.clone(), name), aliases)
    }

    /// Which of a team's `projects` this is. A plain folder has only its name to go by, which
    /// counts here because the person chose the team.
    pub fn counterpart<'a>(&self, projects: &'a [Self]) -> Option<&'a Self> {
        let ours = self.portable();
        let is_plain = |known: &Self| !known.has(REMOTE) && !known.has(ROOT);
        let namesakes = projects.iter().filter(|theirs| {
            is_plain(&ours) && is_plain(theirs) && theirs.project.name == ours.project.name
        });
        let by_id = projects.iter().find(|theirs| ours.shares(theirs, ID));
        by_id.or_else(|| ours.same_repository(projects)).or_else(|| only(namesakes))
    }

    /// Two repositories made from one template have the same root and different remotes.
    fn same_repository<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        let same_root = others
            .iter()
            .filter(|other| self.shares(other, ROOT) && !(self.has(REMOTE) && other.has(REMOTE)));
        only(others.iter().filter(|other| self.shares(other, REMOTE))).or_else(|| only(same_root))
    }

    fn shares(&self, other: &Self, sort: &str) -> bool {
        self.aliases.iter().any(|alias| alias.starts_with(sort) && other.aliases.contains(alias))
    }
}

fn only<T>(mut found: impl Iterator<Item = T>) -> Option<T> {
    found.next().filter(|_| found.next().is_none())
}
