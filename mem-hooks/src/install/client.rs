//! The clients that mem can be wired into, and how each lists its MCP servers.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::document::Syntax;
use super::{Error, Places};

/// A program that can use mem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Client {
    /// Claude Code, which gets hooks as well as the MCP server.
    ClaudeCode,
    /// Claude Desktop.
    ClaudeDesktop,
    /// Cursor.
    Cursor,
    /// OpenAI's Codex.
    Codex,
    /// Gemini CLI.
    Gemini,
}

pub(super) struct Descriptor {
    name: &'static str,
    pub(super) user_file: fn(&Places) -> PathBuf,
    /// The file that a project commits. It can override the user's, so mem reads it, but never writes it.
    pub(super) shared_file: Option<&'static str>,
    pub(super) syntax: Syntax,
    pub(super) servers_key: &'static str,
    /// Whether an entry names its transport.
    pub(super) typed: bool,
}

impl Client {
    /// Every client.
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::ClaudeDesktop, Self::Cursor, Self::Codex, Self::Gemini];

    pub(super) fn descriptor(self) -> &'static Descriptor {
        match self {
            Self::ClaudeCode => &Descriptor {
                name: "claude-code",
                user_file: |places| {
                    places.claude_config_dir.as_ref().unwrap_or(&places.home).join(".claude.json")
                },
                shared_file: Some(".mcp.json"),
                syntax: Syntax::Json,
                servers_key: "mcpServers",
                typed: true,
            },
            Self::ClaudeDesktop => &Descriptor {
                name: "claude-desktop",
                user_file: |places| {
                    places.app_config.join("Claude").join("claude_desktop_config.json")
                },
                shared_file: None,
                syntax: Syntax::Json,
                servers_key: "mcpServers",
                typed: false,
            },
            Self::Cursor => &Descriptor {
                name: "cursor",
                user_file: |places| places.home.join(".cursor").join("mcp.json"),
                shared_file: Some(".cursor/mcp.json"),
                syntax: Syntax::JsonWithComments,
                servers_key: "mcpServers",
                typed: false,
            },
            Self::Codex => &Descriptor {
                name: "codex",
                user_file: |places| {
                    places
                        .codex_home
                        .clone()
                        .unwrap_or_else(|| places.home.join(".codex"))
                        .join("config.toml")
                },
                shared_file: Some(".codex/config.toml"),
                syntax: Syntax::Toml,
                servers_key: "mcp_servers",
                typed: false,
            },
            Self::Gemini => &Descriptor {
                name: "gemini",
                user_file: |places| places.home.join(".gemini").join("settings.json"),
                shared_file: Some(".gemini/settings.json"),
                syntax: Syntax::JsonWithComments,
                servers_key: "mcpServers",
                typed: false,
            },
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.descriptor().name)
    }
}

impl FromStr for Client {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|client| client.descriptor().name == name);
        found.ok_or_else(|| Error::UnknownClient(name.into()))
    }
}
