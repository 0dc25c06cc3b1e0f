//! The fields that format 1 lacks: `when`, `forbids`, `quote`, `source`, `turn` and `expires_at`.
//!
//! They stay behind when a memory goes to a remote or a server of that format, so one revision can
//! exist both with and without them. What a side never had, it cannot have removed.

use super::{MAX_ENTRIES, Memory, Origin, Trust};

impl Memory {
    /// Whether format 1 holds all of it.
    #[doc(hidden)]
    pub fn fits_format_1(&self) -> bool {
        self.when.is_empty()
            && self.forbids.is_empty()
            && (&self.quote, &self.source) == (&None, &None)
            && (self.turn, self.expires_at) == (None, None)
    }

    /// Takes from `earlier`, a copy or an ancestor, what was lost on the way through format 1.
    #[doc(hidden)]
    pub fn refill(&mut self, earlier: &Self) {
        for (list, lost) in [(&mut self.when, &earlier.when), (&mut self.forbids, &earlier.forbids)]
        {
            let lost = Vec::from_iter(lost.iter().filter(|entry| !list.contains(entry)).cloned());
            list.extend(lost);
            list.truncate(MAX_ENTRIES);
        }
        self.source = self.source.take().or_else(|| earlier.source.clone());
        if self.session_id == earlier.session_id {
            self.turn = self.turn.or(earlier.turn);
        }
        let is_revived = self.is_active() && !earlier.is_active();
        if !(is_revived && earlier.is_over(self.updated_at)) {
            self.expires_at = self.expires_at.or(earlier.expires_at);
        }
        if self.quote.is_none() && earlier.quote.is_some() && self.may_have_quote_of(earlier) {
            self.quote.clone_from(&earlier.quote);
            if self.origin == Origin::Agent {
                self.confidence = self.confidence.min(earlier.confidence);
            }
        }
    }

    /// Whether the quote of `other` would lend it no authority beyond what that has. Where the quote
    /// was not known, a model was free to change the memory.
    pub(crate) fn may_have_quote_of(&self, other: &Self) -> bool {
        let is_covered = self.text == other.text
            && self.rejects.iter().all(|option| other.rejects.contains(option))
            && self.forbids.iter().all(|call| other.forbids.contains(call));
        self.author == other.author && (is_covered || self.trust == Trust::Confirmed)
    }

    pub(crate) fn has_format_2_fields_of(&self, other: &Self) -> bool {
        (&self.when, &self.forbids, &self.quote) == (&other.when, &other.forbids, &other.quote)
            && (&self.source, self.turn, self.expires_at)
                == (&other.source, other.turn, other.expires_at)
    }

    pub(crate) fn cut_to_format_1(&mut self) {
        (self.when, self.forbids, self.quote, self.source, self.turn, self.expires_at) =
            Default::default();
    }
}
