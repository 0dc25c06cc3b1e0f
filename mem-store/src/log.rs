//! `logs/mem.log`: one line for each hook and each scan. It holds no prompt and no memory.

use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::{Redactor, one_line, printable};

use crate::{Environment, platform};

/// At this size the log becomes `mem.log.1`, replacing the one before.
const ROTATE_BYTES: u64 = 1 << 20;
const MAX_DETAIL_CHARS: usize = 500;

/// The log of a home. It works when the database or the settings do not.
#[derive(Debug, Clone)]
pub struct Log {
    path: PathBuf,
}

/// One line of the log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogLine {
    /// When it was written.
    pub at: Timestamp,
    /// The hook event, or the task.
    pub what: String,
    /// Whether that failed.
    pub failed: bool,
    /// What came of it.
    pub detail: String,
}

impl Log {
    /// The log in this environment's home.
    pub fn new(environment: &Environment) -> Self {
        Self { path: environment.home.join("logs").join("mem.log") }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends the outcome of `what`, which is one word. A log that cannot be written stops nothing.
    pub fn record(&self, at: Timestamp, what: &str, outcome: Result<&str, &str>) {
        let (verdict, detail) = match outcome {
            Ok(detail) => ("ok", one_line(detail)),
            Err(cause) => ("error", Self::loggable(cause)),
        };
        let _ = self.append(&format!("{at:.3} {what} {verdict} {detail}\n"));
    }

    /// The cause of a failure as the log keeps it: short, on one line and redacted.
    pub fn loggable(cause: &str) -> String {
        // Cutting first could leave the start of a secret that is no longer recognised.
        let redacted = one_line(&Redactor::default().redact(&printable(cause)));
        redacted.chars().take(MAX_DETAIL_CHARS).collect()
    }

    /// The lines since the last rotation, oldest first.
    pub fn lines(&self) -> Vec<LogLine> {
        Self::read(&self.path)
    }

    /// The same, after those from before that rotation.
    pub fn history(&self) -> Vec<LogLine> {
        [Self::read(&self.rotated()), self.lines()].concat()
    }

    fn rotated(&self) -> PathBuf {
        self.path.with_extension("log.1")
    }

    fn read(path: &Path) -> Vec<LogLine> {
        let text = std::fs::read(path).unwrap_or_default();
        let parse = |line: &str| {
            let mut fields = line.splitn(4, ' ');
            let (at, what, verdict) =
                (fields.next()?.parse().ok()?, fields.next()?.to_owned(), fields.next()?);
            let detail = fields.next().unwrap_or_default().to_owned();
            Some(LogLine { at, what, failed: verdict != "ok", detail })
        };
        String::from_utf8_lossy(&text).lines().filter_map(parse).collect()
    }

    fn append(&self, line: &str) -> std::io::Result<()> {
        self.path.parent().map_or(Ok(()), platform::create_private_dir)?;
        if self.path.metadata().is_ok_and(|log| log.len() >= ROTATE_BYTES) {
            std::fs::rename(&self.path, self.rotated())?;
        }
        platform::append_private(&self.path)?.write_all(line.as_bytes())
    }
}
