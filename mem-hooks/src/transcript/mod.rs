//! What happened in a session, whichever client recorded it: a stream of entries, in turns.

pub(crate) mod ends;
mod lines;
mod privacy;
mod turn;
mod user_messages;

use std::io;
use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::lines::{CheckedOffset, LineReader};
pub(crate) use self::privacy::Privacy;
pub(crate) use self::turn::{Activity, ShellCommand, Turn, TurnEntry, UserResponse};
pub(crate) use self::user_messages::UserMessages;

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

/// What changes when a transcript does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) bytes: u64,
    pub(crate) modified: Option<SystemTime>,
}

/// When `file` was last written, if it is there.
pub(crate) fn modified(file: &Path) -> Option<Timestamp> {
    file.metadata().and_then(|file| file.modified()).ok()?.try_into().ok()
}
