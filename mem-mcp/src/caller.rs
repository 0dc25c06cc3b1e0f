//! What the client's name and folder mean for the answers that it gets.

use std::path::Path;

use mem_core::Timestamp;
use mem_store::State;

/// The names that these clients give in the handshake.
const CLAUDE_CODE: &str = "claude-code";
const CLAUDE_DESKTOP: &str = "claude-ai";

/// The session for which the server was started. A server outlives `/clear` and `/resume`.
pub(crate) struct FirstSession {
    pub(crate) id: String,
    pub(crate) named_at: Timestamp,
}

#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    /// Where it works. Without a folder the scope is global, and a call may name a project.
    pub(crate) folder: Option<&'a Path>,
    /// Whether mem's hooks brief it, and capture what the person says there.
    pub(crate) has_hooks: bool,
    first_session: Option<&'a FirstSession>,
}

impl<'a> Caller<'a> {
    /// A desktop application starts its servers in the root or in its own folder: no project.
    pub(crate) fn new(
        name: &str,
        folder: Option<&'a Path>,
        first_session: Option<&'a FirstSession>,
    ) -> Self {
        Self {
            folder: folder.filter(|folder| folder.parent().is_some() && name != CLAUDE_DESKTOP),
            has_hooks: name == CLAUDE_CODE,
            first_session: first_session.filter(|_| name == CLAUDE_CODE),
        }
    }

    /// The session that asks, while it is sure to be the first and to hold all that was said in it.
    pub(crate) fn session(&self, state: &State) -> Option<String> {
        let first = self.first_session?;
        (state.last_switch().ok()? < Some(first.named_at)).then(|| first.id.clone())
    }
}
