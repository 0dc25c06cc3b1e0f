//! OpenCode, which gets all of mem through a plugin that passes its events on.

mod folders;
mod plugin;
mod protocol;
mod tools;
mod transcript;
mod typed;

use serde_json::json;

pub(super) use self::folders::Folders;
use super::Descriptor;
use crate::settings::Syntax;

pub(super) const CLIENT: Descriptor = Descriptor {
    read_variables: |variables, launch| launch.places.opencode = Folders::read(variables),
    shared_file: Some("opencode.json"),
    syntax: Syntax::JsonWithTrailingCommas,
    servers_key: "mcp",
    server_entry: |program| json!({"type": "local", "command": [program, "mcp"]}),
    protocol: Some(&OpenCode),
    hook_settings: Some(&OpenCode),
    transcripts: Some(&OpenCode),
    resume: Some("opencode --session"),
    ..Descriptor::new("opencode", "OpenCode", folders::settings_file)
};

struct OpenCode;
