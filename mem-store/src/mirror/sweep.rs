//! Getting erased memories out of the files that mem does not write: editors' swap and backup
//! files, and pages that it must leave alone.

use std::collections::BTreeSet;
use std::path::Path;

use mem_core::Scope;

use super::block::PageBlock;
use super::parse::parse_lossy;
use super::{Pass, disk};
use crate::{Error, partial};

impl Pass<'_> {
    pub(super) fn sweep(&self) -> Result<(), Error> {
        let pages = self.records.iter().filter(|(_, record)| !record.is_blocked());
        let pages: BTreeSet<_> = pages.map(|(page, _)| self.file(page)).collect();
        for folder in BTreeSet::from_iter(pages.iter().filter_map(|page| page.parent())) {
            partial::sweep(folder, self.cx.now);
        }
        for file in disk::files(&self.root).iter().filter(|file| !pages.contains(*file)) {
            let Ok(Some(bytes)) = disk::read(file) else { continue };
            let scope = self.scope_around(file)?;
            if !self.holds_erased(&bytes, &scope)? {
                continue;
            }
            let rest = self.without_erased(&bytes, &scope)?;
            // Nothing can be cut out of a swap file.
            let swept = if bytes.contains(&0) || self.holds_erased(&rest, &scope)? {
                disk::remove(file, Some(&bytes)).map(drop)
            } else {
                disk::replace(file, Some(&bytes), &rest).map(drop)
            };
            swept.map_err(Error::io("erase a memory from", file))?;
        }
        Ok(())
    }

    /// Whether a block is an erased memory: by its mark, or if it has none, by its text.
    pub(super) fn is_erased(&self, block: &PageBlock, scope: &Scope) -> Result<bool, Error> {
        let engine = &self.engine;
        if let Some(mark) = &block.mark {
            // What a teammate withdraws leaves no tombstone.
            let is_noted = self.manifest().is_erased(&mark.id)? || engine.is_erased_id(&mark.id)?;
            return Ok(is_noted && self.stored(&mark.id)?.is_none());
        }
        Ok(engine.is_erased(&self.context_in(scope), &block.text)?)
    }

    fn holds_erased(&self, bytes: &[u8], scope: &Scope) -> Result<bool, Error> {
        for block in parse_lossy(bytes) {
            if self.is_erased(&block, scope)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes out whole items and leaves every other byte, as the encoding is not known.
    fn without_erased(&self, bytes: &[u8], scope: &Scope) -> Result<Vec<u8>, Error> {
        let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let mut rest = Vec::new();
        for item in lines.chunk_by(|_, next| next.starts_with(b" ")).map(<[_]>::concat) {
            if !self.holds_erased(&item, scope)? {
                rest.extend(item);
            }
        }
        Ok(rest)
    }

    fn scope_around(&self, file: &Path) -> Result<Scope, Error> {
        let folder = file.strip_prefix(&self.root).ok().and_then(|inside| inside.iter().next());
        let project = match folder.and_then(|folder| self.owner_of(folder.to_str()?)) {
            Some(id) => self.engine.project_by_id(id)?,
            None => None,
        };
        Ok(project.map_or(Scope::Global, Scope::Project))
    }
}
