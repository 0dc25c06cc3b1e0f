//! The changes of one verb, gathered so that they pass the write gate and land together.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::Engine;
use crate::memory::to_millisecond;
use crate::store::{Batch, Entry, Flag, Put, Tombstone, Vectors};
use crate::{Change, Error, Memory, MemoryId, Past, Problem, ProjectId, Status, Verdict};

pub(super) struct WritePlan {
    pub(super) now: Timestamp,
    /// Everything but the memories that [`WritePlan::create`] and [`WritePlan::change`] gather.
    pub(super) batch: Batch,
    pending: BTreeMap<MemoryId, Pending>,
    /// The new memory that is known to differ from a stored one only in case.
    twin: Option<MemoryId>,
}

struct Pending {
    memory: Memory,
    /// `None` for a new memory.
    past: Option<Past>,
    vectors: Option<Vectors>,
}

impl WritePlan {
    pub(super) fn new(now: Timestamp) -> Self {
        Self {
            now: to_millisecond(now),
            batch: Batch::default(),
            pending: BTreeMap::new(),
            twin: None,
        }
    }

    pub(super) fn create(&mut self, memory: Memory, vectors: Option<Vectors>) {
        self.pending.insert(memory.id.clone(), Pending { memory, past: None, vectors });
    }

    /// Lets the new memory `id` have the fingerprint of a stored one, as "100 MB" has that of "100 Mb".
    pub(super) fn allow_twin(&mut self, id: &MemoryId) {
        self.twin = Some(id.clone());
    }

    /// The next version of `stored`, to be changed in place. Of several changes to one memory, the
    /// history names the first.
    pub(super) fn change(
        &mut self,
        stored: &Memory,
        change: Change,
        why: Option<&str>,
    ) -> &mut Memory {
        let why = why.map(str::to_owned);
        let past = || Some(Past { change, why, at: self.now, memory: stored.clone() });
        let pending = self.pending.entry(stored.id.clone());
        &mut pending
            .or_insert_with(|| Pending { memory: stored.clone(), past: past(), vectors: None })
            .memory
    }

    /// The memories that it writes or erases so far.
    pub(super) fn touched(&self) -> HashSet<&MemoryId> {
        let put = self.batch.puts.iter().map(|put| &put.memory().id);
        put.chain(self.pending.keys()).chain(&self.batch.erase).collect()
    }

    pub(super) fn archive(&mut self, stored: &Memory, why: Option<&str>) {
        self.change(stored, Change::Archived, why).status = Status::Archived;
    }

    /// Retires `old` in favour of `successor`, which must name it in `replaces`.
    pub(super) fn supersede(&mut self, old: &Memory, successor: &MemoryId, why: &str) {
        let why = format!("replaced by {successor}: {why}");
        self.change(old, Change::Superseded, Some(&why)).status = Status::Superseded;
    }

    /// Leaves a tombstone that holds in `project`, or for `None`, everywhere.
    pub(super) fn tombstone(&mut self, mark: String, project: Option<&ProjectId>) {
        self.batch.tombstones.push(Tombstone::new(mark, project.cloned(), self.now));
    }

    pub(super) fn flag(&mut self, problem: Problem, ids: Vec<MemoryId>, verdict: Option<Verdict>) {
        self.batch.flags.push(Flag::new(problem, ids, verdict));
    }

    pub(super) fn seal(mut self, engine: &Engine) -> Result<Batch, Error> {
        let mut outdated = Vec::new();
        for Pending { memory, past, vectors } in std::mem::take(&mut self.pending).into_values() {
            let mut memory = engine.validate(memory)?;
            let Some(mut past) = past else {
                let has_twin = self.twin.as_ref() == Some(&memory.id);
                let put = if has_twin { Put::beside_twin(memory) } else { Put::create(memory) };
                self.batch.puts.push(put.with_vectors(vectors));
                continue;
            };
            if *memory == past.memory {
                continue;
            }
            if past.memory.is_active() && (!memory.is_active() || memory.text != past.memory.text) {
                outdated.push(past.memory.clone());
            }
            memory.touch(self.now);
            let is_reworded = Entry::digest(&memory) != Entry::digest(&past.memory);
            let vectors = is_reworded.then(|| engine.vectorizer.vectors(&memory)).flatten();
            let before = past.memory.revision.clone();
            // The person may have added a pattern since the old version was written.
            let past = engine.validate(past.memory.clone()).ok().map(|clean| {
                past.memory = clean.into_memory();
                past.why = past.why.map(|why| engine.redact_line(&why));
                past
            });
            self.batch.puts.push(Put::update(&before, memory, past).with_vectors(vectors));
        }
        engine.unquote_outdated(&mut self, &outdated)?;
        Ok(self.batch)
    }
}
