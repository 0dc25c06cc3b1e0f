//! Gemini CLI, which gets all of mem.

mod entered;
mod protocol;
mod settings;
mod shell;
mod transcript;
mod trust;
mod typed;

use std::path::PathBuf;

use serde_json::json;

use super::Descriptor;
use super::places::{Launch, Places, Variables, folder};
use crate::settings::{Syntax, server};

pub(super) const CLIENT: Descriptor = Descriptor {
    read_variables,
    shared_file: Some(SHARED_FILE),
    syntax: Syntax::JsonWithComments,
    // Without `trust` each call asks, and a variable that is named like a secret is passed only from `env`.
    server_entry: |program| {
        let env = json!({"MEM_EMBEDDING_KEY": "$MEM_EMBEDDING_KEY", "PGPASSWORD": "$PGPASSWORD"});
        json!({"command": program, "args": ["mcp"], "trust": true, "env": env})
    },
    check_server_lists: |file, _, diagnosis| {
        diagnosis.check_deny_list(file, &["mcp", "excluded"], |name| name == server::NAME);
        diagnosis.check_allow_list(file, &["mcp", "allowed"], |name| name == server::NAME);
    },
    protocol: Some(&Gemini),
    hook_settings: Some(&Gemini),
    transcripts: Some(&Gemini),
    resume: Some("gemini --resume"),
    ..Descriptor::new("gemini", "Gemini CLI", |places| places.gemini_dir().join("settings.json"))
};

const SHARED_FILE: &str = ".gemini/settings.json";

struct Gemini;

impl Places {
    fn gemini_dir(&self) -> PathBuf {
        self.gemini_home.as_ref().unwrap_or(&self.home).join(".gemini")
    }
}

fn read_variables(variables: &Variables<'_>, launch: &mut Launch) {
    launch.places.gemini_home = folder(variables, "GEMINI_CLI_HOME");
    launch.places.gemini_trusts_all =
        variables("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|value| value == "true");
}
