//! Claude Desktop, which gets the MCP server.

use super::Descriptor;

pub(super) const CLIENT: Descriptor =
    Descriptor::new("claude-desktop", "Claude Desktop", |places| {
        places.app_config.join("Claude").join("claude_desktop_config.json")
    });
