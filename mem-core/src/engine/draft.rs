//! What callers hand to the engine: a new statement, or a change to a stored one.

use jiff::Timestamp;

use crate::capture::{SURE, Statement};
use crate::memory::files;
use crate::memory::write_gate::extend;
use crate::stance::{paths, stance};
use crate::{Context, Error, Kind, Memory, MemoryId, Origin, Scope, Trust};

/// A statement to remember. What is left unset is read from its text.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Draft {
    /// The statement.
    pub text: String,
    /// Who is saving it. This decides its authority, so the entry point sets it, never the text.
    pub origin: Origin,
    /// What sort of thing it says.
    pub kind: Option<Kind>,
    /// Whether it holds in every project.
    pub global: bool,
    /// Why it is so.
    pub reason: Option<String>,
    /// Its topics.
    pub topics: Vec<String>,
    /// The files, folders or globs that it is about, relative to the project.
    pub files: Vec<String>,
    /// The options that it turns down, beside those that its text does.
    pub rejects: Vec<String>,
    /// Situations in which it applies, each in a few words.
    pub when: Vec<String>,
    /// The calls to pause, such as `Bash(git push --force)` or `Edit(db/migrations/**)`.
    pub forbids: Vec<String>,
    /// When it is archived.
    pub expires_at: Option<Timestamp>,
    /// The ids, or unique prefixes, of the memories that it retires.
    pub replaces: Vec<String>,
    /// From 0 to 1, how sure a capture is that it is meant to last.
    pub confidence: f32,
}

impl Draft {
    /// A statement for the current project.
    pub fn new(text: impl Into<String>, origin: Origin) -> Self {
        Self {
            text: text.into(),
            origin,
            kind: None,
            global: false,
            reason: None,
            topics: Vec::new(),
            files: Vec::new(),
            rejects: Vec::new(),
            when: Vec::new(),
            forbids: Vec::new(),
            expires_at: None,
            replaces: Vec::new(),
            confidence: 1.0,
        }
    }

    /// A statement that was found in a person's message.
    pub fn from_statement(statement: Statement, origin: Origin) -> Self {
        Self {
            kind: Some(statement.kind),
            global: statement.global,
            reason: statement.reason,
            confidence: statement.confidence,
            ..Self::new(statement.text, origin)
        }
    }

    /// The memory as given, before the write gate and with no id yet.
    pub(crate) fn to_memory(&self, cx: &Context) -> Result<Memory, Error> {
        let scope = if self.global { Scope::Global } else { cx.project_scope()? };
        let kind = self.kind.unwrap_or(Kind::Fact);
        let mut memory =
            Memory::new(MemoryId::default(), scope, kind, self.origin, self.text.clone(), cx.now);
        memory.reason.clone_from(&self.reason);
        memory.topics.clone_from(&self.topics);
        memory.files.clone_from(&self.files);
        memory.rejects.clone_from(&self.rejects);
        memory.when.clone_from(&self.when);
        memory.forbids.clone_from(&self.forbids);
        memory.expires_at = self.expires_at;
        memory.session_id.clone_from(&cx.session);
        memory.turn = cx.turn;
        memory.branch.clone_from(&cx.branch);
        memory.confidence = self.confidence.into();
        // A model may have read a poisoned page, and a global memory reaches every project.
        if self.confidence < SURE || (self.origin == Origin::Agent && self.global) {
            memory.trust = Trust::Doubtful;
        }
        Ok(memory)
    }
}

/// The options that a memory's text turns down, and the files that it names.
pub(crate) fn implied(memory: &Memory) -> (Vec<String>, Vec<String>) {
    if memory.kind == Kind::Summary {
        return Default::default();
    }
    let stance = stance(&memory.text);
    let named = stance.protected.into_iter().chain(paths(&memory.text));
    (stance.rejected, named.filter_map(|path| files::normalise(&path).ok()).collect())
}

/// Adds to `memory` the rejected options and the files that its text implies.
pub(super) fn add_implied(memory: &mut Memory) {
    let (rejects, files) = implied(memory);
    extend(&mut memory.rejects, &rejects);
    extend(&mut memory.files, &files);
}

/// A change to a memory. What is `None` stays as it is.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The new text. The rejected options and the files that the old one implied follow it.
    pub text: Option<String>,
    /// The new reason; an empty one removes it.
    pub reason: Option<String>,
    /// The new kind.
    pub kind: Option<Kind>,
    /// The new scope.
    pub scope: Option<Scope>,
    /// The new topics.
    pub topics: Option<Vec<String>>,
    /// The new files.
    pub files: Option<Vec<String>>,
    /// The new rejected options.
    pub rejects: Option<Vec<String>>,
    /// The new situations in which it applies.
    pub when: Option<Vec<String>>,
    /// The new calls to pause.
    pub forbids: Option<Vec<String>>,
    /// The new end date; `Some(None)` removes it.
    pub expires_at: Option<Option<Timestamp>>,
    /// Whether it comes first in the briefing.
    pub pinned: Option<bool>,
}

impl Edit {
    pub(crate) fn apply(&self, memory: &mut Memory) {
        if let Some(text) = &self.text {
            let (rejects, files) = implied(memory);
            memory.rejects.retain(|option| !rejects.contains(option));
            memory.files.retain(|file| !files.contains(file));
            memory.text.clone_from(text);
            add_implied(memory);
        }
        fn set<T: Clone>(field: &mut T, value: Option<&T>) {
            value.into_iter().for_each(|value| field.clone_from(value));
        }
        memory.reason = self.reason.clone().or(memory.reason.take());
        set(&mut memory.kind, self.kind.as_ref());
        set(&mut memory.scope, self.scope.as_ref());
        set(&mut memory.topics, self.topics.as_ref());
        set(&mut memory.files, self.files.as_ref());
        set(&mut memory.rejects, self.rejects.as_ref());
        set(&mut memory.when, self.when.as_ref());
        set(&mut memory.forbids, self.forbids.as_ref());
        set(&mut memory.expires_at, self.expires_at.as_ref());
        set(&mut memory.pinned, self.pinned.as_ref());
    }
}
