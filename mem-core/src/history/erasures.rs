//! The sessions and turns that must not be in the history.

use std::collections::BTreeSet;

use super::{Passage, PassageKind};
use crate::capture::requested;
use crate::store::{Tombstone, TurnMark};

/// What some tombstones say of sessions and turns.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Erasures(BTreeSet<String>);

/// What is erased of one session.
#[derive(Debug)]
pub struct SessionErasures {
    is_whole: bool,
    turns: Vec<TurnMark>,
}

impl Erasures {
    /// The starts of the marks that matter here.
    pub(crate) const PREFIXES: [&str; 2] = [Tombstone::SESSION, Tombstone::TURN];

    /// Leaves out the tombstones of other things.
    pub fn of<'a>(tombstones: impl IntoIterator<Item = &'a Tombstone>) -> Self {
        let marks = tombstones.into_iter().map(|tombstone| &tombstone.mark);
        let matters = |mark: &&String| Self::PREFIXES.iter().any(|start| mark.starts_with(start));
        Self(marks.filter(matters).cloned().collect())
    }

    /// What erasing a session takes.
    pub fn of_session(session: &str) -> Self {
        Self(BTreeSet::from([Tombstone::session_mark(session)]))
    }

    /// What erasing one turn of a session takes.
    pub fn of_turn(session: &str, turn: u32) -> Self {
        Self(BTreeSet::from([TurnMark::Number(turn).in_session(session)]))
    }

    /// Whether they take nothing from any history.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the whole session was erased or excluded.
    pub fn has_session(&self, session: &str) -> bool {
        !self.is_empty() && self.0.contains(&Tombstone::session_mark(session))
    }

    /// What they take from `session`, if anything.
    pub fn in_session(&self, session: &str) -> Option<SessionErasures> {
        let prefix = TurnMark::prefix(session);
        let marks = self.0.range(prefix.clone()..).map_while(|mark| mark.strip_prefix(&prefix));
        let turns = Vec::from_iter(marks.filter_map(TurnMark::parse));
        let is_whole = self.has_session(session);
        (is_whole || !turns.is_empty()).then_some(SessionErasures { is_whole, turns })
    }
}

impl SessionErasures {
    /// Whether they take the turn that has these passages.
    pub fn take(&self, turn: &[Passage]) -> bool {
        let times = || turn.iter().map(|passage| passage.at.as_millisecond());
        let requests = || {
            let typed = turn.iter().filter(|passage| passage.kind == PassageKind::Typed);
            typed.flat_map(|passage| requested(&passage.text))
        };
        self.is_whole
            || self.turns.iter().any(|mark| match mark {
                TurnMark::Number(number) => turn.first().is_some_and(|it| it.turn == *number),
                TurnMark::During(time) => {
                    times().any(|at| at <= *time) && times().any(|at| at >= *time)
                }
                TurnMark::Asking(_) => requests().any(|said| TurnMark::asking(&said.text) == *mark),
                TurnMark::Undone(_) => false,
                TurnMark::Since(time) => times().any(|at| at >= *time),
            })
    }
}
