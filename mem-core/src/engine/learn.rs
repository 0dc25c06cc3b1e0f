//! Learning unasked: what lasts in a message, and the files that a decision changed.

use super::Engine;
use crate::capture::{Statement, lasting};
use crate::memory::files::{confining_folders, file_name};
use crate::memory::write_gate::extend;
use crate::{Change, Context, Error, MemoryId};

/// A decision is brought up at each of its files, so it gets only the first few.
const MAX_BOUND: usize = 4;
pub(super) const BOUND: &str = "bound to the files that were changed for it";

impl Engine {
    /// [`capture::lasting`](crate::capture::lasting), judged with this engine's model.
    pub fn lasting(
        &self,
        message: &str,
        previous_reply: Option<&str>,
    ) -> Result<Vec<Statement>, Error> {
        Ok(lasting(message, previous_reply, self.vectorizer.embedder())?)
    }

    /// Binds memories to the `files` that were changed for them, up to `cx.now`. A memory that has
    /// changed since then stays as it is.
    pub fn bind(&mut self, cx: &Context, ids: &[MemoryId], files: &[String]) -> Result<(), Error> {
        // A name with no extension would pass for a folder, and confine the memory to it.
        let files: Vec<String> =
            files.iter().filter(|file| file_name(file).contains('.')).cloned().collect();
        self.commit(cx.now, |engine, plan| {
            for id in ids {
                let Some(stored) = engine.store.get(id)? else { continue };
                if stored.is_active()
                    && stored.updated_at <= plan.now
                    && confining_folders(&stored).is_empty()
                {
                    let bound = &mut plan.change(&stored, Change::Edited, Some(BOUND)).files;
                    extend(bound, &files);
                    bound.truncate(MAX_BOUND.max(stored.files.len()));
                }
            }
            Ok(())
        })
    }
}
