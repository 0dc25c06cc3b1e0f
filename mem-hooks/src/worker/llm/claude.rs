//! The person's own Claude Code, asked through `claude -p`.

use std::ffi::OsStr;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use mem_core::SummarizeError;
use serde_json::Value;

use super::chat::{Chat, Question, Reply};
use crate::host::SUMMARY_KEY;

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
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Claude<'a> {
    /// The `PATH` on which the program is found.
    pub(super) path: &'a OsStr,
    /// Where it runs: not in a project, whose settings it would load.
    pub(super) folder: &'a Path,
    pub(super) model: Option<&'a str>,
    pub(super) timeout: Duration,
}

impl Chat for Claude<'_> {
    fn ask(&self, question: &Question) -> Result<Reply, SummarizeError> {
        let (status, output) = self.run(question).map_err(|cause| {
            SummarizeError::new(match cause.kind() {
                io::ErrorKind::TimedOut => format!(
                    "claude was stopped after {:?}; raise summary.timeout if it needs longer",
                    self.timeout
                ),
                _ => format!("cannot run claude ({cause}); check that it is on PATH"),
            })
        })?;
        let outcome: Value = crate::json::from_slice(&output).unwrap_or_default();
        let answer = outcome["result"].as_str().filter(|_| outcome["is_error"] != true);
        let counts = outcome["usage"].as_object().into_iter().flatten();
        let counts = counts.filter(|(name, _)| name.ends_with("_tokens"));
        let tokens = counts.filter_map(|(_, count)| count.as_u64()).reduce(u64::saturating_add);
        let reply = |text: &str| Reply { text: text.to_owned(), tokens };
        answer.filter(|_| status.success()).map(reply).ok_or_else(|| {
            SummarizeError::new(format!(
                "claude gave no answer ({status}); check its login and version with `claude -p --safe-mode hi`"
            ))
        })
    }
}

impl Claude<'_> {
    fn run(&self, Question { system, input }: &Question) -> io::Result<(ExitStatus, Vec<u8>)> {
        // Nameless files, as a pipe blocks when the other side stops reading or never closes it.
        let mut stdin = tempfile::tempfile_in(self.folder)?;
        let mut stdout = tempfile::tempfile_in(self.folder)?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let child = Command::new("claude")
            .arg("-p")
            .args(ISOLATION)
            .args(["--model", self.model.unwrap_or(DEFAULT_MODEL)])
            .args(["--system-prompt", system, "--output-format", "json"])
            .current_dir(self.folder)
            .env("PATH", self.path)
            // An administrator's hooks run even in safe mode, and mem may be among them.
            .env("MEM_OFF", "1")
            // Otherwise an `@file` in the conversation is read from disk and sent.
            .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
            .env_remove(SUMMARY_KEY)
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(Stdio::null())
            .spawn()?;
        let status = wait_or_kill(child, self.timeout)?;
        let mut output = Vec::new();
        stdout.rewind()?;
        stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
        Ok((status, output))
    }
}

fn wait_or_kill(mut child: Child, timeout: Duration) -> io::Result<ExitStatus> {
    let started = Instant::now();
    while started.elapsed() < timeout {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(POLL);
    }
    child.kill()?;
    child.wait()?;
    Err(io::ErrorKind::TimedOut.into())
}
