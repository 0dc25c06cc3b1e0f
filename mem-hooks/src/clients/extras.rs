//! What some clients have beside hooks and a server: mem's plugin, and its commands.

use std::path::PathBuf;

use serde_json::json;

use super::Places;
use crate::settings::{Diagnosis, Scope, SettingsFile};

/// The plugin's name, and that of its marketplace.
pub(super) const PLUGIN: &str = "mem@mem";

/// How a client runs the repository's `plugin/` folder.
pub(crate) struct Plugin {
    /// The keys of the setting that is true while it is enabled.
    pub(crate) switch: &'static [&'static str],
    /// The command that removes it.
    pub(crate) removal: &'static str,
    /// Reports what keeps it from working, given the user's file of servers.
    pub(crate) check: fn(&SettingsFile, &mut Diagnosis<'_>),
    /// The copies of mem that the client runs beside it at an event, by the hooks in one of its files.
    pub(crate) runs_beside: fn(&Places, &SettingsFile, event: &str) -> Vec<PathBuf>,
    /// The output that allows the call in a hook's input, if that is to one of the plugin's own tools.
    pub(crate) allow_own_tool: fn(&[u8]) -> Option<String>,
}

/// How a client takes mem's [commands](crate::command).
pub(crate) struct Commands {
    /// What is typed before a command's name.
    pub(crate) prefix: &'static str,
    /// The files that put them in its menu, each with its text.
    pub(crate) files: fn(&Places, &Scope) -> Vec<(PathBuf, String)>,
    /// The prompt hook's output that shows a text to the person, and keeps the prompt from the model.
    pub(crate) reply: fn(&str) -> String,
}

impl Commands {
    /// The line by which a file is known to be mem's, and not the person's.
    pub(crate) const MARK: &str = "# mem manages this file. Without this line, it is yours.";

    /// For a client that refuses a slash command which it does not know, and so lists none.
    pub(super) const UNLISTED: Self = Self {
        prefix: "mem:",
        files: |_, _| Vec::new(),
        reply: |text| json!({"decision": "block", "reason": text}).to_string(),
    };
}
