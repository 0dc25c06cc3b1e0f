//! Bringing this machine and a person's replica to the same state.
//!
//! Nothing is remembered of earlier syncs. Each step compares the two sides afresh, so a sync that
//! was cut short anywhere is completed by the next.

mod erasures;
mod memories;
mod projects;
mod questions;

use std::collections::BTreeMap;

use super::Engine;
use crate::store::{Filter, Page};
use crate::sync::{Replica, Synced};
use crate::{Context, Error, Memory, MemoryId, Scopes};

pub(super) type MemoriesById = BTreeMap<MemoryId, Memory>;

impl Engine {
    /// Takes in what `replica` has and this store lacks, and then the reverse. What arrives passes
    /// the write gate, retires nothing, and gets its vectors from [`Engine::embed_missing`].
    pub fn sync(&mut self, cx: &Context, replica: &mut Replica) -> Result<Synced, Error> {
        let mut synced = Synced::default();
        self.join_projects(cx, replica)?;
        let stored = self.stored(Scopes::All)?;
        let erasures = self.take_erasures(cx, &stored, replica, &mut synced)?;
        self.take_memories(cx, &stored, replica, &mut synced)?;
        self.clean_arrivals(cx, &erasures)?;

        let stored = self.stored(Scopes::All)?;
        self.offer_memories(&stored, replica, &erasures, &mut synced)?;
        self.offer_erasures(replica, &mut synced)?;
        self.exchange_questions(cx, &stored, replica, &mut synced)?;
        self.offer_projects(replica)?;
        Ok(synced)
    }

    /// The memories that the person's replica is to have, each with a name for its version.
    #[doc(hidden)]
    pub fn outgoing(&self) -> Result<Vec<(Memory, String)>, Error> {
        let travelling = self.stored(Scopes::All)?.into_values().filter(memories::travels);
        Ok(travelling
            .map(|memory| {
                let version = memory.revision.as_str().to_owned();
                (memory, version)
            })
            .collect())
    }

    pub(super) fn stored(&self, scopes: Scopes) -> Result<MemoriesById, Error> {
        let memories = self.store.list(&Filter::with_retired(scopes), Page::ALL)?;
        Ok(memories.into_iter().map(|memory| (memory.id.clone(), memory)).collect())
    }
}
