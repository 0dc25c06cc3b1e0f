//! Reading what people bring: telling the format from the content, and one file for each format.

mod claude_mem;
mod claude_memory;
mod discover;
mod fit;
mod folders;
mod intake;
mod jsonl;
mod knowledge_graph;
mod markdown;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
pub(crate) use discover::mention_sources;
use encoding_rs_io::DecodeReaderBytesBuilder;
pub(crate) use intake::{Intake, Report};

const READABLE: &str = "mem reads its own JSON Lines, a claude-mem database or its folder, the MCP \
                        memory server's file, Claude Code's memory folder, and rules in a Markdown \
                        (.md) file";
const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

/// Hands `intake` everything in the file or folder, or in standard input for `-`.
pub(crate) fn read(path: &Path, intake: &mut Intake<'_>) -> Result<()> {
    let unknown = || anyhow!("{} is in no format that mem knows; {READABLE}", path.display());
    if let Some(folder) = claude_memory::folder_at(path) {
        return claude_memory::read(&folder, intake);
    }
    if path.is_dir() {
        let database = path.join(claude_mem::DATABASE);
        return if database.is_file() {
            claude_mem::read(&database, intake)
        } else {
            Err(unknown())
        };
    }
    let header = header(path);
    if header == SQLITE_HEADER {
        return claude_mem::read(path, intake);
    }
    let text =
        read_text(path).map_err(|error| if header.contains(&0) { unknown() } else { error })?;
    let failed = |error| anyhow!("{}, {error}. Nothing was imported", path.display());
    if knowledge_graph::recognises(&text) {
        knowledge_graph::read(&text, intake).map_err(failed)
    } else if jsonl::recognises(path, &text) {
        jsonl::read(&text, intake).map_err(failed)
    } else if markdown::recognises(path, &text) {
        markdown::read(path, &text, intake);
        Ok(())
    } else {
        Err(unknown())
    }
}

/// The first bytes of a file. A pipe has none to spare, as it can be read only once.
fn header(path: &Path) -> Vec<u8> {
    let mut header = Vec::new();
    if path.is_file() {
        // Reading the text meets the same failure, and reports it.
        let _ = File::open(path)
            .and_then(|file| file.take(SQLITE_HEADER.len() as u64).read_to_end(&mut header));
    }
    header
}

/// The text of a file, or of standard input for `-`: UTF-8, or what its byte-order mark says.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> = if path.as_os_str() == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    let bytes = decode(source).with_context(unreadable)?;
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
            .split(|&byte| byte == b'\n')
            .count();
        anyhow!(
            "{}, line {line}: the text is not UTF-8; save the file as UTF-8 and try again",
            path.display()
        )
    })
}

/// The bytes of `source` without a byte-order mark, and in UTF-8 if it had one.
pub(crate) fn decode(source: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    decoder.read_to_end(&mut bytes).map(|_| bytes)
}
