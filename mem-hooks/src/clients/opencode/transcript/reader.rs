//! Reading a session as a stream of entries. An offset counts entries.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::io;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::commands::Templates;
use super::database::{Header, Message, MessageKey, SessionRows, time};
use super::parts::{activities, ended, is_settled, may_hold_response};
use crate::clients::opencode::typed::{Prompt, TextPart, is_scripted};
use crate::transcript::{Activity, CheckedOffset, Position, TranscriptReader, TurnEntry};

pub(super) struct EntryReader {
    rows: SessionRows,
    header: Header,
    /// A subagent's entries carry the id of the session that it works for.
    session_id: String,
    templates: OnceCell<Templates>,
    keys: Vec<MessageKey>,
    /// The index of the next message to load.
    next: usize,
    /// What is left of the loaded message, each with its time.
    waiting: VecDeque<(i64, Activity)>,
    /// Whether only the person's words are wanted, and so without waiting for the model's.
    is_of_person: bool,
    /// Whether the next prompt is the client's copy of one that overflowed the context.
    expects_copy: bool,
    is_scripted: bool,
    cursor: Cursor,
    before_reply: Cursor,
    restarted: bool,
}

/// The last entry that was given. It moves only with an entry, so a message that was read before
/// its parts were written is read again.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Cursor {
    /// Its message's id and index. If those no longer agree, messages were deleted.
    message: String,
    index: usize,
    /// How many entries of that message were given, and how many in all.
    given: usize,
    offset: u64,
    turn: u32,
    is_scripted: bool,
}

impl EntryReader {
    pub(super) fn open(rows: SessionRows, from: &Position) -> io::Result<Self> {
        let (header, mut keys) = (rows.header()?, rows.keys()?);
        let cursor = Cursor::deserialize(&from.reader_state).unwrap_or_default();
        let holds = keys.get(cursor.index).is_some_and(|key| key.id == cursor.message);
        let restarted = from.end.offset > 0 && !holds;
        let cursor = if holds { cursor } else { Cursor::default() };
        let undone = keys.iter().position(|key| Some(&key.id) == header.undone_from.as_ref());
        keys.truncate(undone.unwrap_or(keys.len()));
        Ok(Self {
            session_id: if header.is_subagent { rows.root()? } else { header.id.clone() },
            templates: OnceCell::new(),
            next: cursor.index,
            waiting: VecDeque::new(),
            is_of_person: false,
            expects_copy: false,
            is_scripted: cursor.is_scripted || is_scripted(&header.permission),
            before_reply: Cursor::default(),
            rows,
            header,
            keys,
            cursor,
            restarted,
        })
    }

    pub(super) fn of_person(rows: SessionRows) -> io::Result<Self> {
        Ok(Self { is_of_person: true, ..Self::open(rows, &Position::default())? })
    }

    fn read(&mut self) -> io::Result<Option<TurnEntry>> {
        while self.waiting.is_empty() && self.next < self.keys.len() {
            self.load()?;
        }
        let Some((at, activity)) = self.waiting.pop_front() else { return Ok(None) };
        if let Activity::Reply(_) = activity {
            self.before_reply = self.cursor.clone();
        }
        let (key, last) = (&self.keys[self.next - 1], &self.cursor);
        self.cursor = Cursor {
            message: key.id.clone(),
            index: self.next - 1,
            given: if last.message == key.id { last.given + 1 } else { 1 },
            offset: last.offset + 1,
            turn: last.turn + u32::from(matches!(activity, Activity::Typed(_))),
            is_scripted: self.is_scripted,
        };
        Ok(Some(TurnEntry {
            // A fork gives its copies new ids, and keeps their times.
            id: format!("{}.{}", key.created, self.cursor.given),
            session_id: self.session_id.clone(),
            turn: Some(self.cursor.turn),
            at: time(at),
            cwd: self.header.directory.clone(),
            branch: None,
            headless: self.is_scripted,
            activity,
        }))
    }

    fn load(&mut self) -> io::Result<()> {
        let MessageKey { created, id } = &self.keys[self.next];
        let (created, id, message) = (*created, id.clone(), self.rows.message(id)?);
        self.next += 1;
        let found = match message.role.as_str() {
            // A subagent's message is its brief, which the model wrote.
            "user" if !self.header.is_subagent => {
                Vec::from_iter(self.typed(&id)?.map(|typed| (created, Activity::Typed(typed))))
            }
            "assistant" if message.agent == "compaction" => {
                self.expects_copy &= message.error.is_none();
                Vec::new()
            }
            "assistant" => self.work(&id, &message, created)?,
            _ => Vec::new(),
        };
        let given = if self.cursor.message == id { self.cursor.given } else { 0 };
        self.waiting = found.into_iter().skip(given).collect();
        Ok(())
    }

    fn typed(&mut self, id: &str) -> io::Result<Option<String>> {
        let parts = self.rows.parts(id, |_| true)?;
        let overflowed = |part: &Value| part["type"] == "compaction" && part["overflow"] == true;
        if std::mem::replace(&mut self.expects_copy, parts.iter().any(overflowed)) {
            return Ok(None);
        }
        let texts = parts.iter().filter(|part| part["type"] == "text");
        let texts = texts.filter_map(|part| TextPart::deserialize(part).ok()).collect();
        let Some(prompt) = Prompt::of(texts, is_scripted(&self.header.permission)) else {
            return Ok(None);
        };
        self.is_scripted = prompt.is_scripted;
        let templates = || self.templates.get_or_init(|| Templates::at(&self.header.directory));
        Ok(prompt.typed.filter(|typed| prompt.is_marked || !templates().expand_to(typed)))
    }

    /// What the model did in a message. If it is still at it, reading ends at the first open part.
    fn work(
        &mut self,
        id: &str,
        message: &Message,
        created: i64,
    ) -> io::Result<Vec<(i64, Activity)>> {
        let is_open = !self.is_of_person && message.time.completed.is_none() && !self.went_on()?;
        let is_wanted = if self.is_of_person { may_hold_response } else { |_: &[u8]| true };
        let (mut found, mut at) = (Vec::new(), created);
        for part in self.rows.parts(id, is_wanted)? {
            if is_open && !is_settled(&part) {
                break;
            }
            // Calls that run side by side end in any order.
            at = at.max(ended(&part).unwrap_or(at));
            found.extend(activities(&part, &self.header.directory).into_iter().map(|it| (at, it)));
        }
        if is_open {
            self.keys.truncate(self.next);
        }
        Ok(found)
    }

    /// Whether the model has a later message, so that the client was killed during this one. A
    /// later prompt proves nothing, as it may be waiting for its turn.
    fn went_on(&self) -> io::Result<bool> {
        for key in &self.keys[self.next..] {
            if self.rows.message(&key.id)?.role == "assistant" {
                return Ok(true);
            }
        }
        Ok(false)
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
        self.cursor.position()
    }

    fn position_before_reply(&self) -> Position {
        self.before_reply.position()
    }

    fn offset(&self) -> u64 {
        self.cursor.offset
    }

    fn restarted(&self) -> bool {
        self.restarted
    }
}

impl Cursor {
    fn position(&self) -> Position {
        let end = CheckedOffset::unchecked(self.offset);
        Position { end, reader_state: json!(self), turn: Some(self.turn) }
    }
}
