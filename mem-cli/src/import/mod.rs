//! Reading what people bring. Each importer is one module, and one line in a table below.

mod claude_mem;
mod claude_memory;
mod discover;
mod files;
mod fit;
mod ingest;
mod jsonl;
mod knowledge_graph;
mod markdown;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use mem_core::ImportOptions;

pub(crate) use self::discover::{Importable, discover};
pub(crate) use self::files::is_stdin;
use self::ingest::Ingest;
pub(crate) use self::ingest::{Destination, ImportReport};

/// The formats that are a folder or a database. They are tried first, in this order.
const PATH_IMPORTERS: &[PathImporter] = &[
    PathImporter { find: claude_memory::find, read: claude_memory::read },
    PathImporter { find: claude_mem::find, read: claude_mem::read },
];
/// The formats that are one text, from the easiest to recognise.
const TEXT_IMPORTERS: &[TextImporter] = &[
    TextImporter { recognises: knowledge_graph::recognises, read: knowledge_graph::read },
    TextImporter { recognises: jsonl::recognises, read: jsonl::read },
    TextImporter { recognises: markdown::recognises, read: markdown::read },
];
/// All of them, for the person who brought something else.
const READABLE: &str = "mem reads its own JSON Lines, a claude-mem database or its folder, the MCP \
                        memory server's file, Claude Code's memory folder, and rules in a Markdown \
                        (.md) file";

struct PathImporter {
    /// What to read, if the path that the person gave is or holds this format.
    find: fn(&Path) -> Option<PathBuf>,
    read: fn(&Path, &mut Ingest<'_>) -> Result<()>,
}

struct TextImporter {
    recognises: fn(&Path, &str) -> bool,
    /// An error starts with the place in the text.
    read: fn(&Path, &str, &mut Ingest<'_>) -> Result<()>,
}

/// Imports the file or folder at `path`, or standard input for `-`. With `global`, all of it holds
/// in every project.
pub(crate) fn import(
    path: &Path,
    destination: Destination<'_>,
    options: ImportOptions,
    global: bool,
) -> Result<ImportReport> {
    let mut ingest = Ingest::new(path, destination, options, global);
    read(path, &mut ingest)?;
    ingest.finish()
}

fn read(path: &Path, ingest: &mut Ingest<'_>) -> Result<()> {
    for importer in PATH_IMPORTERS {
        if let Some(found) = (importer.find)(path) {
            return (importer.read)(&found, ingest);
        }
    }
    let unknown = || anyhow!("{} is in no format that mem knows; {READABLE}", path.display());
    let is_no_text = || path.is_dir() || files::header(path).contains(&0);
    let text =
        files::read_text(path).map_err(|error| if is_no_text() { unknown() } else { error })?;
    let importer = TEXT_IMPORTERS.iter().find(|importer| (importer.recognises)(path, &text));
    (importer.ok_or_else(unknown)?.read)(path, &text, ingest)
        .map_err(|error| anyhow!("{}, {error}. Nothing was imported", path.display()))
}
