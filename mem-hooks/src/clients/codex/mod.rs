//! OpenAI's Codex, which gets all of mem.

mod plugin;
mod protocol;
mod reviewer;
mod rollout;
mod settings;
mod trust;
mod typed;

use std::path::PathBuf;

use mem_store::config::Provider;
use serde_json::{Value, json};

use super::Descriptor;
use super::places::{Places, folder};
use crate::settings::Syntax;

pub(super) const CLIENT: Descriptor = Descriptor {
    read_variables: |variables, launch| launch.places.codex_home = folder(variables, "CODEX_HOME"),
    shared_file: Some(".codex/config.toml"),
    syntax: Syntax::Toml,
    servers_key: "mcp_servers",
    server_entry,
    protocol: Some(&Codex),
    hook_settings: Some(&Codex),
    plugin: Some(&plugin::PLUGIN),
    commands: Some(&super::Commands::UNLISTED),
    transcripts: Some(&Codex),
    resume: Some("codex resume"),
    reviewer: Some((Provider::Codex, reviewer::complete)),
    ..Descriptor::new("codex", "Codex", config_file)
};

struct Codex;

fn home(places: &Places) -> PathBuf {
    places.codex_home.clone().unwrap_or_else(|| places.home.join(".codex"))
}

fn config_file(places: &Places) -> PathBuf {
    home(places).join("config.toml")
}

fn server_entry(program: &str) -> Value {
    json!({
        "command": program,
        "args": ["mcp"],
        // Otherwise `forget` asks each time, and fails in a script.
        "default_tools_approval_mode": "approve",
        // Otherwise the model sees no tool, and one line of the instructions.
        "omit_tools_from": ["deferred"],
        // A server gets little more than `HOME` and `PATH` unasked.
        "env_vars": [
            "MEM_HOME", "MEM_CACHE", "MEM_OFF", "MEM_EMBEDDING_KEY", "PGPASSWORD", "XDG_CACHE_HOME",
        ],
    })
}
