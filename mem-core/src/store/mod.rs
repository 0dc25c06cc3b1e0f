//! What the engine needs from storage. The core judges; a store fetches and writes.
//!
//! Only a program that adds a back end needs this module. With the `contract` feature,
//! `store_contract!` gives it the tests that every store must pass.

mod act;
mod batch;
#[cfg(any(test, feature = "contract"))]
#[doc(hidden)]
pub mod contract;
mod entry;
mod filter;
mod in_memory;
mod key;
mod turn_mark;

#[doc(hidden)]
pub use act::{Act, Step};
pub(crate) use batch::revision_of;
pub use batch::{Batch, Flag, Put, Tombstone};
pub use entry::{Entry, Vectors};
pub use filter::{Filter, Page};
pub use in_memory::InMemoryStore;
pub use key::Key;
pub(crate) use turn_mark::TurnMark;

use crate::language::Keywords;
pub use crate::language::{Term, Terms};
pub use crate::memory::StoreError;
pub use crate::rank::Bm25;
use crate::{Embedding, Memory, MemoryId, Past, Project, Scopes};

/// Keeps memories, their index entries and history, tombstones, review flags and project aliases.
pub trait Store: Send {
    /// The memory with this id, in any scope and of any status.
    fn get(&self, id: &MemoryId) -> Result<Option<Memory>, StoreError>;

    /// Up to `limit` ids that start with `prefix`, in order.
    fn ids(&self, prefix: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError>;

    /// One page of the memories that match, newest first, and by id among those of one instant.
    fn list(&self, filter: &Filter, page: Page) -> Result<Vec<Memory>, StoreError>;

    /// How many memories match.
    fn count(&self, filter: &Filter) -> Result<usize, StoreError>;

    /// Up to `limit` memories whose entry has any of `keys`, highest [`Entry::rank`] first.
    /// Hooks wait for this, so its time must not grow with the number of memories.
    fn lookup(
        &self,
        scopes: &Scopes,
        keys: &[Key],
        limit: usize,
    ) -> Result<Vec<Memory>, StoreError>;

    /// The distinct keys in `scopes` that start with `prefix`, in order.
    fn keys(&self, scopes: &Scopes, prefix: &str) -> Result<Vec<Key>, StoreError>;

    /// The best [`Query::limit`] matches by [`Candidate::estimate`], in any order. A store may
    /// approximate which those are, but not their figures.
    fn candidates(&self, query: &Query<'_>) -> Result<Vec<Candidate>, StoreError>;

    /// The earlier versions of a memory, oldest first.
    fn history(&self, id: &MemoryId) -> Result<Vec<Past>, StoreError>;

    /// The tombstones that have any of `marks`.
    fn tombstones(&self, marks: &[String]) -> Result<Vec<Tombstone>, StoreError>;

    /// The tombstones whose marks start with `prefix`, in any order.
    fn tombstones_under(&self, prefix: &str) -> Result<Vec<Tombstone>, StoreError>;

    /// Every review flag, open or settled.
    fn flags(&self) -> Result<Vec<Flag>, StoreError>;

    /// The projects that have `alias`, or all of them, in the order of their ids.
    fn projects(&self, alias: Option<&str>) -> Result<Vec<KnownProject>, StoreError>;

    /// Up to `limit` memories that have no vectors from `model`.
    fn unembedded(&self, model: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError>;

    /// Applies all of `batch` durably, or none of it.
    fn apply(&mut self, batch: &Batch) -> Result<(), StoreError>;

    /// Up to `limit` memories that were changed or deleted behind the engine's back, or whose
    /// entries are missing. One is reported until it is put or erased.
    fn unindexed(&self, _limit: usize) -> Result<Vec<Unindexed>, StoreError> {
        Ok(Vec::new())
    }

    /// The global scope and the projects in which this person works. A store that many share
    /// narrows it, so that what one person does for all of their projects stays quick.
    fn own_scopes(&self) -> Result<Scopes, StoreError> {
        Ok(Scopes::All)
    }

    /// Whether anyone but its writer has accepted this memory, in a store that many share.
    #[doc(hidden)]
    fn is_accepted(&self, _id: &MemoryId) -> Result<bool, StoreError> {
        Ok(false)
    }

    /// Wipes what is left of erased and overwritten text in free pages and logs.
    fn scrub(&mut self) -> Result<(), StoreError> {
        Ok(())
    }
}

/// What to search for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Query<'a> {
    /// The distinct keywords.
    pub terms: &'a [Term],
    /// How much each of them counts.
    pub(crate) weights: &'a [f32],
    /// The model's name and the query's vector. Vectors from another model are ignored.
    pub meaning: Option<(&'a str, &'a Embedding)>,
    /// Which memories may be returned. Keyword statistics cover all that are in its scopes and
    /// of its statuses, so that narrowing a search changes no score.
    pub filter: &'a Filter,
    /// The most candidates wanted.
    pub limit: usize,
}

impl<'a> Query<'a> {
    /// A search by keywords alone.
    pub(crate) fn new(keywords: &'a Keywords, filter: &'a Filter, limit: usize) -> Self {
        Self { terms: &keywords.terms, weights: &keywords.weights, meaning: None, filter, limit }
    }

    /// The keyword scorer, from the number of memories, the sum of their lengths, and for each of
    /// [`Query::terms`], the number of memories that have it.
    pub fn bm25(
        &self,
        memories: u64,
        total_length: u64,
        frequencies: impl IntoIterator<Item = u64>,
    ) -> Bm25 {
        Bm25::new(memories, total_length, self.weights.iter().copied().zip(frequencies))
    }
}

/// A memory that has a comparable vector or shares a keyword with the query.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Candidate {
    /// The memory.
    pub memory: Memory,
    /// The best cosine between the query and one of its vectors.
    pub cosine: Option<f32>,
    /// The sum of [`Bm25::weight`] over the terms that it shares with the query.
    pub lexical: f32,
}

impl Candidate {
    /// For a store to return. `cosine` is `None` if the query or the memory has no vector of the model.
    pub fn new(memory: Memory, cosine: Option<f32>, lexical: f32) -> Self {
        Self { memory, cosine, lexical }
    }

    /// The figure by which a store picks its candidates.
    #[inline]
    pub fn estimate(cosine: Option<f32>, lexical: f32) -> f32 {
        crate::rank::relevance(cosine, lexical)
    }
}

/// An entry of the keyword index that has a term. It carries the entry's length, so that scoring reads nothing else.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Posting {
    pub position: u32,
    pub count: u8,
    pub length: u16,
}

/// A project with the aliases by which it is recognised.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownProject {
    /// The project.
    pub project: Project,
    /// Its aliases in order, each as `sort:value`, such as `remote:example.com/team/shop`.
    pub aliases: Vec<String>,
}

impl KnownProject {
    /// For a store to return, with `aliases` sorted.
    pub fn new(project: Project, aliases: Vec<String>) -> Self {
        Self { project, aliases }
    }
}

/// A memory whose index entry is out of date.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Unindexed {
    /// Its id. The memory is gone if it was deleted by hand.
    pub id: MemoryId,
    /// The memory before it was changed by hand, if it was.
    pub before: Option<Memory>,
}

impl Unindexed {
    /// For a store to report. `before` is `None` for a row that was added by hand or only lacks its entry.
    pub fn new(id: MemoryId, before: Option<Memory>) -> Self {
        Self { id, before }
    }
}
