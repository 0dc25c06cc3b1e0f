//! mem's own format: a JSON object on each line, or an array of them as `--json` prints it.

use std::path::Path;

use anyhow::{Result, anyhow};
use mem_core::Record;
use mem_hooks::json;

use super::{Ingest, READABLE};

/// An export of no memories is empty, and a Markdown file may open with `[` too.
pub(super) fn recognises(path: &Path, text: &str) -> bool {
    let mut start = text.chars().filter(|c| !c.is_whitespace());
    matches!((start.next(), start.next()), (None | Some('{'), _) | (Some('['), Some('{' | ']')))
        || path.extension().is_some_and(|ending| ending == "jsonl")
}

pub(super) fn read(_: &Path, text: &str, ingest: &mut Ingest<'_>) -> Result<()> {
    if text.trim_start().starts_with('[') {
        let records: Vec<Record> =
            json::from_slice(text.as_bytes()).map_err(|error| located(error.line(), &error))?;
        for (number, record) in (1..).zip(records) {
            ingest.add(format!("item {number}"), record);
        }
        return Ok(());
    }
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let record = json::from_slice(line.as_bytes()).map_err(|error| located(number, &error))?;
        ingest.add(format!("line {number}"), record);
    }
    Ok(())
}

fn located(line: usize, error: &serde_json::Error) -> anyhow::Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    // A file that fails at once may be JSON of another sort.
    let formats = if line == 1 { format!(" ({READABLE})") } else { String::new() };
    anyhow!(
        "line {line}, column {}: {cause}; each line must be a JSON object with at least \"text\"{formats}",
        error.column()
    )
}
