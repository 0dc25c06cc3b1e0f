//! Claude Code's transcripts.
//!
//! The format is the client's own and changes between releases, so a line that is not understood is skipped.

mod calls;
mod files;
mod line;
mod reader;
#[cfg(test)]
mod tests;
mod user_messages;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use self::files::{children, is_of_observer, is_of_subagent, is_transcript, tail, times};
use self::reader::EntryReader;
use super::ClaudeCode;
use crate::clients::{Places, TranscriptFormat};
use crate::transcript::{Position, TranscriptReader, UserMessages};

/// How far into a file its first time is looked for.
const HEAD_BYTES: u64 = 1 << 20;
/// How far before its end its last time is looked for.
const TAIL_BYTES: u64 = 32 << 10;

impl TranscriptFormat for ClaudeCode {
    fn find(&self, places: &Places) -> Vec<PathBuf> {
        let projects = children(&places.claude_dir().join("projects"));
        projects
            .iter()
            .filter(|project| !is_of_observer(project))
            .flat_map(|project| self.sessions_in(project))
            .collect()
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
        user_messages::read(transcript)
    }

    fn subagents(&self, transcript: &Path) -> Vec<PathBuf> {
        let mut paths = children(&transcript.with_extension("").join("subagents"));
        paths.retain(|path| is_transcript(path) && is_of_subagent(path));
        paths
    }

    fn sessions_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = children(folder);
        // Older clients keep subagents' transcripts beside the sessions'.
        paths.retain(|path| is_transcript(path) && !is_of_subagent(path));
        paths
    }

    fn opened_at(&self, transcript: &Path) -> Option<Timestamp> {
        let file = is_transcript(transcript).then(|| File::open(transcript).ok())??;
        times(file.take(HEAD_BYTES)).next()
    }

    fn written_until(&self, transcript: &Path) -> Option<Timestamp> {
        times(&tail(transcript, TAIL_BYTES).ok()?[..]).max()
    }
}
