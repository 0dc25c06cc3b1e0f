//! Items that are gone from a page, and what that means for their memories.

use std::collections::BTreeSet;

use mem_core::{Memory, MemoryId, Status};

use super::MirrorSeverity::Mended;
use super::Pass;
use super::load::LoadedPage;
use super::page::RenderedItem;
use crate::Error;

/// The cause in a memory's history, by which putting its item back is known to restore it.
const REMOVED: &str = "removed from the Markdown mirror";

impl Pass<'_> {
    pub(super) fn was_removed(&self, stored: &Memory) -> Result<bool, Error> {
        if stored.status != Status::Archived {
            return Ok(false);
        }
        let last = self.engine.history(&stored.id)?.pop();
        Ok(last.is_some_and(|past| past.why.as_deref() == Some(REMOVED)))
    }

    /// Archives the memories whose items are gone from a whole page, and takes from `fresh` what
    /// is only one of them without its mark. Those in `taken` have an item on some page.
    pub(super) fn ingest_removals(
        &mut self,
        page: &mut LoadedPage,
        taken: &BTreeSet<MemoryId>,
    ) -> Result<(), Error> {
        let last = self.records.get(&page.path).map_or(0, |record| record.edition);
        let (edition, mut archived) = (page.edition(), self.fragments(page)?);
        archived.retain(|id| !taken.contains(id));
        let (mut removed, mut is_damaged) = (Vec::new(), false);
        for (id, since) in &page.entries {
            if taken.contains(id) || archived.contains(id) {
                continue;
            }
            let Some(stored) = self.stored(id)? else { continue };
            let count = page.fresh.len();
            page.fresh.retain(|block| !block.says(&stored));
            if page.fresh.len() < count || !stored.is_active() {
                continue;
            }
            match edition {
                // A later edition than the manifest's is one that mem wrote just before a crash.
                Some(edition) => {
                    removed.extend((*since..=last).contains(&edition).then_some(stored))
                }
                None => {
                    is_damaged = true;
                    let item = RenderedItem::of(&stored, &self.cx).markdown;
                    page.fresh.retain(|block| !item.starts_with(&block.source));
                }
            }
        }
        if is_damaged {
            let state = match page.bytes.as_deref() {
                None => "was missing",
                Some(bytes) if bytes.trim_ascii().is_empty() => "was empty",
                Some(_) => "was damaged or had lost its last line",
            };
            let message = format!(
                "it {state}, so its memories are kept and written again; to archive one, remove only its item"
            );
            self.notify(&page.path, Mended, &message)?;
        }
        archived.extend(self.finish_moves(page, removed)?);
        if !archived.is_empty() {
            self.engine.archive(&self.cx, &archived, Some(REMOVED))?;
            page.tally.insert("archived", archived);
        }
        Ok(())
    }
}
