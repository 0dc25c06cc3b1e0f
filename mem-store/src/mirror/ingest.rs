//! From the pages to the store: edits and moves, then removals, then additions.

use std::collections::{BTreeMap, BTreeSet};

use mem_core::{Draft, Edit, Kind, Memory, MemoryId, Origin, Scope, Status};

use super::MirrorSeverity::{Mended, Saved};
use super::Pass;
use super::conditions::Conditions;
use super::load::LoadedPage;
use super::names::{self, PagePath};
use super::page::{ItemMark, RenderedItem};
use super::parse::PageBlock;
use super::unsaved::UNKNOWN;
use crate::Error;

/// The cause in a memory's history, by which putting its item back is known to restore it.
const REMOVED: &str = "removed from the Markdown mirror";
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
                self.ingest_removals(page, &claims)?;
            }
            self.skip_added(page)?;
            for block in std::mem::take(&mut page.fresh) {
                if !self.effort.is_spent() {
                    self.add(page, &block)?;
                }
            }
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
        // A line that was copied to write a new one has the same mark as its original.
        blocks.sort_by_cached_key(|block| !block.is_as_written());
        for mut block in blocks {
            let Some(mark) = block.mark.clone() else {
                page.fresh.push(block);
                continue;
            };
            if self.effort.is_spent() || block.text.is_empty() {
                continue;
            }
            let Some(stored) = self.stored(&mark.id)? else {
                if !self.is_erased(&block, &page.scope)? {
                    self.keep(page, &block, UNKNOWN);
                }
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
                    page.tally.entry("dropped a copy of").or_default().push(mark.id);
                }
                continue;
            }
            let is_put_back = !page.is_untouched && self.was_removed(&stored)?;
            if is_moved || is_put_back {
                self.move_to(page, &stored, &mut edit)?;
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

    /// What the person changed in an item since mem wrote it, and the store does not have yet.
    fn edit_in(
        &self,
        block: &PageBlock,
        mark: &ItemMark,
        stored: &Memory,
    ) -> Result<Edit, mem_core::Error> {
        let mut edit = Edit::default();
        if block.is_as_written() {
            return Ok(edit);
        }
        let is_marked = |version: &&Memory| ItemMark::of(version) == *mark;
        let history =
            if is_marked(&stored) { Vec::new() } else { self.engine.history(&mark.id)? };
        let written = history.iter().map(|past| &past.memory).find(is_marked);
        let versions = [stored, written.unwrap_or(stored)];
        if !versions.iter().any(|version| block.has_text(&version.text)) {
            edit.text = Some(block.text.clone());
        }
        if !versions.iter().any(|version| block.has_reason(version.reason.as_deref())) {
            edit.reason = Some(block.reason.clone().unwrap_or_default());
        }
        let known = versions.map(Conditions::of);
        let is_new = |list| !known.iter().any(|known| block.has_list(known, list));
        edit.when = is_new(|of| &of.when).then(|| block.conditions.when.clone());
        edit.forbids = is_new(|of| &of.forbids).then(|| block.conditions.forbids.clone());
        edit.expires_at =
            is_new(|of| &of.until).then(|| block.conditions.end(&self.cx)).transpose()?;
        edit.kind = block.kind.filter(|&kind| versions.iter().all(|version| version.kind != kind));
        Ok(edit)
    }

    /// Adds to `edit` what makes the memory belong on this page.
    fn move_to(&self, page: &LoadedPage, stored: &Memory, edit: &mut Edit) -> Result<(), Error> {
        if stored.scope.project_id() != page.scope.project_id() {
            edit.scope = Some(page.scope.clone());
        }
        if stored.kind != Kind::Summary && names::subject(stored, &self.cx) != page.path.subject() {
            let others = stored.topics.iter().skip(1).cloned();
            let topics =
                self.topic_of(page)?.map(|topic| [topic].into_iter().chain(others).collect());
            edit.topics = Some(topics.unwrap_or_default());
        }
        Ok(())
    }

    /// The topic as the page's memories spell it, which a file's name cannot always.
    fn topic_of(&self, page: &LoadedPage) -> Result<Option<String>, Error> {
        let Some(named) = page.path.topic() else { return Ok(None) };
        for id in page.entries.keys() {
            let belongs = |memory: &Memory| names::subject(memory, &self.cx) == page.path.subject();
            if let Some(memory) = self.stored(id)?.filter(belongs) {
                return Ok(memory.topics.into_iter().next());
            }
        }
        Ok(Some(named.to_owned()))
    }

    fn was_removed(&self, stored: &Memory) -> Result<bool, Error> {
        if stored.status != Status::Archived {
            return Ok(false);
        }
        let last = self.engine.history(&stored.id)?.pop();
        Ok(last.is_some_and(|past| past.why.as_deref() == Some(REMOVED)))
    }

    /// Archives the memories whose items are gone from a whole page, and takes from `fresh` what
    /// is only one of them without its mark.
    fn ingest_removals(&mut self, page: &mut LoadedPage, claims: &Claims) -> Result<(), Error> {
        let last = self.records.get(&page.path).map_or(0, |record| record.edition);
        let edition = page.parsed.edition.as_ref().and_then(|edition| edition.of(&page.path));
        let (mut removed, mut is_damaged) = (Vec::new(), false);
        for (id, since) in page.entries.iter().filter(|(id, _)| !claims.taken.contains(id)) {
            let Some(stored) = self.stored(id)? else { continue };
            let count = page.fresh.len();
            page.fresh.retain(|block| !block.says(&stored));
            if page.fresh.len() < count || !stored.is_active() {
                continue;
            }
            match edition {
                // A later edition than the manifest's is one that mem wrote just before a crash.
                Some(edition) => {
                    removed.extend((*since..=last).contains(&edition).then_some(stored.id))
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
        if !removed.is_empty() {
            self.engine.archive(&self.cx, &removed, Some(REMOVED))?;
            page.tally.insert("archived", removed);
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
            if !self.is_erased(block, &page.scope)? {
                self.keep(page, block, NOT_AN_ITEM);
            }
            return Ok(());
        }
        let mut draft = Draft::new(&block.text, Origin::Direct);
        (draft.kind, draft.global) = (block.kind, page.scope == Scope::Global);
        draft.reason.clone_from(&block.reason);
        draft.topics.extend(self.topic_of(page)?);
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
        let undo = if can_undo { "; `mem restore ID` brings one back" } else { "" };
        match Vec::from_iter(told).join(", ") {
            told if told.is_empty() => Ok(()),
            told => self.notify(&page.path, Saved, &(told + undo)),
        }
    }
}
