//! What happened in a session, read from Claude Code's transcript as a stream.
//!
//! The format is the client's own and changes between releases, so a line that is not understood is skipped.

mod files;
mod line;
mod lines;
#[cfg(test)]
mod tests;
mod tools;
mod typed;
mod voice;

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use self::files::{find, opened_at, sessions_in, subagents_of, written_until};
use self::line::Line;
use self::lines::{Lines, Mark};
use self::tools::{Bookmarks, Tools};
pub(crate) use self::typed::typed_text;
pub(crate) use self::voice::Voice;
use crate::json;

/// The folder in which the session with this transcript started, if the transcript can be read.
pub fn session_folder(transcript: &Path) -> Option<PathBuf> {
    Some(Reader::open(transcript, &Position::default()).ok()?.next()?.ok()?.cwd)
}

/// The entries of one transcript, from a position to its last whole line.
#[derive(Debug)]
pub(crate) struct Reader {
    lines: Lines,
    tools: Tools,
    turn: Option<u32>,
    /// Which lines are worth parsing.
    sieve: fn(&[u8]) -> bool,
    restarted: bool,
    before_reply: Position,
}

/// Where to resume reading. The default is the start. It holds none of the conversation's text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Position {
    mark: Mark,
    tools: Bookmarks,
    /// The typed messages so far. A position that an earlier release stored has no count.
    turn: Option<u32>,
}

/// One thing that happened in a session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The id of the line that it came from. A forked session repeats the ids of the history that it copies.
    pub(crate) uuid: String,
    /// The session. A subagent's entries carry their parent's.
    pub(crate) session_id: String,
    /// How many messages the person has typed, this one included.
    pub(crate) turn: Option<u32>,
    /// When it happened.
    pub(crate) at: jiff::Timestamp,
    /// The client's working folder, which follows the model's `cd`.
    pub(crate) cwd: PathBuf,
    /// The git branch, if one was checked out.
    pub(crate) branch: Option<String>,
    /// Whether a script drove the client, through `claude -p` or the SDK.
    pub(crate) headless: bool,
    /// What happened.
    pub(crate) event: Event,
}

/// What an [`Entry`] records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// What the person typed, as [`typed_text`] gives it.
    Typed(String),
    /// What the model said to the person.
    Reply(String),
    /// A file that the model or a subagent edited or wrote.
    FileChanged(PathBuf),
    /// The unfinished items of the model's todo list, after each change to it.
    Todos(Vec<String>),
    /// What the person told the client within a turn: to its questions, or on refusing a tool call.
    Answered(Vec<Answer>),
    /// A shell command of the model's, with its output if it failed.
    Ran { command: String, failure: Option<String> },
    /// A prompt that the model has arranged to be sent later.
    Scheduled(String),
}

/// The person's words in reply to the client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    /// What the model asked; `None` if they refused a call.
    pub(crate) question: Option<String>,
    pub(crate) words: String,
}

impl Reader {
    /// Opens a transcript at `from`, or at its start if it no longer holds what was read before.
    pub(crate) fn open(path: &Path, from: &Position) -> io::Result<Self> {
        let mut lines = Lines::open(path)?;
        let restarted = !lines.holds(&from.mark)?;
        let mut tools = Tools::default();
        if restarted {
            lines.seek(0)?;
        } else {
            tools = Tools::restore(&from.tools, &mut lines)?;
            lines.seek(from.offset())?;
        }
        let turn = if lines.offset() == 0 { Some(0) } else { from.turn };
        let (sieve, before_reply) = (|_: &[u8]| true, Position::default());
        Ok(Self { lines, tools, turn, sieve, restarted, before_reply })
    }

    /// The position from which a later reader gives exactly the entries that this one has not given yet.
    pub(crate) fn position(&self) -> Position {
        Position { mark: self.lines.mark(), tools: self.tools.bookmarks(), turn: self.turn }
    }

    /// The position from which a later reader gives the last reply again.
    pub(crate) fn position_before_reply(&self) -> Position {
        self.before_reply.clone()
    }

    /// The byte offset after the last line that was read.
    pub(crate) fn offset(&self) -> u64 {
        self.lines.offset()
    }

    /// Whether the file had been rewritten or truncated, so that entries may come a second time.
    pub(crate) fn restarted(&self) -> bool {
        self.restarted
    }

    fn read(&mut self) -> io::Result<Option<Entry>> {
        loop {
            let offset = self.lines.offset();
            let Some(bytes) = self.lines.peek()? else { return Ok(None) };
            let text = (self.sieve)(bytes).then(|| json::mend(bytes));
            let Some(line) = text.as_deref().and_then(Line::parse) else {
                self.lines.advance();
                continue;
            };
            self.tools.note_calls(&line, offset);
            let event = self.tools.settle_one(&line, bytes).or_else(|| line.speech());
            if let Some(Event::Typed(_)) = event {
                self.turn = self.turn.map(|turn| turn.saturating_add(1));
            }
            let entry = event.map(|event| line.entry(event, self.turn));
            // A line with several tool results is read once for each, so that a position can fall between them.
            let is_spent = !self.tools.awaits(&line);
            if let Some(Entry { event: Event::Reply(_), .. }) = entry {
                self.before_reply = Self::position(self);
            }
            if is_spent {
                self.lines.advance();
            }
            if entry.is_some() {
                return Ok(entry);
            }
        }
    }
}

impl Iterator for Reader {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl Position {
    /// The byte offset after the last line that was read.
    pub(crate) fn offset(&self) -> u64 {
        self.mark.offset
    }
}
