//! From a hook's payload to an [`Event`], and from an [`Answer`] to its output.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::transcript::exit_and_output;
use super::typed::typed_text;
use super::wire::{MAX_UNITS, Payload, ToolInput};
use super::{CLIENT, ClaudeCode, plugin};
use crate::answer::{Answer, Objection};
use crate::clients::{HookProtocol, Places};
use crate::event::{Event, EventKind, StartReason, ToolUse};
use crate::json;

impl HookProtocol for ClaudeCode {
    fn parse(&self, input: &[u8]) -> Result<Option<Event>, String> {
        json::from_slice(input).map(event).map_err(|cause| {
            format!("the input is not a Claude Code event (at column {})", cause.column())
        })
    }

    /// What counts as typed has lost a slash command's name, and the client puts nothing before one.
    fn command_text<'a>(&self, sent: &'a str, _: Option<&'a str>) -> Option<&'a str> {
        Some(sent)
    }

    fn loaded_files(&self, places: &Places, root: &Path, source: &str) -> Vec<PathBuf> {
        let own = places.claude_dir();
        let is_loaded = source.contains(".claude/rules/")
            || matches!(source.rsplit('/').next(), Some("CLAUDE.md" | "CLAUDE.local.md"));
        let in_project =
            CLIENT.instruction_files.iter().copied().chain(is_loaded.then_some(source));
        let personal = [own.join("CLAUDE.md"), own.join("rules").join(source)];
        in_project.map(|file| root.join(file)).chain(personal).collect()
    }

    fn render(&self, event: &Event, answer: &Answer) -> Option<String> {
        let mut output = json!({});
        if let Some(text) = answer.for_model() {
            let specific = &mut output["hookSpecificOutput"];
            specific["hookEventName"] = json!(event.name);
            match answer.objection {
                None => specific["additionalContext"] = json!(text),
                // The model reads the reason for a denial, and the person that for a question.
                Some(Objection::Pause | Objection::Refuse) => {
                    specific["permissionDecision"] = json!("deny");
                    specific["permissionDecisionReason"] = json!(text);
                }
                Some(Objection::Ask) => {
                    specific["permissionDecision"] = json!("ask");
                    specific["permissionDecisionReason"] = json!(answer.without_fence());
                    specific["additionalContext"] = json!(text);
                }
            }
        }
        if !answer.messages.is_empty() {
            output["systemMessage"] = json!(answer.messages.join("\n"));
        }
        (output != json!({})).then(|| output.to_string())
    }
}

fn event(payload: Payload) -> Option<Event> {
    let tool =
        || tool_use(&payload.tool_name.unwrap_or_default(), payload.tool_input.unwrap_or_default());
    let kind = match payload.hook_event_name.as_str() {
        "SessionStart" => EventKind::SessionStart(StartReason::named(payload.source.as_deref())),
        "SubagentStart" => EventKind::SubagentStart,
        "UserPromptSubmit" => {
            let sent = payload.prompt.unwrap_or_default();
            EventKind::Prompt { typed: typed_text(&sent).map(Cow::into_owned), sent }
        }
        "PreToolUse" => EventKind::BeforeTool(tool()),
        "PostToolUse" => {
            let output = payload.tool_response.map(|response| response.to_string());
            EventKind::AfterTool { tool: tool(), output: output.unwrap_or_default() }
        }
        "PostToolUseFailure" if payload.is_interrupt != Some(true) => match tool() {
            ToolUse::Run { command } | ToolUse::RunPowerShell { command } => {
                let (_, output) = exit_and_output(payload.error?.as_str()?);
                EventKind::CommandFailed { command, output }
            }
            _ => return None,
        },
        "Stop" | "SubagentStop" => EventKind::TurnEnd,
        "PreCompact" => EventKind::BeforeCompaction,
        "SessionEnd" => EventKind::SessionEnd,
        _ => return None,
    };
    Some(Event {
        kind,
        client: CLIENT.name,
        headless: false,
        name: payload.hook_event_name,
        session_id: payload.session_id,
        subagent: payload.agent_id,
        cwd: payload.cwd,
        start: None,
        transcript: payload.transcript_path,
        max_units: MAX_UNITS,
        delivery: Default::default(),
    })
}

fn tool_use(name: &str, input: ToolInput) -> ToolUse {
    let ToolInput { command, file_path, old_string, new_string, edits, quote } = input;
    let own_tool = name.strip_prefix("mcp__mem__").or_else(|| plugin::own_tool(name));
    match (name, command, file_path) {
        ("Bash", Some(command), _) => ToolUse::Run { command },
        ("PowerShell", Some(command), _) => ToolUse::RunPowerShell { command },
        ("Read", _, Some(path)) => ToolUse::Read { path },
        ("Write", _, Some(path)) => ToolUse::Write { path, content: new_string },
        ("Edit" | "NotebookEdit", _, Some(path)) => {
            ToolUse::Edit { path, before: old_string, after: new_string }
        }
        ("MultiEdit", _, Some(path)) => {
            let (old, new): (Vec<_>, Vec<_>) =
                edits.into_iter().map(|edit| (edit.old_string, edit.new_string)).unzip();
            ToolUse::Edit { path, before: old.join("\n"), after: new.join("\n") }
        }
        _ if matches!(own_tool, Some("remember" | "forget")) => {
            ToolUse::ChangeMemory { quote: quote.as_str().map(str::to_owned) }
        }
        _ => ToolUse::Other,
    }
}
