//! What stays on a page because the page is its only copy.

use std::collections::BTreeSet;

use mem_core::MemoryId;

use super::block::PageBlock;
use super::conditions::Conditions;
use super::load::LoadedPage;
use super::{Pass, escape};
use crate::Error;

const UNKNOWN: &str =
    "the store has no memory with an item's id; remove its comment to save it, or remove the item";

/// What a person typed that is not in the store, and so must stay on the page.
#[derive(Debug)]
pub(super) struct Unsaved {
    /// Redacted.
    pub(super) markdown: String,
    /// The memory in whose place it stands.
    pub(super) id: Option<MemoryId>,
    pub(super) cause: String,
}

impl Pass<'_> {
    /// Of the items that are to leave an untouched page, keeps those that the store does not have.
    pub(super) fn keep_unknown(
        &self,
        page: &mut LoadedPage,
        staying: &BTreeSet<&MemoryId>,
    ) -> Result<(), Error> {
        for block in std::mem::take(&mut page.parsed.blocks) {
            if let Some(mark) = block.mark.as_ref().filter(|mark| !staying.contains(&mark.id))
                && self.stored(&mark.id)?.is_none()
            {
                self.keep_unless_elsewhere(page, &block, &mark.id)?;
            }
        }
        Ok(())
    }

    /// Keeps an item whose memory is not in the store, unless that is erased, or is in the database
    /// that the settings named before.
    pub(super) fn keep_unless_elsewhere(
        &self,
        page: &mut LoadedPage,
        block: &PageBlock,
        id: &MemoryId,
    ) -> Result<(), Error> {
        if block.is_as_written() && self.former.hold(id) {
            return Ok(());
        }
        self.keep_unless_erased(page, block, UNKNOWN)
    }

    pub(super) fn keep_unless_erased(
        &self,
        page: &mut LoadedPage,
        block: &PageBlock,
        cause: &str,
    ) -> Result<(), Error> {
        if !self.is_erased(block, &page.scope)? {
            self.keep(page, block, cause);
        }
        Ok(())
    }

    /// What the engine refuses stays on the page.
    pub(super) fn unless_refused<T>(
        &self,
        page: &mut LoadedPage,
        block: &PageBlock,
        outcome: Result<T, mem_core::Error>,
    ) -> Result<Option<T>, Error> {
        match outcome {
            Err(cause) if !matches!(cause, mem_core::Error::Store(_)) => {
                self.keep(page, block, &cause.to_string());
                Ok(None)
            }
            outcome => Ok(Some(outcome?)),
        }
    }

    fn keep(&self, page: &mut LoadedPage, block: &PageBlock, cause: &str) {
        let redact = |text: &str| self.engine.redactor().redact(text).trim().to_owned();
        let markdown = if block.is_item || block.mark.is_some() {
            let (text, reason) = (redact(&block.text), block.reason.as_deref().map(redact));
            if text.is_empty() && reason.is_none() {
                return;
            }
            let mark = block.mark.as_ref().map(|mark| format!(" <!-- {mark} -->"));
            let mut conditions = block.conditions.clone();
            let Conditions { when, forbids, until } = &mut conditions;
            [when, forbids, until].into_iter().flatten().for_each(|entry| *entry = redact(entry));
            let words = escape::encode(&text, reason.as_deref()) + &conditions.encode();
            match (block.is_hidden, mark.unwrap_or_default()) {
                (true, mark) => format!("<!-- - {}{mark} -->", words.replace("-->", "--&#62;")),
                (false, mark) => format!("- {words}{mark}"),
            }
        } else if block.is_hidden {
            format!("<!-- {} -->", redact(&block.text).replace("--", "-&#45;"))
        } else {
            redact(&block.source)
        };
        if !markdown.is_empty() {
            let id = block.mark.as_ref().filter(|_| !block.is_hidden).map(|mark| mark.id.clone());
            page.unsaved.push(Unsaved { markdown, id, cause: cause.to_owned() });
        }
    }
}
