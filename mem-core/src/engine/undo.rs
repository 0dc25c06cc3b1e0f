//! Taking back a save or an import. What it added is archived and not erased: that travels by sync,
//! holds against a rescan, leaves the same words free to be saved again, and loses nothing.

use std::collections::{HashMap, HashSet};

use super::annotate::ANNOTATED;
use super::learn::BOUND;
use super::{BULK, Engine, WritePlan};
use crate::store::{Step, Tombstone};
use crate::{Change, Context, Error, Memory, MemoryId, Past, Revision, Status};

/// The reason in the history of a memory that an undo changed.
pub(super) const UNDONE: &str = "by mem undo";

/// What an undo did, or would do. Each memory is as it stood before.
#[derive(Debug, Default)]
pub struct Undone {
    /// Those that the act added, or made active again.
    pub removed: Vec<Memory>,
    /// Those that it retired or changed, each as it is once more.
    pub restored: Vec<Memory>,
    /// Those that stay, as they or their successors were changed since.
    pub kept: Vec<Memory>,
    /// How many were erased, archived or put back already.
    pub gone: usize,
}

/// What taking one step back comes to.
enum Reversal {
    /// The stored memory, and what it becomes.
    Change(Box<[Memory; 2]>),
    Keep(Box<Memory>),
    Gone,
}

#[doc(hidden)]
impl Engine {
    /// Takes back the `steps` of one act, given in their order. If it is cut short, calling it
    /// again does the rest.
    pub fn undo(&mut self, cx: &Context, steps: &[Step], dry_run: bool) -> Result<Undone, Error> {
        let steps = net(steps);
        // Only a successor can hold a memory back, and most of a large import has none.
        let mut held_back = HashSet::new();
        if steps.iter().any(|step| step.before.is_some()) {
            for step in &steps {
                if let Reversal::Keep(memory) = self.reversal(step)? {
                    held_back.extend(memory.replaces);
                }
            }
        }
        let mut undone = Undone::default();
        for chunk in steps.chunks(BULK) {
            let part = self.commit(cx.now, |engine, plan| {
                let mut unsent = WritePlan::new(cx.now);
                engine.plan_undo(if dry_run { &mut unsent } else { plan }, chunk, &held_back)
            })?;
            undone.removed.extend(part.removed);
            undone.restored.extend(part.restored);
            undone.kept.extend(part.kept);
            undone.gone += part.gone;
        }
        Ok(undone)
    }
}

impl Engine {
    /// Whether an undo archived it, so that importing it again is to bring it back.
    pub(super) fn is_undone(&self, memory: &Memory) -> Result<bool, Error> {
        let is_undo = |past: &Past| past.why.as_deref() == Some(UNDONE);
        Ok(memory.status == Status::Archived
            && self.store.history(&memory.id)?.last().is_some_and(is_undo))
    }

    fn plan_undo(
        &self,
        plan: &mut WritePlan,
        steps: &[Step],
        held_back: &HashSet<MemoryId>,
    ) -> Result<Undone, Error> {
        let mut undone = Undone::default();
        for step in steps {
            let [stored, next] = match self.reversal(step)? {
                Reversal::Change(versions) => *versions,
                Reversal::Keep(memory) => {
                    undone.kept.push(*memory);
                    continue;
                }
                Reversal::Gone => {
                    undone.gone += 1;
                    continue;
                }
            };
            let comes_back = next.is_active() && !stored.is_active();
            if comes_back && held_back.contains(&stored.id) {
                undone.kept.push(stored);
                continue;
            }
            if comes_back {
                self.queue_twin(plan, &next)?;
            }
            let change = Change::between(stored.status, next.status);
            plan.change(&stored, change, Some(UNDONE)).clone_from(&next);
            if step.before.is_none() && !step.is_import {
                // A model that reviews the session would save it again in other words.
                plan.batch.tombstones.extend(Tombstone::of_undone_turn(&stored, plan.now));
            }
            if step.before.is_none() || (stored.is_active() && !next.is_active()) {
                undone.removed.push(stored);
            } else {
                undone.restored.push(next);
            }
        }
        Ok(undone)
    }

    fn reversal(&self, step: &Step) -> Result<Reversal, Error> {
        let Some(stored) = self.store.get(&step.id)? else { return Ok(Reversal::Gone) };
        let is_plain = step.before.is_none() && stored.revision == step.after;
        let history = if is_plain { Vec::new() } else { self.store.history(&step.id)? };
        let version = |revision: &Revision| {
            let mut versions = history.iter().map(|past| &past.memory).chain([&stored]);
            let found = versions.rfind(|version| version.revision == *revision);
            found.map(|version| self.brought_up_to_date(version, &history, &stored)).transpose()
        };
        let after = version(&step.after)?;
        let next = match &step.before {
            Some(before) => version(before)?,
            None => {
                Some(Memory { status: Status::Archived, replaces: Vec::new(), ..stored.clone() })
            }
        };
        let (Some(after), Some(mut next)) = (after, next) else {
            return Ok(Reversal::Keep(stored.into()));
        };
        if stored.when != after.when {
            next.when.clone_from(&stored.when);
        }
        next.repeats = next.repeats.saturating_add(match step.before {
            Some(_) => stored.repeats.saturating_sub(after.repeats),
            None => 0,
        });
        let is_put_away = step.before.is_none() && stored.status == Status::Archived;
        Ok(if is_put_away || (next.is_unedited_in(&stored) && stored.revision != step.after) {
            Reversal::Gone
        } else if after.is_unedited_in(&stored) {
            let next = next.in_place_of(&stored);
            Reversal::Change([stored, next].into())
        } else {
            Reversal::Keep(stored.into())
        })
    }

    /// An earlier `version` with what housekeeping has done since: the calls that a model found in
    /// it, the files that it was bound to, and the merging of its project.
    fn brought_up_to_date(
        &self,
        version: &Memory,
        history: &[Past],
        stored: &Memory,
    ) -> Result<Memory, Error> {
        let mut version = version.clone();
        let later = history.iter().skip(1).map(|past| &past.memory).chain([stored]);
        let since = history.iter().zip(later);
        let revision = version.revision.clone();
        for (past, next) in since.skip_while(|(past, _)| past.memory.revision != revision) {
            match past.why.as_deref() {
                Some(ANNOTATED) if past.memory.forbids == version.forbids => {
                    version.forbids.clone_from(&next.forbids);
                }
                Some(BOUND) if past.memory.files == version.files => {
                    version.files.clone_from(&next.files);
                }
                _ => {}
            }
        }
        if version.scope != stored.scope
            && self.current_id(version.scope.project_id())?.as_ref() == stored.scope.project_id()
        {
            version.scope = stored.scope.clone();
        }
        Ok(version)
    }
}

/// One step for each memory, from before the first of its own to after the last.
fn net(steps: &[Step]) -> Vec<Step> {
    let (mut net, mut places) = (Vec::<Step>::new(), HashMap::new());
    for step in steps {
        let place = *places.entry(&step.id).or_insert(net.len());
        match net.get_mut(place) {
            Some(first) => first.after = step.after.clone(),
            None => net.push(step.clone()),
        }
    }
    net
}
