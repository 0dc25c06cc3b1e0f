//! The MCP server of mem.
