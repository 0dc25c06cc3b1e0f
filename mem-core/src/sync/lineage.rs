//! A memory with its earlier versions, and which of them came before which.

use std::collections::HashSet;

use crate::{Memory, Past, Revision};

/// A memory with its earlier versions.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lineage {
    /// The memory as it is now.
    pub memory: Memory,
    /// Its earlier versions, oldest first.
    pub history: Vec<Past>,
}

impl Lineage {
    /// For a transport to read one back. `history` is empty for a memory that never changed.
    pub fn new(memory: Memory, history: Vec<Past>) -> Self {
        Self { memory, history }
    }

    pub(crate) fn versions(&self) -> impl Iterator<Item = &Memory> {
        self.history.iter().map(|past| &past.memory).chain([&self.memory])
    }

    pub(super) fn versions_mut(&mut self) -> impl Iterator<Item = &mut Memory> {
        self.history.iter_mut().map(|past| &mut past.memory).chain([&mut self.memory])
    }

    /// The revisions known to be the present one or to precede it. A summary keeps no history of
    /// its rewriting, so some of its own may be missing.
    pub(super) fn ancestry(&self) -> HashSet<&Revision> {
        let each = self.versions().map(|version| version.parents.iter().chain([&version.revision]));
        each.flatten().collect()
    }

    /// The latest version that both descend from.
    pub(super) fn base<'a>(&'a self, other: &'a Self) -> Option<&'a Memory> {
        let (own, others) = (self.ancestry(), other.ancestry());
        let is_common = |version: &&Memory| {
            own.contains(&version.revision) && others.contains(&version.revision)
        };
        let common: Vec<&Memory> =
            self.versions().chain(other.versions()).filter(is_common).collect();
        let earlier: HashSet<_> = common.iter().flat_map(|version| &version.parents).collect();
        let latest = common.into_iter().filter(|version| !earlier.contains(&version.revision));
        latest.max_by_key(|version| (version.updated_at, &version.revision, !version.is_blank()))
    }
}

impl Memory {
    /// Whether the two are one version. The revision alone would not show an edit by hand.
    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        self.revision == other.revision
            && self.reads_like(other)
            && self.has_format_2_fields_of(other)
            && (self.created_at, self.updated_at) == (other.created_at, other.updated_at)
    }

    /// Whether the two agree in all that a person can edit in format 1, the scope aside.
    pub(super) fn reads_like(&self, other: &Self) -> bool {
        self.says_the_same(other)
            && (self.status, self.pinned, &self.topics)
                == (other.status, other.pinned, &other.topics)
    }

    /// Whether the two agree in all that a person vouches for by confirming one.
    pub(crate) fn is_worded_like(&self, other: &Self) -> bool {
        self.says_the_same(other) && self.forbids == other.forbids
    }

    fn says_the_same(&self, other: &Self) -> bool {
        (self.kind, &self.text, &self.reason) == (other.kind, &other.text, &other.reason)
            && (&self.rejects, &self.files) == (&other.rejects, &other.files)
    }

    /// A memory of its own that keeps this version, under an id that every machine arrives at.
    pub(crate) fn forked(&self) -> Self {
        let id = crate::memory::id::digest(&["fork", self.id.as_str(), self.revision.as_str()]);
        Self {
            id: crate::MemoryId::new(id),
            revision: Revision::default(),
            parents: Vec::new(),
            ..self.clone()
        }
    }
}
