//! A memory and all that describes one: its ids, scope, files and authority, and the write gate
//! that it must pass.

mod authority;
mod context;
mod error;
pub(crate) mod files;
mod format;
pub(crate) mod id;
mod scope;
mod settings;
mod times;
mod vocabulary;
pub(crate) mod write_gate;

pub use context::Context;
pub(crate) use context::to_millisecond;
pub use error::{Error, Invalid, StoreError};
use id::digest;
pub use id::{MemoryId, ProjectId, Revision};
use jiff::Timestamp;
pub use scope::{Project, Scope, Scopes};
use serde::{Deserialize, Serialize};
pub use settings::{GuardMode, RecallSettings, Retention};
pub use vocabulary::{Change, Kind, Origin, Problem, Status, Trust, UnknownName, Verdict};
use write_gate::MAX_ENTRIES;

use crate::language::canonical;

/// One remembered statement. Serialised, it is the object of `--json` and `mem export`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Memory {
    /// Its name on every machine.
    pub id: MemoryId,
    /// What sort of thing it says.
    pub kind: Kind,
    /// Where it holds.
    #[serde(flatten)]
    pub scope: Scope,
    /// The statement as it was given, secrets aside.
    pub text: String,
    /// Why it is so.
    pub reason: Option<String>,
    /// The topics that it belongs to.
    pub topics: Vec<String>,
    /// The files, folders or globs that it is about, relative to the project.
    pub files: Vec<String>,
    /// The options that it turns down.
    pub rejects: Vec<String>,
    /// Situations in which it applies. They are indexed, and not shown to the model.
    #[serde(default)]
    pub when: Vec<String>,
    /// The calls to pause, such as `Bash(git push --force)` or `Edit(db/migrations/**)`.
    #[serde(default)]
    pub forbids: Vec<String>,
    /// The person's own words, on which a model's save rests. Only mem sets it, after checking them.
    pub quote: Option<String>,
    /// The file that it was imported from, relative to the project, or else that file's name.
    pub source: Option<String>,
    /// How it came in.
    pub origin: Origin,
    /// Whether it still holds.
    pub status: Status,
    /// The memories that it retired.
    pub replaces: Vec<MemoryId>,
    /// The global memories that give way to it inside its project.
    pub overrides: Vec<MemoryId>,
    /// Whether it comes first in the briefing.
    pub pinned: bool,
    /// How far it is relied on.
    pub trust: Trust,
    /// From 0 to 1, how sure the capture was that it is meant to last. It is under 1 for a model's
    /// save whose `quote` only asks for it, and 1 for the rest.
    pub confidence: f64,
    /// How often it was said again.
    pub repeats: u32,
    /// The teammate who wrote it, or `None` for the person's own.
    pub author: Option<String>,
    /// The client session that it came from.
    pub session_id: Option<String>,
    /// Where in that session it was said: 1 for the person's first message.
    pub turn: Option<u32>,
    /// The git branch that it came from.
    pub branch: Option<String>,
    /// When it was first said.
    pub created_at: Timestamp,
    /// When it last changed.
    pub updated_at: Timestamp,
    /// When it is archived.
    pub expires_at: Option<Timestamp>,
    /// This version.
    pub revision: Revision,
    /// The versions that this one came from: none at first, and two or more after a merge.
    pub parents: Vec<Revision>,
    /// What it costs to inject. Counted when it is written, as loading the counter is slow.
    #[serde(skip)]
    pub tokens: u32,
}

impl Memory {
    /// The most characters that a text or a reason may have.
    pub const MAX_CHARS: usize = 8_000;
    /// Past this many characters, mem suggests shortening a text.
    pub const ADVISED_CHARS: usize = 300;

    /// An active memory with nothing optional set, for a [`Store`](crate::store::Store) to fill in.
    pub fn new(
        id: MemoryId,
        scope: Scope,
        kind: Kind,
        origin: Origin,
        text: String,
        created_at: Timestamp,
    ) -> Self {
        Self {
            id,
            kind,
            scope,
            text,
            reason: None,
            topics: Vec::new(),
            files: Vec::new(),
            rejects: Vec::new(),
            when: Vec::new(),
            forbids: Vec::new(),
            quote: None,
            source: None,
            origin,
            status: Status::Active,
            replaces: Vec::new(),
            overrides: Vec::new(),
            pinned: false,
            trust: if origin == Origin::Direct { Trust::Confirmed } else { Trust::Likely },
            confidence: 1.0,
            repeats: 0,
            author: None,
            session_id: None,
            turn: None,
            branch: None,
            created_at,
            updated_at: created_at,
            expires_at: None,
            revision: Revision::default(),
            parents: Vec::new(),
            tokens: 0,
        }
    }

    /// Whether it still holds.
    pub fn is_active(&self) -> bool {
        self.status == Status::Active
    }

    /// Whether it is worth shortening.
    pub fn is_overlong(&self) -> bool {
        self.kind != Kind::Summary && self.text.chars().count() > Self::ADVISED_CHARS
    }

    /// Whether its end date has come, although it may not have been archived yet.
    pub(crate) fn is_over(&self, now: Timestamp) -> bool {
        self.expires_at.is_some_and(|end| end <= now)
    }

    /// The same for two texts that differ only in case, width, spacing or the closing mark.
    /// Two sessions can have the same summary, so a summary's covers its session too.
    pub(crate) fn fingerprint(&self) -> String {
        let session = self.session_id.as_deref().filter(|_| self.kind == Kind::Summary);
        digest(&[&canonical(&self.text), session.unwrap_or_default()])
    }

    /// The text with its reason, which is what is searched.
    pub(crate) fn body(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{} {reason}", self.text),
            None => self.text.clone(),
        }
    }
}

/// A version that a memory once had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Past {
    /// What ended this version.
    pub change: Change,
    /// The cause, such as the evidence for a replacement.
    pub why: Option<String>,
    /// When it ended.
    pub at: Timestamp,
    /// The memory as it was until then.
    pub memory: Memory,
}
