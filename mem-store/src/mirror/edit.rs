//! What a person changed in an item, in its words and by where they put it.

use mem_core::{Edit, Kind, Memory, Scope};

use super::block::PageBlock;
use super::conditions::Conditions;
use super::load::LoadedPage;
use super::names::{self, PagePath};
use super::page::{self, ItemMark};
use super::{Pass, formatting};
use crate::Error;

pub(super) const FORMATTED: &str = "ignored the new formatting of";

impl Pass<'_> {
    /// Takes back what a formatter did to an item.
    pub(super) fn unformat(
        &self,
        page: &mut LoadedPage,
        block: &mut PageBlock,
    ) -> Result<(), Error> {
        let is_due = !(block.is_hidden || self.effort.is_spent() || block.is_as_written());
        let Some(mark) = block.mark.as_ref().filter(|_| is_due) else { return Ok(()) };
        let Some(stored) = self.stored(&mark.id)? else { return Ok(()) };
        let written = page::words(&self.version_at(mark, &stored)?);
        let plain = block.clone().with_words(&formatting::unformat(&block.words, &written));
        let is_same = block.has_text(&plain.text)
            && block.has_reason(plain.reason.as_deref())
            && block.conditions == plain.conditions;
        if !is_same && !page.is_untouched {
            page.tally.entry(FORMATTED).or_default().push(stored.id);
        }
        *block = plain;
        Ok(())
    }

    /// The memory as it was when mem wrote this mark, or else as it is.
    fn version_at(&self, mark: &ItemMark, stored: &Memory) -> Result<Memory, mem_core::Error> {
        let is_marked = |version: &Memory| ItemMark::of(version) == *mark;
        let history = if is_marked(stored) { Vec::new() } else { self.engine.history(&mark.id)? };
        let written = history.into_iter().map(|past| past.memory).find(is_marked);
        Ok(written.unwrap_or_else(|| stored.clone()))
    }

    /// What the person changed in an item since mem wrote it, and the store does not have yet.
    pub(super) fn edit_in(
        &self,
        block: &PageBlock,
        mark: &ItemMark,
        stored: &Memory,
    ) -> Result<Edit, mem_core::Error> {
        let mut edit = Edit::default();
        if block.is_as_written() {
            return Ok(edit);
        }
        let versions = [stored, &self.version_at(mark, stored)?];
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

    /// Adds to `edit` what makes the memory belong on `page`, which is one of `scope`.
    pub(super) fn move_to(
        &self,
        page: &PagePath,
        scope: &Scope,
        stored: &Memory,
        edit: &mut Edit,
    ) -> Result<(), Error> {
        if stored.scope.project_id() != scope.project_id() {
            edit.scope = Some(scope.clone());
        }
        if stored.kind != Kind::Summary && names::subject(stored, &self.cx) != page.subject() {
            let others = stored.topics.iter().skip(1).cloned();
            let topics =
                self.topic_of(page)?.map(|topic| [topic].into_iter().chain(others).collect());
            edit.topics = Some(topics.unwrap_or_default());
        }
        Ok(())
    }

    /// The topic as the page's memories spell it, which a file's name cannot always.
    pub(super) fn topic_of(&self, page: &PagePath) -> Result<Option<String>, Error> {
        let Some(named) = page.topic() else { return Ok(None) };
        for id in self.manifest().entries(page)?.keys() {
            let belongs = |memory: &Memory| names::subject(memory, &self.cx) == page.subject();
            if let Some(memory) = self.stored(id)?.filter(belongs) {
                return Ok(memory.topics.into_iter().next());
            }
        }
        Ok(Some(named.to_owned()))
    }
}
