//! The one way into a store: every memory is checked, cleaned and redacted here, whoever sends it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Deref;

use jiff::Timestamp;

use super::{files, to_millisecond};
use crate::language::{one_line, printable};
use crate::{Invalid, Memory, MemoryId, Redactor, Scope};

pub(crate) const MAX_ENTRIES: usize = 64;
pub(crate) const MAX_ENTRY_CHARS: usize = 256;
/// Redaction may shorten a text to fit, but input of this size is refused unread.
const MAX_INPUT_BYTES: usize = 64 << 10;
/// 0001-01-01T00:00:00Z.
pub(crate) const EARLIEST: Timestamp = Timestamp::constant(-62_135_596_800, 0);

/// A memory that has passed the gate. A [`Put`](crate::store::Put) can only be made from one.
#[derive(Debug, Clone)]
pub(crate) struct Validated {
    memory: Memory,
    /// Whether a secret was taken out.
    pub(crate) redacted: bool,
}

impl Validated {
    pub(crate) fn new(mut memory: Memory, redactor: &Redactor) -> Result<Self, Invalid> {
        let mut cleaner = Cleaner { redactor, redacted: false };
        memory.text = cleaner.prose("text", &memory.text)?.ok_or(Invalid::Empty)?;
        memory.reason = cleaner.prose("reason", memory.reason.as_deref().unwrap_or_default())?;
        memory.topics = cleaner.list("topics", &memory.topics)?;
        memory.rejects = cleaner.list("rejects", &memory.rejects)?;
        memory.when = cleaner.list("when", &memory.when)?;
        memory.forbids = cleaner.calls(&memory.forbids)?;
        memory.quote = cleaner.prose("quote", memory.quote.as_deref().unwrap_or_default())?;
        let files = cleaner.list("files", &memory.files)?;
        let files: Result<_, _> = files.iter().map(|file| files::normalise(file)).collect();
        memory.files = distinct(files?);
        for name in [&mut memory.author, &mut memory.branch, &mut memory.source] {
            let clean = name.as_deref().map(|name| cleaner.redact(&label(name)));
            *name = clean.filter(|name| !name.is_empty());
        }
        // A session's id is a key, which redaction would change; the client makes it, not the person.
        memory.session_id = memory.session_id.as_deref().map(label).filter(|id| !id.is_empty());
        if let Scope::Project(project) = &mut memory.scope {
            project.name = label(&project.name);
        }
        let times = [&mut memory.created_at, &mut memory.updated_at];
        for time in times.into_iter().chain(&mut memory.expires_at) {
            if *time < EARLIEST {
                return Err(Invalid::Date(*time));
            }
            *time = to_millisecond(*time);
        }
        memory.confidence = (memory.confidence.clamp(0.0, 1.0) * 100.0).round() / 100.0;
        Ok(Self { memory, redacted: cleaner.redacted })
    }

    /// Notes a change at `now`. A statement read late from a transcript never turns the time back.
    pub(crate) fn touch(&mut self, now: Timestamp) {
        self.memory.updated_at = self.memory.updated_at.max(to_millisecond(now));
    }

    pub(crate) fn rename(&mut self, id: MemoryId) {
        self.memory.id = id;
    }

    pub(crate) fn into_memory(self) -> Memory {
        self.memory
    }
}

impl Deref for Validated {
    type Target = Memory;

    fn deref(&self) -> &Memory {
        &self.memory
    }
}

struct Cleaner<'a> {
    redactor: &'a Redactor,
    redacted: bool,
}

impl Cleaner<'_> {
    fn redact(&mut self, text: &str) -> String {
        let clean = self.redactor.redact(text);
        self.redacted |= matches!(clean, Cow::Owned(_));
        clean.trim().to_owned()
    }

    /// Hidden characters go before redaction, as they could split a secret that a reader still sees.
    fn prose(&mut self, field: &'static str, text: &str) -> Result<Option<String>, Invalid> {
        let clean = if text.len() > MAX_INPUT_BYTES {
            text.to_owned()
        } else {
            self.redact(&printable(text))
        };
        match clean.chars().count() {
            0 => Ok(None),
            chars if chars > Memory::MAX_CHARS => Err(Invalid::TooLong { field, chars }),
            _ => Ok(Some(clean)),
        }
    }

    fn list(&mut self, field: &'static str, entries: &[String]) -> Result<Vec<String>, Invalid> {
        self.entries(field, entries).map(distinct)
    }

    /// Letter case tells calls apart, as it does `-d` from `-D`.
    fn calls(&mut self, calls: &[String]) -> Result<Vec<String>, Invalid> {
        let (mut calls, mut met) = (self.entries("forbids", calls)?, HashSet::new());
        calls.retain(|call| {
            (1..=MAX_ENTRY_CHARS).contains(&call.chars().count()) && met.insert(call.clone())
        });
        Ok(calls)
    }

    fn entries(&mut self, field: &'static str, entries: &[String]) -> Result<Vec<String>, Invalid> {
        if entries.len() > MAX_ENTRIES
            || entries.iter().any(|entry| entry.chars().count() > MAX_ENTRY_CHARS)
        {
            return Err(Invalid::List { field, entries: MAX_ENTRIES, chars: MAX_ENTRY_CHARS });
        }
        Ok(entries.iter().map(|entry| self.redact(&one_line(entry))).collect())
    }
}

fn label(text: &str) -> String {
    one_line(text).chars().take(MAX_ENTRY_CHARS).collect()
}

fn distinct(entries: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    extend(&mut kept, &entries);
    kept
}

/// Adds to a memory's list the entries that it lacks in any letter case, as far as the list has room.
pub(crate) fn extend(list: &mut Vec<String>, entries: &[String]) {
    for entry in entries {
        let fits =
            list.len() < MAX_ENTRIES && (1..=MAX_ENTRY_CHARS).contains(&entry.chars().count());
        if fits && !list.iter().any(|kept| kept.eq_ignore_ascii_case(entry)) {
            list.push(entry.clone());
        }
    }
}
