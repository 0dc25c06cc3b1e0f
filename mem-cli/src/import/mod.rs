//! Reading the files that people bring.

mod jsonl;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;
use mem_core::Record;

/// The records of a file, each with its place in the file for messages.
pub(crate) fn read(path: &Path) -> Result<Vec<(String, Record)>> {
    jsonl::read(&read_text(path)?)
        .map_err(|error| anyhow!("{}, {error}. Nothing was imported", path.display()))
}

/// The text of a file, or of standard input for `-`: UTF-8, or what its byte-order mark says.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> = if path.as_os_str() == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    let mut bytes = Vec::new();
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
        .read_to_end(&mut bytes)
        .with_context(unreadable)?;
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
