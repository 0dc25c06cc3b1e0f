//! Folders of documents, and what several documents mean for each other.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use mem_core::language::Wording;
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
    let folder = real_path(folder);
    let root = &ingest.to.place.root;
    let mut files = gone(if folder.starts_with(root) { root } else { &folder }, scope, ingest)?;
    files.retain(|(file, _)| file.path.starts_with(&folder));
    let count = files.len();
    files.into_iter().for_each(|(file, _)| ingest.add_document(file));
    Ok(count)
}

/// Each file under `base` that was imported and is gone, with the texts of its memories.
fn gone(
    base: &Path,
    scope: &Scope,
    ingest: &Ingest<'_>,
) -> Result<Vec<(DocumentFile, Vec<String>)>> {
    let stored = ingest.to.home.engine.list(&Filter::new(Scopes::of(scope)), Page::ALL)?;
    let sources = BTreeSet::from_iter(stored.iter().filter_map(|memory| memory.source.as_ref()));
    let missing = sources.into_iter().map(|source| base.join(source)).filter(|path| !path.exists());
    let with_texts = missing.map(|path| {
        let file = DocumentFile::new(&path, scope.clone(), &ingest.to);
        let own = stored.iter().filter(|memory| file.document.is_source_of(memory));
        let texts = Vec::from_iter(own.map(|memory| memory.text.clone()));
        (file, texts)
    });
    Ok(with_texts.filter(|(_, texts)| !texts.is_empty()).collect())
}

/// The files that are gone, and most of whose rules stand in one of `files` now.
fn renamed(files: &[DocumentFile], ingest: &Ingest<'_>) -> Result<Vec<DocumentFile>> {
    let mut gone = gone(&ingest.to.place.root, &file::scope(ingest), ingest)?;
    gone.retain(|(old, texts)| {
        let has_most = |file: &DocumentFile| {
            let wording = Wording::of(&file.document.text);
            2 * texts.iter().filter(|text| wording.has(text)).count() > texts.len()
        };
        files.iter().all(|file| file.document.path != old.document.path)
            && files.iter().any(has_most)
    });
    Ok(gone.into_iter().map(|(file, _)| file).collect())
}

/// The documents of one import, where decision records supersede each other and need no index.
pub(in crate::import) fn together(
    mut files: Vec<DocumentFile>,
    ingest: &mut Ingest<'_>,
) -> Result<Vec<Document>> {
    if !files.is_empty() {
        files.extend(renamed(&files, ingest)?);
    }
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
    Ok(files.into_iter().map(|file| file.document).collect())
}
