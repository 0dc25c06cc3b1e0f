//! Reading what people bring. Each importer is one module, and one line in a table below.

mod claude_mem;
mod claude_memory;
mod dates;
mod discover;
mod fit;
mod ingest;
mod input;
mod json;
mod jsonl;
mod knowledge_graph;
mod markdown;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use mem_core::ImportOptions;

pub(crate) use self::discover::{Importable, discover};
pub(crate) use self::ingest::Destination;
use self::ingest::Ingest;
pub(crate) use self::input::is_stdin;
use self::input::{Input, Opened};
pub(crate) use self::report::ImportReport;

/// The formats that are a folder or a database. They are tried first, in this order.
const PATH_IMPORTERS: &[PathImporter] = &[
    PathImporter { find: claude_memory::find, read: claude_memory::read },
    PathImporter { find: claude_mem::find, read: claude_mem::read },
    PathImporter { find: markdown::find_folder, read: markdown::read_folder },
];
/// The formats that are one text. `jsonl` takes any JSON, so another JSON format goes before it.
const TEXT_IMPORTERS: &[TextImporter] = &[
    TextImporter { recognises: knowledge_graph::recognises, read: knowledge_graph::read },
    TextImporter { recognises: jsonl::recognises, read: jsonl::read },
    TextImporter { recognises: markdown::recognises, read: markdown::read },
];
/// All of them, for the person who brought something else.
const READABLE: &str = "mem reads its own JSON Lines, a claude-mem database or its folder, the MCP \
                        memory server's file, Claude Code's memory folder, and rules or decision \
                        records in Markdown (.md) files and folders";

struct PathImporter {
    /// What to read, if the path that the person gave is or holds this format.
    find: fn(&Path) -> Option<PathBuf>,
    read: fn(&Path, &mut Ingest<'_>) -> Result<()>,
}

struct TextImporter {
    /// By the path and the start of the text.
    recognises: fn(&Path, &str) -> bool,
    read: fn(&Input, &mut Ingest<'_>) -> Result<()>,
}

/// Reads one path, as often as it is called.
type Reader = Box<dyn Fn(&mut Ingest<'_>) -> Result<()>>;

/// Imports the files and folders at `paths`, or standard input for `-`. With `global`, all of it
/// holds in every project.
pub(crate) fn import(
    paths: &[PathBuf],
    destination: Destination<'_>,
    options: ImportOptions,
    global: bool,
) -> Result<ImportReport> {
    let readers = paths.iter().map(|path| reader(path)).collect::<Result<Vec<_>>>()?;
    let read_all = |ingest: &mut Ingest<'_>| {
        paths.iter().zip(&readers).try_for_each(|(path, read)| {
            ingest.start(path);
            read(ingest).and_then(|()| ingest.flush())
        })
    };
    // A source may be larger than memory, so it is read once to be checked and once to be written.
    let mut ingest = Ingest::checking(destination, options, global);
    read_all(&mut ingest).map_err(|error| anyhow!("{error:#}. Nothing was imported"))?;
    let mut ingest = ingest.into_writing();
    read_all(&mut ingest)?;
    ingest.finish()
}

fn reader(path: &Path) -> Result<Reader> {
    for PathImporter { find, read } in PATH_IMPORTERS {
        if let Some(found) = find(path) {
            return Ok(Box::new(move |ingest| read(&found, ingest)));
        }
    }
    let opened = Opened::at(path)?;
    let start = opened.start()?;
    let importer = TEXT_IMPORTERS.iter().find(|importer| (importer.recognises)(path, &start));
    let importer = importer.ok_or_else(|| unknown(path))?;
    let input = opened.into_input()?;
    Ok(Box::new(move |ingest| (importer.read)(&input, ingest)))
}

fn unknown(path: &Path) -> Error {
    anyhow!("{} is in no format that mem knows; {READABLE}", path.display())
}
