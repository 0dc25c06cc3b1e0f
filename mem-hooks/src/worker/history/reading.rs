//! Reading what is new in a transcript into the history.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::history::{Erasures, Passage, Session};
use mem_store::{Addition, History, Home, Place};
use serde::{Deserialize, Serialize};

use super::passages;
use crate::clients::{self, first_entry};
use crate::transcript::{Position, Privacy, TurnEntry};
use crate::worker::Error;
use crate::worker::checkpoint::Fingerprint;
use crate::worker::forks::Forks;
use crate::worker::ingest::subagent_changes;
use crate::worker::screen::{Screen, privacy_until};

/// So many passages are written in one transaction.
const PASSAGES_AT_ONCE: usize = 4_096;

/// How far a transcript has been read. It holds none of the conversation's text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// The files as they were when they were last read to their end.
    fingerprint: Option<Fingerprint>,
    /// The folder in which the session started, and its id.
    start: Option<(PathBuf, String)>,
    position: Position,
    subagents: BTreeMap<String, Position>,
    /// The offset up to which it is a copy of the session that it forked.
    copied: u64,
    /// The latest time read, by which the old turns of a rewritten file are told from new ones.
    latest: Option<Timestamp>,
    /// Whether such a file is being read again, and has shown nothing new yet.
    is_rereading: bool,
    /// The last turn, and what is added to the file's own count since it lost some turns.
    turn: u32,
    lost_turns: u32,
    withheld: Option<u32>,
    has_confided: bool,
}

impl Progress {
    pub(super) fn load(history: &History, transcript: &Path) -> Result<Self, Error> {
        let stored = history.progress(transcript)?;
        Ok(stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default())
    }

    pub(super) fn is_behind(&self, transcript: &Path) -> bool {
        Fingerprint::of(transcript).is_some_and(|now| Some(now) != self.fingerprint)
    }

    /// Moves past `entry`, and returns its turn in the history, unless it was read before.
    fn advance(&mut self, entry: &TurnEntry, is_message: bool) -> Option<u32> {
        let own = entry.turn.unwrap_or_default();
        if self.is_rereading {
            if Some(entry.at) <= self.latest {
                return None;
            }
            self.lost_turns = (self.turn + u32::from(is_message)).saturating_sub(own);
            self.is_rereading = false;
        }
        self.latest = self.latest.max(Some(entry.at));
        self.turn = own + self.lost_turns;
        Some(self.turn)
    }
}

/// Gathers the passages of many transcripts into few transactions.
pub(super) struct Indexer<'a> {
    home: &'a mut Home,
    history: History,
    erasures: Erasures,
    /// Nothing older is kept.
    oldest: Option<Timestamp>,
    forks: Forks,
    waiting: Vec<Addition>,
    waiting_passages: usize,
}

impl<'a> Indexer<'a> {
    pub(super) fn new(
        home: &'a mut Home,
        history: History,
        erasures: Erasures,
        oldest: Option<Timestamp>,
    ) -> Self {
        Self {
            home,
            history,
            erasures,
            oldest,
            forks: Forks::default(),
            waiting: Vec::new(),
            waiting_passages: 0,
        }
    }

    pub(super) fn read(&mut self, path: &Path, mut progress: Progress) -> Result<(), Error> {
        let fingerprint = Fingerprint::of(path);
        let mut reader = clients::open(path, &progress.position)?;
        if progress.start.is_none() || reader.restarted() {
            let Some(first) = first_entry(path)? else {
                return self.add(path, &Progress { fingerprint, ..progress }, None);
            };
            progress.copied = self.forks.copied(path, &first)?;
            progress.position = Position::default();
            let (last, turn) = self.held(&first.session_id, &progress)?.unzip();
            (progress.is_rereading, progress.turn) = (last.is_some(), turn.unwrap_or(0));
            (progress.latest, progress.start) = (last, Some((first.cwd, first.session_id)));
        }
        let (start, id) = progress.start.clone().unwrap_or_default();
        let place = self.home.locate(&start)?;
        if place.ignored || self.erasures.has_session(&id) {
            return self.add(path, &Progress { fingerprint, ..progress }, None);
        }

        let privacy = match progress.has_confided {
            true => privacy_until(path, progress.position.turn)?,
            false => Privacy::default(),
        };
        let mut screen = Screen::new(&place, &start, privacy);
        screen.withheld = progress.withheld;
        let mut session = session(&id, path, &place, &start);
        let mut subagents = progress.subagents.clone();
        let (mut changes, mut found) = (subagent_changes(path, &mut subagents)?, Vec::new());
        loop {
            let entry = reader.next().transpose()?;
            let is_end = entry.is_none();
            let earlier = changes
                .partition_point(|change| entry.as_ref().is_none_or(|it| change.at <= it.at));
            let mut turns = Vec::from_iter(changes.drain(..earlier).map(|mut change| {
                change.turn = Some(progress.turn - progress.lost_turns.min(progress.turn));
                (Some(progress.turn), change)
            }));
            turns.extend(
                entry.map(|entry| (progress.advance(&entry, passages::is_message(&entry)), entry)),
            );
            for (turn, entry) in turns {
                let is_copied = !is_end && reader.offset() <= progress.copied;
                let (Some(entry), Some(turn)) = (screen.pass(self.home, entry, is_copied)?, turn)
                else {
                    continue;
                };
                if self.is_withheld(&entry, &id, turn, &place)? {
                    screen.withheld = Some(entry.turn.unwrap_or_default());
                } else if self.oldest.is_none_or(|oldest| entry.at >= oldest) {
                    session.branch = entry.branch.clone().or(session.branch);
                    passages::add(self.home, &place, entry, turn, &mut found);
                }
            }
            // What subagents changed has no place in this file, so it is all in or all to come.
            if is_end || (found.len() >= PASSAGES_AT_ONCE && changes.is_empty()) {
                (progress.position, progress.withheld) =
                    (reader.current_position(), screen.withheld);
                progress.has_confided = screen.privacy.has_confided();
                progress.subagents.clone_from(&subagents);
                progress.fingerprint = fingerprint.filter(|_| is_end);
                let passages = Some(std::mem::take(&mut found)).filter(|found| !found.is_empty());
                self.add(path, &progress, passages.map(|passages| (session.clone(), passages)))?;
            }
            if is_end {
                return Ok(());
            }
        }
    }

    pub(super) fn flush(&mut self) -> Result<(), Error> {
        self.waiting_passages = 0;
        if !self.waiting.is_empty() {
            self.history.append(&std::mem::take(&mut self.waiting))?;
        }
        Ok(())
    }

    /// The last time and turn that the history has of a session, from this file or from a copy of it.
    fn held(
        &mut self,
        session: &str,
        progress: &Progress,
    ) -> Result<Option<(Timestamp, u32)>, Error> {
        if self.waiting.iter().flat_map(|it| &it.passages).any(|(waiting, _)| waiting.id == session)
        {
            self.flush()?;
        }
        let stored = self.history.sessions_named(session, 1)?.pop().filter(|it| it.id == session);
        let stored = stored.map(|stored| (stored.ended_at, stored.turns));
        Ok(progress.latest.map(|latest| (latest, progress.turn)).or(stored))
    }

    /// Whether `entry` is in a turn that the person put off the record, or erased a memory of.
    fn is_withheld(
        &self,
        entry: &TurnEntry,
        session: &str,
        turn: u32,
        place: &Place,
    ) -> Result<bool, Error> {
        let cx = self.home.context(Some(place), entry.at);
        Ok(self.erasures.has_turn(session, turn) || passages::is_taken_back(self.home, &cx, entry)?)
    }

    fn add(
        &mut self,
        path: &Path,
        progress: &Progress,
        passages: Option<(Session, Vec<Passage>)>,
    ) -> Result<(), Error> {
        let progress = serde_json::to_string(progress).map_err(std::io::Error::other)?;
        self.waiting_passages += passages.as_ref().map_or(1, |(_, passages)| passages.len());
        self.waiting.push(Addition { transcript: path.to_owned(), progress, passages });
        if self.waiting_passages >= PASSAGES_AT_ONCE { self.flush() } else { Ok(()) }
    }
}

fn session(id: &str, transcript: &Path, place: &Place, start: &Path) -> Session {
    Session {
        id: id.to_owned(),
        client: clients::owner_of(transcript).name.to_owned(),
        project: place.project.clone(),
        branch: None,
        folder: start.display().to_string(),
        started_at: Timestamp::UNIX_EPOCH,
        ended_at: Timestamp::UNIX_EPOCH,
        turns: 0,
    }
}
