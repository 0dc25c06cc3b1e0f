//! From a hook's payload to an [`Event`], and from an [`Answer`] to its output.
//!
//! Hooks that the client imports from Claude Code get these payloads too. It may block a call whose
//! hook prints no JSON, and `"permission": "allow"` would speak for the person, so the least is `{}`.

use std::path::{Path, PathBuf};

use memchr::memmem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CLIENT, Cursor, WORKSPACE};
use crate::answer::Answer;
use crate::clients::places::Variables;
use crate::clients::{HookProtocol, Places};
use crate::event::{Delivery, Event, EventKind, Reach, StartReason, ToolUse};
use crate::json;

const MAX_UNITS: usize = 10_000;
const NO_OPINION: &str = "{}";

/// The fields that mem reads, of any event.
#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    #[serde(rename = "cursor_version")]
    _version: String,
    conversation_id: Option<String>,
    /// One for each message of the person's.
    generation_id: Option<String>,
    workspace_roots: Option<Vec<String>>,
    cwd: Option<String>,
    is_background_agent: Option<bool>,
    prompt: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(default)]
    tool_input: Value,
    /// JSON in a string.
    tool_output: Option<String>,
    error_message: Option<String>,
    failure_type: Option<String>,
    is_interrupt: Option<bool>,
}

impl HookProtocol for Cursor {
    fn parse(&self, input: &[u8]) -> Result<Option<Event>, String> {
        let payload = self.silence(input).and_then(|_| json::from_slice(input).ok());
        payload.map(event).ok_or_else(|| "the input is not Cursor's".to_owned())
    }

    fn silence(&self, input: &[u8]) -> Option<&'static str> {
        memmem::find(input, br#""cursor_version""#).map(|_| NO_OPINION)
    }

    fn silence_under(&self, variables: &Variables<'_>) -> Option<&'static str> {
        variables("CURSOR_VERSION").and(variables(WORKSPACE)).map(|_| NO_OPINION)
    }

    fn render(&self, event: &Event, answer: &Answer) -> Option<String> {
        let mut output = match answer.for_model() {
            None => json!({}),
            Some(text) if answer.objection.is_none() => json!({"additional_context": text}),
            Some(text) => {
                json!({"permission": "deny", "agent_message": text, "user_message": answer.without_fence()})
            }
        };
        if matches!(event.kind, EventKind::Prompt { .. }) {
            output["continue"] = json!(true);
        }
        Some(output.to_string())
    }

    fn loaded_files(&self, _: &Places, root: &Path, source: &str) -> Vec<PathBuf> {
        let is_loaded = source.contains(".cursor/rules/") || source.ends_with("/AGENTS.md");
        let files = ["AGENTS.md", ".cursorrules"].into_iter().chain(is_loaded.then_some(source));
        files.map(|file| root.join(file)).collect()
    }
}

fn event(payload: Payload) -> Option<Event> {
    let catching_up = Reach::CatchingUp { cut_at: None };
    // An imported hook may be called under Claude Code's name for the event.
    let name = payload.hook_event_name.to_ascii_lowercase();
    let (kind, context) = match &*name {
        "sessionstart" => (EventKind::SessionStart(StartReason::New), Reach::Direct),
        "beforesubmitprompt" | "userpromptsubmit" => {
            let sent = payload.prompt.clone()?;
            let typed = Some(sent.trim().to_owned()).filter(|typed| !typed.is_empty());
            (EventKind::Prompt { sent, typed }, Reach::Direct)
        }
        "pretooluse" => (EventKind::BeforeTool(tool_use(&payload)?), Reach::Dropped),
        "posttooluse" | "posttoolusefailure" => (after_tool(&payload)?, catching_up),
        "stop" => (EventKind::TurnEnd, Reach::Dropped),
        "sessionend" => (EventKind::SessionEnd, Reach::Dropped),
        _ => return None,
    };
    let Payload { generation_id, tool_use_id, tool_input, .. } = &payload;
    let occurrence =
        json!([format!("{kind:?}"), generation_id, tool_use_id, tool_input]).to_string();
    let root = workspace(&payload)?;
    Some(Event {
        kind,
        client: CLIENT.name,
        subagent: None,
        cwd: folder(&payload, root),
        start: Some(root.to_owned()),
        // Its transcripts have no times and no results, and are not read.
        transcript: None,
        headless: payload.is_background_agent == Some(true),
        max_units: MAX_UNITS,
        delivery: Delivery {
            context,
            cannot_ask: true,
            cannot_tell: true,
            occurrence: Some(occurrence),
        },
        name: payload.hook_event_name,
        session_id: payload.conversation_id?,
    })
}

/// `None` in a window with no folder, which is no project.
fn workspace(payload: &Payload) -> Option<&Path> {
    let root = payload.workspace_roots.as_ref()?.first()?;
    // On Windows a root is spelled as in a URL: `/c:/shop`.
    Some(Path::new(root.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(root)))
}

fn folder(payload: &Payload, root: &Path) -> PathBuf {
    let named = [payload.tool_input["working_directory"].as_str(), payload.cwd.as_deref()];
    let within = named.into_iter().flatten().find(|folder| !folder.is_empty());
    within.map_or_else(|| root.to_owned(), |folder| root.join(folder))
}

fn after_tool(payload: &Payload) -> Option<EventKind> {
    let (tool, output) = (tool_use(payload)?, payload.tool_output.clone().unwrap_or_default());
    let failure = match payload.failure_type.as_deref() {
        Some("error") if payload.is_interrupt != Some(true) => payload.error_message.clone(),
        // The call did not run to its end.
        Some(_) => return None,
        None => printed_on_failure(&output),
    };
    Some(match (tool, failure) {
        (ToolUse::Run { command } | ToolUse::RunPowerShell { command }, Some(output)) => {
            EventKind::CommandFailed { command, output }
        }
        (tool, _) => EventKind::AfterTool { tool, output },
    })
}

fn printed_on_failure(result: &str) -> Option<String> {
    let result: Value = serde_json::from_str(result).ok()?;
    result["exitCode"].as_i64().filter(|&exit| exit != 0)?;
    let streams = ["output", "stdout", "stderr"].iter().filter_map(|name| result[name].as_str());
    Some(Vec::from_iter(streams).join("\n"))
}

fn tool_use(payload: &Payload) -> Option<ToolUse> {
    // Only the shell's fields are documented. These are the names that others have reported.
    let field = |names: &[&str]| {
        names.iter().find_map(|name| payload.tool_input[name].as_str()).map(str::to_owned)
    };
    let path = || field(&["file_path", "path"]);
    Some(match payload.tool_name.as_deref()? {
        "Shell" => ToolUse::in_system_shell(field(&["command"])?),
        "Read" => ToolUse::Read { path: path()? },
        "Write" => match field(&["content", "contents"]) {
            Some(content) => ToolUse::Write { path: path()?, content },
            None => {
                let [before, after] =
                    ["old_string", "new_string"].map(|name| field(&[name]).unwrap_or_default());
                ToolUse::Edit { path: path()?, before, after }
            }
        },
        // With no transcript, there is nothing to check a quote against.
        "MCP:remember" | "MCP:forget" => ToolUse::ChangeMemory { quote: None },
        _ => return None,
    })
}
