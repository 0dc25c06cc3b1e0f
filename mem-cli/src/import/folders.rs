//! Finding the project of a session from its transcript.

use std::path::{Path, PathBuf};

use anyhow::Result;
use mem_store::Place;

use crate::app::App;

/// The project in which a session started, unless its folder is gone.
pub(super) fn place_of(app: &mut App, transcript: &Path) -> Result<Option<Place>> {
    let folder = mem_hooks::session_folder(transcript).filter(|folder| folder.is_dir());
    Ok(folder.map(|folder| app.home.locate(&folder)).transpose()?)
}

/// What is in a folder, in order of path; nothing if it cannot be read.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
