//! The review across machines: what a sync adds to it, and verdicts that are given only once.

use std::collections::{BTreeMap, HashSet};

use super::{Engine, MemoriesById};
use crate::store::{Flag, Key};
use crate::sync::{Replica, Synced};
use crate::{Context, Error, Memory, MemoryId, Origin, Problem, Scopes};

impl Engine {
    pub(super) fn exchange_questions(
        &mut self,
        cx: &Context,
        stored: &MemoriesById,
        replica: &mut Replica,
        synced: &mut Synced,
    ) -> Result<(), Error> {
        let travels = |flag: &Flag| {
            matches!(flag.ids.len(), 1 | 2)
                && flag.ids.iter().all(|id| replica.memories.contains_key(id))
        };
        self.commit(cx.now, |engine, plan| {
            let ours = engine.store.flags()?.into_iter();
            let ours: BTreeMap<_, _> =
                ours.map(|flag| ((flag.problem, flag.ids), flag.verdict)).collect();
            let is_news = |flag: &&Flag| {
                ours.get(&(flag.problem, flag.ids.clone())).is_none_or(|&own| own < flag.verdict)
            };
            let arriving = replica.flags.iter().filter(|flag| travels(flag)).filter(is_news);
            plan.batch.flags.extend(arriving.cloned());
            Ok(())
        })?;
        // If all came from here, each has met the others when it was saved.
        if synced.sent.len() < replica.memories.len() {
            let sent: Vec<&Memory> = synced.sent.iter().map(|id| &stored[id]).collect();
            synced.queued += self.queue_clashes(cx, &sent)?;
        }
        let mut flags = self.store.flags()?;
        flags.retain(travels);
        flags.sort_by(|a, b| (&a.ids, a.problem).cmp(&(&b.ids, b.problem)));
        replica.flags = flags;
        Ok(())
    }

    /// Asks about what can only have come of working apart: one statement saved twice, one memory
    /// replaced twice, or one both replaced and reworded. Returns how many pairs that is.
    pub(in crate::engine) fn queue_clashes(
        &mut self,
        cx: &Context,
        memories: &[&Memory],
    ) -> Result<usize, Error> {
        self.commit(cx.now, |engine, plan| {
            let mut asked: HashSet<Vec<MemoryId>> =
                engine.store.flags()?.into_iter().map(|flag| flag.ids).collect();
            for memory in memories.iter().filter(|memory| memory.is_active()) {
                let scopes = Scopes::of(&memory.scope);
                let rivals = memory.replaces.iter().chain([&memory.id]).map(Key::replacing);
                for (problem, keys) in [
                    (Problem::Duplicate, vec![Key::twin(memory)]),
                    (Problem::Conflict, rivals.collect()),
                ] {
                    for other in engine.store.lookup(&scopes, &keys, usize::MAX)? {
                        let mut pair = [*memory, &other];
                        pair.sort_by_key(|one| (one.created_at, &one.id));
                        let [old, new] = pair.map(|one| one.id.clone());
                        let is_arguable = pair.iter().all(|one| one.origin != Origin::File);
                        if old != new
                            && is_arguable
                            && other.is_active()
                            && !asked.contains([old.clone(), new.clone()].as_slice())
                            && asked.insert(vec![new.clone(), old.clone()])
                        {
                            plan.flag(problem, vec![new, old], None);
                        }
                    }
                }
            }
            Ok(plan.batch.flags.len())
        })
    }
}
