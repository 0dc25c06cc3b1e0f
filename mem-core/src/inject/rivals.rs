//! The memories that wait in the review as a pair, and so are shown together.

use std::collections::HashMap;

use crate::{Memory, MemoryId, Problem, Trust};

/// The most memories that one brings along. The latest word is always among them.
const MAX_RIVALS: usize = 3;

/// Open pairs of memories that are both in force.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rivals {
    memories: HashMap<MemoryId, Memory>,
    pairs: Vec<Pair>,
}

#[derive(Debug, Clone)]
struct Pair {
    later: MemoryId,
    earlier: MemoryId,
    /// If not, they only seem to say the same, though the later may hide a change.
    is_conflict: bool,
}

impl Rivals {
    pub(crate) fn insert(&mut self, problem: Problem, later: Memory, earlier: Memory) {
        let is_conflict = problem != Problem::Duplicate;
        self.pairs.push(Pair { later: later.id.clone(), earlier: earlier.id.clone(), is_conflict });
        self.memories.extend([later, earlier].map(|memory| (memory.id.clone(), memory)));
    }

    /// What is shown with `memory`: whatever may have changed it, and what it may contradict.
    pub(crate) fn of(&self, memory: &Memory) -> Vec<&Memory> {
        let mut ids = vec![&memory.id];
        let is_next = |pair: &&Pair, ids: &[&MemoryId]| {
            ids.contains(&&pair.earlier) && !ids.contains(&&pair.later)
        };
        while let Some(pair) = self.pairs.iter().find(|pair| is_next(pair, &ids)) {
            ids.push(&pair.later);
        }
        let contradicted = self.pairs.iter().filter(|it| it.is_conflict && it.later == memory.id);
        let contradicted = contradicted
            .map(|pair| &self.memories[&pair.earlier])
            .filter(|earlier| earlier.trust != Trust::Doubtful);
        let mut rivals = Vec::from_iter(ids[1..].iter().map(|id| &self.memories[id]));
        rivals.extend(contradicted);
        rivals.sort_by_key(|rival| (rival.created_at, &rival.id));
        rivals.dedup_by_key(|rival| rival.id.clone());
        rivals.split_off(rivals.len().saturating_sub(MAX_RIVALS))
    }

    pub(super) fn is_disputed(&self, memory: &Memory) -> bool {
        self.of(memory).iter().any(|rival| self.conflict(memory, rival))
    }

    /// `memory` and then its rivals, each with the words that tie it to the others.
    pub(crate) fn sides<'a>(&'a self, memory: &'a Memory) -> Vec<(&'a Memory, String)> {
        let sides = Vec::from_iter([memory].into_iter().chain(self.of(memory)));
        let mark = |side: &Memory| {
            let against = sides.iter().filter(|other| self.conflict(side, other)).map(|other| {
                // Two of one day show the same date.
                let order = if other.created_at > side.created_at { "later" } else { "earlier" };
                format!(", may conflict with the {order} {}", other.id)
            });
            against.collect()
        };
        sides.iter().map(|&side| (side, mark(side))).collect()
    }

    fn conflict(&self, one: &Memory, other: &Memory) -> bool {
        self.pairs.iter().any(|Pair { later, earlier, is_conflict }| {
            *is_conflict && [(later, earlier), (earlier, later)].contains(&(&one.id, &other.id))
        })
    }
}
