//! A rollout's first line, which says whose it is.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::line::payload;
use crate::json;
use crate::transcript::LineReader;

#[derive(Deserialize)]
pub(in crate::clients::codex) struct Header {
    pub(super) id: String,
    pub(super) timestamp: Timestamp,
    /// Empty in the first format, whose lines have no envelope and no time either.
    #[serde(default)]
    pub(in crate::clients::codex) cwd: PathBuf,
    pub(super) forked_from_id: Option<String>,
    /// Of a subagent, the session that it works for.
    session_id: Option<String>,
    originator: Option<String>,
    #[serde(default)]
    source: Value,
    thread_source: Option<String>,
    history_mode: Option<String>,
    #[serde(default)]
    git: Value,
}

impl Header {
    pub(in crate::clients::codex) fn read(path: &Path) -> Option<Self> {
        Self::parse(LineReader::open(path).ok()?.peek().ok()??)
    }

    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_str(payload(&json::mend(line))?).ok()
    }

    /// That includes the client's own helpers, such as the reviewer of approvals.
    pub(super) fn is_of_subagent(&self) -> bool {
        self.source.get("subagent").or(self.source.get("internal")).is_some()
    }

    /// The session that a subagent works for.
    pub(super) fn root(&self) -> Option<&str> {
        let parent = self.source["subagent"]["thread_spawn"]["parent_thread_id"].as_str();
        self.session_id.as_deref().filter(|&session| session != self.id).or(parent)
    }

    /// Whether commands and edits are items. Before that, only the model's calls told of them.
    pub(super) fn has_items(&self) -> bool {
        self.history_mode.as_deref() == Some("paginated")
    }

    pub(super) fn branch(&self) -> Option<String> {
        self.git["branch"].as_str().map(str::to_owned)
    }

    /// Whether a script or another model wrote the prompt of a turn with this `trigger`. A person can
    /// resume a script's session, and the reverse.
    pub(super) fn is_scripted(&self, trigger: Option<&str>) -> bool {
        let originator = self.originator.as_deref().unwrap_or_default().to_lowercase();
        let is_driven = ["sdk", "claude"].iter().any(|driver| originator.contains(driver));
        match trigger {
            _ if is_driven => true,
            Some("user") => false,
            Some(trigger) if trigger == "exec" || trigger.starts_with("automation") => true,
            _ => {
                matches!(self.source.as_str(), Some("exec" | "mcp"))
                    || originator == "codex_exec"
                    || self.thread_source.as_deref() == Some("automation")
            }
        }
    }
}
