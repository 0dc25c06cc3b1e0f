//! What happened in a session, whichever client recorded it: a stream of entries, in turns.

mod lines;
mod turn;

use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::lines::{CheckedOffset, LineReader};
pub(crate) use self::turn::{Activity, ShellCommand, Turn, TurnEntry, UserResponse};

/// The entries of one transcript, from a position to as far as it is written.
pub(crate) trait TranscriptReader: Iterator<Item = io::Result<TurnEntry>> {
    /// From where a later reader gives exactly the entries that this one has not given yet.
    fn current_position(&self) -> Position;

    /// From where a later reader gives the last reply again.
    fn position_before_reply(&self) -> Position;

    /// The offset of the current position, at no cost.
    fn offset(&self) -> u64;

    /// Whether the file had been rewritten or truncated, so that entries may come a second time.
    fn restarted(&self) -> bool;
}

/// Where to resume reading. The default is the start. It holds none of the conversation's text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Position {
    #[serde(rename = "mark")]
    pub(crate) end: CheckedOffset,
    /// Whatever else the client's reader needs to go on.
    #[serde(rename = "tools", skip_serializing_if = "Value::is_null")]
    pub(crate) reader_state: Value,
    /// The typed messages so far. A position that an earlier release stored has no count.
    pub(crate) turn: Option<u32>,
}

/// What the person has said in one session, and what only passes for it.
#[derive(Debug, Default)]
pub(crate) struct UserMessages {
    /// Each message and response with its turn, oldest first.
    pub(crate) said: Vec<(u32, String)>,
    /// The prompts that the model scheduled.
    pub(crate) scheduled: Vec<String>,
    /// Whether the client is about to send a prompt that any session may have scheduled.
    pub(crate) is_schedule_firing: bool,
}

impl UserMessages {
    /// The turn that is under way: 0 before the first.
    pub(crate) fn turn(&self) -> u32 {
        self.said.last().map_or(0, |(turn, _)| *turn)
    }

    pub(crate) fn in_turn(&self, number: u32) -> impl Iterator<Item = &str> {
        self.said.iter().filter(move |(turn, _)| *turn == number).map(|(_, words)| &**words)
    }

    /// Whether the model wrote `prompt`, to be sent in the person's place.
    pub(crate) fn is_scheduled(&self, prompt: &str) -> bool {
        self.is_schedule_firing || self.scheduled.iter().any(|known| known.trim() == prompt.trim())
    }
}

/// When `file` was last written, if it is there.
pub(crate) fn modified(file: &Path) -> Option<Timestamp> {
    file.metadata().and_then(|file| file.modified()).ok()?.try_into().ok()
}
