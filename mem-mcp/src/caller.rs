//! What the client's name and folder mean for the answers that it gets.

use std::path::Path;

/// The names that these clients give in the handshake.
const CLAUDE_CODE: &str = "claude-code";
const CLAUDE_DESKTOP: &str = "claude-ai";

#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    /// Where it works. Without a folder the scope is global, and a call may name a project.
    pub(crate) folder: Option<&'a Path>,
    /// Whether mem's hooks brief it, and capture what the person says there.
    pub(crate) has_hooks: bool,
}

impl<'a> Caller<'a> {
    /// A desktop application starts its servers in the root or in its own folder: no project.
    pub(crate) fn new(name: &str, folder: Option<&'a Path>) -> Self {
        Self {
            folder: folder.filter(|folder| folder.parent().is_some() && name != CLAUDE_DESKTOP),
            has_hooks: name == CLAUDE_CODE,
        }
    }
}
