//! Reading a rollout as a stream of entries.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::files;
use super::header::Header;
use super::line::Line;
use super::session::{News, Session};
use crate::transcript::{
    Activity, LineReader, Position, Privacy, TranscriptReader, TurnEntry, UserMessages,
};

/// How far subagents of subagents, and forks of forks, are followed.
const MAX_DEPTH: usize = 8;
/// A line with none of these has no word of the person's, nor says whose the next ones are.
const OF_MESSAGES: [&str; 7] = [
    r#""UserMessage""#,
    r#""user_message""#,
    r#""role":"user""#,
    r#""request_user_input""#,
    r#"{\"answers\""#,
    r#""task_started""#,
    r#""session_meta""#,
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// All that happened. A subagent's rollout is no session, and has nothing.
    Session,
    /// Only the person's part, for which most lines need no parsing.
    Messages,
    /// A subagent's work, so many levels below its session.
    Subagent(usize),
}

pub(super) struct EntryReader {
    path: PathBuf,
    purpose: Purpose,
    lines: LineReader,
    /// `None` if there is nothing to read.
    session: Option<Session>,
    turn: u32,
    turn_start: u64,
    /// What the last line told and was not given yet, and that line's time.
    waiting: VecDeque<Activity>,
    at: Timestamp,
    /// What was confided in the sessions that this one forked, once that is needed.
    inherited: Option<Privacy>,
    restarted: bool,
    before_reply: Position,
}

/// A later reader goes through the turn again, so that a position holds no text.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    turn_start: u64,
    waiting: usize,
    /// The session that this one forked, which an older rollout names only near its start.
    parent: Option<String>,
}

impl EntryReader {
    pub(super) fn open(path: &Path, from: &Position, purpose: Purpose) -> io::Result<Self> {
        let mut lines = LineReader::open(path)?;
        let mut header = lines.peek()?.and_then(Header::parse);
        let is_wanted =
            |it: &Header| matches!(purpose, Purpose::Subagent(_)) == it.is_of_subagent();
        let restarted = !lines.holds(&from.end)?;
        let from = if restarted { &Position::default() } else { from };
        let saved = Saved::deserialize(&from.reader_state).unwrap_or_default();
        if let Some(header) = header.as_mut().filter(|_| saved.parent.is_some()) {
            header.forked_from_id = saved.parent;
        }
        lines.seek(saved.turn_start)?;
        let mut reader = Self {
            path: path.to_owned(),
            purpose,
            lines,
            session: header.filter(is_wanted).map(Session::new),
            turn: from.turn.unwrap_or_default(),
            turn_start: saved.turn_start,
            waiting: VecDeque::new(),
            at: Timestamp::UNIX_EPOCH,
            inherited: None,
            restarted,
            before_reply: Position::default(),
        };
        while reader.lines.offset() < from.end.offset && reader.read_line()? {}
        reader.waiting.drain(..reader.waiting.len().saturating_sub(saved.waiting));
        Ok(reader)
    }

    fn read(&mut self) -> io::Result<Option<TurnEntry>> {
        loop {
            if matches!(self.waiting.front(), Some(Activity::Reply(_))) {
                self.before_reply = self.current_position();
            }
            match self.waiting.pop_front() {
                Some(activity) => match self.entry(activity) {
                    Some(entry) => return Ok(Some(entry)),
                    None => continue,
                },
                None if self.read_line()? => {}
                None => return Ok(None),
            }
        }
    }

    /// Puts what the next line tells in place of what waits. False if there is no such line.
    fn read_line(&mut self) -> io::Result<bool> {
        let offset = self.lines.offset();
        let (Some(session), Some(bytes)) = (&mut self.session, self.lines.peek()?) else {
            return Ok(false);
        };
        let has = |words: &&str| memmem::find(bytes, words.as_bytes()).is_some();
        let is_wanted = self.purpose != Purpose::Messages
            || session.is_copying()
            || OF_MESSAGES.iter().any(has);
        let line = is_wanted.then(|| Line::parse(bytes)).flatten();
        self.lines.advance();
        self.waiting.clear();
        let Some(Line { at, record }) = line else { return Ok(true) };
        // Lines without a time must still be in order.
        let in_order =
            || session.header.timestamp.checked_add(SignedDuration::from_micros(offset as i64));
        self.at = at.or_else(|| in_order().ok()).unwrap_or(self.at);
        match session.hear(record, self.at) {
            Some(News::Turn) => self.turn_start = offset,
            Some(News::Activities(activities)) => self.waiting = activities.into(),
            Some(News::Finished(ids)) => {
                self.waiting = ids.iter().filter_map(|id| self.work_of(id)).flatten().collect();
            }
            None => {}
        }
        Ok(true)
    }

    /// `None` if the session's folder is not known, or the entry would give a private word away.
    fn entry(&mut self, activity: Activity) -> Option<TurnEntry> {
        let session = self.session.as_ref().filter(|it| !it.cwd.as_os_str().is_empty())?;
        let is_typed = matches!(activity, Activity::Typed(_));
        self.turn = self.turn.saturating_add(is_typed.into());
        let entry = TurnEntry {
            id: format!("{}:{}", self.lines.offset(), self.waiting.len()),
            session_id: session.header.id.clone(),
            turn: Some(self.turn),
            at: self.at,
            cwd: session.cwd.clone(),
            branch: session.header.branch(),
            headless: session.is_scripted,
            activity,
        };
        match &session.header.forked_from_id {
            Some(parent) if self.purpose == Purpose::Session && !is_typed => {
                self.inherited.get_or_insert_with(|| confided(&self.path, parent)).screen(entry)
            }
            _ => Some(entry),
        }
    }

    /// The files that a subagent changed in the turn that it has just finished, and its report.
    fn work_of(&self, id: &str) -> Option<Vec<Activity>> {
        let depth = match self.purpose {
            Purpose::Session => 1,
            Purpose::Subagent(depth) if depth < MAX_DEPTH => depth + 1,
            _ => return None,
        };
        let path = files::of_thread(&self.path, id)?;
        let mut reader = Self::open(&path, &Position::default(), Purpose::Subagent(depth)).ok()?;
        let (mut work, mut report, mut turn_start) = (Vec::new(), None, 0);
        while let Some(entry) = reader.read().ok()?.filter(|entry| entry.at <= self.at) {
            if turn_start != reader.turn_start {
                (work, report, turn_start) = (Vec::new(), None, reader.turn_start);
            }
            match entry.activity {
                Activity::FileChanged(path) => {
                    work.push(Activity::FileChanged(entry.cwd.join(path)))
                }
                Activity::Reply(reply) => report = Some(Activity::Reported(reply)),
                _ => {}
            }
        }
        work.extend(report);
        Some(work)
    }
}

/// The model of a fork still knows what was private in its `parent`, though the file does not show it.
fn confided(fork: &Path, parent: &str) -> Privacy {
    let parent_of = |path: &PathBuf| files::of_thread(path, &Header::read(path)?.forked_from_id?);
    let ancestors =
        std::iter::successors(files::of_thread(fork, parent), parent_of).take(MAX_DEPTH);
    let said = ancestors.filter_map(|path| {
        let reader = EntryReader::open(&path, &Position::default(), Purpose::Messages).ok()?;
        Some(UserMessages::among(reader).ok()?.said)
    });
    Privacy::after(Vec::from_iter(said.flatten()).iter().map(|(_, words)| words.as_str()))
}

impl Iterator for EntryReader {
    type Item = io::Result<TurnEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl TranscriptReader for EntryReader {
    fn current_position(&self) -> Position {
        let parent = self.session.as_ref().and_then(|it| it.header.forked_from_id.clone());
        let saved = Saved { turn_start: self.turn_start, waiting: self.waiting.len(), parent };
        Position {
            end: self.lines.checked_offset(),
            reader_state: json!(saved),
            turn: Some(self.turn),
        }
    }

    fn position_before_reply(&self) -> Position {
        self.before_reply.clone()
    }

    fn offset(&self) -> u64 {
        self.lines.offset()
    }

    fn restarted(&self) -> bool {
        self.restarted
    }
}
