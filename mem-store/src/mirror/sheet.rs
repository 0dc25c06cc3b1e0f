//! Opening a page for a round: reading it, and telling whose it is.

use std::collections::BTreeMap;

use mem_core::{Memory, MemoryId, Project, Scope};

use super::MirrorSeverity::{Blocked, Mended};
use super::ledger::Known;
use super::names::{self, PagePath};
use super::parse::{Page, parse};
use super::unsaved::Unsaved;
use super::{Round, disk};
use crate::Error;

const NOT_TEXT: &str = "it is not UTF-8 text, so mem leaves it alone; save it as UTF-8, or delete it to have it written again";
const NO_PROJECT: &str =
    "it is in no project's folder, so mem leaves it alone; move it into one, or into global";

/// A page in the middle of a round.
#[derive(Debug)]
pub(super) struct Sheet {
    pub(super) path: PagePath,
    pub(super) scope: Scope,
    /// `None` if there is no file.
    pub(super) bytes: Option<Vec<u8>>,
    pub(super) page: Page,
    /// Whether the file is as mem left it.
    pub(super) is_untouched: bool,
    /// The memories that mem left on it, each with the first edition that had it.
    pub(super) entries: BTreeMap<MemoryId, i64>,
    pub(super) unsaved: Vec<Unsaved>,
}

/// The text of a file, and whether all of it was text.
pub(super) fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text.replace('\0', "\n"), !is_malformed && !text.contains('\0'))
}

impl Round<'_> {
    /// `None` if the file must be left alone, which is then recorded.
    pub(super) fn open(&mut self, path: &PagePath) -> Result<Option<Sheet>, Error> {
        let file = self.file(path);
        let mut bytes = match disk::read(&file) {
            Ok(bytes) => bytes,
            Err(cause) => {
                let advice = "mend that, or delete it to have it written again";
                return self.block(path, &format!("mem cannot read it: {cause}; {advice}"));
            }
        };
        let (text, is_text) = decode(bytes.as_deref().unwrap_or_default());
        let mut page = parse(&text);
        if !is_text {
            // One that is still recognisable was most likely saved in another encoding.
            let is_recognisable =
                page.blocks.iter().any(|block| block.is_item || block.mark.is_some());
            let aside = file.with_extension("md.damaged");
            if is_recognisable || aside.exists() || std::fs::rename(&file, &aside).is_err() {
                return self.block(path, NOT_TEXT);
            }
            self.tell(path, Mended, "it was not text, and was renamed to end in .damaged")?;
            (bytes, page) = (None, Page::default());
        }
        let scope = match self.scope_of(path, &page)? {
            Some(scope) => scope,
            None if bytes.is_some() => return self.block(path, NO_PROJECT),
            None => Scope::Global,
        };
        let known = self.known.get(path).filter(|known| !known.is_blocked());
        let is_untouched = known.is_some_and(|known| Some(known.stamp) == disk::stamp(&file));
        let entries = self.ledger().entries(path)?;
        let known = self.known.entry(path.clone()).or_default();
        (known.owner, known.obstacle) = (scope.project_id().cloned(), None);
        let (path, unsaved) = (path.clone(), Vec::new());
        Ok(Some(Sheet { path, scope, bytes, page, is_untouched, entries, unsaved }))
    }

    /// The memory with this id, of any status.
    pub(super) fn stored(&self, id: &MemoryId) -> Result<Option<Memory>, Error> {
        match self.home.engine.get(id) {
            Err(mem_core::Error::UnknownId(_)) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    fn block(&mut self, path: &PagePath, obstacle: &str) -> Result<Option<Sheet>, Error> {
        let owner = self.owner_of(path.folder()).cloned();
        let before = self.known.remove(path).unwrap_or_default();
        let stamp = disk::stamp(&self.file(path)).unwrap_or_default();
        if before.obstacle.as_deref() != Some(obstacle) || before.stamp != stamp {
            self.tell(path, Blocked, obstacle)?;
        }
        let known = Known { owner, stamp, obstacle: Some(obstacle.to_owned()), ..before };
        self.ledger().set_page(path, &known)?;
        self.known.insert(path.clone(), known);
        Ok(None)
    }

    /// A new folder goes by its name, and if that is not enough, by the memories in it.
    fn scope_of(&self, path: &PagePath, page: &Page) -> Result<Option<Scope>, Error> {
        let (folder, engine) = (path.folder(), &self.home.engine);
        if folder.is_empty() || folder.eq_ignore_ascii_case(names::GLOBAL) {
            return Ok((!folder.is_empty()).then_some(Scope::Global));
        }
        if let Some(id) = self.owner_of(folder) {
            let unregistered = || Project::new(id.clone(), folder);
            return Ok(Some(Scope::Project(
                engine.project_by_id(id)?.unwrap_or_else(unregistered),
            )));
        }
        let mut named = engine.projects()?;
        named.retain(|known| {
            [names::folder(&known.project), names::own_folder(&known.project)]
                .contains(&folder.to_lowercase())
        });
        if let [only] = &named[..] {
            return Ok(Some(Scope::Project(only.project.clone())));
        }
        for mark in page.blocks.iter().filter_map(|block| block.mark.as_ref()) {
            if let Some(memory) = self.stored(&mark.id)?.filter(|it| !it.scope.is_global()) {
                return Ok(Some(memory.scope));
            }
        }
        Ok(None)
    }
}
