//! The person's own Claude Code as the reviewing model, asked through `claude -p`.

use std::io;
use std::process::ExitStatus;

use mem_core::SummarizeError;
use serde_json::Value;

use crate::chat::{Chat, ChatRequest, Completion, program};
use crate::json;

const PROGRAM: &str = "claude";
const DEFAULT_MODEL: &str = "haiku";
/// No hooks, servers, tools, commands or transcript. `--bare` would also drop a subscriber's login.
const ISOLATION: [&str; 6] = [
    "--safe-mode",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--tools",
    "",
];

pub(super) fn complete(chat: &Chat, request: &ChatRequest) -> Result<Completion, SummarizeError> {
    let (status, output) =
        run(chat, request).map_err(|cause| program::failure(PROGRAM, chat, &cause))?;
    let outcome: Value = json::from_slice(&output).unwrap_or_default();
    let text =
        outcome["result"].as_str().filter(|_| status.success() && outcome["is_error"] != true);
    let counts = outcome["usage"].as_object().into_iter().flatten();
    let counts = counts.filter(|(name, _)| name.ends_with("_tokens"));
    let tokens = counts.filter_map(|(_, count)| count.as_u64()).reduce(u64::saturating_add);
    text.map(|text| Completion { text: text.to_owned(), tokens }).ok_or_else(|| {
        SummarizeError::new(format!(
            "claude gave no answer ({status}); check its login and version with `claude -p --safe-mode hi`"
        ))
    })
}

fn run(chat: &Chat, request: &ChatRequest) -> io::Result<(ExitStatus, Vec<u8>)> {
    // A file, as `claude.cmd` takes no argument of several lines.
    let system = tempfile::NamedTempFile::new_in(chat.folder)?.into_temp_path();
    std::fs::write(&system, request.system)?;
    let mut command = program::command(PROGRAM, chat);
    command
        .arg("-p")
        .args(ISOLATION)
        .args(["--model", chat.model.unwrap_or(DEFAULT_MODEL)])
        .args(["--output-format", "json", "--system-prompt-file"])
        .arg(&system)
        // Otherwise an `@file` in the conversation is read from disk and sent.
        .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    program::run(command, chat, &request.input)
}
