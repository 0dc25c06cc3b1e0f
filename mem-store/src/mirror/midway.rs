//! Pages that are saved in the middle of an edit: while a line is being typed, or between pasting an
//! item and cutting it. What mem made of such a save is noted, so that the next can correct it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use mem_core::{Edit, Kind, Memory, MemoryId, Scope};
use serde::{Deserialize, Serialize};

use super::Pass;
use super::block::PageBlock;
use super::load::LoadedPage;
use super::manifest::Owner;
use super::names::PagePath;
use super::page::ItemMark;
use crate::Error;

/// For how long a later save counts as part of the same edit.
const ONE_SITTING: SignedDuration = SignedDuration::from_hours(1);
const TYPED_NOTE: &str = "mirror:typed";
const PASTED_NOTE: &str = "mirror:pasted";

/// The memories that were typed into one edition of a page, which an editor may go on saving.
#[derive(Serialize, Deserialize)]
struct Typed {
    at: Timestamp,
    /// `None` for a file that the person made.
    edition: Option<i64>,
    marks: BTreeSet<String>,
}

/// Where the copy of an item was dropped.
#[derive(Serialize, Deserialize)]
struct Pasted {
    at: Timestamp,
    page: String,
    owner: Owner,
    kind: Option<Kind>,
}

impl Pass<'_> {
    /// Notes what was typed or pasted into `page`.
    pub(super) fn note_midway(&self, page: &LoadedPage) -> Result<(), Error> {
        let (at, path, edition) = (self.cx.now, page.path.as_str(), page.edition());
        if !page.typed.is_empty() {
            let mut all = self.recent(TYPED_NOTE, |it: &Typed| it.at)?;
            let earlier = all.remove(path).filter(|typed| typed.edition == edition);
            let mut marks = earlier.map(|typed| typed.marks).unwrap_or_default();
            marks.extend(page.typed.iter().map(ItemMark::to_string));
            all.insert(path.to_owned(), Typed { at, edition, marks });
            self.state.set_note(TYPED_NOTE, &all)?;
        }
        // A copy of a whole file is no start of a move.
        if !page.pasted.is_empty() && !page.is_renamed() {
            let mut all = self.recent(PASTED_NOTE, |it: &Pasted| it.at)?;
            for (id, kind) in &page.pasted {
                let (page, owner) = (path.to_owned(), page.scope.project_id().cloned());
                all.insert(id.to_string(), Pasted { at, page, owner, kind: *kind });
            }
            self.state.set_note(PASTED_NOTE, &all)?;
        }
        Ok(())
    }

    /// The memories that an earlier save of this edition made of lines which have since been
    /// finished or deleted. A whole sentence stays unless a like one took its place, as this may be
    /// an old copy from another editor.
    pub(super) fn fragments(&self, page: &LoadedPage) -> Result<Vec<MemoryId>, Error> {
        let typed = self.recent(TYPED_NOTE, |it: &Typed| it.at)?.remove(page.path.as_str());
        let Some(typed) = typed.filter(|typed| typed.edition == page.edition()) else {
            return Ok(Vec::new());
        };
        let shown = BTreeSet::from_iter(page.parsed.ids());
        let mut lines = Vec::from_iter(page.fresh.iter().filter(|block| block.is_item));
        let mut gone = Vec::new();
        for mark in typed.marks.iter().filter_map(|mark| ItemMark::parse(mark)) {
            let is_as_typed = |it: &Memory| it.is_active() && ItemMark::of(it) == mark;
            let Some(stored) = self.stored(&mark.id)?.filter(is_as_typed) else { continue };
            let count = lines.len();
            lines.retain(|line| !line.says_all_of(&stored));
            if lines.len() == count && !shown.contains(&stored.id) {
                gone.push(stored);
            }
        }
        // With no edition, the page may also be one that was cut short.
        let is_whole = typed.edition.is_some();
        gone.retain(|stored| {
            let goes_on = |line: &&PageBlock| {
                are_alike(&line.text, &stored.text)
                    && (is_whole || !stored.text.starts_with(&line.text))
            };
            let is_finished = stored.text.ends_with(['.', '!', '?', '。', '！', '？']);
            lines.iter().any(goes_on) || (is_whole && !is_finished)
        });
        Ok(gone.into_iter().map(|stored| stored.id).collect())
    }

    /// Of the `removed` memories, moves those that were pasted elsewhere, and returns the others.
    pub(super) fn finish_moves(
        &mut self,
        page: &mut LoadedPage,
        removed: Vec<Memory>,
    ) -> Result<Vec<MemoryId>, Error> {
        let mut all = self.recent(PASTED_NOTE, |it: &Pasted| it.at)?;
        let (count, mut others) = (all.len(), Vec::new());
        for stored in removed {
            let Some(pasted) = all.remove(stored.id.as_str()).filter(|it| it.page != page.path.0)
            else {
                others.push(stored.id);
                continue;
            };
            let scope = match &pasted.owner {
                Some(id) => {
                    self.engine.project_by_id(id)?.map_or(stored.scope.clone(), Scope::Project)
                }
                None => Scope::Global,
            };
            let mut edit = Edit::default();
            edit.kind = pasted.kind.filter(|&kind| kind != stored.kind);
            self.move_to(&PagePath(pasted.page), &scope, &stored, &mut edit)?;
            if edit != Edit::default() {
                self.engine.revise(&self.cx, std::slice::from_ref(&stored.id), &edit)?;
            }
            page.tally.entry("moved").or_default().push(stored.id);
        }
        if all.len() < count {
            self.state.set_note(PASTED_NOTE, &all)?;
        }
        Ok(others)
    }

    fn recent<T: serde::de::DeserializeOwned>(
        &self,
        note: &str,
        at: fn(&T) -> Timestamp,
    ) -> Result<BTreeMap<String, T>, Error> {
        let mut all: BTreeMap<String, T> = self.state.note(note)?.unwrap_or_default();
        all.retain(|_, it| self.cx.now.duration_since(at(it)) < ONE_SITTING);
        Ok(all)
    }
}

/// Whether their common start and end make up half of the shorter one.
fn are_alike(one: &str, other: &str) -> bool {
    let is_same = |(one, other): &(char, char)| one == other;
    let start = one.chars().zip(other.chars()).take_while(is_same).count();
    let end = one.chars().rev().zip(other.chars().rev()).take_while(is_same).count();
    2 * (start + end) >= one.chars().count().min(other.chars().count())
}
