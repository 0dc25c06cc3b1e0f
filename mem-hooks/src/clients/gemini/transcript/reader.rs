//! Reading a transcript as a stream of entries, each once, though its message is written at every change.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use memchr::memmem;
use serde::Deserialize;
use serde_json::json;

use super::message::{Message, Part};
use super::source::Source;
use super::{is_of_session, project_dir, root_of};
use crate::clients::TranscriptFormat;
use crate::clients::gemini::Gemini;
use crate::transcript::{Activity, Position, TranscriptReader, TurnEntry};

/// Only a message of the turn under way is written again.
const RECENT_MESSAGES: usize = 8;

pub(super) struct EntryReader {
    source: Source,
    /// Which records are worth parsing.
    filter: fn(&[u8]) -> bool,
    session_id: String,
    root: PathBuf,
    is_subagent: bool,
    /// The id and the remaining parts of the message at which the source stands, once it is parsed.
    open: Option<(String, VecDeque<Part>)>,
    /// How many entries that message has given.
    taken: u64,
    /// The ids of the latest messages, each with the names of the parts that were given.
    given: VecDeque<(String, Vec<String>)>,
    turn: u32,
    restarted: bool,
    before_reply: Position,
}

impl EntryReader {
    pub(super) fn open(
        path: &Path,
        from: &Position,
        filter: fn(&[u8]) -> bool,
    ) -> io::Result<Self> {
        let (mut source, is_marked) = Source::open(path)?;
        let restarted = !source.holds(&from.end)?;
        let from = if restarted { &Position::default() } else { from };
        source.seek(from.end.offset)?;
        let is_subagent = !is_of_session(path);
        Ok(Self {
            source,
            // Older releases keep a subagent's among the sessions', with no word of its parent.
            filter: if is_marked && !is_subagent { |_| false } else { filter },
            session_id: Gemini.session_id(path).unwrap_or_default(),
            root: project_dir(path).and_then(root_of).unwrap_or_default(),
            is_subagent,
            open: None,
            taken: 0,
            given: VecDeque::deserialize(&from.reader_state).unwrap_or_default(),
            turn: from.turn.unwrap_or_default(),
            restarted,
            before_reply: Position::default(),
        })
    }

    fn read(&mut self) -> io::Result<Option<TurnEntry>> {
        loop {
            if let Some((id, mut parts)) = self.open.take() {
                if let Some(part) = parts.pop_front() {
                    let entry = self.give(&id, part);
                    self.open = Some((id, parts));
                    return Ok(Some(entry));
                }
                self.taken = 0;
                self.source.advance();
            }
            let Some(record) = self.source.peek()? else { return Ok(None) };
            match (self.filter)(record).then(|| Message::parse(record)).flatten() {
                Some(message) => self.open = Some((message.id.clone(), self.new_parts(&message)?)),
                None => self.source.advance(),
            }
        }
    }

    fn new_parts(&mut self, message: &Message) -> io::Result<VecDeque<Part>> {
        let mut parts = message.parts(&self.root);
        let given = self.given.iter().find(|(id, _)| *id == message.id);
        parts.retain(|part| {
            // No person wrote a subagent's brief, and only its changes are the session's.
            (!self.is_subagent || matches!(part.activity, Activity::FileChanged(_)))
                && !given.is_some_and(|(_, names)| names.contains(&part.name))
        });
        if matches!(parts[..], [Part { activity: Activity::Typed(_), .. }]) && self.is_replayed()? {
            parts.clear();
        }
        Ok(parts.into())
    }

    /// Whether the prompt at hand is a summary or a copy, which shows only in the reply to it.
    fn is_replayed(&mut self) -> io::Result<bool> {
        let (offset, mut next) = (self.source.offset(), None);
        self.source.advance();
        while next.is_none()
            && let Some(record) = self.source.peek()?
        {
            next = Message::parse(record);
            self.source.advance();
        }
        self.source.seek(offset)?;
        self.source.peek()?;
        Ok(next.is_some_and(|next| next.is_replayed_reply()))
    }

    fn give(&mut self, id: &str, Part { name, at, activity }: Part) -> TurnEntry {
        match activity {
            Activity::Typed(_) => self.turn = self.turn.saturating_add(1),
            Activity::Reply(_) => self.before_reply = self.current_position(),
            _ => {}
        }
        self.taken += 1;
        match self.given.iter_mut().find(|(known, _)| known == id) {
            Some((_, names)) => names.push(name),
            None => self.given.push_front((id.to_owned(), vec![name])),
        }
        self.given.truncate(RECENT_MESSAGES);
        TurnEntry {
            id: id.to_owned(),
            session_id: self.session_id.clone(),
            turn: Some(self.turn),
            at,
            cwd: self.root.clone(),
            branch: None,
            headless: false,
            activity,
        }
    }
}

impl Iterator for EntryReader {
    type Item = io::Result<TurnEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl TranscriptReader for EntryReader {
    fn current_position(&self) -> Position {
        let (end, reader_state) = (self.source.checked_offset(), json!(self.given));
        Position { end, reader_state, turn: Some(self.turn) }
    }

    fn position_before_reply(&self) -> Position {
        self.before_reply.clone()
    }

    /// It is past the start of a message as soon as that has given an entry.
    fn offset(&self) -> u64 {
        self.source.offset() + self.taken
    }

    fn restarted(&self) -> bool {
        self.restarted
    }
}

/// A filter for a reader of the person's messages, which passes over tool output unparsed.
pub(super) fn may_bear_on_messages(record: &[u8]) -> bool {
    let has = |text: &str| memmem::find(record, text.as_bytes()).is_some();
    has(r#""ask_user""#)
        || has(r#""exit_plan_mode""#)
        || has(r#""user""#) && !has(r#""functionResponse""#)
}
