//! What the history needs of the engine.

use super::Engine;
use crate::history::Erasures;
use crate::{Embedder, Error};

#[doc(hidden)]
impl Engine {
    /// Every session and turn that was erased or excluded.
    pub fn erasures(&self) -> Result<Erasures, Error> {
        let [sessions, turns] =
            Erasures::PREFIXES.map(|prefix| self.store.tombstones_under(prefix));
        Ok(Erasures::of(sessions?.iter().chain(&turns?)))
    }

    /// The model, unless it would take the text of sessions out of this process.
    pub fn local_embedder(&self) -> Option<&dyn Embedder> {
        self.vectorizer.embedder().filter(|embedder| !embedder.is_remote())
    }
}
