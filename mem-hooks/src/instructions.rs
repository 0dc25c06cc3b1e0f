//! Instruction files such as `CLAUDE.md`, which a client gives the model by itself.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use mem_core::language::Wording;
use mem_store::text;

/// The most files read, with those that they import.
const MAX_FILES: usize = 16;
const MAX_FILE_BYTES: u64 = 256 << 10;

/// The text of `files`, and of those that they name with `@`.
pub(crate) fn with_imports(
    files: impl IntoIterator<Item = PathBuf>,
    read: impl Fn(&Path) -> Option<String>,
) -> String {
    let (mut paths, mut all) = (Vec::from_iter(files), String::new());
    for at in 0..MAX_FILES {
        let Some(path) = paths.get(at).cloned() else { break };
        let text = read(&path).unwrap_or_default();
        let imports = text.split_whitespace().filter_map(|word| word.strip_prefix('@'));
        let folder = path.parent().unwrap_or(&path);
        let imports = imports.map(|file| folder.join(file.trim_end_matches(['.', ','])));
        paths.extend(imports.take(MAX_FILES));
        all = all + &text + "\n";
    }
    all
}

/// Instruction files, each read when it is first asked about.
#[derive(Default)]
pub(crate) struct LoadedFiles(RefCell<HashMap<PathBuf, Wording>>);

impl LoadedFiles {
    /// Whether one of `files` says `rule` at present. The person may have taken it out since.
    pub(crate) fn say(&self, files: &[PathBuf], rule: &str) -> bool {
        let mut known = self.0.borrow_mut();
        files.iter().any(|file| {
            let load = || Wording::of(&with_imports([file.clone()], read));
            known.entry(file.clone()).or_insert_with(load).has(rule)
        })
    }
}

/// Reading a pipe would never end.
fn read(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    text::read_lossy(file.take(MAX_FILE_BYTES)).ok()
}
