//! Where Claude Code keeps its transcripts.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// claude-mem runs a client of its own to take notes, whose prompts no person typed.
const OBSERVER_SUFFIX: &str = "claude-mem-observer-sessions";
/// How far into a file its first time is looked for.
const HEAD_BYTES: u64 = 1 << 20;
/// How far before its end its last time is looked for.
const TAIL_BYTES: u64 = 32 << 10;

pub(super) fn find(claude_dir: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = children(&claude_dir.join("projects"))
        .filter(|project| !name(project).ends_with(OBSERVER_SUFFIX))
        .flat_map(|project| sessions_in(&project))
        .collect();
    found.sort();
    found
}

/// The sessions' transcripts in one project's folder.
pub(super) fn sessions_in(folder: &Path) -> Vec<PathBuf> {
    // Older clients keep subagents' transcripts beside the sessions'.
    children(folder).filter(|path| is_transcript(path) && !is_subagents(path)).collect()
}

pub(super) fn subagents_of(transcript: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = children(&transcript.with_extension("").join("subagents"))
        .filter(|path| is_transcript(path) && is_subagents(path))
        .collect();
    found.sort();
    found
}

pub(super) fn opened_at(transcript: &Path) -> Option<jiff::Timestamp> {
    let file = is_transcript(transcript).then(|| File::open(transcript).ok())??;
    times(file.take(HEAD_BYTES)).next()
}

pub(super) fn written_until(transcript: &Path) -> Option<jiff::Timestamp> {
    times(&tail(transcript, TAIL_BYTES).ok()?[..]).max()
}

pub(super) fn tail(transcript: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(transcript)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
    file.read_to_end(&mut tail).map(|_| tail)
}

fn times(lines: impl Read) -> impl Iterator<Item = jiff::Timestamp> {
    #[derive(serde::Deserialize)]
    struct Dated {
        timestamp: jiff::Timestamp,
    }
    let lines = BufReader::new(lines).split(b'\n').map_while(Result::ok);
    lines.filter_map(|line| Some(serde_json::from_slice::<Dated>(&line).ok()?.timestamp))
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file()
}

fn is_subagents(path: &Path) -> bool {
    name(path).starts_with("agent-")
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
