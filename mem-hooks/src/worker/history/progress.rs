//! How far a transcript has been read into the history, and which of its entries are new there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mem_core::history::Session;
use mem_store::History;
use serde::{Deserialize, Serialize};

use crate::transcript::{Activity, Position, TurnEntry};
use crate::worker::Error;
use crate::worker::checkpoint::Fingerprint;

/// It holds none of the conversation's text, and can be lost: the file is then read again, and the
/// [`Frontier`] is found from the stored session. So it needs no version of its own. A release that
/// gives any part of it another meaning empties `transcripts` in a migration of the history.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ReadProgress {
    /// The files as they were when they were last read to their end.
    pub(super) fingerprint: Option<Fingerprint>,
    /// The folder in which the session started, and its id.
    pub(super) start: Option<(PathBuf, String)>,
    pub(super) position: Position,
    pub(super) subagents: BTreeMap<String, Position>,
    /// The offset up to which it is a copy of the session that it forked.
    pub(super) copied: u64,
    /// The turn, by the file's own count, of which nothing more is kept.
    pub(super) withheld: Option<u32>,
    pub(super) hides_words: bool,
    pub(super) frontier: Frontier,
}

/// Where a session ends in the history. It outlasts a rewrite of the file, which offsets do not.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Frontier {
    /// The latest millisecond read, by which old entries are told from new ones.
    latest: Option<i64>,
    /// Whether entries are coming a second time, and none has been new yet.
    is_rereading: bool,
    /// The last turn.
    turn: u32,
    /// What is added to the file's own count, since it lost some turns.
    lost_turns: u32,
}

impl ReadProgress {
    pub(super) fn load(history: &History, transcript: &Path) -> Result<Self, Error> {
        let stored = history.progress(transcript)?;
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    pub(super) fn is_behind(&self, transcript: &Path) -> bool {
        Fingerprint::of(transcript).is_some_and(|now| Some(now) != self.fingerprint)
    }
}

impl Frontier {
    /// Expects what was read before to come again.
    pub(super) fn rewind(&mut self) {
        self.is_rereading = self.latest.is_some();
    }

    /// Moves to the end of the `stored` session, if a copy of the file was read further than this one.
    pub(super) fn catch_up(&mut self, stored: &Session) {
        let ended = Some(stored.ended_at.as_millisecond());
        if ended > self.latest {
            (self.latest, self.turn) = (ended, self.turn.max(stored.turns));
            self.rewind();
        }
    }

    /// Moves past `entry`, and returns its turn in the history, unless it was read before.
    pub(super) fn advance(&mut self, entry: &TurnEntry) -> Option<u32> {
        let (own, at) = (entry.turn.unwrap_or_default(), Some(entry.at.as_millisecond()));
        if self.is_rereading {
            if at <= self.latest {
                return None;
            }
            let is_message = matches!(entry.activity, Activity::Typed(_));
            self.lost_turns = (self.turn + u32::from(is_message)).saturating_sub(own);
            self.is_rereading = false;
        }
        (self.latest, self.turn) = (self.latest.max(at), own + self.lost_turns);
        Some(self.turn)
    }
}
