//! A ban as a person would name it.

use std::fmt;

/// The calls that one ban pauses. It displays in a few English words: "force pushes", "edits to .env".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guarded {
    /// Running this command.
    Command(String),
    /// Running, installing or importing this tool.
    Use(String),
    /// Editing these files.
    Edit(String),
    /// Pushing to this branch.
    Push(String),
    /// Committing on this branch.
    Commit(String),
    /// Force pushing, to this branch or to any.
    ForcePush(Option<String>),
    /// Skipping git's hooks.
    SkipHooks,
}

impl fmt::Display for Guarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(command) => write!(f, "`{command}`"),
            Self::Use(tool) => write!(f, "using {tool}"),
            Self::Edit(files) => write!(f, "edits to {files}"),
            Self::Push(branch) => write!(f, "pushes to {branch}"),
            Self::Commit(branch) => write!(f, "commits on {branch}"),
            Self::ForcePush(None) => f.write_str("force pushes"),
            Self::ForcePush(Some(branch)) => write!(f, "force pushes to {branch}"),
            Self::SkipHooks => f.write_str("skipping git hooks"),
        }
    }
}
