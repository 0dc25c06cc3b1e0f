//! What ties the batches of one save or one import together, so that it can be taken back.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Batch, Put};
use crate::{Context, Memory, MemoryId, ProjectId, Revision};

/// A save or an import. Batches with the same project, time and sort are one.
#[derive(Debug, Clone)]
pub struct Act {
    /// The project from which it was done, whatever the scope of its memories.
    pub project: ProjectId,
    /// When.
    pub at: Timestamp,
    /// Whether it is an import.
    pub is_import: bool,
    /// The memories whose latest saves it completes, and is one with.
    pub completes: Vec<MemoryId>,
}

impl Act {
    /// Outside a project there is nowhere to take it back from.
    pub(crate) fn save(cx: &Context) -> Option<Self> {
        let project = cx.project.as_ref()?.id.clone();
        Some(Self { project, at: cx.now, is_import: false, completes: Vec::new() })
    }

    pub(crate) fn import(cx: &Context) -> Option<Self> {
        Self::save(cx).map(|act| Self { is_import: true, ..act })
    }
}

/// What an act did to one memory. The versions themselves are in its history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub(crate) id: MemoryId,
    /// `None` if the act made it.
    pub(crate) before: Option<Revision>,
    pub(crate) after: Revision,
    pub(crate) is_import: bool,
}

impl Batch {
    /// What taking it back must reverse. Nothing, for a save that only said something again.
    #[doc(hidden)]
    pub fn steps(&self) -> Vec<Step> {
        let Some(act) = &self.act else { return Vec::new() };
        // What is rewritten with no history, as a summary is, only follows the rest.
        let own =
            self.puts.iter().filter(|put| put.expected().is_none() || !put.pasts().is_empty());
        let is_repeat = |put: &Put| {
            put.pasts().last().is_some_and(|past| past.memory.is_unedited_in(put.memory()))
        };
        if !act.is_import && own.clone().all(is_repeat) {
            return Vec::new();
        }
        let step = |put: &Put| Step {
            id: put.memory().id.clone(),
            before: put.expected().cloned(),
            after: put.memory().revision.clone(),
            is_import: act.is_import,
        };
        own.map(step).collect()
    }
}

impl Memory {
    /// Whether `later` differs only in what mem notes by itself: hints, repeats, and where it was said.
    pub(crate) fn is_unedited_in(&self, later: &Self) -> bool {
        let noted = Self {
            when: later.when.clone(),
            repeats: later.repeats,
            session_id: later.session_id.clone(),
            turn: later.turn,
            ..self.in_place_of(later)
        };
        noted == *later
    }

    /// This version's fields, with the bookkeeping of `stored`.
    pub(crate) fn in_place_of(&self, stored: &Self) -> Self {
        Self {
            updated_at: stored.updated_at,
            revision: stored.revision.clone(),
            parents: stored.parents.clone(),
            tokens: stored.tokens,
            ..self.clone()
        }
    }
}
