//! How far each known transcript has been read. A checkpoint holds none of the conversation's text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::{MemoryId, RecapState};
use mem_store::{Error, State};
use serde::{Deserialize, Serialize};

use crate::clients::format_of;
use crate::transcript::{Position, Stamp};

const NOTE: &str = "transcript:";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Checkpoint {
    /// When a hook first named the transcript.
    pub(super) named: Timestamp,
    /// The files as they were before they were last read; `None` if there was none.
    #[serde(rename = "stamp")]
    pub(super) fingerprint: Option<Fingerprint>,
    /// The folder in which the session started.
    pub(super) start: Option<PathBuf>,
    /// Where reading resumes. That is before the last reply, as the next message may accept it.
    pub(super) position: Position,
    /// The offset up to which entries are dealt with, here or in the session that this one forked.
    pub(super) done: Option<u64>,
    /// Where reading resumes in each subagent's transcript, by its name.
    pub(super) subagents: BTreeMap<String, Position>,
    /// The decisions of the last turn, for which more files may yet change.
    pub(super) decisions: Vec<MemoryId>,
    /// Whether a secret or something private was said, which must be read again before going on.
    pub(super) hides_words: bool,
    /// What the summary needs to go on.
    #[serde(flatten)]
    pub(super) recap: RecapState,
}

/// What changes when a session's transcripts do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Fingerprint(Stamp);

impl Fingerprint {
    /// `None` if the transcript is not there.
    pub(super) fn of(transcript: &Path) -> Option<Self> {
        let format = format_of(transcript);
        let (main, subagents) = (format.stamp(transcript)?, format.subagents(transcript));
        let subagents = subagents.iter().filter_map(|(_, path)| format.stamp(path));
        let bytes = main.bytes + subagents.map(|stamp| stamp.bytes).sum::<u64>();
        Some(Self(Stamp { bytes, ..main }))
    }
}

impl Checkpoint {
    pub(super) fn load(state: &State, transcript: &Path) -> Result<Option<Self>, Error> {
        state.note(&key(transcript))
    }

    pub(super) fn all(state: &State) -> Result<Vec<(PathBuf, Self)>, Error> {
        Ok(state.notes(NOTE)?.into_iter().map(|(path, note)| (path.into(), note)).collect())
    }

    /// The known transcripts that have changed since they were read.
    pub(super) fn behind(state: &State) -> Result<impl Iterator<Item = PathBuf>, Error> {
        let all = Self::all(state)?.into_iter();
        Ok(all.filter_map(|(path, checkpoint)| checkpoint.is_behind(&path).then_some(path)))
    }

    pub(super) fn save(&self, state: &State, transcript: &Path) -> Result<(), Error> {
        state.set_note(&key(transcript), self)
    }

    pub(super) fn remove(state: &State, transcript: &Path) -> Result<(), Error> {
        state.remove_note(&key(transcript))
    }

    /// Whether the transcript has changed since it was read.
    pub(super) fn is_behind(&self, transcript: &Path) -> bool {
        Fingerprint::of(transcript).is_some_and(|now| Some(now) != self.fingerprint)
    }
}

fn key(transcript: &Path) -> String {
    format!("{NOTE}{}", transcript.display())
}
