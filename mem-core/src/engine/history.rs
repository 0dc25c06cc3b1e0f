//! What the history needs of the engine.

use super::Engine;
use crate::history::Erasures;
use crate::store::Tombstone;
use crate::{Embedder, Error, Memory};

#[doc(hidden)]
impl Engine {
    /// Every session and turn that was erased or excluded.
    pub fn erasures(&self) -> Result<Erasures, Error> {
        let [sessions, turns] =
            Erasures::PREFIXES.map(|prefix| self.store.tombstones_under(prefix));
        Ok(Erasures::of(sessions?.iter().chain(&turns?)))
    }

    /// The turns that `memories` came from, which erasing them takes.
    pub fn erasures_for(&self, memories: &[Memory]) -> Result<Erasures, Error> {
        let versions = self.versions_of(&self.with_retired_twins(memories.to_vec())?)?;
        let marks = versions.iter().flat_map(|it| Tombstone::of_turn(it, it.created_at));
        Ok(Erasures::of(&Vec::from_iter(marks)))
    }

    /// The model, unless it would take the text of sessions out of this process.
    pub fn local_embedder(&self) -> Option<&dyn Embedder> {
        self.vectorizer.embedder().filter(|embedder| !embedder.is_remote())
    }
}
