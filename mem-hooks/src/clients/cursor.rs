//! Cursor, which gets the MCP server.

use super::Descriptor;
use crate::settings::Syntax;

pub(super) const CLIENT: Descriptor = Descriptor {
    shared_file: Some(".cursor/mcp.json"),
    syntax: Syntax::JsonWithComments,
    ..Descriptor::new("cursor", "Cursor", |places| places.home.join(".cursor").join("mcp.json"))
};
