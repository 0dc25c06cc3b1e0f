//! Telling a transcript by its name, and what its ends say without reading it all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

/// What is in `folder`, in order of path.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}

pub(super) fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file()
}

pub(super) fn is_of_subagent(path: &Path) -> bool {
    name(path).starts_with("agent-")
}

/// claude-mem runs a client of its own to take notes, whose prompts no person typed.
pub(super) fn is_of_observer(project: &Path) -> bool {
    name(project).ends_with("claude-mem-observer-sessions")
}

pub(super) fn tail(transcript: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(transcript)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(bytes)))?;
    file.read_to_end(&mut tail).map(|_| tail)
}

pub(super) fn times(lines: impl Read) -> impl Iterator<Item = Timestamp> {
    #[derive(serde::Deserialize)]
    struct Dated {
        timestamp: Timestamp,
    }
    let lines = BufReader::new(lines).split(b'\n').map_while(Result::ok);
    lines.filter_map(|line| Some(serde_json::from_slice::<Dated>(&line).ok()?.timestamp))
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
