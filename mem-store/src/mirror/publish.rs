//! From the store to the pages. A memory stays on its page, so a change rewrites that page alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mem_core::store::{Filter, Page};
use mem_core::{Memory, MemoryId, Scope, Scopes};

use super::load::LoadedPage;
use super::manifest::{Owner, PageRecord, PendingChanges};
use super::names::{self, PagePath};
use super::{Effort, Pass};
use crate::Error;

/// A subject with more memories goes on to another page.
const PAGE_ENTRIES: usize = 400;

/// For each page to write, the memories that join or stay on it, and as `None`, those that leave.
type Moves = BTreeMap<PagePath, BTreeMap<MemoryId, Option<Memory>>>;

impl Pass<'_> {
    /// Returns whether every page was written.
    pub(super) fn publish(&mut self, pages: Vec<LoadedPage>) -> Result<bool, Error> {
        let seen = std::mem::take(&mut self.seen);
        self.manifest().note_unplaced(&seen)?;
        // The changes are read before the memories, so that none is cleared without being seen.
        let changes = match self.effort {
            Effort::Edits { .. } => PendingChanges::default(),
            _ => self.manifest().changes()?,
        };
        let mut memories = BTreeMap::new();
        if self.effort == Effort::Everything {
            let all = self.engine.list(&Filter::new(self.mirrored_scopes()?), Page::ALL)?;
            memories.extend(all.into_iter().map(|memory| (memory.id.clone(), Some(memory))));
        } else {
            for id in seen.iter().chain(&changes.ids) {
                memories.insert(id.clone(), self.stored(id)?.filter(Memory::is_active));
            }
        }
        let mut moves = self.place(memories)?;

        let is_thorough = changes.has_erasure || self.effort == Effort::Everything;
        let due = self.records.iter().filter(|(_, record)| {
            self.effort == Effort::Everything || (is_thorough && record.refusal.is_some())
        });
        let mut pages: BTreeMap<_, _> =
            pages.into_iter().map(|page| (page.path.clone(), page)).collect();
        for path in due.map(|(path, _)| path).chain(pages.keys()) {
            moves.entry(path.clone()).or_default();
        }
        // A page that cannot be written must not keep an erased text in another.
        let (mut is_done, mut failure) = (true, None);
        for (path, moves) in moves {
            if self.effort.is_spent() {
                return Ok(false);
            }
            match self.rewrite(&path, pages.remove(&path), moves) {
                Ok(is_written) => is_done &= is_written,
                Err(cause) => failure = failure.or(Some(cause)),
            }
        }
        if is_thorough {
            self.sweep()?;
        }
        failure.map_or(Ok(()), Err)?;
        if is_done {
            self.manifest().clear_changes(&changes)?;
            if self.effort == Effort::Everything {
                self.manifest().set_complete()?;
            }
        }
        self.manifest().note_unplaced(&self.seen)?;
        Ok(is_done && self.seen.is_empty())
    }

    /// A server may hold thousands of projects, of which only those in use on this machine get pages.
    fn mirrored_scopes(&self) -> Result<Scopes, Error> {
        if !self.is_on_server {
            return Ok(Scopes::All);
        }
        let mut owners =
            BTreeSet::from_iter(self.records.values().map(|record| record.owner.clone()));
        let mut projects = self.engine.projects()?;
        projects.retain(|known| known.paths().any(|folder| Path::new(folder).is_dir()));
        owners.extend(projects.into_iter().map(|known| Some(known.project.id)).chain([None]));
        Ok(Scopes::Only(Vec::from_iter(owners)))
    }

    /// Finds each memory its page. `None` stands for one that is no longer active.
    fn place(&mut self, memories: BTreeMap<MemoryId, Option<Memory>>) -> Result<Moves, Error> {
        let mut placements = self.manifest().pages_of(memories.keys())?;
        let mut pages: BTreeMap<(Owner, String), Vec<PagePath>> = BTreeMap::new();
        for (path, record) in self.records.iter().filter(|(path, _)| !path.folder().is_empty()) {
            pages.entry((record.owner.clone(), path.subject())).or_default().push(path.clone());
        }
        let mut memories = Vec::from_iter(memories);
        memories.sort_by_key(|(_, memory)| memory.as_ref().map(|memory| memory.created_at));
        let mut moves = Moves::new();
        for (id, memory) in memories {
            let placed = placements.remove(&id);
            if let Some(placed) = &placed {
                moves.entry(placed.clone()).or_default().insert(id.clone(), None);
            }
            let Some(memory) = memory else { continue };
            let subject = names::subject(&memory, &self.cx);
            let pages =
                pages.entry((memory.scope.project_id().cloned(), subject.clone())).or_default();
            let page = match placed.filter(|placed| pages.contains(placed)) {
                Some(placed) => placed,
                None => self.make_room(pages, &memory.scope, &subject),
            };
            moves.entry(page).or_default().insert(id, Some(memory));
        }
        Ok(moves)
    }

    /// Counts one more memory on one of `pages`, or on a new one.
    fn make_room(&mut self, pages: &mut Vec<PagePath>, scope: &Scope, subject: &str) -> PagePath {
        let has_room = |page: &&PagePath| {
            self.records.get(page).is_some_and(|it| it.entries < PAGE_ENTRIES && !it.is_blocked())
        };
        let page = pages.iter().rfind(has_room).cloned().unwrap_or_else(|| {
            let (folder, mut number) = (self.folder_of(scope), 1);
            let taken = BTreeSet::from_iter(self.records.keys().map(|page| page.0.to_lowercase()));
            while taken.contains(&PagePath::new(&folder, subject, number).0.to_lowercase()) {
                number += 1;
            }
            pages.push(PagePath::new(&folder, subject, number));
            PagePath::new(&folder, subject, number)
        });
        let owner = scope.project_id().cloned();
        let new = PageRecord { owner, ..PageRecord::default() };
        self.records.entry(page.clone()).or_insert(new).entries += 1;
        page
    }

    fn folder_of(&self, scope: &Scope) -> String {
        let Some(project) = scope.project() else { return names::GLOBAL.to_owned() };
        let own =
            self.records.iter().find(|(_, record)| record.owner.as_ref() == Some(&project.id));
        let plain = names::folder(project);
        match own {
            Some((page, _)) => page.folder().to_owned(),
            None if self.records.keys().any(|page| page.folder().to_lowercase() == plain) => {
                names::own_folder(project)
            }
            None => plain,
        }
    }
}
