//! How a tombstone names the turn that a memory came from.

use jiff::Timestamp;

use super::Tombstone;
use crate::language::canonical;
use crate::memory::id::digest;
use crate::{Kind, Memory, Origin};

/// What follows the session in the mark of a turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum TurnMark {
    /// The turn with this number.
    Number(u32),
    /// The one that was under way at this millisecond.
    During(i64),
    /// Any that asked to remember the words with this digest.
    Asking(String),
    /// Nothing more is learned from the turn with this number. That takes nothing from the history.
    Undone(u32),
    /// All from this millisecond on, at which the person switched mem off.
    Since(i64),
}

impl TurnMark {
    pub(crate) fn asking(text: &str) -> Self {
        Self::Asking(digest(&[&canonical(text)]))
    }

    /// The start of the mark of every turn of `session`.
    pub(crate) fn prefix(session: &str) -> String {
        format!("{}{}-", Tombstone::TURN, digest(&[session]))
    }

    pub(crate) fn in_session(&self, session: &str) -> String {
        let prefix = Self::prefix(session);
        match self {
            Self::Number(turn) => format!("{prefix}{turn}"),
            Self::During(time) => format!("{prefix}during-{time}"),
            Self::Asking(words) => format!("{prefix}asking-{words}"),
            Self::Undone(turn) => format!("{prefix}undone-{turn}"),
            Self::Since(time) => format!("{prefix}since-{time}"),
        }
    }

    /// Reads a mark without its prefix.
    pub(crate) fn parse(rest: &str) -> Option<Self> {
        match rest.split_once('-') {
            None => rest.parse().ok().map(Self::Number),
            Some(("during", time)) => time.parse().ok().map(Self::During),
            Some(("asking", words)) => Some(Self::Asking(words.to_owned())),
            Some(("undone", turn)) => turn.parse().ok().map(Self::Undone),
            Some(("since", time)) => time.parse().ok().map(Self::Since),
            Some(_) => None,
        }
    }
}

impl Tombstone {
    /// What keeps the turn in which an erased memory was said from being learned again, and out of
    /// the history. A number is not enough: format 1 has none, and a rewritten transcript counts anew.
    pub(crate) fn of_turn(memory: &Memory, at: Timestamp) -> Vec<Self> {
        // A summary is of a whole session, and of no turn.
        let Some(session) = memory.session_id.as_deref().filter(|_| memory.kind != Kind::Summary)
        else {
            return Vec::new();
        };
        // Only what is learned from a transcript has its time by the transcript's clock.
        let needs_time = memory.turn.is_none() || memory.origin == Origin::Auto;
        // That time finds its turn in the history, where the number may be another turn's.
        let by_number = if needs_time { TurnMark::Undone } else { TurnMark::Number };
        let marks = [
            memory.turn.map(by_number),
            needs_time.then(|| TurnMark::During(memory.created_at.as_millisecond())),
            (memory.origin == Origin::Direct).then(|| TurnMark::asking(&memory.text)),
        ];
        let marks = marks.into_iter().flatten();
        marks.map(|mark| Self::new(mark.in_session(session), None, at)).collect()
    }

    /// What keeps the turn of a memory that was taken back from being learned again.
    pub(crate) fn of_undone_turn(memory: &Memory, at: Timestamp) -> Option<Self> {
        let mark = TurnMark::Undone(memory.turn?).in_session(memory.session_id.as_deref()?);
        Some(Self::new(mark, None, at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::id::is_plain;

    #[test]
    fn every_mark_reads_back_and_can_travel_by_sync() {
        let marks = [
            TurnMark::Number(3),
            TurnMark::During(-1_772_355_600_000),
            TurnMark::asking("部署之前先跑迁移"),
            TurnMark::Undone(3),
            TurnMark::Since(1_772_355_600_000),
        ];
        for mark in marks {
            let whole = mark.in_session("s1");
            assert!(is_plain(&whole[Tombstone::TURN.len()..]), "{whole}");
            assert_eq!(TurnMark::parse(&whole[TurnMark::prefix("s1").len()..]), Some(mark));
        }
    }
}
