//! What a memory forbids: by its `forbids`, by its `rejects`, and by its words.

mod forbids;
mod guarded;
mod parse;
mod terms;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use forbids::check_forbids;
pub use guarded::Guarded;
pub(super) use terms::prescribed;

use super::action::Pattern;
use crate::memory::files::{bound_apart, normalise};
use crate::stance::{Stance, protects_unnamed, same_option, stance};
use crate::{Kind, Memory, Trust};

/// One thing that is not to be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ban {
    pub(crate) name: Guarded,
    pub(crate) target: Target,
    /// The tool that it turns down, if it is one side of a choice. Such a ban holds only in the
    /// memory's own folders, and gives way to a rule that picks the tool.
    pub(crate) option: Option<String>,
}

/// What a call must do to break a [`Ban`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Run, install or import this tool or package.
    Use(String),
    Run(Pattern),
    /// Make a commit while this branch is checked out.
    CommitOn(String),
    /// Write what this binding [covers](crate::memory::files::covers).
    Edit(String),
}

impl Ban {
    fn new(name: Guarded, target: Target) -> Self {
        Self { name, target, option: None }
    }

    fn using(option: &str) -> Self {
        let is_command = option.contains(" -")
            || option.starts_with('-')
            || (option.contains(' ') && !option.contains(char::is_uppercase));
        let name = if is_command { Guarded::Command } else { Guarded::Use }(option.to_owned());
        Self { name, target: Target::Use(option.to_owned()), option: Some(option.to_owned()) }
    }

    fn editing(binding: &str) -> Self {
        Self::new(Guarded::Edit(binding.to_owned()), Target::Edit(binding.to_owned()))
    }
}

/// The bans of a memory's `rejects`, which take no reading of its text.
pub(crate) fn rejections(memory: &Memory) -> impl Iterator<Item = Ban> {
    memory.rejects.iter().map(|option| Ban::using(option))
}

/// All else that `memory` forbids, whatever its authority. `stance` is that of its text.
pub(crate) fn prohibitions(memory: &Memory, stance: &Stance) -> Vec<Ban> {
    let mut bans = Vec::new();
    if memory.kind == Kind::Summary {
        return bans;
    }
    // A pattern from a later release is kept, and ignored.
    for mut ban in memory.forbids.iter().filter_map(|pattern| forbids::parse(pattern).ok()) {
        if let Target::Run(pattern) = &ban.target {
            let name = pattern.name();
            let mut rejected = memory.rejects.iter().chain(&stance.rejected);
            let is_choice = pattern.is_bare() || rejected.any(|option| same_option(option, name));
            ban.option = is_choice.then(|| name.to_owned());
        }
        bans.push(ban);
    }
    // What the stance rejects is in `rejects`, unless that rejection has been lifted.
    let mut worded = parse::parse(&memory.text, memory.expires_at.is_some());
    worded.retain(|ban| !stance.rejected.iter().any(|option| Ban::using(option).name == ban.name));
    bans.append(&mut worded);
    let protected = stance.protected.iter().filter_map(|file| normalise(file).ok());
    bans.extend(protected.map(|file| Ban::editing(&file)));
    // mem's own guess at a capture's files is no word from the person.
    let mut bound = bound_apart(memory).peekable();
    if memory.trust == Trust::Confirmed && bound.peek().is_some() && protects_unnamed(&memory.text)
    {
        bans.extend(bound.map(|file| Ban::editing(file)));
    }
    bans
}

impl Memory {
    /// What it pauses. Nothing, unless it is active and the person stands behind it.
    #[doc(hidden)]
    pub fn guarded(&self) -> Vec<Guarded> {
        if !self.is_active() || !self.has_authority() {
            return Vec::new();
        }
        let bans = rejections(self).chain(prohibitions(self, &stance(&self.text)));
        let mut met = HashSet::new();
        bans.map(|ban| ban.name).filter(|name| met.insert(name.clone())).collect()
    }
}
