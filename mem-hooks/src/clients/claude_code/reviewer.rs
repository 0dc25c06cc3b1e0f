//! The person's own Claude Code as the reviewing model, asked through `claude -p`.

use std::io::{self, Read, Seek, Write};
use std::process::{ExitStatus, Stdio};

use mem_core::SummarizeError;
use mem_store::platform;
use serde_json::Value;
use wait_timeout::ChildExt;

use crate::chat::{Chat, ChatRequest, Completion, SUMMARY_KEY};
use crate::json;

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
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

pub(super) fn complete(chat: &Chat, request: &ChatRequest) -> Result<Completion, SummarizeError> {
    let (status, output) = run(chat, request).map_err(|cause| {
        SummarizeError::new(match cause.kind() {
            io::ErrorKind::TimedOut => format!(
                "claude was stopped after {:?}; raise summary.timeout if it needs longer",
                chat.timeout
            ),
            _ => format!("cannot run claude ({cause}); check that it is on PATH"),
        })
    })?;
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
    // Nameless files, as a pipe blocks when the other side stops reading or never closes it.
    let mut stdin = tempfile::tempfile_in(chat.folder)?;
    let mut stdout = tempfile::tempfile_in(chat.folder)?;
    stdin.write_all(request.input.as_bytes())?;
    stdin.rewind()?;
    // A file, as `claude.cmd` takes no argument of several lines.
    let system = tempfile::NamedTempFile::new_in(chat.folder)?.into_temp_path();
    std::fs::write(&system, request.system)?;
    let mut child = platform::command("claude", chat.search_path)
        .arg("-p")
        .args(ISOLATION)
        .args(["--model", chat.model.unwrap_or(DEFAULT_MODEL)])
        .args(["--output-format", "json", "--system-prompt-file"])
        .arg(&system)
        .current_dir(chat.folder)
        // An administrator's hooks run even in safe mode, and mem may be among them.
        .env("MEM_OFF", "1")
        // Otherwise an `@file` in the conversation is read from disk and sent.
        .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
        .env_remove(SUMMARY_KEY)
        .stdin(stdin)
        .stdout(stdout.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let Some(status) = child.wait_timeout(chat.timeout)? else {
        platform::kill_group(&mut child);
        return Err(io::ErrorKind::TimedOut.into());
    };
    let mut output = Vec::new();
    stdout.rewind()?;
    stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    Ok((status, output))
}
