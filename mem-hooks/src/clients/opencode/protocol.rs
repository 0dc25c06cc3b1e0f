//! From the plugin's payload to an [`Event`], and from an [`Answer`] to what the plugin applies.

use std::path::{Path, PathBuf};

use memchr::memmem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tools::tool_use;
use super::typed::{Prompt, TextPart, is_scripted};
use super::{CLIENT, OpenCode, folders, transcript};
use crate::answer::Answer;
use crate::clients::{HookProtocol, Places};
use crate::event::{Delivery, Event, EventKind, StartReason, ToolUse};
use crate::json;

/// OpenCode sets no limit of its own on these texts.
const MAX_UNITS: usize = 10_000;

#[derive(Deserialize)]
struct Payload {
    opencode_hook: String,
    directory: PathBuf,
    /// When the plugin was loaded.
    loaded: i64,
    is_run: bool,
    /// The session, followed by those that it is a subagent of.
    lineage: Vec<Session>,
    #[serde(default)]
    parts: Vec<TextPart>,
    #[serde(default)]
    tool: String,
    #[serde(default)]
    args: Value,
    exit: Option<i64>,
    #[serde(default)]
    output: String,
}

#[derive(Deserialize)]
struct Session {
    id: String,
    #[serde(default)]
    permission: Value,
    time: SessionTime,
}

#[derive(Deserialize)]
struct SessionTime {
    created: i64,
}

impl HookProtocol for OpenCode {
    fn parse(&self, input: &[u8]) -> Result<Option<Event>, String> {
        // Every client's payload comes here first, and is spared a second parsing.
        let is_marked = memmem::find(input, br#""opencode_hook""#).is_some();
        let payload = is_marked.then(|| json::from_slice(input).ok()).flatten();
        payload.map(event).ok_or_else(|| "the input is not an OpenCode event".to_owned())
    }

    fn find_transcript(&self, places: &Places, session_id: &str) -> Option<PathBuf> {
        transcript::of_session(places, session_id)
    }

    /// Of the project's files and of the person's, it takes only the first that exists.
    fn loaded_files(&self, places: &Places, root: &Path, _: &str) -> Vec<PathBuf> {
        let in_project = ["AGENTS.md", "CLAUDE.md"].map(|file| root.join(file));
        let personal =
            [folders::config(places).join("AGENTS.md"), places.home.join(".claude/CLAUDE.md")];
        let first = |files: [PathBuf; 2]| files.into_iter().find(|file| file.exists());
        [in_project, personal].into_iter().filter_map(first).collect()
    }

    fn render(&self, _: &Event, answer: &Answer) -> Option<String> {
        let mut output = json!({});
        if let Some(text) = answer.for_model() {
            output[if answer.objection.is_some() { "refusal" } else { "context" }] = json!(text);
        }
        if !answer.messages.is_empty() {
            output["message"] = json!(answer.messages.join("\n"));
        }
        (output != json!({})).then(|| output.to_string())
    }
}

fn event(payload: Payload) -> Option<Event> {
    let Payload { opencode_hook, lineage, parts, tool, args, exit, output, .. } = payload;
    let (own, root) = (lineage.first()?, lineage.last()?);
    let subagent = (lineage.len() > 1).then(|| own.id.clone());
    let headless = payload.is_run || is_scripted(&root.permission);
    let start = |reason| ("SessionStart", EventKind::SessionStart(reason));
    // The log has the names that other clients give these events.
    let (name, kind) = match (opencode_hook.as_str(), subagent.is_some()) {
        ("start" | "compacted", true) => ("SubagentStart", EventKind::SubagentStart),
        ("start", false) if own.time.created < payload.loaded => start(StartReason::Resumed),
        ("start", false) => start(StartReason::New),
        ("compacted", false) => start(StartReason::Compacted),
        // A subagent's message is its brief, which the model wrote.
        ("message", false) => {
            let Prompt { sent, typed, .. } = Prompt::of(parts, headless)?;
            ("UserPromptSubmit", EventKind::Prompt { sent, typed })
        }
        ("before", _) => ("PreToolUse", EventKind::BeforeTool(tool_use(&tool, &args))),
        ("after", _) => match tool_use(&tool, &args) {
            // A command that was interrupted, or ran out of time, has no exit code.
            ToolUse::Run { .. } if exit? == 0 => return None,
            ToolUse::Run { .. } => {
                let command = args["command"].as_str()?.to_owned();
                ("PostToolUseFailure", EventKind::CommandFailed { command, output })
            }
            tool => ("PostToolUse", EventKind::AfterTool { tool, output }),
        },
        ("idle", false) => ("Stop", EventKind::TurnEnd),
        ("compacting", false) => ("PreCompact", EventKind::BeforeCompaction),
        ("dispose", false) => ("SessionEnd", EventKind::SessionEnd),
        _ => return None,
    };
    Some(Event {
        kind,
        client: CLIENT.name,
        name: name.to_owned(),
        session_id: root.id.clone(),
        subagent,
        cwd: payload.directory,
        start: None,
        transcript: None,
        headless,
        max_units: MAX_UNITS,
        delivery: Delivery { cannot_ask: true, ..Delivery::default() },
    })
}
