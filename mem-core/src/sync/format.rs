//! Lineages of which one side came through format 1, and so lacks some fields.

use super::Lineage;
use crate::{Memory, Revision};

impl Lineage {
    pub(crate) fn cut_to_format_1(&mut self) {
        self.versions_mut().for_each(Memory::cut_to_format_1);
    }

    /// Gives each side what only the other's copy of their latest common version has.
    pub(super) fn level(&mut self, other: &mut Self) {
        let Some(base) = self.base(other).map(|base| base.revision.clone()) else { return };
        let (own, others) = (self.version(&base), other.version(&base));
        others.into_iter().for_each(|copy| self.refill(copy));
        own.into_iter().for_each(|copy| other.refill(copy));
    }

    fn version(&self, revision: &Revision) -> Option<Memory> {
        self.versions().find(|version| version.revision == *revision).cloned()
    }

    fn refill(&mut self, mut lost: Memory) {
        let start = self.versions().position(|version| version.revision == lost.revision);
        let start = start.unwrap_or(self.history.len());
        for seen in self.versions().skip(start) {
            lost.when.retain(|hint| !seen.when.contains(hint));
            lost.forbids.retain(|call| !seen.forbids.contains(call));
            lost.quote.take_if(|_| seen.quote.is_some());
            lost.source.take_if(|_| seen.source.is_some());
            lost.turn.take_if(|_| seen.turn.is_some());
            lost.expires_at.take_if(|_| seen.expires_at.is_some());
        }
        self.versions_mut().skip(start).for_each(|version| version.refill(&lost));
    }
}
