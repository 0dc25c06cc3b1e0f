//! Taking in what teammates wrote.

use std::collections::HashSet;

use super::marks::{TeamMark, TeamMarks};
use super::{TeamMember, is_own};
use crate::engine::expire::ENDED;
use crate::engine::{BATCH, Engine, WritePlan};
use crate::memory::id::is_well_formed;
use crate::memory::write_gate::MAX_ENTRIES;
use crate::store::Tombstone;
use crate::sync::{Removal, Shared, Synced, TeamReplica};
use crate::{Change, Context, Error, Invalid, Kind, Memory, Origin, Past, Problem, Scopes, Trust};

/// The reason in a memory's history by which the team's changes are told from the person's.
const BY_TEAM: &str = "in the team's remote";
const NAMELESS: &str = "a teammate";

impl Engine {
    pub(super) fn receive(
        &mut self,
        cx: &Context,
        member: &TeamMember<'_>,
        replica: &TeamReplica,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        let (marks, stored) = (TeamMarks::of(self)?, self.stored(Scopes::of(&member.scope))?);
        let mut arriving = Vec::new();
        for (id, shared) in &replica.memories {
            let is_known = stored.contains_key(id) && marks.knows(shared);
            if is_known || shared.kind == Kind::Summary || replica.removed.contains_key(id) {
                continue;
            }
            match self.validate_shared(cx, member, replica, shared) {
                Ok(memory) => arriving.push((shared, memory)),
                Err(cause) => drop(synced.refused.insert(id.clone(), cause)),
            }
        }
        for chunk in arriving.chunks(BATCH) {
            let (taken, forks) = self.commit(cx.now, |engine, plan| {
                let mut taken = 0;
                for (shared, memory) in chunk {
                    taken +=
                        usize::from(engine.take_shared(plan, member, replica, shared, memory)?);
                }
                Ok((taken, plan.batch.flags.len()))
            })?;
            synced.received += taken;
            synced.queued += forks;
        }
        self.follow_removals(cx, member, replica, synced)?;
        self.follow_replacements(cx, member, synced)?;

        let mut new = Vec::new();
        for (shared, _) in arriving.iter().filter(|(shared, _)| !stored.contains_key(&shared.id)) {
            new.extend(self.store.get(&shared.id)?.filter(|memory| member.covers(memory)));
        }
        synced.queued += self.queue_clashes(cx, &new.iter().collect::<Vec<_>>())?;
        Ok(())
    }

    fn validate_shared(
        &self,
        cx: &Context,
        member: &TeamMember<'_>,
        replica: &TeamReplica,
        shared: &Shared,
    ) -> Result<Memory, Invalid> {
        if !is_well_formed(shared.id.as_str()) {
            return Err(Invalid::id(shared.id.as_str()));
        }
        let Shared { id, kind, text, reason, topics, files, rejects, status, .. } = shared.clone();
        // A date in the future would have the last word over all that the person says later.
        let created_at = shared.created_at.min(cx.now);
        let replaces = shared.replaces.iter().filter(|old| {
            **old != id && is_well_formed(old.as_str()) && replica.memories.contains_key(old)
        });
        let memory = Memory {
            reason,
            topics,
            files,
            rejects,
            when: shared.when.clone(),
            forbids: shared.forbids.clone(),
            expires_at: shared.expires_at,
            status,
            replaces: replaces.take(MAX_ENTRIES).cloned().collect(),
            author: Some(shared.author.clone()),
            ..Memory::new(id, member.scope.clone(), kind, Origin::Import, text, created_at)
        };
        let mut memory = self.validate(memory)?.into_memory();
        // With no author it would pass for the person's own.
        memory.author.get_or_insert_with(|| NAMELESS.to_owned());
        Ok(memory)
    }

    /// Plans what a version that is new here does, and returns whether it changes a memory.
    fn take_shared(
        &self,
        plan: &mut WritePlan,
        member: &TeamMember<'_>,
        replica: &TeamReplica,
        shared: &Shared,
        theirs: &Memory,
    ) -> Result<bool, Error> {
        let stored = self.store.get(&theirs.id)?;
        let is_new_text = stored.as_ref().is_none_or(|stored| stored.text != theirs.text);
        if stored.as_ref().is_some_and(|stored| !member.covers(stored))
            || (is_new_text && self.erased_at(&theirs.id, theirs, None)?.is_some())
        {
            return Ok(false);
        }
        TeamMark::Read(shared).set(plan);
        let Some(stored) = stored else {
            return self.plan_arrival(plan, theirs.clone(), Vec::new());
        };
        let history = self.store.history(&stored.id)?;
        if is_own(&stored) {
            let is_reworded =
                is_new_text || (theirs.reason.is_some() && theirs.reason != stored.reason);
            // Another machine of this person's may have sent what was reworded or retired since.
            let is_outdated = if is_new_text {
                history.iter().any(|past| past.memory.text == theirs.text)
            } else {
                !stored.is_active() && theirs.is_active()
            };
            if is_outdated && shared.author == member.name {
                return Ok(false);
            }
            if !is_reworded {
                let ours = self.to_shared(member, replica, &stored)?;
                TeamMark::Beside(shared, &ours).set(plan);
                // The words are still the person's to erase.
                if stored.author.is_none() {
                    TeamMark::Wrote(shared).set(plan);
                }
                return Ok(false);
            }
            // The id goes with the team, and the person's words stay in force until they decide.
            let fork = Memory { author: None, ..stored.forked() };
            let pair = vec![stored.id.clone(), fork.id.clone()];
            if self.plan_arrival(plan, fork, Vec::new())?
                && stored.is_active()
                && theirs.is_active()
            {
                plan.flag(Problem::Replacement, pair, None);
            }
        }
        let next = updated(&stored, theirs, &history, replica.is_format_1);
        let (change, is_changed) = (Change::between(stored.status, next.status), next != stored);
        *plan.change(&stored, change, Some(BY_TEAM)) = next;
        Ok(is_changed)
    }

    fn follow_removals(
        &mut self,
        cx: &Context,
        member: &TeamMember<'_>,
        replica: &TeamReplica,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        let (archived, erased) = self.commit(cx.now, |engine, plan| {
            let (mut archived, mut erased) = (0, Vec::new());
            for (id, &removal) in &replica.removed {
                let is_theirs = |stored: &Memory| member.covers(stored) && !is_own(stored);
                let Some(stored) = engine.store.get(id)?.filter(is_theirs) else { continue };
                if removal == Removal::Erased {
                    // Its text gets no tombstone, which would bar the person's own use of it.
                    plan.batch.erase.push(id.clone());
                    plan.tombstone(Tombstone::id_mark(id), None);
                    erased.push(stored);
                } else if stored.is_active() && !set_status_here(&stored, &engine.history(id)?) {
                    plan.archive(&stored, Some(BY_TEAM));
                    archived += 1;
                }
            }
            if !erased.is_empty() {
                engine.plan_trace_removal(plan, &engine.versions_of(&erased)?, |_| Ok(false))?;
            }
            Ok((archived, erased.len()))
        })?;
        if erased > 0 {
            self.store.scrub()?;
        }
        synced.received += archived;
        synced.erased += erased;
        Ok(())
    }

    /// A teammate's memory retires the one that it replaces, unless the person stands behind that.
    fn follow_replacements(
        &mut self,
        cx: &Context,
        member: &TeamMember<'_>,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        synced.queued += self.commit(cx.now, |engine, plan| {
            let stored = engine.stored(Scopes::of(&member.scope))?;
            let asked: HashSet<_> =
                engine.store.flags()?.into_iter().map(|flag| flag.ids).collect();
            for new in stored.values().filter(|new| new.is_active() && new.author.is_some()) {
                for old in new.replaces.iter().filter_map(|id| stored.get(id)) {
                    let pair = vec![new.id.clone(), old.id.clone()];
                    if !old.is_active() || !member.covers(old) || asked.contains(&pair) {
                        continue;
                    }
                    if is_own(old) || old.has_authority() {
                        plan.flag(Problem::Replacement, pair, None);
                    } else {
                        plan.supersede(old, &new.id, "a teammate said so");
                    }
                }
            }
            Ok(plan.batch.flags.len())
        })?;
        Ok(())
    }
}

/// `stored` as the team has it now. What the person accepted was the earlier wording.
fn updated(stored: &Memory, theirs: &Memory, history: &[Past], is_format_1: bool) -> Memory {
    let Memory { kind, text, reason, topics, files, rejects, replaces, author, .. } =
        theirs.clone();
    let mut next =
        Memory { kind, text, reason, topics, files, rejects, replaces, author, ..stored.clone() };
    next.quote = None;
    if !is_format_1 {
        // What the person added to a teammate's memory stays until its author has something there.
        if !(theirs.when.is_empty() && was_set_here(stored, history, |one| &one.when)) {
            next.when.clone_from(&theirs.when);
        }
        if !(theirs.forbids.is_empty() && was_set_here(stored, history, |one| &one.forbids)) {
            next.forbids.clone_from(&theirs.forbids);
        }
        if !(theirs.expires_at.is_none() && was_set_here(stored, history, |one| &one.expires_at)) {
            next.expires_at = theirs.expires_at;
        }
    }
    if !next.is_worded_like(stored) {
        (next.origin, next.trust, next.pinned) = (Origin::Import, Trust::Likely, false);
        next.overrides.clear();
    }
    if stored.is_active() || !set_status_here(stored, history) {
        next.status = theirs.status;
    }
    next
}

fn set_status_here(stored: &Memory, history: &[Past]) -> bool {
    was_set_here(stored, history, |version| &version.status)
}

/// Whether `field` was last changed by anything but the team's remote or the calendar.
fn was_set_here<T: PartialEq>(stored: &Memory, history: &[Past], field: fn(&Memory) -> &T) -> bool {
    let change = history.iter().rfind(|past| field(&past.memory) != field(stored));
    change.is_some_and(|past| !matches!(past.why.as_deref(), Some(BY_TEAM | ENDED)))
}
