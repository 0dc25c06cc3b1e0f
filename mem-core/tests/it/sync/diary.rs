//! What a person did on their machines, and what they may expect once those agree.

use std::collections::{BTreeMap, BTreeSet};

use mem_core::{Memory, MemoryId};

use crate::desk::Desk;

#[derive(Default)]
pub(super) struct Diary {
    /// Each version that they wrote.
    pub(super) written: Vec<Memory>,
    /// The wordings that they wrote over.
    pub(super) reworded: BTreeSet<String>,
    /// The memories that they archived or replaced.
    pub(super) retired: BTreeSet<MemoryId>,
    /// The memories that they restored, reworded or put in another's place.
    pub(super) renewed: BTreeSet<MemoryId>,
    /// Each version of what they erased.
    pub(super) erased: Vec<Memory>,
    /// The erased wordings that another memory had too, in plain sight on the same machine.
    pub(super) left: BTreeSet<String>,
    /// The ids that each wording has had, as a clash gives one of its two a new id.
    holders: BTreeMap<String, BTreeSet<MemoryId>>,
}

impl Diary {
    pub(super) fn observe(&mut self, desk: &Desk) {
        for memory in desk.all() {
            self.holders.entry(memory.text).or_default().insert(memory.id);
        }
    }

    /// No edit is lost: each wording is still some memory's text, or is in a history because the
    /// person wrote over it, or went with a memory that they erased. It is in force unless they
    /// retired a memory that had it, and what they retired stays so unless they renewed it.
    pub(super) fn assert_no_edit_is_lost(&self, desk: &Desk) {
        let (all, wordings) = (desk.all(), desk.wordings());
        for Memory { text, when, id, .. } in &self.written {
            let holders = &self.holders[text];
            if self.is_erased(text) || holders.iter().any(|id| self.went_with_an_erasure(id, &all))
            {
                continue;
            }
            let present = Vec::from_iter(all.iter().filter(|memory| memory.text == *text));
            let is_history = self.reworded.contains(text) && wordings.contains(text);
            assert!(!present.is_empty() || is_history, "{text:?} is lost");
            let is_retired = |memory: &&Memory| self.has_retired_a_copy_of(memory);
            assert!(
                present.iter().all(|it| it.is_active() || is_retired(it)),
                "{text:?} is retired"
            );
            let is_kept = |hint| all.iter().any(|memory| memory.when.contains(hint));
            assert!(
                when.iter().all(is_kept) || self.went_with_an_erasure(id, &all),
                "{when:?} is lost"
            );
        }
        for memory in all.iter().filter(|memory| memory.is_active()) {
            let stays_retired =
                self.retired.contains(&memory.id) && !self.renewed.contains(&memory.id);
            assert!(!stays_retired, "{:?} is in force again", memory.text);
        }
    }

    /// Erased stays erased: its id is gone, and `everything` that the machines and the replica hold
    /// lacks each wording that it had, unless the person saw that stay as another memory's. So too
    /// for the option that it rejected, once no copy of it is left.
    pub(super) fn assert_erased_stays_erased(&self, all: &[Memory], everything: &str) {
        for Memory { id, text, .. } in &self.erased {
            assert!(all.iter().all(|memory| memory.id != *id), "{id} is back");
            let times_said =
                self.written.iter().filter(|it| it.text == *text).map(|it| it.created_at);
            let is_said_once = BTreeSet::from_iter(times_said).len() == 1;
            let is_gone = !everything.contains(&format!("{text:?}"));
            assert!(
                is_gone || !is_said_once || self.left.contains(text),
                "{text:?} is still there"
            );
        }
        for first in
            self.written.iter().filter(|it| it.replaces.is_empty() && it.parents.is_empty())
        {
            let is_gone = all.iter().all(|memory| memory.created_at != first.created_at);
            for option in first.rejects.iter().filter(|it| is_gone && !first.text.contains(*it)) {
                assert!(!everything.contains(option), "{option:?} is still there");
            }
        }
    }

    fn is_erased(&self, text: &str) -> bool {
        self.erased.iter().any(|gone| gone.text == text)
    }

    /// Whether the person erased it, or it is gone for having had an erased wording.
    fn went_with_an_erasure(&self, id: &MemoryId, all: &[Memory]) -> bool {
        let had = |gone: &Memory| self.holders.get(&gone.text).is_some_and(|ids| ids.contains(id));
        all.iter().all(|memory| memory.id != *id) && self.erased.iter().any(had)
    }

    /// The two memories of a clash were said at one time.
    fn has_retired_a_copy_of(&self, memory: &Memory) -> bool {
        let copies = self.written.iter().filter(|it| it.created_at == memory.created_at);
        copies.flat_map(|it| &self.holders[&it.text]).any(|id| self.retired.contains(id))
    }
}
