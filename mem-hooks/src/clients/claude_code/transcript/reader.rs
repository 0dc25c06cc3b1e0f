//! Reading a transcript as a stream of entries.

use std::io;
use std::path::Path;

use memchr::memmem;

use super::calls::{CallTracker, REFUSAL_WORDS};
use super::line::{TranscriptLine, text_of};
use crate::transcript::{Activity, LineReader, Position, TranscriptReader, TurnEntry};

pub(super) struct EntryReader {
    lines: LineReader,
    calls: CallTracker,
    turn: Option<u32>,
    /// Which lines are worth parsing.
    pub(super) filter: fn(&[u8]) -> bool,
    restarted: bool,
    before_reply: Position,
}

impl EntryReader {
    pub(super) fn open(path: &Path, from: &Position) -> io::Result<Self> {
        let mut lines = LineReader::open(path)?;
        let restarted = !lines.holds(&from.end)?;
        let from = if restarted { &Position::default() } else { from };
        let calls = CallTracker::restore(&from.reader_state, &mut lines)?;
        lines.seek(from.end.offset)?;
        let turn = if lines.offset() == 0 { Some(0) } else { from.turn };
        Ok(Self {
            lines,
            calls,
            turn,
            filter: |_| true,
            restarted,
            before_reply: Position::default(),
        })
    }

    fn read(&mut self) -> io::Result<Option<TurnEntry>> {
        loop {
            let offset = self.lines.offset();
            let Some(bytes) = self.lines.peek()? else { return Ok(None) };
            let text = (self.filter)(bytes).then(|| text_of(bytes, offset)).transpose()?;
            let Some(line) = text.as_deref().and_then(TranscriptLine::parse) else {
                self.lines.advance();
                continue;
            };
            self.calls.note(&line, offset);
            let activity = self.calls.settle_one(&line).or_else(|| line.speech());
            if let Some(Activity::Typed(_)) = activity {
                self.turn = self.turn.map(|turn| turn.saturating_add(1));
            }
            let entry = activity.map(|activity| line.entry(activity, self.turn));
            // A line with several tool results is read once for each, so that a position can fall between them.
            let is_spent = !self.calls.awaits(&line);
            if let Some(TurnEntry { activity: Activity::Reply(_), .. }) = entry {
                self.before_reply = self.current_position();
            }
            if is_spent {
                self.lines.advance();
            }
            if entry.is_some() {
                return Ok(entry);
            }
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
        let (end, reader_state) = (self.lines.checked_offset(), self.calls.save());
        Position { end, reader_state, turn: self.turn }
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

/// A filter for a reader of the person's messages. Nearly all of a transcript's bytes are tool
/// output and progress, which are passed over unparsed.
pub(super) fn may_bear_on_messages(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    if has(r#""tool_use_id""#) {
        return has(REFUSAL_WORDS) || has(r#""answers""#);
    }
    !has(r#""assistant""#) || has(r#""tool_use""#)
}
