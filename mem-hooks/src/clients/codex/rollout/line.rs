//! One line of a rollout, in any of the three formats.
//!
//! Today's has an item for each thing that happened. The one before has events for messages, and only
//! the model's calls for the rest. The first has nothing but what the model was sent and answered.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json;

pub(super) struct Line {
    pub(super) at: Option<Timestamp>,
    pub(super) record: Record,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    timestamp: Option<Timestamp>,
    #[serde(rename = "type")]
    kind: Option<&'a str>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Record {
    /// A header, with its thread's id.
    #[serde(skip)]
    Thread(String),
    /// The working folder from here on.
    #[serde(skip)]
    Folder(PathBuf),
    TaskStarted(TurnStart),
    ItemCompleted {
        thread_id: Option<String>,
        item: Item,
    },
    UserMessage {
        message: String,
    },
    AgentMessage {
        message: String,
    },
    PatchApplyEnd {
        call_id: String,
        success: bool,
        changes: Changes,
    },
    /// As the model got or wrote it. The role `user` has the client's own text too.
    Message {
        role: String,
        content: Vec<Part>,
    },
    #[serde(alias = "custom_tool_call")]
    FunctionCall {
        call_id: String,
        name: String,
        #[serde(alias = "input")]
        arguments: String,
    },
    #[serde(alias = "custom_tool_call_output")]
    FunctionCallOutput {
        call_id: String,
        output: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "type")]
pub(super) enum Item {
    UserMessage {
        content: Vec<Part>,
    },
    AgentMessage {
        content: Vec<Part>,
    },
    /// As the model proposes it.
    Plan {
        text: String,
    },
    CommandExecution {
        id: String,
        command: Vec<String>,
        cwd: String,
        source: String,
        status: String,
        exit_code: Option<i32>,
        aggregated_output: Option<String>,
    },
    FileChange {
        status: String,
        changes: Changes,
    },
    SubAgentActivity {
        kind: String,
        agent_thread_id: String,
    },
    CollabAgentToolCall {
        tool: String,
        agents_states: Value,
    },
}

#[derive(Deserialize)]
pub(super) struct TurnStart {
    #[serde(default)]
    pub(super) turn_id: String,
    #[serde(default)]
    turn_attribution: Value,
}

#[derive(Deserialize)]
pub(super) struct Part {
    text: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Changes(BTreeMap<PathBuf, Change>);

#[derive(Deserialize)]
struct Change {
    move_path: Option<PathBuf>,
}

impl Line {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Setting {
            id: Option<String>,
            cwd: PathBuf,
        }
        let text = json::mend(bytes);
        let Envelope { timestamp, kind, payload } = serde_json::from_str(&text).ok()?;
        let payload = payload.map_or(&*text, RawValue::get);
        let setting = || serde_json::from_str::<Setting>(payload).ok();
        let record = match kind? {
            "session_meta" => setting().and_then(|it| it.id).map(Record::Thread),
            "turn_context" => setting().map(|it| Record::Folder(it.cwd)),
            _ => serde_json::from_str(payload).ok(),
        };
        Some(Self { at: timestamp, record: record.unwrap_or(Record::Other) })
    }
}

/// What is in the envelope of `line`, or else all of it.
pub(super) fn payload(line: &str) -> Option<&str> {
    Some(serde_json::from_str::<Envelope>(line).ok()?.payload.map_or(line, RawValue::get))
}

pub(super) fn text_of(parts: Vec<Part>) -> String {
    parts.into_iter().filter_map(|part| part.text).collect()
}

impl TurnStart {
    /// What started it, if it is the `turn`.
    pub(super) fn trigger_of(&self, turn: &str) -> Option<String> {
        let trigger = self.turn_attribution["turn_trigger"].as_str();
        trigger.filter(|_| self.turn_id == turn).map(str::to_owned)
    }
}

impl Changes {
    /// A file that was moved counts under its new name.
    pub(super) fn files(self) -> impl Iterator<Item = PathBuf> {
        self.0.into_iter().map(|(path, change)| change.move_path.unwrap_or(path))
    }
}
