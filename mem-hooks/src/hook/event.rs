//! What Claude Code writes to a hook's input.

use std::path::PathBuf;

use serde::Deserialize;

/// The fields that mem reads, of any event.
#[derive(Debug, Deserialize)]
pub(super) struct Event {
    #[serde(rename = "hook_event_name")]
    pub(super) name: Name,
    pub(super) session_id: String,
    pub(super) cwd: PathBuf,
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) agent_id: Option<String>,
    /// Of SessionStart.
    pub(super) source: Option<String>,
    /// Of UserPromptSubmit.
    pub(super) prompt: Option<String>,
    /// Of the tool events.
    pub(super) tool_name: Option<String>,
    pub(super) tool_input: Option<ToolInput>,
    pub(super) tool_response: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub(super) enum Name {
    SessionStart,
    SubagentStart,
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    Stop,
    SubagentStop,
    PreCompact,
    SessionEnd,
    #[serde(other)]
    Other,
}

impl Name {
    /// As the client spells it; `None` for an event that mem does not handle.
    pub(super) fn as_str(self) -> Option<&'static str> {
        Some(match self {
            Self::SessionStart => "SessionStart",
            Self::SubagentStart => "SubagentStart",
            Self::UserPromptSubmit => "UserPromptSubmit",
            Self::PreToolUse => "PreToolUse",
            Self::PostToolUse => "PostToolUse",
            Self::Stop => "Stop",
            Self::SubagentStop => "SubagentStop",
            Self::PreCompact => "PreCompact",
            Self::SessionEnd => "SessionEnd",
            Self::Other => return None,
        })
    }
}

/// The inputs of the built-in tools that run commands or touch files, and of `remember`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ToolInput {
    pub(super) command: Option<String>,
    #[serde(alias = "notebook_path")]
    pub(super) file_path: Option<String>,
    pub(super) old_string: String,
    #[serde(alias = "content", alias = "new_source")]
    pub(super) new_string: String,
    pub(super) edits: Vec<ToolInput>,
    /// A model may fill it with anything.
    pub(super) quote: serde_json::Value,
}
