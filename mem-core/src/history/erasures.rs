//! The sessions and turns that must not be in the history.

use std::collections::HashSet;

use crate::store::Tombstone;

/// What some tombstones say of sessions and turns.
#[derive(Debug, Default)]
pub struct Erasures(HashSet<String>);

impl Erasures {
    /// The starts of the marks that matter here.
    pub(crate) const PREFIXES: [&str; 2] = [Tombstone::SESSION, Tombstone::TURN];

    /// Leaves out the tombstones of other things.
    pub fn of<'a>(tombstones: impl IntoIterator<Item = &'a Tombstone>) -> Self {
        let marks = tombstones.into_iter().map(|tombstone| &tombstone.mark);
        let matters = |mark: &&String| Self::PREFIXES.iter().any(|start| mark.starts_with(start));
        Self(marks.filter(matters).cloned().collect())
    }

    /// How many there are. Tombstones are never taken back, so the same count means the same ones.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether the whole session was erased or excluded.
    pub fn has_session(&self, session: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&Tombstone::session_mark(session))
    }

    /// Whether a memory that came from this turn was erased.
    pub fn has_turn(&self, session: &str, turn: u32) -> bool {
        !self.0.is_empty() && self.0.contains(&Tombstone::turn_mark(session, turn))
    }
}
