//! What one part of the model's message says has happened.

use std::path::Path;

use memchr::memmem;
use serde_json::Value;

use crate::clients::opencode::tools::tool_use;
use crate::event::ToolUse;
use crate::transcript::{Activity, ShellCommand, UserResponse};

/// How the error of a call starts that the person refused with some words.
const REFUSED: &str =
    "The user rejected permission to use this specific tool call with the following feedback: ";

/// Whether the client will not write to it again. It stores a text when that starts, and when it ends.
pub(super) fn is_settled(part: &Value) -> bool {
    match part["type"].as_str() {
        Some("text") => ended(part).is_some(),
        Some("tool") => matches!(part["state"]["status"].as_str(), Some("completed" | "error")),
        _ => true,
    }
}

pub(super) fn ended(part: &Value) -> Option<i64> {
    part["time"]["end"].as_i64().or_else(|| part["state"]["time"]["end"].as_i64())
}

/// A filter for a reader of the person's words, which passes over nearly all tool output unparsed.
pub(super) fn may_hold_response(part: &[u8]) -> bool {
    [REFUSED, r#""answers""#].iter().any(|text| memmem::find(part, text.as_bytes()).is_some())
}

pub(super) fn activities(part: &Value, directory: &Path) -> Vec<Activity> {
    let (name, state) = (part["tool"].as_str().unwrap_or_default(), &part["state"]);
    if part["type"] == "text" {
        let reply = text(&part["text"]).filter(|_| part["synthetic"] != true);
        return Vec::from_iter(reply.map(Activity::Reply));
    }
    let tool = tool_use(name, &state["input"]);
    if state["status"] != "completed" {
        // Only the client's own tools are known here, as a server could word its error like a refusal.
        let is_own = !matches!(tool, ToolUse::Other | ToolUse::ChangeMemory { .. });
        return Vec::from_iter(refusal(state).filter(|_| is_own));
    }
    let changed = |path: String| Activity::FileChanged(directory.join(path));
    Vec::from_iter(match (tool, name) {
        (ToolUse::Patch(edits), _) => {
            return edits.into_iter().map(|it| changed(it.path)).collect();
        }
        (ToolUse::Edit { path, .. } | ToolUse::Write { path, .. }, _) => Some(changed(path)),
        (ToolUse::Run { .. }, _) => command(state, directory),
        (_, "todowrite") => todos(state),
        (_, "question") => answers(state),
        (_, "task") => report(state),
        _ => None,
    })
}

/// The person's own `!` command has no exit code, nor has one that was interrupted.
fn command(state: &Value, directory: &Path) -> Option<Activity> {
    let (input, metadata) = (&state["input"], &state["metadata"]);
    let exit = i32::try_from(metadata["exit"].as_i64()?).unwrap_or(1);
    // The other copy of the output has mem's own notes at its end.
    let output = metadata["output"].as_str().or(state["output"].as_str()).unwrap_or_default();
    Some(Activity::Ran(ShellCommand {
        line: text(&input["command"])?,
        folder: input["workdir"].as_str().map_or(directory.to_owned(), |it| directory.join(it)),
        exit,
        failure: (exit != 0).then(|| output.to_owned()),
    }))
}

fn refusal(state: &Value) -> Option<Activity> {
    let words = state["error"].as_str()?.strip_prefix(REFUSED)?.trim().to_owned();
    Some(Activity::Responded(vec![UserResponse { question: None, words }]))
}

fn todos(state: &Value) -> Option<Activity> {
    let is_open = |todo: &&Value| todo["status"] != "completed" && todo["status"] != "cancelled";
    let open = state["input"]["todos"].as_array()?.iter().filter(is_open);
    Some(Activity::Todos(open.filter_map(|todo| text(&todo["content"])).collect()))
}

fn answers(state: &Value) -> Option<Activity> {
    let questions = state["input"]["questions"].as_array()?;
    let pairs = questions.iter().zip(state["metadata"]["answers"].as_array()?);
    let responses = pairs.filter_map(|(question, choices)| {
        let words = Vec::from_iter(choices.as_array()?.iter().filter_map(text)).join(", ");
        (!words.is_empty()).then(|| UserResponse { question: text(&question["question"]), words })
    });
    Some(Activity::Responded(responses.collect()))
}

/// A subagent that runs in the background has said nothing yet.
fn report(state: &Value) -> Option<Activity> {
    let (opening, rest) = state["output"].as_str()?.split_once("<task_result>")?;
    let words = rest.rsplit_once("</task_result>")?.0.trim();
    (!opening.contains(r#"state="running""#)).then(|| Activity::Reported(words.to_owned()))
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}
