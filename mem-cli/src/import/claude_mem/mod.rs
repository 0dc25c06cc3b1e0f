//! claude-mem's database. What the person saved by hand is in the briefing; the rest is history.

mod database;
mod projects;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use database::{ClaudeMemDb, LenientRow};
use jiff::Timestamp;
use mem_core::{Kind, MemoryId, Record};
use projects::ProjectMap;
use sha2::{Digest, Sha256};

use super::ingest::background;
use super::{Ingest, READABLE, fit, input};

pub(super) const DATABASE: &str = "claude-mem.db";
/// The project under which claude-mem files the sessions of its own note-taker.
const OBSERVER: &str = "observer-sessions";
const SUMMARY_PARTS: [(&str, &str); 6] = [
    ("Asked", "request"),
    ("Investigated", "investigated"),
    ("Learned", "learned"),
    ("Done", "completed"),
    ("Next", "next_steps"),
    ("Notes", "notes"),
];
type RowMapper = fn(&LenientRow<'_>) -> Record;
const TABLES: [(&str, RowMapper); 2] =
    [("observations", observation), ("session_summaries", summary)];

pub(super) fn find(path: &Path) -> Option<PathBuf> {
    let is_sqlite = input::header(path) == b"SQLite format 3\0";
    if is_sqlite {
        Some(path.to_owned())
    } else {
        Some(path.join(DATABASE)).filter(|it| it.is_file())
    }
}

pub(super) fn read(path: &Path, ingest: &mut Ingest<'_>) -> Result<()> {
    let name = path.display();
    let database = ClaudeMemDb::open(path).with_context(|| input::unreadable(path))?;
    if !database.has("observations") {
        ensure!(
            !database.has("overviews"),
            "{name} has the layout of claude-mem 3, which mem does not read; save the notes that \
             you want as a Markdown list and import that"
        );
        ensure!(
            !database.has("memory_items"),
            "{name} belongs to claude-mem's server mode, which mem does not read; import the \
             {DATABASE} of its local worker"
        );
        ensure!(
            !database.has("index_entries"),
            "{name} is a database of mem's own; restore it by putting it in place of memories.db, \
             or import a `mem export` of it"
        );
        bail!("{name} is an SQLite file, but not claude-mem's; {READABLE}");
    }
    ensure!(
        !ingest.global,
        "claude-mem keeps notes by project, so leave out --global; `mem edit ID --global` moves one later"
    );
    let projects = ProjectMap::find(&database, &mut ingest.to)?;
    for (table, read) in TABLES {
        database.each_row(table, |row| take(table, row, read, &projects, ingest))?;
    }
    ingest.note(
        "Manual saves can be in the briefing. The rest is background: it is found by search, and \
         by a prompt that it bears on.",
    );
    Ok(())
}

fn take(
    table: &str,
    row: &LenientRow<'_>,
    read: RowMapper,
    projects: &ProjectMap,
    ingest: &mut Ingest<'_>,
) -> Result<()> {
    let mut record = read(row);
    if row.text("type") == "sensitive" {
        ingest.skip("marked sensitive");
    } else if row.text("project") == OBSERVER {
        ingest.skip("from claude-mem's own observer");
    } else if !projects.assign(row, &mut record) {
        ingest.skip("in a project that capture.ignore covers");
    } else {
        (record.created_at, record.id) = (time(row), Some(id(table, row)));
        ingest.add_unless_empty(format!("row {} of {table}", row.text("id")), record)?;
    }
    Ok(())
}

fn observation(row: &LenientRow<'_>) -> Record {
    let [title, subtitle, narrative, legacy] =
        ["title", "subtitle", "narrative", "text"].map(|column| row.text(column));
    let is_manual = subtitle == "Manual memory" || row.session().starts_with("manual-");
    let subtitle = if is_manual { String::new() } else { subtitle };
    let body = [narrative, legacy, subtitle].into_iter().find(|body| !body.is_empty());
    let body = body.unwrap_or_default();
    // Where no title was given, claude-mem makes one from the start of the text.
    let start = title.trim_end_matches(['.', '…', '\u{fffd}']);
    let lead = match () {
        () if body.starts_with(start) => body,
        () if body.is_empty() => title,
        () => format!("{title}: {body}"),
    };
    let facts = row.list("facts").into_iter().filter(|fact| !lead.contains(fact));
    let facts: String = facts.map(|fact| format!("\n- {fact}")).collect();
    let mut record = Record::new(lead + &facts);
    record.topics = Some(fit::labels(row.list("concepts")));
    let files = ["files_modified", "files_read"].map(|column| row.list(column));
    record.files = files.into_iter().find(|files| !files.is_empty());
    if is_manual {
        return record;
    }
    history(record, if row.text("type") == "decision" { Kind::Decision } else { Kind::Fact })
}

fn summary(row: &LenientRow<'_>) -> Record {
    let parts = SUMMARY_PARTS.iter().map(|(label, column)| (label, row.text(column)));
    let parts = parts.filter(|(_, part)| !part.is_empty());
    let mut record =
        Record::new(parts.map(|(label, part)| format!("{label}: {part}\n")).collect::<String>());
    record.files = Some(row.list("files_edited"));
    history(record, Kind::Summary)
}

/// A model's account of what happened turns nothing down on the person's behalf.
fn history(mut record: Record, kind: Kind) -> Record {
    (record.kind, record.rejects) = (Some(kind), Some(Vec::new()));
    background(record)
}

fn time(row: &LenientRow<'_>) -> Option<Timestamp> {
    let epoch = || Timestamp::from_millisecond(row.text("created_at_epoch").parse().ok()?).ok();
    row.text("created_at").parse().ok().or_else(epoch).filter(|&time| time > Timestamp::UNIX_EPOCH)
}

/// Follows from the row alone, so a second import adds nothing even if it places the project elsewhere.
fn id(table: &str, row: &LenientRow<'_>) -> MemoryId {
    let marks = ["id", "project", "created_at", "created_at_epoch"].map(|column| row.text(column));
    let digest = Sha256::digest(format!("{table}\0{}", marks.join("\0")));
    MemoryId::new(digest[..6].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}
