//! Keeping the index in step: with rows that were edited by hand, and with a model that came late.

use super::{Engine, WritePlan};
use crate::language::one_line;
use crate::memory::files;
use crate::memory::write_gate::{EARLIEST, MAX_ENTRIES, MAX_ENTRY_CHARS, Validated, extend};
use crate::store::{Put, Unindexed};
use crate::{Change, Context, Edit, Error, Memory, Past};

impl Engine {
    /// Passes up to `limit` memories that were edited, added or deleted by hand through the write
    /// gate and indexes them. Returns how many there were; call it until that is zero.
    pub fn absorb_edits(&mut self, cx: &Context, limit: usize) -> Result<usize, Error> {
        let (count, left_traces) = self.commit(cx.now, |engine, plan| {
            let edits = engine.store.unindexed(limit)?;
            let traces: Result<Vec<bool>, Error> =
                edits.iter().map(|edit| engine.plan_edit(plan, edit)).collect();
            Ok((edits.len(), traces?.contains(&true)))
        })?;
        if left_traces {
            self.store.scrub()?;
        }
        Ok(count)
    }

    /// Gives vectors to up to `limit` memories that have none from the current model. Returns how
    /// many there were; call it until that is zero.
    pub fn embed_missing(&mut self, cx: &Context, limit: usize) -> Result<usize, Error> {
        self.commit(cx.now, |engine, plan| {
            let Some(profile) = engine.profile() else { return Ok(0) };
            let mut memories = Vec::new();
            for id in engine.store.unembedded(profile.name(), limit)? {
                memories.extend(engine.store.get(&id)?.and_then(|memory| engine.repair(memory)));
            }
            let vectors =
                engine.vectorizer.vectors_of_all(memories.iter().map(|memory| &**memory))?;
            for (memory, vectors) in memories.into_iter().zip(vectors) {
                plan.batch.puts.push(Put::reindex(memory).with_vectors(vectors));
            }
            Ok(plan.batch.puts.len())
        })
    }

    /// How many memories, up to `limit`, have no vectors from the current model.
    pub fn missing_vectors(&self, limit: usize) -> Result<usize, Error> {
        self.profile()
            .map_or(Ok(0), |profile| Ok(self.store.unembedded(profile.name(), limit)?.len()))
    }

    /// Plans one edit, and returns whether it leaves text behind that must be wiped.
    fn plan_edit(&self, plan: &mut WritePlan, edit: &Unindexed) -> Result<bool, Error> {
        let edited = self.store.get(&edit.id)?.map(|row| with_implied(row, edit.before.as_ref()));
        let Some(mut memory) = edited.and_then(|memory| self.repair(memory)) else {
            self.plan_erasure(plan, &edit.id, edit.before.as_ref())?;
            return Ok(true);
        };
        let redacted = memory.redacted;
        let before = edit.before.clone().and_then(|before| self.repair(before));
        let before = before.map(Validated::into_memory).filter(|before| *before != *memory);
        plan.batch.puts.push(match before {
            None => Put::reindex(memory),
            Some(before) => {
                memory.touch(plan.now);
                let why = Some("changed by hand in the database".to_owned());
                let past = Past { change: Change::Edited, why, at: plan.now, memory: before };
                Put::update(&memory.revision.clone(), memory, Some(past))
            }
        });
        Ok(redacted)
    }

    /// Nobody is there to be told that the gate refuses a stored row, so it only loses the labels
    /// that are at fault. `None` if no text is left.
    fn repair(&self, mut memory: Memory) -> Option<Validated> {
        memory.files.retain(|file| files::normalise(&one_line(file)).is_ok());
        let times = [&mut memory.created_at, &mut memory.updated_at];
        for time in times.into_iter().chain(&mut memory.expires_at) {
            *time = EARLIEST.max(*time);
        }
        memory.forbids.retain(|call| call.chars().count() <= MAX_ENTRY_CHARS);
        memory.forbids.truncate(MAX_ENTRIES);
        let Memory { topics, files, rejects, when, .. } = &mut memory;
        for list in [topics, files, rejects, when] {
            let entries = std::mem::take(list);
            extend(list, &entries);
        }
        // Markers can be longer than the secrets that they replace.
        if let Err(crate::Invalid::TooLong { .. }) = self.validate(memory.clone()) {
            let Memory { text, reason, quote, .. } = &mut memory;
            for text in std::iter::once(text).chain(reason).chain(quote) {
                *text = self.redactor.redact(text).chars().take(Memory::MAX_CHARS - 100).collect();
            }
        }
        self.validate(memory).ok()
    }
}

/// A row whose text was typed by hand, with the rejected options and the files that follow from it.
fn with_implied(mut row: Memory, before: Option<&Memory>) -> Memory {
    let is_inserted = row.revision.as_str().is_empty();
    let earlier = before.map(|before| before.text.clone()).or(is_inserted.then(String::new));
    if let Some(earlier) = earlier.filter(|earlier| *earlier != row.text) {
        let text = Some(std::mem::replace(&mut row.text, earlier));
        Edit { text, ..Edit::default() }.apply(&mut row);
    }
    row
}
