//! The JSON that Claude Code writes to a hook.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

/// Past this many UTF-16 units, the client replaces a text in the output with a short preview.
pub(super) const MAX_UNITS: usize = 10_000;

/// The fields that mem reads, of any event.
#[derive(Deserialize)]
pub(super) struct Payload {
    pub(super) hook_event_name: String,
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
    pub(super) tool_response: Option<Value>,
    /// Of PostToolUseFailure.
    pub(super) error: Option<Value>,
    pub(super) is_interrupt: Option<bool>,
}

/// The inputs of the built-in tools that run commands or touch files, and of `remember`.
#[derive(Default, Deserialize)]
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
    pub(super) quote: Value,
}
