//! Changing stored memories: editing, archiving, restoring and reverting. Each call changes all or none.

use std::collections::HashSet;

use super::reconcile::lift_rejections;
use super::{BULK, Engine, WritePlan};
use crate::store::Key;
use crate::{Change, Context, Edit, Error, Memory, MemoryId, Problem, Scopes, Status, Trust};

impl Engine {
    /// Applies the person's `edit` to each memory. Rewording or pinning one, or having it forbid a
    /// call, also vouches for it, and rewording a teammate's makes it the person's own.
    pub fn revise(
        &mut self,
        cx: &Context,
        ids: &[MemoryId],
        edit: &Edit,
    ) -> Result<Vec<Memory>, Error> {
        self.change_each(cx, ids, |engine, plan, stored| {
            let memory = plan.change(stored, Change::Edited, None);
            edit.apply(memory);
            // Only what is added is checked, so that a pattern from a later release stays.
            let is_new = |call: &&String| !call.is_empty() && !stored.forbids.contains(call);
            let added = Vec::from_iter(memory.forbids.iter().filter(is_new));
            added.iter().try_for_each(|pattern| crate::check_forbids(pattern))?;
            let forbids_more = !added.is_empty();
            if memory.text != stored.text || (memory.pinned && !stored.pinned) || forbids_more {
                memory.trust = Trust::Confirmed;
            }
            if memory.text != stored.text {
                memory.author = None;
            }
            let edited = memory.clone();
            if edited.text == stored.text && edited.scope == stored.scope {
                return Ok(());
            }
            engine.queue_twin(plan, &edited)
        })
    }

    /// Retires the memories without losing them. One that is retired already stays as it is.
    pub fn archive(
        &mut self,
        cx: &Context,
        ids: &[MemoryId],
        why: Option<&str>,
    ) -> Result<Vec<Memory>, Error> {
        self.change_each(cx, ids, |_, plan, stored| {
            if stored.is_active() {
                plan.archive(stored, why);
            }
            Ok(())
        })
    }

    /// The same for any number, in several transactions, so that other writers get their turn.
    /// One that was erased meanwhile is passed over.
    #[doc(hidden)]
    pub fn archive_many(&mut self, cx: &Context, ids: &[MemoryId]) -> Result<(), Error> {
        ids.chunks(BULK).try_for_each(|chunk| {
            self.commit(cx.now, |engine, plan| {
                for id in chunk {
                    let active = engine.store.get(id)?.filter(Memory::is_active);
                    active.iter().for_each(|stored| plan.archive(stored, None));
                }
                Ok(())
            })
        })
    }

    /// Makes retired memories active again. Whatever replaced one stays active too, but no longer
    /// counts as replacing it, nor as rejecting what it chose.
    pub fn restore(&mut self, cx: &Context, ids: &[MemoryId]) -> Result<Vec<Memory>, Error> {
        self.change_each(cx, ids, |engine, plan, stored| {
            if stored.is_active() {
                return Ok(());
            }
            let restored = plan.change(stored, Change::Restored, None);
            restored.status = Status::Active;
            restored.expires_at.take_if(|end| *end <= cx.now);
            for successor in engine.successors(stored)? {
                let why = format!("{} was restored", stored.id);
                let successor = plan.change(&successor, Change::Edited, Some(&why));
                successor.replaces.retain(|id| *id != stored.id);
            }
            // A rejection is handed down the whole chain.
            for heir in engine.reachable(stored, |link| engine.successors(link))?.iter().skip(1) {
                lift_rejections(plan, stored, heir);
            }
            engine.queue_twin(plan, stored)
        })
    }

    /// Takes a change back. Each pair is a memory before and after it, and every field returns to
    /// what it was, trust included. It fails if one has been changed again since.
    pub fn revert(&mut self, cx: &Context, versions: &[(Memory, Memory)]) -> Result<(), Error> {
        self.commit(cx.now, |engine, plan| {
            for (before, after) in versions {
                let stored = engine.get(&before.id)?;
                // Fields are compared and not revisions, so that several changes can be taken back in turn.
                if after.in_place_of(&stored) != stored {
                    return Err(Error::ChangedSince(stored.id));
                }
                let change = Change::between(stored.status, before.status);
                *plan.change(&stored, change, Some("by an undo")) = before.in_place_of(&stored);
            }
            Ok(())
        })
    }

    /// The memories that `memory` replaced or was replaced by, at any distance, with itself, oldest first.
    pub fn chain(&self, memory: &Memory) -> Result<Vec<Memory>, Error> {
        let mut chain = self.reachable(memory, |link| {
            let mut linked = self.successors(link)?;
            for id in &link.replaces {
                linked.extend(self.store.get(id)?);
            }
            Ok(linked)
        })?;
        chain.sort_by_key(|memory| (memory.created_at, memory.is_active()));
        Ok(chain)
    }

    /// `start`, and then every memory that `links` leads to from it.
    fn reachable(
        &self,
        start: &Memory,
        links: impl Fn(&Memory) -> Result<Vec<Memory>, Error>,
    ) -> Result<Vec<Memory>, Error> {
        let mut found = vec![start.clone()];
        let mut met = HashSet::from([start.id.clone()]);
        let mut next = 0;
        while let Some(memory) = found.get(next) {
            found.extend(links(memory)?.into_iter().filter(|memory| met.insert(memory.id.clone())));
            next += 1;
        }
        Ok(found)
    }

    /// Asks the person about an active memory that has the same text as `memory` is about to have.
    pub(super) fn queue_twin(&self, plan: &mut WritePlan, memory: &Memory) -> Result<(), Error> {
        if let Some(twin) = self.twins(memory, 2)?.into_iter().find(|twin| twin.id != memory.id) {
            plan.flag(Problem::Duplicate, vec![memory.id.clone(), twin.id], None);
        }
        Ok(())
    }

    pub(super) fn successors(&self, memory: &Memory) -> Result<Vec<Memory>, Error> {
        Ok(self.store.lookup(&Scopes::All, &[Key::replacing(&memory.id)], usize::MAX)?)
    }

    fn change_each(
        &mut self,
        cx: &Context,
        ids: &[MemoryId],
        change: impl Fn(&Self, &mut WritePlan, &Memory) -> Result<(), Error>,
    ) -> Result<Vec<Memory>, Error> {
        self.commit(cx.now, |engine, plan| {
            ids.iter().try_for_each(|id| change(engine, plan, &engine.get(id)?))
        })?;
        ids.iter().map(|id| self.get(id)).collect()
    }
}
