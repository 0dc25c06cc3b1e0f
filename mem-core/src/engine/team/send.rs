//! What leaves for the team.

use std::collections::{BTreeSet, HashSet};

use super::marks::{TeamMark, TeamMarks};
use super::{Engine, TeamMember};
use crate::sync::{Removal, Shared, Synced, TeamReplica};
use crate::{Context, Error, Memory, MemoryId, Origin, Problem, Scopes, Trust};

impl Engine {
    pub(super) fn send(
        &mut self,
        cx: &Context,
        member: &TeamMember<'_>,
        replica: &mut TeamReplica,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        let marks = TeamMarks::of(self)?;
        let removals = self.removals(member, &marks, replica)?;
        // The person's wording beside a teammate's waits for the review to settle which holds.
        let mut disputes = self.store.flags()?;
        disputes.retain(|flag| flag.problem == Problem::Replacement && flag.verdict.is_none());
        let mut disputed = HashSet::new();
        for flag in disputes {
            if let [new, old] = &flag.ids[..]
                && self.store.get(new)?.is_some_and(|new| new.is_active() && new.author.is_some())
            {
                disputed.insert(old.clone());
            }
        }

        let mut leaving = Vec::new();
        for (id, memory) in &self.stored(Scopes::of(&member.scope))? {
            if !member.shares(memory) || replica.removed.get(id) == Some(&Removal::Erased) {
                continue;
            }
            let ours = self.to_shared(member, replica, memory)?;
            let has_more = !(memory.when.is_empty() && memory.forbids.is_empty());
            synced.is_partial |= replica.is_format_1 && (has_more || memory.expires_at.is_some());
            let is_due = match replica.memories.get(id) {
                None => memory.is_active() && !disputed.contains(id),
                Some(theirs) => {
                    // Another machine of this person's may know more of the same revision.
                    let adds_nothing = ours.revision == theirs.revision && !theirs.fits_format_1();
                    !adds_nothing
                        && ours.content() != theirs.content()
                        && marks.knows(theirs)
                        && !marks.has(TeamMark::Beside(theirs, &ours))
                }
            };
            leaving.extend(is_due.then_some(ours));
        }
        // Marked before they leave, so that a crash after the push leaves none that seems a teammate's.
        self.commit(cx.now, |_, plan| {
            let wrote = leaving.iter().map(TeamMark::Wrote);
            let withdrew = removals.iter().map(|(id, _)| TeamMark::Withdrew(id));
            wrote.chain(withdrew).filter(|&mark| !marks.has(mark)).for_each(|mark| mark.set(plan));
            Ok(())
        })?;
        for (id, removal) in removals {
            replica.memories.remove(&id);
            replica.removed.insert(id.clone(), removal);
            synced.removed.push(id);
        }
        for shared in leaving {
            replica.removed.remove(&shared.id);
            synced.sent.push(shared.id.clone());
            replica.memories.insert(shared.id.clone(), shared);
        }
        Ok(())
    }

    /// What this person sent, and has since erased or taken out of the project.
    fn removals(
        &self,
        member: &TeamMember<'_>,
        marks: &TeamMarks,
        replica: &TeamReplica,
    ) -> Result<Vec<(MemoryId, Removal)>, Error> {
        let written = replica.memories.iter().filter(|(_, one)| marks.has(TeamMark::Wrote(one)));
        let withdrawn = replica.removed.keys().filter(|id| marks.has(TeamMark::Withdrew(id)));
        let mut removals = Vec::new();
        for id in written.map(|(id, _)| id).chain(withdrawn) {
            let removal = match self.store.get(id)? {
                Some(memory) if memory.author.is_none() && !member.shares(&memory) => {
                    Removal::Withdrawn
                }
                None if self.is_erased_id(id)? => Removal::Erased,
                _ => continue,
            };
            if ![Some(&removal), Some(&Removal::Erased)].contains(&replica.removed.get(id)) {
                removals.push((id.clone(), removal));
            }
        }
        Ok(removals)
    }

    pub(super) fn to_shared(
        &self,
        member: &TeamMember<'_>,
        replica: &TeamReplica,
        memory: &Memory,
    ) -> Result<Shared, Error> {
        // It may have replaced a shared memory by way of others that the team never saw.
        let (mut replaces, mut met, mut open) =
            (BTreeSet::new(), HashSet::new(), memory.replaces.clone());
        while let Some(id) = open.pop() {
            if replica.memories.contains_key(&id) {
                replaces.insert(id);
            } else if met.insert(id.clone()) {
                open.extend(self.store.get(&id)?.into_iter().flat_map(|old| old.replaces));
            }
        }
        let mut shared = Shared {
            id: memory.id.clone(),
            kind: memory.kind,
            text: memory.text.clone(),
            reason: memory.reason.clone(),
            topics: memory.topics.clone(),
            files: memory.files.clone(),
            rejects: memory.rejects.clone(),
            when: memory.when.clone(),
            forbids: memory.forbids.clone(),
            expires_at: memory.expires_at,
            status: memory.status,
            replaces: replaces.into_iter().collect(),
            author: member.name.to_owned(),
            created_at: memory.created_at,
            revision: memory.revision.clone(),
        };
        if replica.is_format_1 {
            (shared.when, shared.forbids, shared.expires_at) = Default::default();
        }
        Ok(shared)
    }
}

impl TeamMember<'_> {
    /// Whether the person asked for it, confirmed it or imported it to stand in the briefing.
    pub(super) fn shares(&self, memory: &Memory) -> bool {
        let is_chosen = memory.trust == Trust::Confirmed
            || (memory.origin == Origin::Import && !memory.is_background());
        self.covers(memory) && memory.author.is_none() && is_chosen
    }
}
