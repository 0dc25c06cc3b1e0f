//! Writing one page again, with its title, its order and whatever on it is not saved.

use std::collections::{BTreeMap, BTreeSet};

use mem_core::{Memory, MemoryId};

use super::intake::marked;
use super::ledger::Known;
use super::names::PagePath;
use super::page::{self, Edition, Item};
use super::sheet::Sheet;
use super::{Effort, MirrorSeverity, Round, disk, escape};
use crate::Error;

impl Round<'_> {
    /// Brings one page up to date. Returns `false` if an edit has landed on it during the round.
    pub(super) fn update(
        &mut self,
        path: &PagePath,
        taken_in: Option<Sheet>,
        mut moves: BTreeMap<MemoryId, Option<Memory>>,
    ) -> Result<bool, Error> {
        let is_taken_in = taken_in.is_some();
        let mut sheet = match taken_in {
            Some(sheet) => sheet,
            None if self.known.get(path).is_some_and(Known::is_blocked) => return Ok(true),
            None => match self.open(path)? {
                Some(it) if it.is_untouched || (it.bytes.is_none() && it.entries.is_empty()) => it,
                _ => return Ok(false),
            },
        };
        let has_refusal = self.known.get(path).is_some_and(|known| known.refusal.is_some());
        // An untouched page has its other memories already, which saves a server a call for each.
        let is_current = sheet.is_untouched && !has_refusal && self.effort != Effort::Everything;
        let mut items = Vec::new();
        if is_current {
            items.extend(sheet.page.blocks.iter().filter_map(Item::again));
            items.retain(|item| {
                sheet.entries.contains_key(&item.id) && !moves.contains_key(&item.id)
            });
        } else {
            for id in sheet.entries.keys() {
                if !moves.contains_key(id) {
                    moves.insert(id.clone(), self.stored(id)?.filter(Memory::is_active));
                }
            }
        }
        let mut memories = Vec::from_iter(moves.into_values().flatten());
        memories.sort_by_key(|memory| memory.created_at);
        items.extend(memories.iter().map(|memory| Item::of(memory, &self.cx)));
        let places: BTreeMap<_, _> = marked(&sheet.page.blocks).zip(0..).collect();
        items.sort_by_key(|item| places.get(&item.id).copied().unwrap_or(usize::MAX));

        if !is_taken_in && has_refusal {
            if !self.take_in(std::slice::from_mut(&mut sheet))? {
                return Ok(false);
            }
        } else if !is_taken_in {
            let staying = BTreeSet::from_iter(items.iter().map(|item| &item.id));
            self.keep_unknown(&mut sheet, &staying)?;
        }
        let title = self.title(&sheet, memories.first());
        self.write(&sheet, &title, &items)
    }

    fn write(&mut self, sheet: &Sheet, title: &str, items: &[Item]) -> Result<bool, Error> {
        let (path, file, old) = (&sheet.path, self.file(&sheet.path), sheet.bytes.as_deref());
        if items.is_empty() && sheet.unsaved.is_empty() {
            return self.retire(sheet);
        }
        let held: BTreeSet<_> = sheet.unsaved.iter().filter_map(|it| it.id.as_ref()).collect();
        let shown = items.iter().filter(|item| !held.contains(&item.id)).collect();
        let unsaved = Vec::from_iter(sheet.unsaved.iter().map(|unsaved| &*unsaved.markdown));
        let body = page::body(title, shown, &unsaved);
        let edition = |number| body.clone() + &page::footer(&Edition::new(path, number));

        let mut known = self.known.get(path).cloned().unwrap_or_default();
        if sheet.is_untouched && old == Some(edition(known.edition).as_bytes()) {
            return Ok(true);
        }
        // Counting from the time keeps the numbers rising when the ledger is lost.
        known.edition = self.cx.now.as_second().max(known.edition + 1);
        let written = disk::replace(&file, old, edition(known.edition).as_bytes());
        let Some(stamp) = written.map_err(Error::io("write", &file))? else { return Ok(false) };
        (known.stamp, known.entries) = (stamp, items.len());
        known.refusal = sheet
            .unsaved
            .first()
            .map(|first| format!("some of it stays under \"Not saved\": {}", first.cause));
        self.ledger().set_entries(path, items.iter().map(|item| &item.id), known.edition)?;
        self.ledger().set_page(path, &known)?;
        if let Some(refusal) = known.refusal.as_ref().filter(|_| !sheet.is_untouched) {
            self.tell(path, MirrorSeverity::Unsaved, refusal)?;
        }
        Ok(true)
    }

    /// Removes a page that has nothing left on it, and the folders that this empties.
    fn retire(&self, sheet: &Sheet) -> Result<bool, Error> {
        let file = self.file(&sheet.path);
        if !disk::remove(&file, sheet.bytes.as_deref()).map_err(Error::io("remove", &file))? {
            return Ok(false);
        }
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.root) {
            let _ = std::fs::remove_dir(folder);
        }
        self.ledger().remove_page(&sheet.path).map(|()| true)
    }

    /// The title that the page has, or else its project and its subject.
    fn title(&self, sheet: &Sheet, first: Option<&Memory>) -> String {
        let redactor = self.home.engine.redactor();
        let own = sheet.page.title.as_deref().map(|title| redactor.redact(title).trim().to_owned());
        let is_renamed = sheet.page.edition.as_ref().is_some_and(|it| it.of(&sheet.path).is_none());
        own.filter(|title| !title.is_empty() && !is_renamed).unwrap_or_else(|| {
            let scope = sheet.scope.project().map_or("Every project", |project| &project.name);
            let spelled = first.and_then(|memory| memory.topics.first());
            let subject = match spelled.filter(|_| sheet.path.topic().is_some()) {
                Some(topic) => topic.clone(),
                None => sheet.path.stem().replace('/', ", "),
            };
            escape::encode(&format!("{scope}: {subject}"), None)
        })
    }
}
