//! What the client's name and folder mean for the answers that it gets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mem_core::{ProjectId, Timestamp};
use mem_store::{State, platform};

const CLAUDE_CODE: &str = "claude-code";
const CLAUDE_DESKTOP: &str = "claude-desktop";
const CURSOR: &str = "cursor";

/// How each client's name in the handshake starts, and mem's own name for that client.
const CLIENTS: [(&str, &str); 6] = [
    ("claude-code", CLAUDE_CODE),
    ("claude-ai", CLAUDE_DESKTOP),
    ("codex-mcp-client", "codex"),
    ("gemini-cli-mcp-client", "gemini"),
    ("opencode", "opencode"),
    ("cursor", CURSOR),
];

/// How the server was started.
pub(crate) struct Start {
    pub(crate) at: Timestamp,
    folder: Option<PathBuf>,
    /// The folders that clients name in variables, each after its client.
    named: Vec<(&'static str, PathBuf)>,
    /// The session for which that was. A server outlives `/clear` and `/resume`.
    pub(crate) session: Option<String>,
}

impl Start {
    pub(crate) fn new(
        folder: Option<PathBuf>,
        session: Option<String>,
        variable: impl Fn(&str) -> Option<OsString>,
    ) -> Self {
        let read = |name| variable(name).map(PathBuf::from);
        let claude = read("CLAUDE_PROJECT_DIR").filter(|it| !it.as_os_str().is_empty());
        // In a window with no folder, the entry's value stays as it was written.
        let cursor = read("CURSOR_PROJECT_DIR").filter(|it| it.is_absolute());
        let named = [(CLAUDE_CODE, claude), (CURSOR, cursor)].into_iter();
        let named = named.filter_map(|(client, folder)| Some((client, folder?))).collect();
        Self { at: Timestamp::now(), folder, named, session }
    }

    /// A client that is started from another's shell inherits that one's variable, so it gets only
    /// its own. One that mem does not know may have been set up with either.
    fn folder(&self, client: Option<&str>) -> Option<&Path> {
        let named = self.named.iter().find(|(owner, _)| client.is_none_or(|it| it == *owner));
        named.map(|(_, folder)| &**folder).or(self.folder.as_deref())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Caller<'a> {
    /// Where it works. Without a folder the scope is global, and a call may name a project.
    pub(crate) folder: Option<&'a Path>,
    /// mem's name for it, if mem has hooks for it. They need not be installed, or trusted.
    pub(crate) hooked_as: Option<&'static str>,
    pub(crate) start: &'a Start,
    /// The session that the request itself names.
    pub(crate) named_session: Option<&'a str>,
}

impl<'a> Caller<'a> {
    pub(crate) fn new(name: &str, start: &'a Start, user_home: &Path) -> Self {
        let name = name.to_lowercase();
        let client = CLIENTS.iter().find(|(known, _)| name.starts_with(known)).map(|it| it.1);
        // A desktop application starts its servers in the root, in its own folder or in the user's.
        let is_project = |folder: &&Path| match client {
            _ if folder.parent().is_none() => false,
            Some(CLAUDE_DESKTOP) => false,
            Some(CURSOR) => platform::real_path(folder) != platform::real_path(user_home),
            _ => true,
        };
        Self {
            folder: start.folder(client).filter(is_project),
            hooked_as: client.filter(|&client| client != CLAUDE_DESKTOP),
            start,
            named_session: None,
        }
    }

    /// Whether its hooks come with the server. The others once had only the server, and may still.
    pub(crate) fn always_has_hooks(&self) -> bool {
        self.hooked_as == Some(CLAUDE_CODE)
    }

    /// The session that asks, where that is certain: it is named, or the first is still on show.
    pub(crate) fn session(&self, state: &State, project: Option<&ProjectId>) -> Option<String> {
        self.named_session.map(str::to_owned).or_else(|| {
            let first =
                self.start.session.as_ref().filter(|_| self.hooked_as == Some(CLAUDE_CODE))?;
            let switched =
                state.may_have_switched(CLAUDE_CODE, project?, self.start.at, Timestamp::now());
            (!switched.ok()?).then(|| first.clone())
        })
    }
}
