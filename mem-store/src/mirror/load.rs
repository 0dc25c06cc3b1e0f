//! Loading a page for a pass: reading it, and telling whose it is.

use std::collections::BTreeMap;

use mem_core::{Kind, Memory, MemoryId, Project, Scope};

use super::MirrorSeverity::{Blocked, Mended};
use super::block::PageBlock;
use super::manifest::PageRecord;
use super::names::{self, PagePath};
use super::page::ItemMark;
use super::parse::{ParsedPage, parse, parse_lossy};
use super::unsaved::Unsaved;
use super::{Pass, disk};
use crate::{Error, text};

const NOT_TEXT: &str = "it is not UTF-8 text, so mem leaves it alone; save it as UTF-8, or delete it to have it written again";
const NO_PROJECT: &str =
    "it is in no project's folder, so mem leaves it alone; move it into one, or into global";

/// A page in the middle of a pass.
#[derive(Debug)]
pub(super) struct LoadedPage {
    pub(super) path: PagePath,
    pub(super) scope: Scope,
    /// `None` if there is no file.
    pub(super) bytes: Option<Vec<u8>>,
    pub(super) parsed: ParsedPage,
    /// Whether the file is as mem left it.
    pub(super) is_untouched: bool,
    /// The memories that mem left on it, each with the first edition that had it.
    pub(super) entries: BTreeMap<MemoryId, i64>,
    /// The blocks that are not yet known to be any memory.
    pub(super) fresh: Vec<PageBlock>,
    /// What became of its items, by the words for it.
    pub(super) tally: BTreeMap<&'static str, Vec<MemoryId>>,
    pub(super) unsaved: Vec<Unsaved>,
    /// The memories that its new items became.
    pub(super) typed: Vec<ItemMark>,
    /// The copies of other pages' items, each with the kind of its section.
    pub(super) pasted: Vec<(MemoryId, Option<Kind>)>,
}

impl LoadedPage {
    /// Its number, if the file ends as an edition of this page.
    pub(super) fn edition(&self) -> Option<i64> {
        self.parsed.edition.as_ref()?.of(&self.path)
    }

    /// Whether mem wrote the file under another name.
    pub(super) fn is_renamed(&self) -> bool {
        self.parsed.edition.is_some() && self.edition().is_none()
    }
}

impl Pass<'_> {
    /// `None` if the file must be left alone, which is then recorded.
    pub(super) fn load(&mut self, path: &PagePath) -> Result<Option<LoadedPage>, Error> {
        let file = self.file(path);
        let mut bytes = match disk::read(&file) {
            Ok(bytes) => bytes,
            Err(cause) => {
                let advice = "mend that, or delete it to have it written again";
                return self.reject(path, &format!("mem cannot read it: {cause}; {advice}"));
            }
        };
        let content = bytes.as_deref().unwrap_or_default();
        let parsed = match text::read(content) {
            Ok(text) if !text.contains('\0') => parse(&text),
            _ => {
                // One that is still recognisable was most likely saved in another encoding.
                let is_recognisable =
                    parse_lossy(content).iter().any(|block| block.is_item || block.mark.is_some());
                let aside = file.with_extension("md.damaged");
                if is_recognisable || aside.exists() || std::fs::rename(&file, &aside).is_err() {
                    return self.reject(path, NOT_TEXT);
                }
                self.notify(path, Mended, "it was not text, and was renamed to end in .damaged")?;
                bytes = None;
                ParsedPage::default()
            }
        };
        let scope = match self.scope_of(path, &parsed)? {
            Some(scope) => scope,
            None if bytes.is_some() => return self.reject(path, NO_PROJECT),
            None => Scope::Global,
        };
        let record = self.records.get(path).filter(|record| !record.is_blocked());
        let is_untouched = record.is_some_and(|record| Some(record.stamp) == disk::stamp(&file));
        let entries = self.manifest().entries(path)?;
        let record = self.records.entry(path.clone()).or_default();
        (record.owner, record.obstacle) = (scope.project_id().cloned(), None);
        let (path, (fresh, tally, unsaved, typed, pasted)) = (path.clone(), Default::default());
        Ok(Some(LoadedPage {
            path,
            scope,
            bytes,
            parsed,
            is_untouched,
            entries,
            fresh,
            tally,
            unsaved,
            typed,
            pasted,
        }))
    }

    /// The memory with this id, of any status.
    pub(super) fn stored(&self, id: &MemoryId) -> Result<Option<Memory>, Error> {
        match self.engine.get(id) {
            Err(mem_core::Error::UnknownId(_)) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    /// Records that the file is to be left alone, and why.
    fn reject(&mut self, path: &PagePath, obstacle: &str) -> Result<Option<LoadedPage>, Error> {
        let owner = self.owner_of(path.folder()).cloned();
        let before = self.records.remove(path).unwrap_or_default();
        let stamp = disk::stamp(&self.file(path)).unwrap_or_default();
        if before.obstacle.as_deref() != Some(obstacle) || before.stamp != stamp {
            self.notify(path, Blocked, obstacle)?;
        }
        let record = PageRecord { owner, stamp, obstacle: Some(obstacle.to_owned()), ..before };
        self.manifest().set_page(path, &record)?;
        self.records.insert(path.clone(), record);
        Ok(None)
    }

    /// A new folder goes by its name, and if that is not enough, by the memories in it.
    fn scope_of(&self, path: &PagePath, parsed: &ParsedPage) -> Result<Option<Scope>, Error> {
        let (folder, engine) = (path.folder(), &self.engine);
        if folder.is_empty() || folder.eq_ignore_ascii_case(names::GLOBAL) {
            return Ok((!folder.is_empty()).then_some(Scope::Global));
        }
        if let Some(id) = self.owner_of(folder) {
            let project = engine.project_by_id(id)?.unwrap_or(Project::new(id.clone(), folder));
            return Ok(Some(Scope::Project(project)));
        }
        let mut named = engine.projects()?;
        named.retain(|known| {
            [names::folder(&known.project), names::own_folder(&known.project)]
                .contains(&folder.to_lowercase())
        });
        if let [only] = &named[..] {
            return Ok(Some(Scope::Project(only.project.clone())));
        }
        for id in parsed.ids() {
            if let Some(memory) = self.stored(id)?.filter(|it| !it.scope.is_global()) {
                return Ok(Some(memory.scope));
            }
        }
        Ok(None)
    }
}
