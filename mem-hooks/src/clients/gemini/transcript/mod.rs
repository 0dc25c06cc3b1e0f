//! Gemini CLI's transcripts, in `tmp/<project>/chats`: a log of messages, or in older releases one JSON object.
//!
//! The log also has lines that edit what the model is sent: `$set`, `$patch` and `$rewindTo`. They
//! do not change what was said and done, so the reader passes over them.

mod cuts;
mod message;
mod reader;
mod source;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mem_store::text;

pub(super) use self::cuts::last_cut;
pub(super) use self::message::text_of;
use self::reader::{EntryReader, may_bear_on_messages};
use super::Gemini;
use crate::clients::places::children;
use crate::clients::{Places, TranscriptFormat};
use crate::transcript::{Position, TranscriptReader, UserMessages};

/// Both forms open with the session's id.
const HEAD_BYTES: u64 = 512;

/// The client has no forks, and the reader knows the copies that it makes of a conversation.
impl TranscriptFormat for Gemini {
    fn find(&self, places: &Places) -> Vec<PathBuf> {
        let mut projects = children(&places.gemini_dir().join("tmp"));
        // An older release's folder names no project. The client copies it when that is next opened.
        projects.retain(|project| root_of(project).is_some());
        let mut paths = Vec::from_iter(projects.iter().flat_map(|it| chats(&it.join("chats"))));
        paths.retain(|path| is_of_session(path));
        paths
    }

    fn recognises(&self, transcript: &Path) -> bool {
        project_dir(transcript).is_some()
    }

    fn session_id(&self, transcript: &Path) -> Option<String> {
        if !is_of_session(transcript) {
            return Some(name(transcript.parent()?).to_owned());
        }
        let file = transcript.is_file().then(|| File::open(transcript))?.ok()?;
        let head = text::read_lossy(file.take(HEAD_BYTES)).ok()?;
        Some(head.split_once(r#""sessionId""#)?.1.split('"').nth(1)?.to_owned())
    }

    fn open(&self, transcript: &Path, from: &Position) -> io::Result<Box<dyn TranscriptReader>> {
        // An entry is of no use without its project.
        let is_placed = project_dir(transcript).and_then(root_of).is_some();
        let filter = if is_placed { |_: &[u8]| true } else { |_: &[u8]| false };
        Ok(Box::new(EntryReader::open(transcript, from, filter)?))
    }

    fn user_messages(&self, transcript: &Path) -> io::Result<UserMessages> {
        UserMessages::read(EntryReader::open(
            transcript,
            &Position::default(),
            may_bear_on_messages,
        ))
    }

    fn subagents(&self, transcript: &Path) -> Vec<(String, PathBuf)> {
        let folder = self.session_id(transcript).map(|id| transcript.with_file_name(id));
        let paths = folder.iter().flat_map(|folder| chats(folder));
        let own = paths.filter(|path| self.recognises(path) && !is_of_session(path));
        own.map(|path| (name(&path).to_owned(), path)).collect()
    }
}

/// The client's folder for the project of `transcript`, if that is one of its transcripts.
pub(super) fn project_dir(transcript: &Path) -> Option<&Path> {
    let is_session = is_of_session(transcript);
    let chats = transcript.ancestors().nth(if is_session { 1 } else { 2 })?;
    let project = chats.parent().filter(|_| name(chats) == "chats")?;
    (is_session || name(project.parent()?) == "tmp").then_some(project)
}

fn root_of(project_dir: &Path) -> Option<PathBuf> {
    let root = File::open(project_dir.join(".project_root")).and_then(text::read).ok()?;
    Some(PathBuf::from(root.trim())).filter(|root| root.has_root())
}

/// The transcripts in `folder`. On resuming one of the older form, the client copies it into a log.
fn chats(folder: &Path) -> Vec<PathBuf> {
    let mut paths = children(folder);
    paths.retain(|path| match path.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl") => path.is_file(),
        Some("json") => path.is_file() && !path.with_extension("jsonl").exists(),
        _ => false,
    });
    paths
}

/// A subagent's has only an id for a name, in a folder that is named after the session.
fn is_of_session(transcript: &Path) -> bool {
    name(transcript).starts_with("session-")
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
