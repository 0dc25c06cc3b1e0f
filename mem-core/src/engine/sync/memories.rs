//! Memories that travel, with their history.

use std::borrow::Cow;

use super::MemoriesById;
use super::erasures::Erasures;
use crate::engine::{BATCH, Engine, WritePlan};
use crate::memory::id::is_plain;
use crate::store::Put;
use crate::sync::{Lineage, Merged, Replica, Synced, merge};
use crate::{Context, Error, Invalid, Memory, Origin, Past, Problem, Scope, Trust};

impl Engine {
    pub(super) fn take_memories(
        &mut self,
        cx: &Context,
        stored: &MemoriesById,
        replica: &Replica,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        let mut arriving = Vec::new();
        for (id, theirs) in &replica.memories {
            let is_known = |ours| replica.form_of(ours).is_copy_of(&theirs.memory);
            if stored.get(id).is_some_and(is_known) {
                continue;
            }
            match self.validate_lineage(theirs) {
                Ok(theirs) => arriving.push(theirs),
                Err(Error::Invalid(cause)) => drop(synced.refused.insert(id.clone(), cause)),
                Err(error) => return Err(error),
            }
        }
        for chunk in arriving.chunks(BATCH) {
            let (written, forks) = self.commit(cx.now, |engine, plan| {
                chunk.iter().try_for_each(|theirs| engine.take_memory(plan, theirs))?;
                Ok((plan.batch.puts.len(), plan.batch.flags.len()))
            })?;
            synced.received += written - forks;
            synced.queued += forks;
        }
        Ok(())
    }

    fn take_memory(&self, plan: &mut WritePlan, theirs: &Lineage) -> Result<(), Error> {
        let id = &theirs.memory.id;
        let Some(stored) = self.store.get(id)? else {
            self.plan_arrival(plan, theirs.memory.clone(), theirs.history.clone())?;
            return Ok(());
        };
        let expected = stored.revision.clone();
        let mut ours = Lineage::new(stored, self.store.history(id)?);
        for past in &mut ours.history {
            past.memory.scope = self.scope_here(&past.memory.scope)?;
        }
        let Some(Merged { memory, pasts, fork }) = merge(ours, theirs.clone()) else {
            return Ok(());
        };
        plan.batch.puts.push(Put::synced(Some(expected), self.validate(memory)?, pasts));
        if let Some(fork) = fork {
            let pair = vec![id.clone(), fork.id.clone()];
            if self.plan_arrival(plan, fork, Vec::new())? {
                plan.flag(Problem::Conflict, pair, None);
            }
        }
        Ok(())
    }

    /// Plans a memory under an id that none has or had here, and returns whether the id was free.
    pub(in crate::engine) fn plan_arrival(
        &self,
        plan: &mut WritePlan,
        memory: Memory,
        history: Vec<Past>,
    ) -> Result<bool, Error> {
        let is_free = self.store.get(&memory.id)?.is_none()
            && plan.batch.puts.iter().all(|put| put.memory().id != memory.id)
            && !self.is_erased_id(&memory.id)?;
        if is_free {
            if let Some(project) = memory.scope.project() {
                plan.register(project);
            }
            plan.batch.puts.push(Put::synced(None, self.validate(memory)?, history));
        }
        Ok(is_free)
    }

    /// An earlier version that the gate refuses is left out.
    fn validate_lineage(&self, theirs: &Lineage) -> Result<Lineage, Error> {
        let mut clean = Lineage::new(self.validate_version(&theirs.memory)?, Vec::new());
        for past in theirs.history.iter().filter(|past| past.memory.id == theirs.memory.id) {
            match self.validate_version(&past.memory) {
                Ok(memory) => {
                    let why = past.why.as_deref().map(|why| self.redact_line(why));
                    clean.history.push(Past { why, memory, ..*past });
                }
                Err(Error::Invalid(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(clean)
    }

    fn validate_version(&self, version: &Memory) -> Result<Memory, Error> {
        let names = [version.id.as_str(), version.revision.as_str()].into_iter();
        let mut names = names.chain(version.scope.project_id().map(|id| id.as_str()));
        if let Some(name) = names.find(|name| !is_plain(name)) {
            return Err(Invalid::id(name).into());
        }
        let mut memory = Memory { scope: self.scope_here(&version.scope)?, ..version.clone() };
        memory.replaces.retain(|id| is_plain(id.as_str()));
        memory.overrides.retain(|id| is_plain(id.as_str()));
        memory.parents.retain(|parent| is_plain(parent.as_str()));
        Ok(self.validate(memory)?.into_memory())
    }

    /// `scope` with the id and the name that its project has now, on this machine.
    fn scope_here(&self, scope: &Scope) -> Result<Scope, Error> {
        let Some(id) = scope.project_id() else { return Ok(Scope::Global) };
        Ok(self.project_by_id(id)?.map_or_else(|| scope.clone(), Scope::Project))
    }

    pub(super) fn offer_memories(
        &self,
        stored: &MemoriesById,
        replica: &mut Replica,
        erasures: &Erasures,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        for (id, memory) in stored.iter().filter(|(id, _)| !synced.refused.contains_key(id)) {
            let theirs = replica.memories.get(id);
            let is_due = theirs.map_or_else(
                || travels(memory),
                |lineage| {
                    let theirs = &lineage.memory;
                    theirs.revision != memory.revision
                        || !(replica.is_format_1 || theirs.has_format_2_fields_of(memory))
                        || theirs.scope.project_id() != memory.scope.project_id()
                        || erasures.may_linger_in(lineage)
                },
            );
            synced.is_partial |= replica.is_format_1 && !memory.fits_format_1();
            if is_due {
                let mut ours = Lineage::new(memory.clone(), self.store.history(id)?);
                if replica.is_format_1 {
                    ours.cut_to_format_1();
                }
                replica.memories.insert(id.clone(), ours);
                synced.sent.push(id.clone());
            }
        }
        Ok(())
    }
}

impl Replica {
    /// As much of `memory` as it holds.
    fn form_of<'a>(&self, memory: &'a Memory) -> Cow<'a, Memory> {
        let mut form = Cow::Borrowed(memory);
        if self.is_format_1 && !memory.fits_format_1() {
            form.to_mut().cut_to_format_1();
        }
        form
    }
}

/// What mem read off a checkout follows that checkout, unless the person has taken it in hand.
pub(super) fn travels(memory: &Memory) -> bool {
    (memory.origin != Origin::File || memory.trust == Trust::Confirmed)
        && memory.scope.project_id().is_none_or(|id| is_plain(id.as_str()))
}
