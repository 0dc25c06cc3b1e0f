//! The count of what became of all that an import read.

use std::collections::BTreeMap;

use mem_core::{Imported, Memory, Project};

/// The most memories that a dry run shows.
const PREVIEW: usize = 200;

/// What an import did, or would do.
#[derive(Default)]
pub(crate) struct ImportReport {
    pub(crate) added: usize,
    pub(crate) repeated: usize,
    pub(crate) erased: usize,
    pub(crate) updated: usize,
    pub(crate) retired: usize,
    /// How many differ from their file, and stay so since the person changed them.
    pub(crate) kept: usize,
    pub(crate) redacted: usize,
    /// Whether secrets were taken out of a text before it was cut into memories.
    pub(crate) redacted_uncut: bool,
    pub(crate) split: usize,
    pub(crate) files_dropped: usize,
    /// How many items were left out for each reason.
    pub(crate) skipped: BTreeMap<&'static str, usize>,
    /// The projects that have a name and no folder.
    pub(crate) unplaced: Vec<Project>,
    pub(crate) preview: Vec<Memory>,
    /// What the person should know about the sources.
    pub(crate) notes: Vec<String>,
}

impl ImportReport {
    pub(super) fn count(&mut self, imported: Imported) {
        self.added += imported.added;
        self.repeated += imported.repeated;
        self.erased += imported.erased;
        self.updated += imported.updated;
        self.retired += imported.retired;
        self.kept += imported.kept;
        self.redacted += imported.redacted;
        self.preview.extend(imported.preview);
        self.preview.truncate(PREVIEW);
    }
}
