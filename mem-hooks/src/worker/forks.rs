//! Which part of a transcript is a copy of another session's history.
//!
//! A fork repeats its parent's lines, with their ids, in a younger file of the same folder. This is
//! read from the files, so it holds after the state is lost and for a parent that was never read.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::clients::{self, format_of};
use crate::transcript::{Position, TurnEntry};

/// Some file systems round times down by this much.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

/// What one scan has found out about the folders of its transcripts.
#[derive(Debug, Default)]
pub(super) struct Forks {
    folders: HashMap<PathBuf, Vec<Sibling>>,
    hasher: RandomState,
}

#[derive(Debug)]
struct Sibling {
    path: PathBuf,
    born: SystemTime,
    modified: SystemTime,
    opened: Option<jiff::Timestamp>,
    until: OnceCell<Option<jiff::Timestamp>>,
    /// The hashed ids of its entries, once they were needed.
    ids: OnceCell<HashSet<u64>>,
}

impl Forks {
    /// The offset at which the copied history of `transcript` ends, given its `first` entry.
    pub(super) fn copied(&mut self, transcript: &Path, first: &TurnEntry) -> io::Result<u64> {
        if let Some(created) = format_of(transcript).created_at(transcript) {
            return end_of(transcript, |entry| entry.at < created);
        }
        let (Some(folder), Some(own)) = (transcript.parent(), Sibling::at(transcript.to_owned()))
        else {
            return Ok(0);
        };
        let began =
            SystemTime::UNIX_EPOCH + Duration::from_secs(first.at.as_second().max(0) as u64);
        let hash = |entry: &TurnEntry| self.hasher.hash_one((&entry.id, entry.at));
        let siblings = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            format_of(transcript).sessions_in(folder).into_iter().filter_map(Sibling::at).collect()
        });
        let ids_in = |path: &Path| {
            let entries = clients::open(path, &Position::default()).into_iter().flatten();
            entries.map_while(Result::ok).map(|entry| hash(&entry)).collect()
        };
        // Only a session that was still written to when this history began can hold it.
        let parents: Vec<&HashSet<u64>> = siblings
            .iter()
            .filter(|other| other.is_older_than(&own))
            .filter(|other| other.modified + CLOCK_SLACK >= began && !other.ended_before(first.at))
            .map(|other| other.ids.get_or_init(|| ids_in(&other.path)))
            .filter(|ids| ids.contains(&hash(first)))
            .collect();
        end_of(transcript, |entry| parents.iter().any(|ids| ids.contains(&hash(entry))))
    }
}

/// The offset after the first entries of `transcript`, as long as each `is_copied`.
fn end_of(transcript: &Path, is_copied: impl Fn(&TurnEntry) -> bool) -> io::Result<u64> {
    let (mut reader, mut end) = (clients::open(transcript, &Position::default())?, 0);
    while reader.next().transpose()?.is_some_and(|entry| is_copied(&entry)) {
        end = reader.offset();
    }
    Ok(end)
}

impl Sibling {
    fn at(path: PathBuf) -> Option<Self> {
        let file = path.metadata().ok()?;
        let modified = file.modified().ok()?;
        let (born, opened) =
            (file.created().unwrap_or(modified), format_of(&path).opened_at(&path));
        Some(Self { path, born, modified, opened, until: OnceCell::new(), ids: OnceCell::new() })
    }

    fn ended_before(&self, time: jiff::Timestamp) -> bool {
        let until = self.until.get_or_init(|| format_of(&self.path).written_until(&self.path));
        until.is_some_and(|until| until < time)
    }

    /// Files that were copied here together were born in any order, so their own first lines decide.
    fn is_older_than(&self, other: &Self) -> bool {
        match other.born.duration_since(self.born) {
            Ok(gap) if gap > CLOCK_SLACK => true,
            Err(gap) if gap.duration() > CLOCK_SLACK => false,
            _ => (self.opened, self.born, &self.path) < (other.opened, other.born, &other.path),
        }
    }
}
