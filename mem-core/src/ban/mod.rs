//! What a memory forbids: by its `forbids`, by its `rejects`, and by its words.

mod forbids;
mod phrasing;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::HashSet;

pub use forbids::check_forbids;
pub(crate) use phrasing::prescribed;

use crate::action::Pattern;
use crate::binding::{bound_apart, normalise};
use crate::stance::{Stance, protects_unnamed, same_option, stance};
use crate::{Kind, Memory, Trust};

/// One thing that is not to be done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ban {
    /// For the person, as in "mem pauses force pushes".
    pub(crate) name: String,
    /// The same in Chinese, unless the name is only a command.
    chinese: Option<String>,
    pub(crate) deed: Deed,
    /// The tool that it turns down, if it is one side of a choice. Such a ban holds only in the
    /// memory's own folders, and gives way to a rule that picks the tool.
    pub(crate) option: Option<String>,
}

/// What a call must do to break a [`Ban`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Deed {
    /// Run, install or import this tool or package.
    Use(String),
    Run(Pattern),
    /// Make a commit while this branch is checked out.
    CommitOn(String),
    /// Write what this binding [covers](crate::binding::covers).
    Edit(String),
}

impl Ban {
    fn new(name: impl Into<String>, deed: Deed) -> Self {
        Self { name: name.into(), chinese: None, deed, option: None }
    }

    fn in_chinese(self, name: impl Into<String>) -> Self {
        Self { chinese: Some(name.into()), ..self }
    }

    fn using(option: &str) -> Self {
        let is_command = option.contains(" -")
            || option.starts_with('-')
            || (option.contains(' ') && !option.contains(char::is_uppercase));
        let name = if is_command { format!("`{option}`") } else { format!("using {option}") };
        let chinese = (!is_command).then(|| format!("使用 {option}"));
        Self { name, chinese, deed: Deed::Use(option.to_owned()), option: Some(option.to_owned()) }
    }

    fn editing(binding: &str) -> Self {
        Self::new(format!("edits to {binding}"), Deed::Edit(binding.to_owned()))
            .in_chinese(format!("修改 {binding}"))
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
        if let Deed::Run(pattern) = &ban.deed {
            let name = pattern.name();
            let mut rejected = memory.rejects.iter().chain(&stance.rejected);
            let is_choice = pattern.is_bare() || rejected.any(|option| same_option(option, name));
            ban.option = is_choice.then(|| name.to_owned());
        }
        bans.push(ban);
    }
    // What the stance rejects is in `rejects`, unless that rejection has been lifted.
    let mut worded = wording::read(&memory.text, memory.expires_at.is_some());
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
    /// What it pauses, each in a few plain words: "force pushes", "edits to .env". Nothing, unless it
    /// is active and the person stands behind it.
    #[doc(hidden)]
    pub fn guarded(&self) -> Vec<String> {
        self.bans_in_force().map(|ban| ban.name).collect()
    }

    /// [`Memory::guarded`] in Chinese.
    #[doc(hidden)]
    pub fn guarded_in_chinese(&self) -> Vec<String> {
        self.bans_in_force().map(|ban| ban.chinese.unwrap_or(ban.name)).collect()
    }

    fn bans_in_force(&self) -> impl Iterator<Item = Ban> {
        let bans = (self.is_active() && self.has_authority())
            .then(|| rejections(self).chain(prohibitions(self, &stance(&self.text))));
        let mut met = HashSet::new();
        bans.into_iter().flatten().filter(move |ban| met.insert(ban.name.clone()))
    }
}
