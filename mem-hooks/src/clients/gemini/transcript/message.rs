//! One message of a transcript, and what happened in it.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::clients::gemini::shell::{exit_and_output, unwrapped};
use crate::clients::gemini::typed::typed_text;
use crate::json;
use crate::transcript::{Activity, ShellCommand, UserResponse};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Message {
    pub(super) id: String,
    timestamp: Timestamp,
    #[serde(rename = "type")]
    speaker: Speaker,
    #[serde(default)]
    content: Value,
    /// What was entered, if that is not what was sent.
    display_content: Option<Value>,
    model: Option<String>,
    #[serde(default)]
    tool_calls: Vec<Call>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Speaker {
    User,
    Gemini,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Call {
    id: String,
    name: String,
    args: Value,
    status: String,
    timestamp: Option<Timestamp>,
    result: Value,
    /// For a command, this is a whole screen.
    result_display: Option<Box<RawValue>>,
}

/// One thing in a message, under a name that it keeps when the message is written again.
pub(super) struct Part {
    pub(super) name: String,
    pub(super) at: Timestamp,
    pub(super) activity: Activity,
}

impl Message {
    /// `None` for bookkeeping, the client's notices and junk.
    pub(super) fn parse(record: &[u8]) -> Option<Self> {
        (!record.starts_with(br#"{"$"#)).then(|| json::from_slice(record).ok())?
    }

    /// Whether it stands in the model's role and no model sent it. The client writes a conversation
    /// out again in this way, under new ids and times, when it compresses or restores one.
    pub(super) fn is_replayed_reply(&self) -> bool {
        self.speaker == Speaker::Gemini && self.model.is_none() && self.content.is_array()
    }

    pub(super) fn parts(&self, root: &Path) -> Vec<Part> {
        let speech =
            self.speech().map(|(name, activity)| Part { name, at: self.timestamp, activity });
        let calls = self.tool_calls.iter().filter_map(|call| {
            let at = call.timestamp.unwrap_or(self.timestamp);
            Some(Part { activity: call.activity(root)?, name: call.id.clone(), at })
        });
        speech.into_iter().chain(calls).collect()
    }

    fn speech(&self) -> Option<(String, Activity)> {
        let text = text_of(&self.content);
        if self.speaker == Speaker::Gemini {
            let reply =
                Some(text.trim()).filter(|it| !it.is_empty() && !self.is_replayed_reply())?;
            // A reply that has grown is news.
            return Some((reply.len().to_string(), Activity::Reply(reply.to_owned())));
        }
        // Text beside a tool's result is the tool's.
        if listed(&self.content).iter().any(|part| part.get("functionResponse").is_some()) {
            return None;
        }
        let entered = self.display_content.as_ref().map(text_of);
        Some((String::new(), Activity::Typed(typed_text(&text, entered.as_deref())?.to_owned())))
    }
}

impl Call {
    fn activity(&self, root: &Path) -> Option<Activity> {
        if self.status != "success" {
            return None;
        }
        let output = listed(&self.result)
            .iter()
            .find_map(|part| part["functionResponse"]["response"]["output"].as_str())
            .or(self.result.as_str());
        Some(match &*self.name {
            "run_shell_command" => {
                let (exit, output) = exit_and_output(output?)?;
                let folder = self.args["dir_path"].as_str().map(|folder| root.join(folder));
                Activity::Ran(ShellCommand {
                    line: self.args["command"].as_str()?.to_owned(),
                    folder: folder.unwrap_or_else(|| root.to_owned()),
                    exit,
                    failure: (exit != 0).then_some(output),
                })
            }
            "replace" | "write_file" => Activity::FileChanged(root.join(self.changed_file()?)),
            "write_todos" => {
                let is_open = |todo: &&Value| {
                    !matches!(todo["status"].as_str(), Some("completed" | "cancelled"))
                };
                let open = self.args["todos"].as_array()?.iter().filter(is_open);
                Activity::Todos(open.map(|todo| text_of(&todo["description"])).collect())
            }
            "ask_user" => Activity::Responded(self.answers(unwrapped(output?))?),
            "exit_plan_mode" => {
                let feedback = unwrapped(output?).strip_prefix("Plan rejected. User feedback: ")?;
                let words = feedback.rsplit_once("\n\nThe plan is stored at: ")?.0.to_owned();
                Activity::Responded(vec![UserResponse { question: None, words }])
            }
            "invoke_agent" => {
                Activity::Reported(unwrapped(output?).split_once("\nResult:\n")?.1.to_owned())
            }
            _ => return None,
        })
    }

    /// The client may have found the file elsewhere than the model said.
    fn changed_file(&self) -> Option<PathBuf> {
        let shown = self.result_display.as_ref().and_then(|it| serde_json::from_str(it.get()).ok());
        let shown: Value = shown.unwrap_or_default();
        shown["filePath"].as_str().or(self.args["file_path"].as_str()).map(PathBuf::from)
    }

    fn answers(&self, output: &str) -> Option<Vec<UserResponse>> {
        let output: Value = serde_json::from_str(output).ok()?;
        let questions = self.args["questions"].as_array()?.iter().enumerate();
        let answers = Vec::from_iter(questions.filter_map(|(index, asked)| {
            let words = output["answers"][index.to_string()].as_str()?.to_owned();
            Some(UserResponse { question: Some(text_of(&asked["question"])), words })
        }));
        (!answers.is_empty()).then_some(answers)
    }
}

/// The text of the client's content, which is a string, a part or a list of those. Thoughts are left out.
pub(in crate::clients::gemini) fn text_of(content: &Value) -> String {
    let spoken = listed(content).iter().filter(|part| part["thought"] != true);
    spoken.filter_map(|part| part.as_str().or(part["text"].as_str())).collect()
}

fn listed(content: &Value) -> &[Value] {
    content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice)
}
