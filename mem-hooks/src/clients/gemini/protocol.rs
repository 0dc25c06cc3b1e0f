//! From a hook's payload to an [`Event`], and from an [`Answer`] to its output.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::shell::exit_and_output;
use super::transcript::{last_cut, project_dir, text_of};
use super::{CLIENT, Gemini, entered};
use crate::answer::{Answer, Objection};
use crate::clients::{HookProtocol, Places};
use crate::event::{Delivery, Event, EventKind, Reach, StartReason, ToolUse};
use crate::json;

/// The client passed 30,000, and one answer may hold both the briefing and a prompt's notes.
const MAX_UNITS: usize = 10_000;
const INSTRUCTIONS: &str = "GEMINI.md";

/// The fields that mem reads, of any event.
#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: String,
    cwd: PathBuf,
    timestamp: Timestamp,
    /// Empty if the session is not recorded.
    transcript_path: Option<PathBuf>,
    source: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    #[serde(default)]
    tool_response: Value,
}

impl HookProtocol for Gemini {
    fn parse(&self, input: &[u8]) -> Result<Option<Event>, String> {
        let is_dated = memmem::find(input, br#""timestamp""#).is_some();
        let payload = is_dated.then(|| json::from_slice(input).ok()).flatten();
        payload.filter(is_own).map(event).ok_or_else(|| "the input is not Gemini CLI's".to_owned())
    }

    fn render(&self, event: &Event, answer: &Answer) -> Option<String> {
        let (mut output, mut lines) = (json!({}), answer.messages.clone());
        match (answer.for_model(), answer.objection) {
            (None, _) => {}
            (Some(text), None) => {
                // The client escapes the fence, which a memory's own escaped tag could then close.
                let text = text.replace("&lt;", "&amp;lt;");
                output["hookSpecificOutput"] =
                    json!({"hookEventName": event.name, "additionalContext": text});
            }
            (Some(text), Some(Objection::Pause | Objection::Refuse)) => {
                output = json!({"decision": "deny", "reason": text});
            }
            (Some(_), Some(Objection::Ask)) => {
                output["decision"] = json!("ask");
                // The rest is for the model, which gets none of it.
                lines.extend(
                    answer.without_fence().unwrap_or_default().lines().next().map(Into::into),
                );
            }
        }
        if !lines.is_empty() {
            output["systemMessage"] = json!(lines.join("\n"));
        }
        (output != json!({})).then(|| output.to_string())
    }

    fn loaded_files(&self, places: &Places, root: &Path, source: &str) -> Vec<PathBuf> {
        let nested = Path::new(source).ends_with(INSTRUCTIONS).then(|| root.join(source));
        let always = [root.join(INSTRUCTIONS), places.gemini_dir().join(INSTRUCTIONS)];
        always.into_iter().chain(nested).collect()
    }
}

/// Two of its events have Claude Code's names, and other clients date their payloads too.
fn is_own(payload: &Payload) -> bool {
    let name = payload.hook_event_name.as_str();
    let is_own_file = |path: &Path| path.as_os_str().is_empty() || project_dir(path).is_some();
    name.starts_with("Before")
        || name.starts_with("After")
        || payload.transcript_path.as_deref().is_some_and(is_own_file)
}

fn event(payload: Payload) -> Option<Event> {
    let transcript = payload.transcript_path.as_deref().filter(|path| path.is_absolute());
    let session = &payload.session_id;
    let (kind, context) = match payload.hook_event_name.as_str() {
        // Context from here is dropped after `/clear` and on a resume. Under `--prompt` it is put in
        // front of the prompt, where it keeps a slash command from running.
        "SessionStart" => {
            let reason = match payload.source.as_deref() {
                Some("resume") => StartReason::Resumed,
                Some("clear") => StartReason::Cleared,
                _ => StartReason::New,
            };
            (EventKind::SessionStart(reason), Reach::Dropped)
        }
        "BeforeAgent" => {
            let sent = payload.prompt.clone().unwrap_or_default();
            let typed = entered::typed(&sent, payload.timestamp, &payload.cwd, session, transcript);
            let cut_at = transcript.and_then(last_cut);
            (EventKind::Prompt { sent, typed }, Reach::CatchingUp { cut_at })
        }
        "BeforeTool" => (EventKind::BeforeTool(tool_use(&payload)?), Reach::Dropped),
        "AfterTool" => (after_tool(&payload)?, Reach::CatchingUp { cut_at: None }),
        "AfterAgent" => (EventKind::TurnEnd, Reach::Dropped),
        "SessionEnd" => (EventKind::SessionEnd, Reach::Dropped),
        _ => return None,
    };
    // Under `--prompt`, a question ends the run without a word.
    let cannot_ask = matches!(kind, EventKind::BeforeTool(_))
        && !transcript.is_some_and(|path| entered::is_attended(session, path));
    let folder = payload.tool_input["dir_path"].as_str();
    Some(Event {
        kind,
        client: CLIENT.name,
        subagent: None,
        cwd: folder.map_or_else(|| payload.cwd.clone(), |folder| payload.cwd.join(folder)),
        start: Some(payload.cwd),
        transcript: transcript.map(Path::to_owned),
        headless: false,
        max_units: MAX_UNITS,
        delivery: Delivery { context, cannot_ask, ..Delivery::default() },
        name: payload.hook_event_name,
        session_id: payload.session_id,
    })
}

fn after_tool(payload: &Payload) -> Option<EventKind> {
    let (tool, output) = (tool_use(payload)?, text_of(&payload.tool_response["llmContent"]));
    Some(match (tool, exit_and_output(&output)) {
        (ToolUse::Run { command } | ToolUse::RunPowerShell { command }, Some((exit, output)))
            if exit != 0 =>
        {
            EventKind::CommandFailed { command, output }
        }
        // The file no longer shows what the call has changed.
        (ToolUse::Write { path, content }, _) => {
            let before = text_of(&payload.tool_response["returnDisplay"]["originalContent"]);
            EventKind::AfterTool { tool: ToolUse::Edit { path, before, after: content }, output }
        }
        (tool, _) => EventKind::AfterTool { tool, output },
    })
}

fn tool_use(payload: &Payload) -> Option<ToolUse> {
    let field = |name: &str| payload.tool_input[name].as_str().map(str::to_owned);
    let text = |name| field(name).unwrap_or_default();
    Some(match payload.tool_name.as_deref()? {
        "run_shell_command" => ToolUse::in_system_shell(field("command")?),
        "read_file" => ToolUse::Read { path: field("file_path")? },
        "write_file" => ToolUse::Write { path: field("file_path")?, content: text("content") },
        "replace" => {
            let (before, after) = (text("old_string"), text("new_string"));
            ToolUse::Edit { path: field("file_path")?, before, after }
        }
        "mcp_mem_remember" | "mcp_mem_forget" => ToolUse::ChangeMemory { quote: field("quote") },
        _ => return None,
    })
}
