//! Writing one page again, with its title, its order and whatever on it is not saved.

use std::collections::{BTreeMap, BTreeSet};

use mem_core::{Memory, MemoryId};

use super::load::LoadedPage;
use super::manifest::PageRecord;
use super::names::PagePath;
use super::page::{self, Edition, RenderedItem};
use super::{Effort, MirrorSeverity, Pass, disk, escape};
use crate::Error;

impl Pass<'_> {
    /// Brings one page up to date. Returns `false` if an edit has landed on it during the pass.
    pub(super) fn rewrite(
        &mut self,
        path: &PagePath,
        ingested: Option<LoadedPage>,
        mut moves: BTreeMap<MemoryId, Option<Memory>>,
    ) -> Result<bool, Error> {
        let is_ingested = ingested.is_some();
        let mut page = match ingested {
            Some(page) => page,
            None if self.records.get(path).is_some_and(PageRecord::is_blocked) => return Ok(true),
            None => match self.load(path)? {
                Some(it) if it.is_untouched || (it.bytes.is_none() && it.entries.is_empty()) => it,
                _ => return Ok(false),
            },
        };
        let has_refusal = self.records.get(path).is_some_and(|record| record.refusal.is_some());
        // An untouched page has its other memories already, which saves a server a call for each.
        let is_current = page.is_untouched && !has_refusal && self.effort != Effort::Everything;
        let mut items = Vec::new();
        if is_current {
            items.extend(page.parsed.blocks.iter().filter_map(RenderedItem::again));
            items.retain(|item| {
                page.entries.contains_key(&item.id) && !moves.contains_key(&item.id)
            });
        } else {
            for id in page.entries.keys() {
                if !moves.contains_key(id) {
                    moves.insert(id.clone(), self.stored(id)?.filter(Memory::is_active));
                }
            }
        }
        let mut memories = Vec::from_iter(moves.into_values().flatten());
        memories.sort_by_key(|memory| memory.created_at);
        items.extend(memories.iter().map(|memory| RenderedItem::of(memory, &self.cx)));
        let places: BTreeMap<_, _> = page.parsed.ids().zip(0..).collect();
        items.sort_by_key(|item| places.get(&item.id).copied().unwrap_or(usize::MAX));

        if !is_ingested && has_refusal {
            if !self.ingest(std::slice::from_mut(&mut page))? {
                return Ok(false);
            }
        } else if !is_ingested {
            let staying = BTreeSet::from_iter(items.iter().map(|item| &item.id));
            self.keep_unknown(&mut page, &staying)?;
        }
        let head = self.head(&page, memories.first());
        self.write(&page, &head, &items)
    }

    fn write(
        &mut self,
        page: &LoadedPage,
        head: &str,
        items: &[RenderedItem],
    ) -> Result<bool, Error> {
        let (path, file, old) = (&page.path, self.file(&page.path), page.bytes.as_deref());
        let has_own_lines =
            !(page.parsed.front_matter.is_empty() && page.parsed.preface.is_empty());
        if items.is_empty() && page.unsaved.is_empty() && !has_own_lines {
            return self.remove(page);
        }
        let held: BTreeSet<_> = page.unsaved.iter().filter_map(|it| it.id.as_ref()).collect();
        let shown = items.iter().filter(|item| !held.contains(&item.id)).collect();
        let unsaved = Vec::from_iter(page.unsaved.iter().map(|unsaved| &*unsaved.markdown));
        let body = page::body(head, shown, &unsaved);
        let edition = |number| body.clone() + &page::footer(&Edition::new(path, number));

        let mut record = self.records.get(path).cloned().unwrap_or_default();
        if page.is_untouched && old == Some(edition(record.edition).as_bytes()) {
            return Ok(true);
        }
        // Counting from the time keeps the numbers rising when the manifest is lost.
        record.edition = self.cx.now.as_second().max(record.edition + 1);
        let written = disk::replace(&file, old, edition(record.edition).as_bytes());
        let Some(stamp) = written.map_err(Error::io("write", &file))? else { return Ok(false) };
        (record.stamp, record.entries) = (stamp, items.len());
        let cause = page.unsaved.first().map(|first| &first.cause);
        record.refusal =
            cause.map(|cause| format!("some of it stays under \"Not saved\": {cause}"));
        self.manifest().set_entries(path, items.iter().map(|item| &item.id), record.edition)?;
        self.manifest().set_page(path, &record)?;
        if let Some(refusal) = record.refusal.as_ref().filter(|_| !page.is_untouched) {
            self.notify(path, MirrorSeverity::Unsaved, refusal)?;
        }
        Ok(true)
    }

    /// Removes a page that has nothing left on it, and the folders that this empties.
    fn remove(&self, page: &LoadedPage) -> Result<bool, Error> {
        let file = self.file(&page.path);
        if !disk::remove(&file, page.bytes.as_deref()).map_err(Error::io("remove", &file))? {
            return Ok(false);
        }
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.root) {
            let _ = std::fs::remove_dir(folder);
        }
        self.manifest().remove_page(&page.path).map(|()| true)
    }

    /// The title, with the person's front matter above it and their preface below.
    fn head(&self, page: &LoadedPage, first: Option<&Memory>) -> String {
        let redact = |text: &str| self.engine.redactor().redact(text).trim_end().to_owned();
        let title = format!("# {}", self.title(page, first));
        let preface = page.parsed.preface.trim_start_matches('\n');
        let mut parts = vec![redact(&page.parsed.front_matter), title, redact(preface)];
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }

    /// The title that the page has, or else its project and its subject.
    fn title(&self, page: &LoadedPage, first: Option<&Memory>) -> String {
        let redactor = self.engine.redactor();
        let own =
            page.parsed.title.as_deref().map(|title| redactor.redact(title).trim().to_owned());
        own.filter(|title| !title.is_empty() && !page.is_renamed()).unwrap_or_else(|| {
            let scope = page.scope.project().map_or("Every project", |project| &project.name);
            let spelled = first.and_then(|memory| memory.topics.first());
            let subject = match spelled.filter(|_| page.path.topic().is_some()) {
                Some(topic) => topic.clone(),
                None => page.path.stem().replace('/', ", "),
            };
            escape::encode(&format!("{scope}: {subject}"), None)
        })
    }
}
