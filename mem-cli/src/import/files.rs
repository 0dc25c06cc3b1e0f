//! Reading what is on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mem_store::text;

/// Whether `path` stands for standard input.
pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The text of a file, or of standard input.
pub(super) fn read_text(path: &Path) -> Result<String> {
    let text = if is_stdin(path) {
        text::read(io::stdin())
    } else {
        File::open(path).and_then(text::read)
    };
    text.with_context(|| format!("cannot read {}", path.display()))
}

/// The first 16 bytes of a file. A pipe has none to spare, as it can be read only once.
pub(super) fn header(path: &Path) -> Vec<u8> {
    let mut header = Vec::new();
    if path.is_file() {
        // Reading the text meets the same failure, and reports it.
        let _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut header));
    }
    header
}

/// What is in a folder, in order of path; nothing if it cannot be read.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
