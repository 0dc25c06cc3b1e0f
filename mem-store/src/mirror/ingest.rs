//! From the pages to the store: edits and moves, then removals, then additions.

use std::collections::{BTreeMap, BTreeSet};

use mem_core::{Draft, Edit, MemoryId, Origin, Scope};

use super::MirrorSeverity::{Mended, Saved};
use super::Pass;
use super::block::PageBlock;
use super::edit::FORMATTED;
use super::load::LoadedPage;
use super::names::PagePath;
use super::page::ItemMark;
use crate::Error;

const HIDDEN: &str = "an item in a comment is no memory; take it out of the comment, or remove it";
const NOT_AN_ITEM: &str = "only a list item is a memory; start the line with \"- \", or remove it";
const MAX_IDS_TOLD: usize = 5;
/// How many of the memories that wait for a page are compared with a new item.
const MAX_WAITING: usize = 512;

/// Which items are their memories, and not copies of them.
struct Claims {
    /// The ids on each page that is being taken in.
    shown: BTreeMap<PagePath, BTreeSet<MemoryId>>,
    taken: BTreeSet<MemoryId>,
}

impl Pass<'_> {
    /// Returns whether there was time for all of it.
    pub(super) fn ingest(&mut self, pages: &mut [LoadedPage]) -> Result<bool, Error> {
        let shown = |page: &LoadedPage| (page.path.clone(), page.parsed.ids().cloned().collect());
        let mut claims =
            Claims { shown: pages.iter().map(shown).collect(), taken: BTreeSet::new() };
        // Whether an item was removed or moved is only known once every page has been read.
        pages.iter_mut().try_for_each(|page| self.ingest_marked(page, &mut claims))?;
        for page in pages {
            if !self.effort.is_spent() {
                self.ingest_removals(page, &claims.taken)?;
            }
            self.skip_added(page)?;
            for block in std::mem::take(&mut page.fresh) {
                if !self.effort.is_spent() {
                    self.add(page, &block)?;
                }
            }
            self.note_midway(page)?;
            self.notify_tally(page)?;
            if !page.is_untouched {
                self.seen.extend(page.entries.keys().cloned());
            }
            self.seen.extend(page.tally.values().flatten().cloned());
        }
        Ok(!self.effort.is_spent())
    }

    /// Takes in the items that name a memory, and leaves the other blocks as fresh.
    fn ingest_marked(&mut self, page: &mut LoadedPage, claims: &mut Claims) -> Result<(), Error> {
        let mut blocks = page.parsed.blocks.clone();
        let placements = self.manifest().pages_of(page.parsed.ids())?;
        blocks.iter_mut().try_for_each(|block| self.unformat(page, block))?;
        // A line that was copied to write a new one has the same mark as its original.
        blocks.sort_by_cached_key(|block| !block.is_as_written());
        for mut block in blocks {
            if block.is_hidden {
                self.keep_unless_erased(page, &block, HIDDEN)?;
                continue;
            }
            let Some(mark) = block.mark.clone() else {
                page.fresh.push(block);
                continue;
            };
            if self.effort.is_spent() || block.text.is_empty() {
                continue;
            }
            let Some(stored) = self.stored(&mark.id)? else {
                self.keep_unless_elsewhere(page, &block, &mark.id)?;
                continue;
            };
            let edit = self.edit_in(&block, &mark, &stored);
            let Some(mut edit) = self.unless_refused(page, &block, edit)? else {
                claims.taken.insert(mark.id);
                continue;
            };
            let placed = placements.get(&mark.id);
            let still_there = placed.and_then(|placed| claims.shown.get(placed));
            let is_moved = still_there.is_some_and(|ids| !ids.contains(&mark.id));
            let is_original = is_moved || placed.is_none_or(|placed| *placed == page.path);
            if !(is_original && claims.taken.insert(mark.id.clone())) {
                if edit.text.is_some() || edit.reason.is_some() {
                    (block.mark, block.is_item) = (None, true);
                    page.fresh.push(block);
                } else if !page.is_untouched {
                    page.pasted.push((mark.id.clone(), block.kind));
                    page.tally.entry("dropped a copy of").or_default().push(mark.id);
                }
                continue;
            }
            let is_put_back = !page.is_untouched && self.was_removed(&stored)?;
            if is_moved || is_put_back {
                self.move_to(&page.path, &page.scope, &stored, &mut edit)?;
            }
            if !page.entries.contains_key(&mark.id) {
                self.seen.insert(mark.id.clone());
            }
            let is_reworded = edit.text.is_some() || edit.reason.is_some();
            let ids = [mark.id.clone()];
            if edit != Edit::default() {
                let revised = self.engine.revise(&self.cx, &ids, &edit);
                if self.unless_refused(page, &block, revised)?.is_none() {
                    continue;
                }
                page.tally.entry("edited").or_default().push(mark.id.clone());
            }
            if !stored.is_active() && (is_reworded || is_put_back) {
                self.engine.restore(&self.cx, &ids)?;
                page.tally.entry("restored").or_default().push(mark.id.clone());
            }
            if is_reworded && ItemMark::of(&stored) != mark {
                let (id, path) = (&mark.id, &page.path);
                let message = format!(
                    "{id} had changed in the store too, and your edit stands; `mem show {id}` has both"
                );
                self.notify(path, Mended, &message)?;
            }
        }
        Ok(())
    }

    /// Takes from `fresh` what a pass that was cut short has saved, which would count as said twice.
    fn skip_added(&mut self, page: &mut LoadedPage) -> Result<(), Error> {
        if page.fresh.is_empty() {
            return Ok(());
        }
        for id in self.manifest().changes()?.ids.into_iter().take(MAX_WAITING) {
            let Some(saved) = self.stored(&id)? else { continue };
            let is_here = saved.is_active()
                && saved.origin == Origin::Direct
                && saved.scope.project_id() == page.scope.project_id();
            let count = page.fresh.len();
            page.fresh.retain(|block| !(is_here && block.says(&saved)));
            self.seen.extend((page.fresh.len() < count).then_some(id));
        }
        Ok(())
    }

    fn add(&mut self, page: &mut LoadedPage, block: &PageBlock) -> Result<(), Error> {
        if !block.is_item {
            return self.keep_unless_erased(page, block, NOT_AN_ITEM);
        }
        let mut draft = Draft::new(&block.text, Origin::Direct);
        (draft.kind, draft.global) = (block.kind, page.scope == Scope::Global);
        draft.reason.clone_from(&block.reason);
        draft.topics.extend(self.topic_of(&page.path)?);
        let cx = self.context_in(&page.scope);
        draft.when.clone_from(&block.conditions.when);
        draft.forbids.clone_from(&block.conditions.forbids);
        let saved = block.conditions.end(&cx).and_then(|end| {
            draft.expires_at = end;
            self.engine.remember(&cx, &draft)
        });
        if let Some(saved) = self.unless_refused(page, block, saved)? {
            let verb = if saved.repeated { "already had" } else { "added" };
            page.tally.entry(verb).or_default().push(saved.memory.id.clone());
            page.typed.extend((!saved.repeated).then(|| ItemMark::of(&saved.memory)));
            if saved.redacted {
                page.tally.entry("took a secret out of").or_default().push(saved.memory.id);
            }
            for old in saved.replaced {
                page.tally.entry("retired").or_default().push(old.id);
            }
        }
        Ok(())
    }

    fn notify_tally(&self, page: &LoadedPage) -> Result<(), Error> {
        let tally = &page.tally;
        let told = tally.iter().map(|(verb, ids)| match ids.len() {
            ..=MAX_IDS_TOLD => {
                format!("{verb} {}", Vec::from_iter(ids.iter().map(MemoryId::as_str)).join(" "))
            }
            count => format!("{verb} {count} memories"),
        });
        let can_undo = tally.contains_key("archived") || tally.contains_key("retired");
        let advice = match (can_undo, tally.contains_key(FORMATTED)) {
            (true, _) => "; `mem restore ID` brings one back",
            (false, true) => "; `mem edit ID` changes spacing and markup",
            (false, false) => "",
        };
        match Vec::from_iter(told).join(", ") {
            told if told.is_empty() => Ok(()),
            told => self.notify(&page.path, Saved, &(told + advice)),
        }
    }
}
