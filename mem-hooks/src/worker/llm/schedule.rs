//! Which sessions wait for a review, and when a failed one is tried again.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use mem_store::{Home, State};
use serde::{Deserialize, Serialize};

use super::consent::may_send;
use crate::clients::{format_of, written_at};
use crate::worker::Error;

const NOTE: &str = "llm:";
/// The wait after a first failure. It grows fourfold with each of the next few.
const FIRST_WAIT: SignedDuration = SignedDuration::from_mins(15);
const MAX_GROWTHS: u32 = 4;

/// How far one transcript has been reviewed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ReviewState {
    /// When the last turn that the model has seen ended.
    pub(super) through: Timestamp,
    /// Whether there are turns after that.
    pub(super) is_behind: bool,
    /// Whether the session has ended or was compacted since, or the person asked for its review.
    pub(super) is_ready: bool,
    pub(super) retry: Retry,
}

/// The calls that have failed in a row, and when the last was made.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Retry {
    failures: u32,
    tried: Timestamp,
}

impl ReviewState {
    pub(super) fn load(state: &State, transcript: &Path) -> Result<Self, Error> {
        Ok(state.note(&key(transcript))?.unwrap_or_default())
    }

    pub(super) fn save(&self, state: &State, transcript: &Path) -> Result<(), Error> {
        Ok(state.set_note(&key(transcript), self)?)
    }
}

impl Retry {
    /// Counts a call as failed before it is made, so that a killed worker waits too.
    pub(super) fn begin(&mut self, now: Timestamp) {
        (self.failures, self.tried) = (self.failures.saturating_add(1), now);
    }

    pub(super) fn has_waited(&self, now: Timestamp) -> bool {
        self.failures.checked_sub(1).is_none_or(|growths| {
            now.duration_since(self.tried).abs() >= FIRST_WAIT * 4_i32.pow(growths.min(MAX_GROWTHS))
        })
    }
}

/// The transcripts with unseen turns and when each was last written: newest first, but those that
/// keep failing last. The notes on those that are gone are dropped.
pub(super) fn behind(home: &Home) -> Result<Vec<(PathBuf, Timestamp, ReviewState)>, Error> {
    let (state, mut behind) = (&home.state, Vec::new());
    follow_moves(state)?;
    for (path, review) in state.notes::<ReviewState>(NOTE)? {
        let path = PathBuf::from(path);
        match written_at(&path) {
            Some(modified) => behind.extend(review.is_behind.then_some((path, modified, review))),
            None => state.remove_note(&key(&path))?,
        }
    }
    behind.retain(|(path, ..)| may_send(&home.config.summary, path));
    behind.sort_by_key(|(_, modified, review)| (review.retry.failures, Reverse(*modified)));
    Ok(behind)
}

/// Has the note of each transcript that its client moved go with it, so that no turn is sent twice or never.
pub(super) fn follow_moves(state: &State) -> Result<(), Error> {
    for (path, review) in state.notes::<ReviewState>(NOTE)? {
        let path = PathBuf::from(path);
        if let Some(new) = format_of(&path).moved_to(&path).filter(|new| *new != path) {
            let since = ReviewState::load(state, &new)?;
            let through = review.through.max(since.through);
            ReviewState { through, is_behind: review.is_behind || since.is_behind, ..review }
                .save(state, &new)?;
            state.remove_note(&key(&path))?;
        }
    }
    Ok(())
}

fn key(transcript: &Path) -> String {
    format!("{NOTE}{}", transcript.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_grows_with_each_failure_up_to_a_few_days() {
        let (mut retry, start) = (Retry::default(), Timestamp::UNIX_EPOCH);
        assert!(retry.has_waited(start));
        for minutes in [15, 60, 240, 960, 3_840, 3_840] {
            retry.begin(start);
            let after = |minutes| retry.has_waited(start + SignedDuration::from_mins(minutes));
            assert!(after(minutes) && !after(minutes - 1), "{minutes}");
        }
    }
}
