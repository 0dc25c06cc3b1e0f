//! Folders of documents, and what several documents mean for each other.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use mem_core::language::words::decisions::{INDEXES, TEMPLATES};
use mem_core::store::{Filter, Page};
use mem_core::{Document, Scope, Scopes};
use mem_store::platform::real_path;

use super::{DocumentFile, decision, file, has_ending};
use crate::import::input::unreadable;
use crate::import::{Ingest, Input, unknown};

pub(in crate::import) fn find_folder(path: &Path) -> Option<PathBuf> {
    path.is_dir().then(|| path.to_owned())
}

/// Reads the documents at any depth, but for what is hidden or what the folder's `.gitignore` names.
pub(in crate::import) fn read_folder(folder: &Path, ingest: &mut Ingest<'_>) -> Result<()> {
    let mut walk = WalkBuilder::new(folder);
    walk.parents(false).git_global(false).git_exclude(false).require_git(false).follow_links(true);
    let mut found = add_gone(folder, &file::scope(ingest), ingest)?;
    for entry in walk.sort_by_file_name(Ord::cmp).build() {
        let path = entry.with_context(|| unreadable(folder))?.into_path();
        match () {
            () if !path.is_file() => {}
            () if !has_ending(&path) => ingest.skip("files that are not Markdown"),
            () if ingest.to.home.ignores(&path) => ingest.skip("covered by capture.ignore"),
            () => {
                super::read(&Input::open(&path)?, ingest)?;
                found += 1;
            }
        }
    }
    if found == 0 { Err(unknown(folder)) } else { Ok(()) }
}

/// Adds an empty document for each file that `folder` may have had at an earlier import and has
/// lost since, and returns how many those are.
pub(in crate::import) fn add_gone(
    folder: &Path,
    scope: &Scope,
    ingest: &mut Ingest<'_>,
) -> Result<usize> {
    let stored = ingest.to.home.engine.list(&Filter::new(Scopes::of(scope)), Page::ALL)?;
    let (folder, mut gone) = (real_path(folder), 0);
    let base =
        if folder.starts_with(&ingest.to.place.root) { &ingest.to.place.root } else { &folder };
    for source in BTreeSet::from_iter(stored.iter().filter_map(|memory| memory.source.as_ref())) {
        let path = base.join(source);
        let file = DocumentFile::new(&path, scope.clone(), &ingest.to);
        let is_from_it = |memory| file.document.is_source_of(memory);
        if path.starts_with(&folder) && !path.exists() && stored.iter().any(is_from_it) {
            ingest.add_document(file);
            gone += 1;
        }
    }
    Ok(gone)
}

/// The documents of one import, where decision records supersede each other and need no index.
pub(in crate::import) fn together(
    mut files: Vec<DocumentFile>,
    ingest: &mut Ingest<'_>,
) -> Vec<Document> {
    let with_records = files.iter().filter(|file| !file.decisions.is_empty());
    let folders =
        BTreeSet::from_iter(with_records.filter_map(|it| Some(it.path.parent()?.to_owned())));
    for file in &mut files {
        let name = file.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_numbered = name.trim_start_matches(|c| !matches!(c, '1'..='9')).contains(['-', '_']);
        let words = name.replace(['_', '-', '.'], " ");
        let is_form = TEMPLATES.found_in(&words) && !is_numbered;
        let is_index = file.decisions.is_empty() && INDEXES.found_in(&words);
        if (is_form || is_index) && file.path.parent().is_some_and(|it| folders.contains(it)) {
            (file.document.items, file.decisions) = Default::default();
            ingest.skip("the index or the template of decision records");
        }
    }
    decision::link(&mut files);
    files.into_iter().map(|file| file.document).collect()
}
