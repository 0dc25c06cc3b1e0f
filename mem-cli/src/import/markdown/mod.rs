//! Rules in Markdown: `CLAUDE.md`, `AGENTS.md`, a style guide.
//!
//! `tidy` respells the file as CommonMark, `blocks` parses it, `outline` nests the blocks under
//! what introduces them, and `rules` words each so that it stands alone.

mod blocks;
mod commands;
mod front_matter;
mod outline;
mod rules;
#[cfg(test)]
mod tests;
mod tidy;
mod wording;

use std::path::Path;

use anyhow::Result;
pub(super) use front_matter::FrontMatter;
use mem_core::{Record, printable};

use super::{Ingest, fit};

const ENDINGS: [&str; 4] = [".md", ".markdown", ".mdc", ".cursorrules"];
/// The keys by which Claude Code and Cursor confine a file of rules to some paths.
const PATH_KEYS: [&str; 2] = ["paths", "globs"];

/// By its name, or else by a list that with its headings makes up a third of the lines.
pub(super) fn recognises(path: &Path, text: &str) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    if ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return true;
    }
    let text = printable(text);
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let items = lines.iter().filter(|line| tidy::item(line).is_some()).count();
    let headings = lines.iter().filter(|line| line.starts_with('#')).count();
    items > 0 && 3 * (items + headings) >= lines.len()
}

pub(super) fn read(path: &Path, text: &str, ingest: &mut Ingest<'_>) -> Result<()> {
    // A private passage or a key can span several rules.
    let text = ingest.redact(text);
    let (front, body) = FrontMatter::split(&text);
    let files: Vec<String> = PATH_KEYS.iter().flat_map(|key| front.list(key)).collect();
    for (number, mut record) in (1..).zip(records(body, ingest)) {
        record.files = Some(files.clone()).filter(|files| !files.is_empty());
        ingest.offer(format!("rule {number}"), record);
    }
    if path.ends_with("CLAUDE.md") {
        ingest.note("Claude Code loads CLAUDE.md too, so a rule that stays in it is read twice.");
    }
    Ok(())
}

/// A record for each rule of a document that has no front matter.
pub(super) fn records(body: &str, ingest: &mut Ingest<'_>) -> Vec<Record> {
    let mut records = Vec::new();
    for rule in parse(body) {
        if let Some(reason) = rule.skipped {
            ingest.skip(reason);
        } else {
            let mut record = Record::new(rule.text);
            record.topics = Some(fit::labels(rule.topics));
            records.push(record);
        }
    }
    records
}

fn parse(body: &str) -> Vec<rules::Rule> {
    rules::of(&outline::of(blocks::of(&tidy::tidy(body))))
}
