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

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use self::reader::EntryReader;
use super::ClaudeCode;
use crate::clients::{Places, TranscriptFormat};
use crate::transcript::{Position, TranscriptReader, UserMessages};

impl TranscriptFormat for ClaudeCode {
    fn find(&self, places: &Places) -> Vec<PathBuf> {
        files::find(&places.claude_dir())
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
        files::subagents_of(transcript)
    }

    fn forkable(&self, folder: &Path) -> Vec<PathBuf> {
        files::sessions_in(folder)
    }

    fn opened_at(&self, transcript: &Path) -> Option<Timestamp> {
        files::opened_at(transcript)
    }

    fn written_until(&self, transcript: &Path) -> Option<Timestamp> {
        files::written_until(transcript)
    }
}
