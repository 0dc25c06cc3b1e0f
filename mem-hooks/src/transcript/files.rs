//! Where Claude Code keeps its transcripts.

use std::fs;
use std::path::{Path, PathBuf};

/// claude-mem runs a client of its own to take notes, whose prompts no person typed.
const OBSERVER_SUFFIX: &str = "claude-mem-observer-sessions";
const SUBAGENT_PREFIX: &str = "agent-";

/// Every session's transcript under Claude Code's configuration folder, in order of path.
pub fn find(claude_dir: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = children(&claude_dir.join("projects"))
        .filter(|project| !name(project).ends_with(OBSERVER_SUFFIX))
        .flat_map(|project| children(&project))
        // Older clients keep subagents' transcripts beside the sessions'.
        .filter(|path| is_transcript(path) && !name(path).starts_with(SUBAGENT_PREFIX))
        .collect();
    found.sort();
    found
}

/// The transcripts of a session's subagents, in order of path.
pub fn subagents_of(transcript: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = children(&transcript.with_extension("").join("subagents"))
        .filter(|path| is_transcript(path) && name(path).starts_with(SUBAGENT_PREFIX))
        .collect();
    found.sort();
    found
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file()
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
