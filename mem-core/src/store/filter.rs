//! Which memories a listing or a search covers.

use jiff::Timestamp;

use super::Key;
use crate::memory::files::{covers, fixed_part, is_inside};
use crate::{Kind, Memory, Origin, Scopes};

/// Conditions that a memory must all meet.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// Where it holds.
    pub scopes: Scopes,
    /// Whether superseded and archived memories count too.
    pub retired: bool,
    /// Its kind.
    pub kind: Option<Kind>,
    /// Its origin.
    pub origin: Option<Origin>,
    /// The earliest time at which it was first said.
    pub since: Option<Timestamp>,
    /// A time before which it was first said.
    pub before: Option<Timestamp>,
    /// The file that it was imported from, or a folder with that file, as its `source` has it.
    pub source: Option<String>,
    /// A topic that it has, in any letter case.
    pub topic: Option<String>,
    /// A file that it is bound to, or a folder with such a file, relative to the project.
    pub file: Option<String>,
}

impl Filter {
    /// Every active memory in `scopes`.
    pub fn new(scopes: Scopes) -> Self {
        Self {
            scopes,
            retired: false,
            kind: None,
            origin: None,
            since: None,
            before: None,
            source: None,
            topic: None,
            file: None,
        }
    }

    /// Every memory in `scopes`, retired ones too.
    pub fn with_retired(scopes: Scopes) -> Self {
        Self { retired: true, ..Self::new(scopes) }
    }

    /// Whether `memory` meets the conditions. This is their definition for every store.
    pub fn matches(&self, memory: &Memory) -> bool {
        let has_topic = |wanted: &str| {
            memory.topics.iter().any(|topic| Key::topic(topic) == Key::topic(wanted))
        };
        let is_bound = |path: &str| {
            memory.files.iter().any(|file| covers(file, path) || is_inside(fixed_part(file), path))
        };
        let is_from = |path: &str| memory.source.as_deref().is_some_and(|it| is_inside(it, path));
        self.scopes.contains(memory.scope.project_id())
            && (self.retired || memory.is_active())
            && self.kind.is_none_or(|kind| memory.kind == kind)
            && self.origin.is_none_or(|origin| memory.origin == origin)
            && self.since.is_none_or(|since| memory.created_at >= since)
            && self.before.is_none_or(|before| memory.created_at < before)
            && self.source.as_deref().is_none_or(is_from)
            && self.topic.as_deref().is_none_or(has_topic)
            && self.file.as_deref().is_none_or(is_bound)
    }

    /// With a topic or a file: keys of which every match has one, so that a store need not read the rest.
    pub fn keys(&self) -> Option<Vec<Key>> {
        let mut keys = match (&self.topic, &self.file) {
            (Some(topic), _) => vec![Key::topic(topic)],
            (None, Some(path)) => Key::covering(path).chain([Key::under(path)]).collect(),
            (None, None) => return None,
        };
        keys.extend(self.retired.then(Key::retired_labelled));
        Some(keys)
    }

    /// Whether it asks for more than scopes and statuses.
    pub fn is_narrow(&self) -> bool {
        *self != Self { retired: self.retired, ..Self::new(self.scopes.clone()) }
    }
}

/// A stretch of a listing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Page {
    /// How many to skip.
    pub offset: usize,
    /// The most to return.
    pub limit: usize,
}

impl Page {
    /// The whole listing.
    pub const ALL: Self = Self::first(usize::MAX);

    /// The start of the listing.
    pub const fn first(limit: usize) -> Self {
        Self { offset: 0, limit }
    }
}
