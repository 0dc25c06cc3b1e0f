//! Cursor, which gets the MCP server and hooks. Its formats are taken from its documentation.

mod protocol;
mod settings;

use serde_json::json;

use super::Descriptor;
use super::places::{Launch, Variables, folder};
use crate::settings::Syntax;

pub(super) const CLIENT: Descriptor = Descriptor {
    read_variables,
    shared_file: Some(".cursor/mcp.json"),
    syntax: Syntax::JsonWithComments,
    // The client may start a server in the home folder.
    server_entry: |program| json!({"command": program, "args": ["mcp"], "env": {WORKSPACE: "${workspaceFolder}"}}),
    protocol: Some(&Cursor),
    hook_settings: Some(&Cursor),
    ..Descriptor::new("cursor", "Cursor", |places| places.home.join(".cursor").join("mcp.json"))
};

/// The variable in which the client tells a hook of the workspace, and mem's entry tells the server.
const WORKSPACE: &str = "CURSOR_PROJECT_DIR";

struct Cursor;

fn read_variables(variables: &Variables<'_>, launch: &mut Launch) {
    // In a window with no folder, the entry's value stays as it was written.
    let workspace = folder(variables, WORKSPACE).filter(|folder| folder.is_absolute());
    launch.start = launch.start.take().or(workspace);
}
