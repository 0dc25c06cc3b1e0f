//! Codex's transcripts, which it calls rollouts.
//!
//! The format is the client's own and changes between releases, so a line that is not understood is skipped.

mod calls;
mod files;
mod header;
mod line;
mod reader;
mod session;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use memchr::{memchr, memmem, memrchr};

pub(super) use self::files::is_rollout;
pub(super) use self::header::Header;
use self::line::{Item, Line, Record};
use self::reader::{EntryReader, Purpose};
use super::{Codex, home};
use crate::clients::{Places, TranscriptFormat};
use crate::transcript::{Position, TranscriptReader, UserMessages, ends};

/// How far from the end a line is looked for: first where it nearly always is.
const TAILS: [u64; 3] = [16 << 10, 128 << 10, 4 << 20];

/// Who wrote a turn's prompt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Author {
    Person,
    Script,
    /// It is a subagent's brief, in a person's session. That of `/review` has no other mark.
    Agent,
}

/// It needs no comparing of files to find a fork's copies, as the reader leaves them out.
impl TranscriptFormat for Codex {
    /// Only its content tells a subagent's, so those are among them, and open as empty.
    fn find(&self, places: &Places) -> Vec<PathBuf> {
        files::all(&home(places))
    }

    fn recognises(&self, transcript: &Path) -> bool {
        is_rollout(transcript)
    }

    fn session_id(&self, transcript: &Path) -> Option<String> {
        files::thread_id(transcript).map(str::to_owned)
    }

    fn moved_to(&self, transcript: &Path) -> Option<PathBuf> {
        files::moved_to(transcript)
    }

    fn open(&self, transcript: &Path, from: &Position) -> io::Result<Box<dyn TranscriptReader>> {
        Ok(Box::new(EntryReader::open(transcript, from, Purpose::Session)?))
    }

    /// A subagent's events name its own transcript, and the person's words are in the session's.
    fn user_messages(&self, transcript: &Path) -> io::Result<UserMessages> {
        let header = Header::read(transcript).filter(Header::is_of_subagent);
        let session = header.and_then(|header| files::of_thread(transcript, header.root()?));
        let path = session.as_deref().unwrap_or(transcript);
        UserMessages::read(EntryReader::open(path, &Position::default(), Purpose::Messages))
    }

    /// The reader gives a subagent's changes itself, where the session hears that it is done.
    fn subagents(&self, _: &Path) -> Vec<(String, PathBuf)> {
        Vec::new()
    }
}

/// How the command of a `call` ended. The client writes that before it runs the hook.
pub(super) fn exit_code(transcript: &Path, call: &str) -> Option<i32> {
    latest(transcript, call, |record| match record {
        Record::ItemCompleted { item: Item::CommandExecution { id, exit_code, .. }, .. }
            if id == call =>
        {
            exit_code
        }
        _ => None,
    })
}

/// Of this `turn`, or else of the session.
pub(super) fn author(transcript: &Path, turn: Option<&str>) -> Author {
    let Some(header) = Header::read(transcript) else { return Author::Person };
    let trigger = turn.and_then(|turn| {
        latest(transcript, r#""task_started""#, |record| match record {
            Record::TaskStarted(start) => Some(start.trigger_of(turn)),
            _ => None,
        })?
    });
    match (header.is_scripted(trigger.as_deref()), header.is_of_subagent()) {
        (true, _) => Author::Script,
        (false, true) => Author::Agent,
        (false, false) => Author::Person,
    }
}

/// What `pick` finds in the last line near the end that has `words`, and of which it makes anything.
fn latest<T>(transcript: &Path, words: &str, pick: impl Fn(Record) -> Option<T>) -> Option<T> {
    TAILS.into_iter().find_map(|bytes| {
        let tail = ends::tail(transcript, bytes).ok()?;
        memmem::rfind_iter(&tail, words).find_map(|at| {
            let start = memrchr(b'\n', &tail[..at]).unwrap_or(0);
            let end = memchr(b'\n', &tail[at..]).map_or(tail.len(), |length| at + length);
            pick(Line::parse(&tail[start..end])?.record)
        })
    })
}
