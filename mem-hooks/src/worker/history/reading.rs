//! Reading what is new in a transcript into the history.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use mem_core::history::{Erasures, Passage, Session};
use mem_store::{Addition, History, Home, Place};

use super::passages;
use super::progress::ReadProgress;
use crate::clients::{self, first_entry};
use crate::transcript::{Position, Privacy, TranscriptReader, TurnEntry};
use crate::worker::Error;
use crate::worker::checkpoint::Fingerprint;
use crate::worker::forks::Forks;
use crate::worker::ingest::subagent_changes;
use crate::worker::redaction::redacted;
use crate::worker::screen::{Screen, privacy_until};

/// About so many passages are written in one transaction.
const PASSAGES_AT_ONCE: usize = 4_096;

/// Gathers the passages of many transcripts into few transactions.
pub(super) struct Indexer<'a> {
    home: &'a mut Home,
    history: &'a mut History,
    erasures: Erasures,
    /// No turn that ended earlier is kept.
    oldest: Option<Timestamp>,
    forks: Forks,
    waiting: Vec<Addition>,
    waiting_passages: usize,
}

impl<'a> Indexer<'a> {
    pub(super) fn new(
        home: &'a mut Home,
        history: &'a mut History,
        oldest: Option<Timestamp>,
    ) -> Result<Self, Error> {
        let (erasures, forks) = (home.engine.erasures()?, Forks::default());
        Ok(Self {
            home,
            history,
            erasures,
            oldest,
            forks,
            waiting: Vec::new(),
            waiting_passages: 0,
        })
    }

    pub(super) fn read(&mut self, path: &Path, mut progress: ReadProgress) -> Result<(), Error> {
        let fingerprint = Fingerprint::of(path);
        let mut reader = clients::open(path, &progress.position)?;
        if let Some((session, place)) = self.resume(path, &mut progress, reader.restarted())? {
            // It stays unread, as the pattern may be a slip.
            if place.ignored {
                return Ok(());
            }
            self.read_entries(path, &mut *reader, &mut progress, session, &place)?;
        }
        self.add(path, &ReadProgress { fingerprint, ..progress }, None)
    }

    /// Readies `progress`, and returns the session and its place, unless it is empty or erased.
    fn resume(
        &mut self,
        path: &Path,
        progress: &mut ReadProgress,
        is_rewritten: bool,
    ) -> Result<Option<(Session, Place)>, Error> {
        let Some(first) = first_entry(path)? else { return Ok(None) };
        let id = session_id(path, &first)?;
        let earlier = progress.start.clone().filter(|(_, earlier)| *earlier == id);
        let start = earlier.as_ref().map_or(&first.cwd, |(start, _)| start).clone();
        let place = self.home.locate(&start)?;
        if self.erasures.has_session(&id) {
            return Ok(None);
        }
        if earlier.is_none() {
            progress.frontier = Default::default();
            progress.start = Some((start.clone(), id.clone()));
        }
        if is_rewritten {
            (progress.position, progress.withheld) = (Position::default(), None);
            progress.frontier.rewind();
        }
        if earlier.is_none() || is_rewritten {
            progress.copied = self.forks.copied(path, &first)?;
        }
        self.stored(&id)?.iter().for_each(|stored| progress.frontier.catch_up(stored));
        let session = Session {
            id,
            client: clients::owner_of(path).name.to_owned(),
            project: place.project.clone(),
            branch: None,
            folder: start.display().to_string(),
            started_at: first.at,
            ended_at: first.at,
            turns: 0,
        };
        Ok(Some((session, place)))
    }

    fn read_entries(
        &mut self,
        path: &Path,
        reader: &mut dyn TranscriptReader,
        progress: &mut ReadProgress,
        mut session: Session,
        place: &Place,
    ) -> Result<(), Error> {
        let privacy = match progress.hides_words {
            true => privacy_until(path, progress.position.turn)?,
            false => Privacy::default(),
        };
        let start = session.folder.clone();
        let mut screen = Screen::new(place, Path::new(&start), privacy);
        screen.withheld = progress.withheld;
        let mut changes = subagent_changes(path, &mut progress.subagents)?;
        let (mut own_turn, mut found) = (progress.position.turn, Vec::new());
        loop {
            let entry = reader.next().transpose()?;
            let is_end = entry.is_none();
            let is_copied = !is_end && reader.offset() <= progress.copied;
            // A subagent's change belongs to the turn that was under way.
            let due = changes.partition_point(|it| entry.as_ref().is_none_or(|e| it.at <= e.at));
            let turn = own_turn;
            own_turn = entry.as_ref().map_or(turn, |entry| entry.turn);
            for entry in changes.drain(..due).map(|it| TurnEntry { turn, ..it }).chain(entry) {
                let turn = progress.frontier.advance(&entry);
                let Some(mut entry) = screen.pass(self.home, entry, is_copied)? else { continue };
                if passages::is_taken_back(self.home, place, &entry)? {
                    screen.withheld = Some(entry.turn.unwrap_or_default());
                    turn.map(|turn| self.take_back(&session, turn, &mut found)).transpose()?;
                } else if let Some(turn) = turn {
                    session.branch = entry.branch.take().or(session.branch);
                    passages::add(self.home, place, entry, turn, &mut found);
                }
            }
            // The subagents' positions are past all their changes, so none may be left over.
            if is_end || (found.len() >= PASSAGES_AT_ONCE && changes.is_empty()) {
                (progress.position, progress.withheld) =
                    (reader.current_position(), screen.withheld);
                (progress.hides_words, progress.fingerprint) = (screen.privacy.hides_words(), None);
                let passages = self.kept(&session, std::mem::take(&mut found));
                self.add(path, progress, passages)?;
            }
            if is_end {
                return Ok(());
            }
        }
    }

    /// The person may go off the record in the middle of a turn, whose start is kept by then.
    fn take_back(
        &mut self,
        session: &Session,
        turn: u32,
        found: &mut Vec<Passage>,
    ) -> Result<(), Error> {
        found.retain(|passage| passage.turn != turn);
        if self.stored(&session.id)?.is_some_and(|stored| stored.turns == turn) {
            self.history.erase(&Erasures::of_turn(&session.id, turn))?;
        }
        Ok(())
    }

    /// The turns among `found` that are neither erased nor too old, if there are any.
    fn kept(&self, session: &Session, found: Vec<Passage>) -> Option<(Session, Vec<Passage>)> {
        let erased = self.erasures.in_session(&session.id);
        let turns = found.chunk_by(|one, next| one.turn == next.turn).filter(|turn| {
            turn.iter().any(|passage| Some(passage.at) >= self.oldest)
                && !erased.as_ref().is_some_and(|erased| erased.take(turn))
        });
        let kept = Vec::from_iter(turns.flatten().cloned());
        let branch = session.branch.as_ref().map(|branch| redacted(self.home, branch));
        (!kept.is_empty()).then(|| (Session { branch, ..session.clone() }, kept))
    }

    /// What the history has of a session, from this file or from a copy of it.
    fn stored(&mut self, id: &str) -> Result<Option<Session>, Error> {
        if self.waiting.iter().flat_map(|it| &it.passages).any(|(waiting, _)| waiting.id == id) {
            self.flush()?;
        }
        Ok(self.history.session(id)?)
    }

    fn add(
        &mut self,
        path: &Path,
        progress: &ReadProgress,
        passages: Option<(Session, Vec<Passage>)>,
    ) -> Result<(), Error> {
        let progress = serde_json::to_string(progress).map_err(io::Error::other)?;
        self.waiting_passages += passages.as_ref().map_or(1, |(_, passages)| passages.len());
        self.waiting.push(Addition { transcript: path.to_owned(), progress, passages });
        if self.waiting_passages >= PASSAGES_AT_ONCE { self.flush() } else { Ok(()) }
    }

    /// Writes what waits. Another process may have erased some of it since it was read.
    pub(super) fn flush(&mut self) -> Result<(), Error> {
        self.waiting_passages = 0;
        if !self.waiting.is_empty() {
            self.history.append(&std::mem::take(&mut self.waiting))?;
            let erasures = self.home.engine.erasures()?;
            if erasures != self.erasures {
                self.history.erase(&erasures)?;
                self.erasures = erasures;
            }
        }
        Ok(())
    }
}

/// The session that a transcript is of. It may open with lines of the one that it continues, and
/// it may have been renamed, so its name counts only if one of its entries agrees.
fn session_id(path: &Path, first: &TurnEntry) -> io::Result<String> {
    let Some(name) = clients::format_of(path).session_id(path).filter(|it| *it != first.session_id)
    else {
        return Ok(first.session_id.clone());
    };
    let mut entries = clients::open(path, &Position::default())?.map_while(Result::ok);
    let is_named = entries.any(|entry| entry.session_id == name);
    Ok(if is_named { name } else { first.session_id.clone() })
}
