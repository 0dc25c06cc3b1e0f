//! What came of the model's calls, for all that a rollout has no item for. A call counts once its
//! output, on a later line, says how it went.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::transcript::{Activity, ShellCommand, UserResponse};

const PATCH: &str = "apply_patch";
/// How the output of a patch starts, before a line for each file.
const PATCHED: &str = "Success. Updated the following files:";

#[derive(Default)]
pub(super) struct Calls {
    /// By the call's id. A command that outlives its call is kept under its process.
    unanswered: HashMap<String, Call>,
}

enum Call {
    Run { line: String, folder: PathBuf },
    Plan(Vec<String>),
    Ask(Value),
    Wait,
}

pub(super) enum Outcome {
    Activities(Vec<Activity>),
    /// The states of the subagents that the model waited for.
    Agents(Value),
}

impl Calls {
    /// Notes a call that is not about commands, edits or subagents.
    pub(super) fn note_talk(&mut self, id: String, name: &str, arguments: &str) {
        let input = || serde_json::from_str::<Value>(arguments).unwrap_or_default();
        let call = match name {
            "update_plan" => Call::Plan(open_steps(&input())),
            "request_user_input" => Call::Ask(input()),
            _ => return,
        };
        self.unanswered.insert(id, call);
    }

    /// Notes any call of a session that works in `cwd`.
    pub(super) fn note(&mut self, id: String, name: &str, arguments: &str, cwd: &Path) {
        let input: Value = serde_json::from_str(arguments).unwrap_or_default();
        let folder = cwd.join(input["workdir"].as_str().unwrap_or_default());
        let run = |line| Call::Run { line, folder };
        let call = match name {
            PATCH => Some(run(PATCH.into())),
            "exec_command" => input["cmd"].as_str().map(str::to_owned).map(run),
            "shell_command" => input["command"].as_str().map(str::to_owned).map(run),
            "shell" => {
                serde_json::from_value(input["command"].clone()).ok().map(command_line).map(run)
            }
            "write_stdin" => self.unanswered.remove(&input["session_id"].to_string()),
            "wait" | "wait_agent" => Some(Call::Wait),
            _ => return self.note_talk(id, name, arguments),
        };
        self.unanswered.extend(call.map(|call| (id, call)));
    }

    pub(super) fn forget(&mut self, id: &str) {
        self.unanswered.remove(id);
    }

    pub(super) fn settle(&mut self, id: &str, output: &str) -> Option<Outcome> {
        let call = self.unanswered.remove(id)?;
        let json: Value = serde_json::from_str(output).unwrap_or_default();
        Some(Outcome::Activities(match call {
            Call::Plan(open) => vec![Activity::Todos(open)],
            Call::Ask(input) => vec![Activity::Responded(responses(&input, &json)?)],
            Call::Wait => return Some(Outcome::Agents(json["status"].clone())),
            Call::Run { line, folder } => {
                let (head, body) = output.split_once("\nOutput:\n").unwrap_or((output, ""));
                let field = |name| head.lines().rev().find_map(|line| line.strip_prefix(name));
                if let Some(process) = field("Process running with session ID ") {
                    self.unanswered.insert(process.to_owned(), Call::Run { line, folder });
                    return None;
                }
                let written = || field("Process exited with code ").or(field("Exit code: "));
                let exit =
                    json["metadata"]["exit_code"].as_i64().or_else(|| written()?.parse().ok());
                let output = json["output"].as_str().unwrap_or(body);
                finished(line, folder, exit?.try_into().ok()?, output)
            }
        }))
    }
}

/// The line that a shell was given, or else the words as one line.
pub(super) fn command_line(words: Vec<String>) -> String {
    match &words[..] {
        [_, .., flag, line] if ["-c", "-lc", "-Command", "/c"].contains(&flag.as_str()) => {
            line.clone()
        }
        _ => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
    }
}

pub(super) fn ran(line: String, folder: PathBuf, exit: i32, output: &str) -> Activity {
    Activity::Ran(ShellCommand { line, folder, exit, failure: (exit != 0).then(|| output.into()) })
}

/// A patch may come as a command too.
fn finished(line: String, folder: PathBuf, exit: i32, output: &str) -> Vec<Activity> {
    if !line.starts_with(PATCH) {
        return vec![ran(line, folder, exit, output)];
    }
    let listed = output.strip_prefix(PATCHED).unwrap_or_default().lines();
    let files = listed.filter_map(|line| Some(folder.join(line.split_once(' ')?.1)));
    files.map(Activity::FileChanged).collect()
}

fn open_steps(input: &Value) -> Vec<String> {
    let open = list(&input["plan"]).iter().filter(|step| step["status"] != "completed");
    open.filter_map(|step| Some(step["step"].as_str()?.to_owned())).collect()
}

fn responses(input: &Value, output: &Value) -> Option<Vec<UserResponse>> {
    let responses = list(&input["questions"]).iter().filter_map(|asked| {
        let chosen = list(&output["answers"][asked["id"].as_str()?]["answers"]).iter();
        let chosen = chosen.filter_map(|it| Some(it.as_str()?.trim_start_matches("user_note: ")));
        let words = Vec::from_iter(chosen).join("\n");
        let question = asked["question"].as_str().map(str::to_owned);
        (!words.is_empty()).then_some(UserResponse { question, words })
    });
    Some(Vec::from_iter(responses)).filter(|responses| !responses.is_empty())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
