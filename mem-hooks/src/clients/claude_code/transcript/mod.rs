//! Claude Code's transcripts.
//!
//! The format is the client's own and changes between releases, so a line that is not understood is skipped.

mod calls;
mod line;
mod reader;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem::rfind;

pub(super) use self::calls::exit_and_output;
use self::reader::{EntryReader, may_bear_on_messages};
use super::ClaudeCode;
use crate::clients::places::children;
use crate::clients::{Places, TranscriptFormat};
use crate::transcript::{Position, TranscriptReader, UserMessages, ends};

/// The client's note that a schedule has fired is among the last few lines.
const FIRING_BYTES: u64 = 16 << 10;

impl TranscriptFormat for ClaudeCode {
    fn find(&self, places: &Places) -> Vec<PathBuf> {
        let mut projects = children(&places.claude_dir().join("projects"));
        // claude-mem runs a client of its own to take notes, whose prompts no person typed.
        projects.retain(|project| !name(project).ends_with("claude-mem-observer-sessions"));
        projects.iter().flat_map(|project| self.sessions_in(project)).collect()
    }

    /// A hook can name a transcript anywhere.
    fn recognises(&self, _: &Path) -> bool {
        true
    }

    fn session_id(&self, transcript: &Path) -> Option<String> {
        Some(transcript.file_stem()?.to_str()?.to_owned())
    }

    fn open(&self, transcript: &Path, from: &Position) -> io::Result<Box<dyn TranscriptReader>> {
        Ok(Box::new(EntryReader::open(transcript, from)?))
    }

    fn user_messages(&self, transcript: &Path) -> io::Result<UserMessages> {
        let mut reader = match EntryReader::open(transcript, &Position::default()) {
            // A session has no transcript until its first prompt has been taken.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Default::default()),
            opened => opened?,
        };
        reader.filter = may_bear_on_messages;
        let is_schedule_firing = is_schedule_firing(transcript)?;
        Ok(UserMessages { is_schedule_firing, ..UserMessages::among(reader)? })
    }

    fn subagents(&self, transcript: &Path) -> Vec<(String, PathBuf)> {
        let root = transcript.with_extension("").join("subagents");
        let (mut found, mut folders) = (Vec::new(), vec![root.clone()]);
        // A workflow's agents are in a folder of their own, and may start workflows in turn.
        while let Some(folder) = folders.pop() {
            for path in children(&folder) {
                if is_of_subagent(&path) && is_transcript(&path) {
                    let name = path.strip_prefix(&root).unwrap_or(&path).to_string_lossy();
                    found.push((name.into_owned(), path));
                } else if path.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
                    folders.push(path);
                }
            }
        }
        found
    }

    fn sessions_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = children(folder);
        // Older clients keep subagents' transcripts beside the sessions'.
        paths.retain(|path| is_transcript(path) && !is_of_subagent(path));
        paths
    }

    fn opened_at(&self, transcript: &Path) -> Option<Timestamp> {
        is_transcript(transcript).then(|| ends::first_time(transcript))?
    }

    fn written_until(&self, transcript: &Path) -> Option<Timestamp> {
        ends::last_time(transcript)
    }
}

/// The client notes that a schedule has fired before the hook runs, and records its prompt after.
fn is_schedule_firing(transcript: &Path) -> io::Result<bool> {
    let tail = ends::tail(transcript, FIRING_BYTES)?;
    Ok(rfind(&tail, br#""scheduled_task_fire""#) > rfind(&tail, br#""role""#))
}

fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl") && path.is_file()
}

fn is_of_subagent(path: &Path) -> bool {
    name(path).starts_with("agent-")
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
