//! From a hook's payload to an [`Event`], and from an [`Answer`] to its output.
//!
//! Both look like Claude Code's. They differ in the tools, and in what the client makes of an answer.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::rollout::{self, Author, Header};
use super::typed::Message;
use super::{CLIENT, Codex, home};
use crate::answer::Answer;
use crate::clients::{HookProtocol, Places, patch};
use crate::event::{Delivery, Event, EventKind, StartReason, ToolUse};
use crate::json;

/// Past 10,000 bytes, the client cuts the middle out of a text.
const MAX_BYTES: usize = 9_000;

/// The fields that mem reads, of any event. A tool's input may have any form.
#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: String,
    /// Of a command, the folder in which it runs.
    cwd: PathBuf,
    /// Null for an ephemeral session, but never missing.
    #[serde(deserialize_with = "Option::deserialize")]
    transcript_path: Option<PathBuf>,
    model: Option<String>,
    cursor_version: Option<String>,
    turn_id: Option<String>,
    agent_id: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
}

impl HookProtocol for Codex {
    fn parse(&self, input: &[u8]) -> Result<Option<Event>, String> {
        let payload = json::from_slice(input).ok().filter(Payload::is_from_codex);
        payload.map(Payload::event).ok_or_else(|| "the input is not a Codex event".to_owned())
    }

    fn counts_bytes(&self) -> bool {
        true
    }

    fn loaded_files(&self, places: &Places, root: &Path, _source: &str) -> Vec<PathBuf> {
        // In each folder, the override takes the other's place.
        let loaded = |folder: &Path| {
            let files = ["AGENTS.override.md", "AGENTS.md"].map(|name| folder.join(name));
            files.into_iter().find(|file| file.is_file())
        };
        [root, &home(places)].into_iter().filter_map(loaded).collect()
    }

    fn render(&self, event: &Event, answer: &Answer) -> Option<String> {
        let mut output = json!({});
        if let Some(text) = answer.for_model() {
            output["hookSpecificOutput"] = match answer.objection {
                None => json!({"additionalContext": text}),
                Some(_) => json!({"permissionDecision": "deny", "permissionDecisionReason": text}),
            };
            output["hookSpecificOutput"]["hookEventName"] = json!(event.name);
        }
        if !answer.messages.is_empty() {
            output["systemMessage"] = json!(answer.messages.join("\n"));
        }
        (output != json!({})).then(|| output.to_string())
    }
}

impl Payload {
    /// Claude Code always names a transcript, and Cursor its own version.
    fn is_from_codex(&self) -> bool {
        match &self.transcript_path {
            Some(transcript) => rollout::is_rollout(transcript),
            None => {
                self.cursor_version.is_none()
                    && (self.model.is_some() || self.hook_event_name == "SessionEnd")
            }
        }
    }

    fn event(self) -> Option<Event> {
        let mut kind = match self.hook_event_name.as_str() {
            "SessionStart" => EventKind::SessionStart(StartReason::named(self.source.as_deref())),
            "SubagentStart" => EventKind::SubagentStart,
            "UserPromptSubmit" => self.prompt(),
            "PreToolUse" => EventKind::BeforeTool(self.tool()),
            "PostToolUse" => self.after_tool()?,
            "Stop" | "SubagentStop" => EventKind::TurnEnd,
            "PreCompact" => EventKind::BeforeCompaction,
            "SessionEnd" => EventKind::SessionEnd,
            _ => return None,
        };
        // The other events are the same for a script, and are spared the look at the transcript.
        let headless = match &mut kind {
            EventKind::Prompt { typed, .. } => {
                let author = self.author();
                typed.take_if(|_| author == Author::Agent);
                author == Author::Script
            }
            EventKind::SessionStart(_) | EventKind::AfterTool { .. } => {
                self.author() == Author::Script
            }
            _ => false,
        };
        Some(Event {
            kind,
            client: CLIENT.name,
            headless,
            start: self.start(),
            name: self.hook_event_name,
            session_id: self.session_id,
            subagent: self.agent_id,
            cwd: self.cwd,
            transcript: self.transcript_path,
            max_units: MAX_BYTES,
            // The client takes "ask" for a fault of the hook, and runs the call.
            delivery: Delivery { cannot_ask: true, ..Delivery::default() },
        })
    }

    /// Only a tool's event names another folder than the session's, which a resume may have changed.
    fn start(&self) -> Option<PathBuf> {
        let is_of_tool = self.hook_event_name.ends_with("ToolUse");
        Some(Header::read(self.transcript_path.as_deref().filter(|_| is_of_tool)?)?.cwd)
    }

    fn prompt(&self) -> EventKind {
        let sent = self.prompt.clone().unwrap_or_default();
        let typed = match Message::of(&sent) {
            Message::Typed(typed) if self.agent_id.is_none() => Some(typed.to_owned()),
            _ => None,
        };
        EventKind::Prompt { sent, typed }
    }

    fn tool(&self) -> ToolUse {
        let text = |field: &str| self.tool_input[field].as_str().map(str::to_owned);
        match (self.tool_name.as_deref().unwrap_or_default(), text("command")) {
            ("Bash", Some(command)) => ToolUse::in_system_shell(command),
            ("apply_patch", Some(patch)) => ToolUse::Patch(patch::edits(&patch)),
            // A plugin's tools have the same names.
            ("mcp__mem__remember" | "mcp__mem__forget", _) => {
                ToolUse::ChangeMemory { quote: text("quote") }
            }
            _ => ToolUse::Other,
        }
    }

    /// Only the transcript tells whether a command failed. Where it does not, the command counts
    /// as failed: a hint still needs the same error in the history.
    fn after_tool(&self) -> Option<EventKind> {
        match self.tool() {
            ToolUse::Run { command } | ToolUse::RunPowerShell { command } => {
                let output = self.tool_response.as_str().filter(|output| !output.is_empty())?;
                let call = self.transcript_path.as_deref().zip(self.tool_use_id.as_deref());
                let exit = call.and_then(|(transcript, id)| rollout::exit_code(transcript, id));
                (exit != Some(0))
                    .then(|| EventKind::CommandFailed { command, output: output.into() })
            }
            tool @ ToolUse::ChangeMemory { .. } => {
                Some(EventKind::AfterTool { tool, output: self.tool_response.to_string() })
            }
            _ => None,
        }
    }

    /// No variable or field says so. `codex exec --ephemeral` has no transcript that could.
    fn author(&self) -> Author {
        let transcript = self.transcript_path.as_deref();
        transcript.map_or(Author::Script, |path| rollout::author(path, self.turn_id.as_deref()))
    }
}
