//! mem's own format: a JSON object on each line, or an array of them as `--json` prints it.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use mem_core::{Context, Record};
use serde::Deserialize;

use super::input::{Input, unreadable};
use super::{Ingest, READABLE, dates, json};

/// A line is read whole. This is thousands of times the size of a memory.
const MAX_LINE_MB: u64 = 16;

/// A record whose times may be dates, which only the person's zone can turn into times.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Line {
    created_at: Option<String>,
    updated_at: Option<String>,
    #[serde(default)]
    expires_at: serde_json::Value,
    #[serde(flatten)]
    record: Record,
}

/// A Markdown file may open with `[` too.
pub(super) fn recognises(path: &Path, start: &str) -> bool {
    let mut start = start.chars().filter(|c| !c.is_whitespace());
    matches!((start.next(), start.next()), (Some('{'), _) | (Some('['), Some('{' | ']')))
        || path.extension().is_some_and(|ending| ending == "jsonl")
}

pub(super) fn read(input: &Input, ingest: &mut Ingest<'_>) -> Result<()> {
    let (name, mut number) = (input.path.display(), 0);
    let mut take = |unit: &str, text: &[u8]| {
        number += 1;
        let position = format!("{unit} {number}");
        ensure!(
            text.len() as u64 <= MAX_LINE_MB << 20,
            "{name}, {position} has over {MAX_LINE_MB} MB; each line must be one memory"
        );
        let text = str::from_utf8(text).map_err(|_| {
            anyhow!("{name}: {position} is not UTF-8; save the file as UTF-8 and try again")
        })?;
        if text.trim().is_empty() {
            return Ok(());
        }
        let record = parse(text, number == 1, ingest.to.cx);
        let record = record.map_err(|error| anyhow!("{name}, {position}{error}"))?;
        ingest.add(position, record)
    };
    if json::is_array(input)? {
        return json::each_value(input, &mut |item| take("item", item.as_bytes()));
    }
    let (mut lines, mut line) = (input.stream()?, Vec::new());
    loop {
        line.clear();
        let read = lines.by_ref().take((MAX_LINE_MB << 20) + 1).read_until(b'\n', &mut line);
        if read.with_context(|| unreadable(&input.path))? == 0 {
            return Ok(());
        }
        take("line", &line)?;
    }
}

/// The error goes on from the place of `text` in its file.
fn parse(text: &str, is_first: bool, cx: &Context) -> Result<Record> {
    let line = mem_hooks::json::from_slice(text.trim_end().as_bytes()).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        // A file that fails at once may be JSON of another sort.
        let formats = if is_first { format!(" ({READABLE})") } else { String::new() };
        anyhow!(
            ", column {}: {cause}; each line must be a JSON object with at least \"text\"{formats}",
            error.column()
        )
    });
    let Line { created_at, updated_at, expires_at, mut record } = line?;
    let time = |field: &str, text: Option<String>| {
        let wrong = |text: &str| {
            anyhow!(": {field} is {text:?}; write it as 2026-03-02 or 2026-03-02T09:00Z")
        };
        text.map(|text| dates::time(cx, &text).ok_or_else(|| wrong(&text))).transpose()
    };
    record.created_at = time("created_at", created_at)?;
    record.updated_at = time("updated_at", updated_at)?;
    // Other tools' files use this name for other things, and format 1 ignored it.
    record.expires_at = expires_at.as_str().and_then(|end| dates::end(cx, end));
    Ok(record)
}
