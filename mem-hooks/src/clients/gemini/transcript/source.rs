//! The records of a transcript, in either of its forms.

use std::fs::File;
use std::io;
use std::path::Path;

use mem_store::text;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::json;
use crate::transcript::{CheckedOffset, LineReader};

/// What a message of the older form counts as in an offset, which leaves one for each of its entries.
const MESSAGE_BYTES: u64 = 1 << 10;

pub(super) enum Source {
    Log(LineReader),
    /// The whole file was written anew at each change, so a place in it is a count of messages.
    Object {
        messages: Vec<Box<RawValue>>,
        next: usize,
    },
}

/// The older form, or the first line of a log.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Chat {
    kind: Option<String>,
    messages: Vec<Box<RawValue>>,
}

impl Source {
    /// Opens the file at its start, and tells whether it says that it is a subagent's.
    pub(super) fn open(path: &Path) -> io::Result<(Self, bool)> {
        let mut lines = LineReader::open(path)?;
        let is_log = path.extension().is_some_and(|extension| extension == "jsonl");
        let head = match is_log {
            true => text::read_lossy(lines.peek()?.unwrap_or_default())?,
            false => text::read_lossy(File::open(path)?)?,
        };
        // A file that is half written is read when it next changes.
        let Chat { kind, messages } = json::from_slice(head.as_bytes()).unwrap_or_default();
        let source = if is_log { Self::Log(lines) } else { Self::Object { messages, next: 0 } };
        Ok((source, kind.as_deref() == Some("subagent")))
    }

    pub(super) fn peek(&mut self) -> io::Result<Option<&[u8]>> {
        match self {
            Self::Log(lines) => lines.peek(),
            Self::Object { messages, next } => {
                Ok(messages.get(*next).map(|it| it.get().as_bytes()))
            }
        }
    }

    pub(super) fn advance(&mut self) {
        match self {
            Self::Log(lines) => lines.advance(),
            Self::Object { next, .. } => *next += 1,
        }
    }

    pub(super) fn seek(&mut self, offset: u64) -> io::Result<()> {
        match self {
            Self::Log(lines) => lines.seek(offset)?,
            Self::Object { next, .. } => *next = (offset / MESSAGE_BYTES) as usize,
        }
        Ok(())
    }

    pub(super) fn offset(&self) -> u64 {
        match self {
            Self::Log(lines) => lines.offset(),
            Self::Object { next, .. } => *next as u64 * MESSAGE_BYTES,
        }
    }

    pub(super) fn checked_offset(&self) -> CheckedOffset {
        let Self::Log(lines) = self else {
            let mut place = CheckedOffset::default();
            place.offset = self.offset();
            return place;
        };
        lines.checked_offset()
    }

    /// Whether the file still has what was before `place`.
    pub(super) fn holds(&mut self, place: &CheckedOffset) -> io::Result<bool> {
        match self {
            Self::Log(lines) => lines.holds(place),
            Self::Object { messages, .. } => {
                Ok(place.offset / MESSAGE_BYTES <= messages.len() as u64)
            }
        }
    }
}
