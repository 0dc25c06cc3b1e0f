//! Claude Code, which gets all of mem.

mod commands;
mod plugin;
mod protocol;
mod reviewer;
mod settings;
mod transcript;
mod typed;
mod wire;

use std::path::PathBuf;

use mem_store::config::Provider;
use serde_json::json;

use super::Descriptor;
use super::places::{Launch, Places, Variables, folder};

pub(super) const CLIENT: Descriptor = Descriptor {
    read_variables,
    instruction_files: &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
    shared_file: Some(".mcp.json"),
    project_keys: |root| Some(vec!["projects".into(), settings::project_key(root)]),
    server_entry: |program| json!({"type": "stdio", "command": program, "args": ["mcp"]}),
    check_server_lists: settings::check_server_lists,
    protocol: Some(&ClaudeCode),
    hook_settings: Some(&ClaudeCode),
    plugin: Some(&plugin::PLUGIN),
    commands: Some(&commands::COMMANDS),
    transcripts: Some(&ClaudeCode),
    resume: Some("claude --resume"),
    reviewer: Some((Provider::Claude, reviewer::complete)),
    ..Descriptor::new("claude-code", "Claude Code", |places| {
        places.claude_config_dir.as_ref().unwrap_or(&places.home).join(".claude.json")
    })
};

/// Where an administrator puts the managed settings.
pub(super) const MANAGED_DIR: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

struct ClaudeCode;

impl Places {
    /// Claude Code's configuration folder, which also holds its transcripts.
    pub fn claude_dir(&self) -> PathBuf {
        self.claude_config_dir.clone().unwrap_or_else(|| self.home.join(".claude"))
    }
}

fn read_variables(variables: &Variables<'_>, launch: &mut Launch) {
    launch.places.claude_config_dir = folder(variables, "CLAUDE_CONFIG_DIR");
    launch.start = folder(variables, "CLAUDE_PROJECT_DIR");
    launch.session = variables("CLAUDE_CODE_SESSION_ID").and_then(|id| id.into_string().ok());
    launch.headless = match variables("CLAUDE_CODE_SESSION_ATTENDED") {
        Some(attended) => attended == "0",
        None => variables("CLAUDE_CODE_ENTRYPOINT")
            .is_some_and(|entry| entry.to_string_lossy().starts_with("sdk")),
    };
}
