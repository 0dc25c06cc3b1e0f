//! The exact keys by which memories are looked up. A store treats them as opaque strings.

use std::collections::BTreeSet;

use crate::guard::{Target, prohibitions};
use crate::memory::files::{ancestors, file_name, fixed_part};
use crate::memory::id::digest;
use crate::stance::names::canonical_name;
use crate::stance::programs::everyday_programs;
use crate::stance::stance;
use crate::{Kind, Memory, MemoryId, Trust};

/// A string under which memories are filed. A lookup may return more than its caller wants, which
/// then checks each memory, but never less.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(String);

impl Key {
    pub(crate) const TOPIC: &str = "topic:";

    /// Wraps a stored key.
    pub fn new(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    /// The characters.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Every key of `memory`. A retired one is filed only under those that say so.
    pub(super) fn all(memory: &Memory) -> Vec<Self> {
        let mut keys: BTreeSet<Self> =
            memory.session_id.iter().map(|session| Self::session(session)).collect();
        keys.extend(memory.replaces.iter().map(Self::replacing));
        if !memory.is_active() {
            keys.insert(Self::retired_twin(memory));
            let is_labelled = !memory.topics.is_empty() || !memory.files.is_empty();
            keys.extend(is_labelled.then(Self::retired_labelled));
            return keys.into_iter().collect();
        }
        keys.insert(Self::twin(memory));
        keys.insert(match memory.trust {
            Trust::Doubtful => Self::doubtful(),
            _ if memory.pinned => Self::pinned(),
            _ => Self::briefed(memory.kind),
        });
        keys.extend(memory.overrides.first().map(|_| Self::overriding()));
        keys.extend(memory.expires_at.map(|_| Self::ending()));
        keys.extend(memory.topics.iter().map(|topic| Self::topic(topic)));
        for binding in memory.files.iter().map(|binding| fixed_part(binding)) {
            keys.insert(Self::bound(binding));
            keys.extend(ancestors(binding).skip(1).map(Self::under));
        }
        keys.extend(memory.rejects.iter().flat_map(|option| Self::rejecting(option)));
        if memory.kind != Kind::Summary {
            let stance = stance(&memory.text);
            keys.extend(stance.chosen.iter().flat_map(|option| Self::choosing(option)));
            keys.extend(everyday_programs(&memory.text).into_iter().map(Self::running));
            for ban in prohibitions(memory, &stance) {
                match &ban.target {
                    Target::Use(option) => keys.extend(Self::rejecting(option)),
                    Target::Run(pattern) => keys.extend([Self::running(pattern.name())]),
                    Target::CommitOn(_) => keys.extend([Self::running("git")]),
                    Target::Edit(binding) => keys.extend([Self::bound(binding)]),
                }
            }
        }
        keys.into_iter().collect()
    }

    /// The active memories with the same text.
    pub(crate) fn twin(memory: &Memory) -> Self {
        Self(format!("={}", memory.fingerprint()))
    }

    /// The retired memories with the same text.
    pub(crate) fn retired_twin(memory: &Memory) -> Self {
        Self(format!("~{}", memory.fingerprint()))
    }

    /// The retired memories that have a topic or a file.
    pub(crate) fn retired_labelled() -> Self {
        Self::new("~")
    }

    /// The memories from one session, retired ones too.
    pub(crate) fn session(session: &str) -> Self {
        Self(format!("@{}", digest(&[session])))
    }

    /// The memories that replaced this one, retired ones too.
    pub(crate) fn replacing(id: &MemoryId) -> Self {
        Self(format!(">{id}"))
    }

    pub(crate) fn pinned() -> Self {
        Self::new("pinned")
    }

    pub(crate) fn doubtful() -> Self {
        Self::new("doubtful")
    }

    /// The memories of one kind that are not pinned or doubtful.
    pub(crate) fn briefed(kind: Kind) -> Self {
        Self::new(kind.as_str())
    }

    /// The project rules to which a global one gives way.
    pub(crate) fn overriding() -> Self {
        Self::new("overriding")
    }

    /// The memories that have an end date.
    pub(crate) fn ending() -> Self {
        Self::new("ending")
    }

    pub(crate) fn topic(topic: &str) -> Self {
        Self(format!("{}{}", Self::TOPIC, topic.trim().to_lowercase()))
    }

    /// The memories whose bindings may cover `path`.
    pub(crate) fn covering(path: &str) -> impl Iterator<Item = Self> {
        ancestors(path).chain([file_name(path)]).map(|binding| Self(format!("file:{binding}")))
    }

    fn bound(binding: &str) -> Self {
        Self(format!("file:{}", fixed_part(binding)))
    }

    /// The memories that forbid some use of a program or a long flag, or that have a rule on a
    /// program whose name is an everyday word.
    pub(crate) fn running(name: &str) -> Self {
        Self(format!("!{}", canonical_name(name)))
    }

    /// The memories bound to something inside `folder`.
    pub(crate) fn under(folder: &str) -> Self {
        Self(format!("in:{}", folder.trim_end_matches('/')))
    }

    pub(crate) fn choosing(option: &str) -> impl Iterator<Item = Self> + use<> {
        spellings(option).map(|start| Self(format!("+{start}")))
    }

    pub(crate) fn rejecting(option: &str) -> impl Iterator<Item = Self> + use<> {
        spellings(option).map(|start| Self(format!("-{start}")))
    }

    /// The memories that may reject an option which `text` names.
    pub(crate) fn rejecting_any(text: &str) -> impl Iterator<Item = Self> {
        name_starts(text).flat_map(|start| Self::rejecting(&start))
    }
}

/// The start of an option's name as it was written, and as it is usually written.
fn spellings(option: &str) -> impl Iterator<Item = String> + use<> {
    let (written, usual) =
        (name_starts(option).next(), name_starts(&canonical_name(option)).next());
    usual.filter(|usual| Some(usual) != written.as_ref()).into_iter().chain(written)
}

/// The words that an option's name can start with: `moment` for both `Moment.js` and `moment@2`,
/// and a single character in a script that has no spaces.
fn name_starts(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let characters = text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic());
    words.map(str::to_ascii_lowercase).chain(characters.map(|c| c.to_lowercase().collect()))
}
