//! The project's files, read within bounds: of size, of the project, and of `capture.ignore`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use mem_store::text;
use serde_json::Value;

const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_ENTRIES: usize = 2_000;
const MAX_NAME_CHARS: usize = 40;
/// Folders that tools fill, whether or not `.gitignore` names them.
const GENERATED: &str = "node_modules target dist build out vendor third_party venv env \
                         __pycache__ coverage tmp logs obj Pods deps _build";

/// Paths are relative to the root, and a folder's is empty or ends in `/`.
pub(super) struct Tree<'a> {
    root: PathBuf,
    ignores: &'a dyn Fn(&Path) -> bool,
    untracked: Vec<String>,
}

/// The names in one folder, in order.
#[derive(Default)]
pub(super) struct FolderContents {
    pub(super) files: Vec<String>,
    /// Those that hold the project's own work, each ending in `/`.
    pub(super) folders: Vec<String>,
}

impl<'a> Tree<'a> {
    pub(super) fn open(root: &Path, ignores: &'a dyn Fn(&Path) -> bool) -> Option<Self> {
        let mut tree = Self { root: root.canonicalize().ok()?, ignores, untracked: Vec::new() };
        let gitignore = tree.text(".gitignore").unwrap_or_default();
        let names = gitignore.lines().map(|line| line.trim().trim_matches('/'));
        tree.untracked = names.chain(GENERATED.split_whitespace()).map(str::to_owned).collect();
        Some(tree)
    }

    pub(super) fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path.starts_with(&self.root))
    }

    pub(super) fn is_repository(&self) -> bool {
        self.root.join(".git").exists()
    }

    /// Leaves out what is hidden, ignored, linked from outside, or named like a sentence.
    pub(super) fn list(&self, folder: &str) -> FolderContents {
        let mut contents = FolderContents::default();
        let entries = self.root.join(folder).read_dir().into_iter().flatten().flatten();
        for entry in entries.take(MAX_ENTRIES) {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            if !is_plain(&name) || (self.ignores)(&entry.path()) {
                continue;
            }
            if kind.is_dir() && !self.untracked.contains(&name) {
                contents.folders.push(name + "/");
            } else if kind.is_file() || (kind.is_symlink() && self.file(&entry.path()).is_some()) {
                contents.files.push(name);
            }
        }
        contents.files.sort();
        contents.folders.sort();
        contents
    }

    /// The start of a file, with plain line feeds.
    pub(super) fn text(&self, path: &str) -> Option<String> {
        let file = File::open(self.file(&self.root.join(path))?).ok()?;
        Some(text::read_lossy(file.take(MAX_FILE_BYTES)).ok()?.replace("\r\n", "\n"))
    }

    /// A JSON or TOML file; null for any other, and for a malformed one.
    pub(super) fn data(&self, path: &str) -> Value {
        let parse = || match path.rsplit_once('.')?.1 {
            "json" => crate::json::from_slice(self.text(path)?.as_bytes()).ok(),
            "toml" => toml_edit::de::from_str(&self.text(path)?).ok(),
            _ => None,
        };
        parse().unwrap_or_default()
    }

    /// Where `path` leads, if that is a regular file of the project. Reading a pipe would never end.
    fn file(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        (real.starts_with(&self.root) && real.is_file() && !(self.ignores)(&real)).then_some(real)
    }
}

fn is_plain(name: &str) -> bool {
    !name.starts_with('.')
        && name.chars().count() <= MAX_NAME_CHARS
        && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}
