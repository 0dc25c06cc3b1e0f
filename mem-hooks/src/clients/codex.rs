//! OpenAI's Codex, which gets the MCP server.

mod plugin;

use super::places::folder;
use super::{Commands, Descriptor};
use crate::settings::Syntax;

pub(super) const CLIENT: Descriptor = Descriptor {
    read_variables: |variables, launch| launch.places.codex_home = folder(variables, "CODEX_HOME"),
    shared_file: Some(".codex/config.toml"),
    syntax: Syntax::Toml,
    servers_key: "mcp_servers",
    plugin: Some(&plugin::PLUGIN),
    commands: Some(&Commands::UNLISTED),
    ..Descriptor::new("codex", "Codex", |places| {
        places.codex_home.clone().unwrap_or_else(|| places.home.join(".codex")).join("config.toml")
    })
};
