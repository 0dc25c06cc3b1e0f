//! Keeping the index in step: with rows that were edited by hand, and with a model that came late.

use super::{Engine, Plan};
use crate::store::{Put, Unindexed, Vectors};
use crate::text::{one_line, passages};
use crate::write_gate::{EARLIEST, MAX_ENTRIES, MAX_ENTRY_CHARS, Screened, extend};
use crate::{Account, Change, Context, Edit, EmbedError, Error, Memory, Past, binding};

/// How much of a memory's own vector goes into that of each hint. A hint alone is a few words, which
/// any prompt of the same shape resembles.
const TEXT_IN_HINT: f32 = 1.5;

impl Engine {
    /// Passes up to `limit` memories that were edited, added or deleted by hand through the write
    /// gate and indexes them. Returns how many there were; call it until that is zero.
    pub fn absorb_edits(&mut self, cx: &Context, limit: usize) -> Result<usize, Error> {
        let (count, left_traces) = self.commit(cx.now, |engine, plan| {
            let edits = engine.store.unindexed(limit)?;
            let traces: Result<Vec<bool>, Error> =
                edits.iter().map(|edit| engine.absorb(plan, edit)).collect();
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
                memories.extend(engine.store.get(&id)?.and_then(|memory| engine.salvage(memory)));
            }
            let vectors = engine.vectors_of_all(memories.iter().map(|memory| &**memory))?;
            plan.batch.puts.extend(
                memories
                    .into_iter()
                    .zip(vectors)
                    .map(|(memory, vectors)| Put::reindex(memory).with_vectors(vectors)),
            );
            Ok(plan.batch.puts.len())
        })
    }

    /// How many memories, up to `limit`, have no vectors from the current model.
    pub fn missing_vectors(&self, limit: usize) -> Result<usize, Error> {
        self.profile()
            .map_or(Ok(0), |profile| Ok(self.store.unembedded(profile.name(), limit)?.len()))
    }

    /// A memory's vectors. Without them it is still saved, and [`Engine::embed_missing`] adds them later.
    pub(super) fn vectors(&self, memory: &Memory) -> Option<Vectors> {
        self.vectors_of_all([memory]).ok()?.pop()?
    }

    /// The vectors of each memory, or `None` for each if there is no model.
    pub(super) fn vectors_of_all<'a>(
        &self,
        memories: impl IntoIterator<Item = &'a Memory>,
    ) -> Result<Vec<Option<Vectors>>, EmbedError> {
        let body =
            |one: &Memory| Account::of(one).and_then(|it| it.gist()).unwrap_or_else(|| one.body());
        let bodies: Vec<_> = memories.into_iter().map(|one| (body(one), &one.when)).collect();
        let Some(embedder) = self.embedder.as_ref().filter(|_| !bodies.is_empty()) else {
            return Ok(vec![None; bodies.len()]);
        };
        let cut = Vec::from_iter(bodies.iter().map(|(body, hints)| {
            Vec::from_iter(passages(body).into_iter().chain(hints.iter().map(String::as_str)))
        }));
        let (texts, profile) = (cut.concat(), embedder.profile());
        let embeddings = embedder.embed(&texts)?;
        if embeddings.len() != texts.len()
            || embeddings.iter().any(|one| one.values().len() != profile.dimension())
        {
            let (name, count, dimension) = (profile.name(), texts.len(), profile.dimension());
            return Err(EmbedError::new(format!(
                "{name} did not answer with {count} vectors of {dimension} numbers"
            )));
        }
        let mut embeddings = embeddings.into_iter();
        let vectors = cut.iter().zip(&bodies).map(|(texts, (_, hints))| {
            let mut passages = Vec::from_iter(embeddings.by_ref().take(texts.len()));
            let (own, hinted) = passages.split_at_mut(texts.len() - hints.len());
            hinted.iter_mut().for_each(|hint| *hint = hint.plus(&own[0], TEXT_IN_HINT));
            Some(Vectors { model: profile.name().to_owned(), passages })
        });
        Ok(vectors.collect())
    }

    /// Plans one edit, and returns whether it leaves text behind that must be wiped.
    fn absorb(&self, plan: &mut Plan, edit: &Unindexed) -> Result<bool, Error> {
        let edited = self.store.get(&edit.id)?.map(|row| with_implied(row, edit.before.as_ref()));
        let Some(mut memory) = edited.and_then(|memory| self.salvage(memory)) else {
            self.bury(plan, &edit.id, edit.before.as_ref())?;
            return Ok(true);
        };
        let redacted = memory.redacted;
        let before = edit
            .before
            .clone()
            .and_then(|before| self.salvage(before))
            .filter(|before| **before != *memory);
        plan.batch.puts.push(match before {
            None => Put::reindex(memory),
            Some(before) => {
                memory.touch(plan.now);
                let why = Some("changed by hand in the database".to_owned());
                let past = Past {
                    change: Change::Edited,
                    why,
                    at: plan.now,
                    memory: before.into_memory(),
                };
                Put::update(&memory.revision.clone(), memory, Some(past))
            }
        });
        Ok(redacted)
    }

    /// Nobody is there to be told that the gate refuses a stored row, so it only loses the labels
    /// that are at fault. `None` if no text is left.
    fn salvage(&self, mut memory: Memory) -> Option<Screened> {
        memory.files.retain(|file| binding::normalise(&one_line(file)).is_ok());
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
        if let Err(crate::Invalid::TooLong { .. }) = self.screen(memory.clone()) {
            let Memory { text, reason, quote, .. } = &mut memory;
            for text in std::iter::once(text).chain(reason).chain(quote) {
                *text = self.redactor.redact(text).chars().take(Memory::MAX_CHARS - 100).collect();
            }
        }
        self.screen(memory).ok()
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
