//! Gemini CLI, which gets the MCP server.

use super::Descriptor;
use crate::settings::{Syntax, server};

pub(super) const CLIENT: Descriptor = Descriptor {
    shared_file: Some(".gemini/settings.json"),
    syntax: Syntax::JsonWithComments,
    check_server_lists: |file, _, diagnosis| {
        diagnosis.check_deny_list(file, &["mcp", "excluded"], |name| name == server::NAME);
        diagnosis.check_allow_list(file, &["mcp", "allowed"], |name| name == server::NAME);
    },
    ..Descriptor::new("gemini", "Gemini CLI", |places| {
        places.home.join(".gemini").join("settings.json")
    })
};
