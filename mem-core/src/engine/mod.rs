//! The engine: a store, perhaps a model, and one file for each verb.

mod annotate;
mod backing;
mod brief;
mod clean_up;
mod draft;
mod erase;
mod expire;
mod file_facts;
mod guard;
mod hand_over;
mod history;
mod import;
mod index;
mod learn;
mod neighbours;
mod plan;
mod projects;
mod recall;
mod reconcile;
mod remember;
mod review;
mod revise;
mod rivals;
mod select;
mod summarize;
mod sync;
mod team;
mod traces;
mod undo;
mod vectorizer;

pub use backing::{Backing, Unbacked};
pub use brief::BriefingOptions;
pub use draft::{Draft, Edit};
pub use file_facts::FileFact;
pub use guard::Caution;
pub use import::{Document, DocumentItem, ImportOptions, Imported, Record};
use plan::WritePlan;
pub use projects::Landmarks;
pub use recall::{Found, Search};
pub use remember::Remembered;
pub use review::{Concern, Resolution};
pub use select::{Considered, Prompt, Selection};
pub use undo::Undone;
use vectorizer::Vectorizer;

use crate::language::one_line;
use crate::memory::write_gate::Validated;
use crate::store::{Batch, Filter, Key, Page, Store, StoreError};
use crate::{
    Embedder, Error, Invalid, Memory, MemoryId, Past, Profile, RecallSettings, Redactor, Scopes,
};

/// Each round of a conflict has a winner, so this many writers can change one memory at once.
const MAX_ATTEMPTS: usize = 100;
/// Memories written in one transaction: few enough that a hook never waits long for the lock.
const BATCH: usize = 256;
/// The same for memories that only change their status. Each transaction rebuilds the part of the
/// index that it touches, which for scattered memories is all of it.
const BULK: usize = 4_096;

type Observer = dyn Fn(&Batch) + Send;

/// Remembers, recalls, briefs, revises, forgets and reviews.
pub struct Engine {
    store: Box<dyn Store>,
    vectorizer: Vectorizer,
    redactor: Redactor,
    settings: RecallSettings,
    observer: Box<Observer>,
}

impl Engine {
    /// An engine that recalls by keywords, with the default settings.
    pub fn new(store: impl Store + 'static) -> Self {
        Self {
            store: Box::new(store),
            vectorizer: Vectorizer::default(),
            redactor: Redactor::default(),
            settings: RecallSettings::default(),
            observer: Box::new(|_| {}),
        }
    }

    /// Recalls by meaning too.
    #[must_use]
    pub fn with_embedder(self, embedder: impl Embedder + 'static) -> Self {
        Self { vectorizer: Vectorizer::new(embedder), ..self }
    }

    /// Redacts with the person's own patterns too.
    #[must_use]
    pub fn with_redactor(self, redactor: Redactor) -> Self {
        Self { redactor, ..self }
    }

    /// Injects by other limits.
    #[must_use]
    pub fn with_settings(self, settings: RecallSettings) -> Self {
        Self { settings, ..self }
    }

    /// Shows `observer` each batch once the store has applied it. One that erases is also shown
    /// before it is tried, so that a crash cannot hide it from whoever keeps a copy of the text.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(&Batch) + Send + 'static) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// The model in use; `None` when recall is by keywords alone.
    pub fn profile(&self) -> Option<&Profile> {
        self.vectorizer.embedder().map(|embedder| embedder.profile())
    }

    /// The redactor that every write passes.
    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    /// The memory with exactly this id, in any scope and of any status.
    pub fn get(&self, id: &MemoryId) -> Result<Memory, Error> {
        self.store.get(id)?.ok_or_else(|| Error::UnknownId(id.to_string()))
    }

    /// The memory with this id or unique prefix, in any scope and of any status.
    pub fn find(&self, id: &str) -> Result<Memory, Error> {
        let prefix = id.trim();
        let ids = if prefix.is_empty() { Vec::new() } else { self.store.ids(prefix, 2)? };
        match &ids[..] {
            [first, second] if first.as_str() != prefix => Err(Error::AmbiguousId {
                prefix: prefix.to_owned(),
                examples: [first.clone(), second.clone()],
            }),
            [first, ..] => self.get(first),
            [] => Err(Error::UnknownId(id.to_owned())),
        }
    }

    /// One page of the memories that match, newest first.
    pub fn list(&self, filter: &Filter, page: Page) -> Result<Vec<Memory>, Error> {
        Ok(self.store.list(filter, page)?)
    }

    /// How many memories match.
    pub fn count(&self, filter: &Filter) -> Result<usize, Error> {
        Ok(self.store.count(filter)?)
    }

    /// The earlier versions of a memory, oldest first.
    pub fn history(&self, id: &MemoryId) -> Result<Vec<Past>, Error> {
        Ok(self.store.history(id)?)
    }

    /// The topics of the active memories, in lower case and in order.
    pub fn topics(&self, scopes: &Scopes) -> Result<Vec<String>, Error> {
        let keys = self.store.keys(scopes, Key::TOPIC)?;
        Ok(keys.iter().map(|key| key.as_str()[Key::TOPIC.len()..].to_owned()).collect())
    }

    /// Every memory from one client session, retired ones too.
    pub fn from_session(&self, session: &str) -> Result<Vec<Memory>, Error> {
        Ok(self.store.lookup(&Scopes::All, &[Key::session(session)], usize::MAX)?)
    }

    /// Up to `limit` active memories in the scope of `memory` that have its text.
    fn twins(&self, memory: &Memory, limit: usize) -> Result<Vec<Memory>, Error> {
        Ok(self.store.lookup(&Scopes::of(&memory.scope), &[Key::twin(memory)], limit)?)
    }

    fn retired_twins(&self, memory: &Memory) -> Result<Vec<Memory>, Error> {
        let scopes = Scopes::of(&memory.scope);
        Ok(self.store.lookup(&scopes, &[Key::retired_twin(memory)], usize::MAX)?)
    }

    fn redact_line(&self, text: &str) -> String {
        self.redactor.redact(&one_line(text)).into_owned()
    }

    fn validate(&self, memory: Memory) -> Result<Validated, Invalid> {
        Validated::new(memory, &self.redactor)
    }

    /// Applies what `decide` plans, and has it decide again if another writer got in between.
    fn commit<T>(
        &mut self,
        now: jiff::Timestamp,
        decide: impl Fn(&Self, &mut WritePlan) -> Result<T, Error>,
    ) -> Result<T, Error> {
        for _ in 0..MAX_ATTEMPTS {
            let mut plan = WritePlan::new(now);
            let answer = decide(self, &mut plan)?;
            let batch = plan.seal(self)?;
            if batch.is_empty() {
                return Ok(answer);
            }
            if !batch.erase.is_empty() {
                (self.observer)(&batch);
            }
            match self.store.apply(&batch) {
                Ok(()) => {
                    (self.observer)(&batch);
                    return Ok(answer);
                }
                Err(StoreError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(StoreError::Conflict.into())
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine")
            .field("profile", &self.profile())
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
