//! Erasures that travel. One wins over any edit of the same memory.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{Engine, MemoriesById};
use crate::memory::id::is_plain;
use crate::memory::write_gate::EARLIEST;
use crate::store::Tombstone;
use crate::sync::{Lineage, Replica, Synced, remove_traces};
use crate::{Context, Error, Kind, Memory, MemoryId, Origin, ProjectId};

/// `said:` stays behind, as it is about this machine's transcripts.
const TRAVELLING: [&str; 5] = ["id:", "session:", Tombstone::TEAM, "text:", Tombstone::TURN];

/// For each mark, when it was set in each project.
#[derive(Default)]
struct TombstoneSet(BTreeMap<String, BTreeMap<Option<ProjectId>, Timestamp>>);

/// What the erasures of one sync took out of the replica.
pub(super) struct Erasures {
    /// Every version of the memories that left it.
    versions: Vec<Memory>,
    /// The memories that lost traces of these, or of any that were erased before.
    cleaned: BTreeSet<MemoryId>,
}

impl Erasures {
    /// Whether the remote's copy of `lineage` may hold erased words that ours does not.
    pub(super) fn may_linger_in(&self, Lineage { memory, history }: &Lineage) -> bool {
        self.cleaned.contains(&memory.id)
            || (memory.kind == Kind::Summary && !history.is_empty() && !self.versions.is_empty())
    }
}

impl Engine {
    /// Erases on both sides what either has erased.
    pub(super) fn take_erasures(
        &mut self,
        cx: &Context,
        stored: &MemoriesById,
        replica: &mut Replica,
        synced: &mut Synced,
    ) -> Result<Erasures, Error> {
        let ours = self.marks()?;
        let theirs: TombstoneSet =
            replica.tombstones.iter().filter(|one| is_sound(one)).cloned().collect();
        let (arriving, leaving) = (theirs.beyond(&ours), ours.beyond(&theirs));
        let is_erased = |id| ours.erases(id) || theirs.erases(id);

        // An erased text takes with it the copies that were saved in ignorance of the erasure.
        let both = stored.values().chain(replica.memories.values().map(|it| &it.memory));
        let said: BTreeSet<_> =
            both.filter(|it| is_erased(&it.id)).map(|it| it.created_at).collect();
        let is_copy = |memory: &Memory, marks: &TombstoneSet| {
            // The two memories of a clash were said at one time, and one may have changed its scope.
            let is_fork =
                said.contains(&memory.created_at) && !marks.erasing_text_of(memory).is_empty();
            self.is_blocked(memory, marks).map(|is_blocked| is_blocked || is_fork)
        };
        let (mut here, mut there) = (Vec::new(), Vec::new());
        for (id, memory) in stored {
            let is_unsent = !replica.memories.contains_key(id);
            if is_erased(id) || (is_unsent && is_copy(memory, &arriving)?) {
                here.push(memory.clone());
            }
        }
        for (id, lineage) in &replica.memories {
            let is_unseen = !stored.contains_key(id);
            if is_erased(id) || (is_unseen && is_copy(&lineage.memory, &leaving)?) {
                there.push(id.clone());
            }
        }
        let all: TombstoneSet = ours.iter().chain(theirs.iter()).collect();
        self.commit(cx.now, |engine, plan| {
            plan.batch.tombstones.extend(arriving.iter());
            plan.batch.erase.extend(here.iter().map(|memory| memory.id.clone()));
            // The machine that erased it may not have known its turn.
            let turns = here.iter().flat_map(|memory| Tombstone::of_turn(memory, plan.now));
            plan.batch.tombstones.extend(turns.filter(|turn| !theirs.0.contains_key(&turn.mark)));
            for id in here.iter().map(|memory| &memory.id).chain(&there).filter(|id| !is_erased(id))
            {
                plan.tombstone(Tombstone::id_mark(id), None);
            }
            if here.is_empty() {
                return Ok(());
            }
            engine.unquote_erased(plan, &here)?;
            let versions = engine.versions_of(&here)?;
            engine.plan_trace_removal(plan, &versions, |version| engine.is_trace(version, &all))
        })?;
        if !here.is_empty() {
            self.store.scrub()?;
        }
        let gone = there.iter().filter_map(|id| replica.memories.remove(id));
        let versions: Vec<_> =
            gone.flat_map(|gone| gone.versions().cloned().collect::<Vec<_>>()).collect();
        // Before the merge, to which a trace that only one side has lost would look like an edit.
        let cleaned = remove_traces(&mut replica.memories, &versions, |version| {
            self.is_trace(version, &all)
        })?;
        (synced.erased, synced.removed) = (here.len(), there);
        Ok(Erasures { versions, cleaned })
    }

    /// A summary from a machine that had not heard of an erasure may still quote it, and a merge
    /// may have put an erased wording into a history.
    pub(super) fn clean_arrivals(
        &mut self,
        cx: &Context,
        erasures: &Erasures,
    ) -> Result<(), Error> {
        let marks: TombstoneSet = self.store.tombstones_under("text:")?.into_iter().collect();
        let erased = &erasures.versions;
        if erased.is_empty() && marks.0.is_empty() {
            return Ok(());
        }
        let is_reworded = self.commit(cx.now, |engine, plan| {
            if !erased.is_empty() {
                engine.unquote_erased(plan, erased)?;
            }
            engine.plan_trace_removal(plan, erased, |version| engine.is_trace(version, &marks))?;
            Ok(!plan.batch.is_empty())
        })?;
        if is_reworded {
            self.store.scrub()?;
        }
        Ok(())
    }

    pub(super) fn offer_erasures(
        &self,
        replica: &mut Replica,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        let marks = self.marks()?;
        // An older mem would take the marks of turns out again at each sync.
        let fits =
            |one: &Tombstone| !(replica.is_format_1 && one.mark.starts_with(Tombstone::TURN));
        replica.tombstones = marks.iter().filter(fits).collect();
        replica.memories.retain(|id, _| {
            let is_erased = marks.erases(id);
            synced.removed.extend(is_erased.then(|| id.clone()));
            !is_erased
        });
        synced.sent.retain(|id| replica.memories.contains_key(id));
        Ok(())
    }

    fn marks(&self) -> Result<TombstoneSet, Error> {
        let each = TRAVELLING.iter().map(|prefix| self.store.tombstones_under(prefix));
        Ok(each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Whether `marks` erase its text in its scope.
    fn is_blocked(&self, memory: &Memory, marks: &TombstoneSet) -> Result<bool, Error> {
        for project in marks.erasing_text_of(memory) {
            if project.is_none()
                || self.current_id(project)? == self.current_id(memory.scope.project_id())?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same for an earlier version. A global one may be a copy of what was erased in a project.
    fn is_trace(&self, version: &Memory, marks: &TombstoneSet) -> Result<bool, Error> {
        if version.scope.is_global() {
            return Ok(!marks.erasing_text_of(version).is_empty());
        }
        self.is_blocked(version, marks)
    }
}

fn is_sound(tombstone: &Tombstone) -> bool {
    TRAVELLING.iter().any(|sort| tombstone.mark.strip_prefix(sort).is_some_and(is_plain))
        && tombstone.project.as_ref().is_none_or(|id| is_plain(id.as_str()))
        && tombstone.at >= EARLIEST
}

impl TombstoneSet {
    fn erases(&self, id: &MemoryId) -> bool {
        self.0.contains_key(&Tombstone::id_mark(id))
    }

    /// Where its text was erased. As on one machine, a later request from the person stands.
    fn erasing_text_of(&self, memory: &Memory) -> Vec<Option<&ProjectId>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let marks = self.0.get(&Tombstone::text_mark(memory)).into_iter().flatten();
        let standing =
            marks.filter(|&(_, &at)| memory.origin != Origin::Direct || memory.created_at <= at);
        standing.map(|(project, _)| project.as_ref()).collect()
    }

    /// Those that `other` lacks, or has from an earlier time.
    fn beyond(&self, other: &Self) -> Self {
        let time = |one: &Tombstone| other.0.get(&one.mark)?.get(&one.project).copied();
        self.iter().filter(|one| time(one) < Some(one.at)).collect()
    }

    fn iter(&self) -> impl Iterator<Item = Tombstone> {
        self.0.iter().flat_map(|(mark, times)| {
            times.iter().map(|(project, &at)| Tombstone::new(mark.clone(), project.clone(), at))
        })
    }
}

impl FromIterator<Tombstone> for TombstoneSet {
    fn from_iter<I: IntoIterator<Item = Tombstone>>(tombstones: I) -> Self {
        let mut marks = Self::default();
        for Tombstone { mark, project, at } in tombstones {
            let at = crate::memory::to_millisecond(at);
            let latest = marks.0.entry(mark).or_default().entry(project).or_insert(at);
            *latest = at.max(*latest);
        }
        marks
    }
}
