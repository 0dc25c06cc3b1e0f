//! How far the person stands behind a memory.

use super::{Kind, Memory, Origin, Trust};

impl Memory {
    /// Whether it waits for the person's word: a doubtful capture, or anything that a model saved
    /// or a teammate shared.
    pub fn is_unconfirmed(&self) -> bool {
        self.trust == Trust::Doubtful
            || (self.origin == Origin::Agent && self.trust != Trust::Confirmed)
            || self.is_unaccepted()
    }

    /// Whether it is a teammate's, and the person has neither accepted it nor said it themselves.
    pub fn is_unaccepted(&self) -> bool {
        self.author.is_some() && !self.has_authority()
    }

    /// Whether it was imported to be found, and not to stand in the briefing or be reviewed:
    /// another tool's history, or notes that the client loads by itself.
    pub fn is_background(&self) -> bool {
        self.origin == Origin::Import && self.trust == Trust::Doubtful
    }

    /// Whether a model saved it on the strength of the person's own words, which mem has checked.
    pub fn is_backed(&self) -> bool {
        self.origin == Origin::Agent
            && self.quote.is_some()
            && self.confidence >= 1.0
            && self.trust != Trust::Doubtful
            && self.author.is_none()
    }

    /// The person's words on which it rests. What they confirmed, they may have reworded since.
    pub(crate) fn backing_quote(&self) -> Option<&str> {
        self.quote.as_deref().filter(|_| self.is_backed() && self.trust != Trust::Confirmed)
    }

    /// Whether the person clearly said it or confirmed it. Only such a memory can pause a tool call.
    pub(crate) fn has_authority(&self) -> bool {
        self.trust == Trust::Confirmed
            || self.is_backed()
            || (self.origin == Origin::Auto && self.trust == Trust::Likely && self.author.is_none())
    }

    /// Whether the person asked for it to be saved, or vouched for it later.
    pub(crate) fn is_asked_for(&self) -> bool {
        self.trust == Trust::Confirmed || (self.quote.is_some() && self.confidence < 1.0)
    }

    /// Whether it is a model's save on which the person has said nothing.
    pub(crate) fn is_unbacked(&self) -> bool {
        self.origin == Origin::Agent
            && self.trust != Trust::Confirmed
            && self.quote.is_none()
            && self.author.is_none()
    }

    /// Whether it says only what a glance at the project's files shows, and the person has not
    /// taken it up.
    pub(crate) fn is_obvious(&self) -> bool {
        self.origin == Origin::File
            && self.confidence < 1.0
            && self.trust != Trust::Confirmed
            && !self.pinned
    }

    /// Whether it is a rule that the person stands behind.
    pub(crate) fn is_own_rule(&self) -> bool {
        self.kind == Kind::Preference && (self.has_authority() || self.is_asked_for())
    }
}
