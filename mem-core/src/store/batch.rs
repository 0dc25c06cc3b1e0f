//! The writes that a store applies together.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Act, Entry, Key, Vectors};
use crate::memory::id::digest;
use crate::memory::write_gate::Validated;
use crate::{
    Memory, MemoryId, Origin, Past, Problem, Project, ProjectId, Revision, Trust, Verdict, inject,
};

/// Writes that succeed or fail together, applied in the order of these fields.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Memories to remove with their entries, their history and the flags that name them.
    pub erase: Vec<MemoryId>,
    /// Memories whose earlier versions are to be removed. A put may bring others in their place.
    pub erase_history: Vec<MemoryId>,
    /// Memories to write, each at most once.
    pub puts: Vec<Put>,
    /// Tombstones to write, over any with the same mark and project.
    pub tombstones: Vec<Tombstone>,
    /// Flags to write, over any with the same problem and ids.
    pub flags: Vec<Flag>,
    /// Aliases to take from projects. A project is known for as long as it has one.
    pub unlink: Vec<(ProjectId, String)>,
    /// Aliases to give to projects.
    pub link: Vec<(Project, String)>,
    /// The save or the import of which it is a part. A store has no use for it.
    #[doc(hidden)]
    pub act: Option<Act>,
}

impl Batch {
    pub(crate) fn is_empty(&self) -> bool {
        let Self { erase, puts, erase_history, tombstones, flags, unlink, link, act: _ } = self;
        [
            erase.len(),
            puts.len(),
            erase_history.len(),
            tombstones.len(),
            flags.len(),
            unlink.len(),
            link.len(),
        ] == [0; 7]
    }
}

/// A memory on its way into a store. Only the write gate can make one.
#[derive(Debug, Clone)]
pub struct Put {
    memory: Memory,
    entry: Entry,
    expected: Option<Revision>,
    pasts: Vec<Past>,
    is_unique: bool,
}

impl Put {
    /// The first version of a memory on this machine.
    pub(crate) fn create(memory: Validated) -> Self {
        Self::seal(memory.into_memory(), None, None)
    }

    /// A new memory that is known to share its twin key with a stored one.
    pub(crate) fn beside_twin(memory: Validated) -> Self {
        Self { is_unique: false, ..Self::create(memory) }
    }

    /// The version that follows `before`, with `past` added to the history.
    pub(crate) fn update(before: &Revision, memory: Validated, past: Option<Past>) -> Self {
        let mut memory = memory.into_memory();
        // A quote backs only the words that it was checked against.
        let is_reworded =
            |past: &Past| past.memory.text != memory.text && past.memory.quote == memory.quote;
        if memory.trust != Trust::Confirmed && past.as_ref().is_some_and(is_reworded) {
            memory.quote = None;
        }
        memory.parents = vec![before.clone()];
        memory.revision = Revision::default();
        Self::seal(memory, Some(before.clone()), past)
    }

    /// The same version, with a fresh entry.
    pub(crate) fn reindex(memory: Validated) -> Self {
        let expected = memory.revision.clone();
        Self::seal(memory.into_memory(), Some(expected), None)
    }

    /// A version from another machine, with the revision and the parents that it has there, in
    /// place of `expected`. It may have a twin, as a sync drops nothing.
    pub(crate) fn synced(expected: Option<Revision>, memory: Validated, pasts: Vec<Past>) -> Self {
        Self { pasts, is_unique: false, ..Self::seal(memory.into_memory(), expected, None) }
    }

    fn seal(mut memory: Memory, expected: Option<Revision>, past: Option<Past>) -> Self {
        memory.tokens = inject::cost(&memory);
        if memory.revision.as_str().is_empty() {
            memory.revision = revision_of(&memory);
        }
        let is_unique = expected.is_none() && memory.is_active();
        Self { entry: Entry::of(&memory), memory, expected, pasts: Vec::from_iter(past), is_unique }
    }

    pub(crate) fn with_vectors(mut self, vectors: Option<Vectors>) -> Self {
        self.entry.vectors = vectors;
        self
    }

    /// The memory to write.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What to index it by.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// A precondition: the stored memory has this revision, or for `None`, its id is not in use.
    pub fn expected(&self) -> Option<&Revision> {
        self.expected.as_ref()
    }

    /// A precondition: no memory in the same scope had this key before the batch. It keeps two
    /// writers from saving the same statement at once.
    pub fn unique_key(&self) -> Option<Key> {
        self.is_unique.then(|| Key::twin(&self.memory))
    }

    /// The versions to add to its history, oldest first.
    pub fn pasts(&self) -> &[Past] {
        &self.pasts
    }
}

pub(crate) fn revision_of(memory: &Memory) -> Revision {
    let ids = |ids: &[MemoryId]| ids.iter().map(MemoryId::as_str).collect::<Vec<_>>().join("\n");
    let revision = digest(&[
        memory.id.as_str(),
        &memory.parents.iter().map(Revision::as_str).collect::<Vec<_>>().join("\n"),
        memory.scope.digest_part(),
        &memory.text,
        memory.reason.as_deref().unwrap_or_default(),
        &memory.topics.join("\n"),
        &memory.files.join("\n"),
        &memory.rejects.join("\n"),
        &ids(&memory.replaces),
        &ids(&memory.overrides),
        memory.author.as_deref().unwrap_or_default(),
        &format!(
            "{} {} {} {} {} {}",
            memory.kind, memory.origin, memory.status, memory.trust, memory.pinned, memory.repeats
        ),
    ]);
    // An older mem that makes the same change arrives at the same revision.
    if memory.fits_format_1() {
        return Revision::new(revision);
    }
    let quote = memory.quote.as_ref().map(|quote| format!("{} {quote}", memory.confidence));
    Revision::new(digest(&[
        &revision,
        &memory.when.join("\n"),
        &memory.forbids.join("\n"),
        &quote.unwrap_or_default(),
        memory.source.as_deref().unwrap_or_default(),
        &memory.turn.map_or(String::new(), |turn| turn.to_string()),
        &memory.expires_at.map_or(String::new(), |end| end.to_string()),
    ]))
}

/// What keeps an erased memory, an excluded session, or a statement that was captured or shared
/// already from coming in again. It holds no text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tombstone {
    /// What it blocks: `id:`, `text:`, `session:`, `turn:`, `said:` or `team:`, followed by an id
    /// or a digest.
    pub mark: String,
    /// The project in which it blocks that, or `None` for everywhere.
    pub project: Option<ProjectId>,
    /// When the person erased it, or last said it.
    pub at: Timestamp,
}

impl Tombstone {
    pub(crate) const TEAM: &str = "team:";
    pub(crate) const SESSION: &str = "session:";
    pub(crate) const TURN: &str = "turn:";

    /// For a store to read one back. Only the engine knows how to make a new `mark`.
    pub fn new(mark: String, project: Option<ProjectId>, at: Timestamp) -> Self {
        Self { mark, project, at }
    }

    /// Whether erasing this version of a memory leaves this tombstone.
    pub fn stands_for(&self, memory: &Memory) -> bool {
        self.mark == Self::id_mark(&memory.id)
            || (self.project.as_ref() == memory.scope.project_id()
                && self.mark == Self::text_mark(memory))
    }

    pub(crate) fn id_mark(id: &MemoryId) -> String {
        format!("id:{id}")
    }

    pub(crate) fn text_mark(memory: &Memory) -> String {
        format!("text:{}", memory.fingerprint())
    }

    pub(crate) fn said_mark(memory: &Memory, origin: Origin) -> String {
        format!("said:{}", digest(&[origin.as_str(), &memory.fingerprint()]))
    }

    pub(crate) fn session_mark(session: &str) -> String {
        format!("{}{}", Self::SESSION, digest(&[session]))
    }
}

/// Memories that were queued for review, and what the person decided.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flag {
    /// What needs deciding.
    pub problem: Problem,
    /// The memories; of two, the newer is first.
    pub ids: Vec<MemoryId>,
    /// `None` until the person decides.
    pub verdict: Option<Verdict>,
}

impl Flag {
    /// For a store to read one back. `problem` and `ids` together are its key.
    pub fn new(problem: Problem, ids: Vec<MemoryId>, verdict: Option<Verdict>) -> Self {
        Self { problem, ids, verdict }
    }
}
