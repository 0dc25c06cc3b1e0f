//! What came of the model's tool calls: changed files, its todo list, commands, and the person's answers.
//!
//! A call counts once its result says that it worked. The two are on different lines, and a subagent's result does
//! not repeat the file's name, so calls are kept until they are answered.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::line::{ContentBlock, TranscriptLine, text_of};
use crate::clients::claude_code::typed::typed_text;
use crate::transcript::{Activity, LineReader, ShellCommand, UserResponse};

/// How many unanswered calls, and how many open tasks, are kept. A killed session leaves some for ever.
const MAX_KEPT: usize = 256;
/// How the result of a refused call starts, and what comes before the person's words in it.
const REFUSED: &str = "The user doesn't want to proceed with this tool use.";
pub(super) const REFUSAL_WORDS: &str = "the user said:";
/// The client's own words, in that place, for someone who wants to talk about a question first.
const CLARIFICATION: &str = "The user wants to clarify";
/// How the result of a command starts that ran and failed.
const FAILED: &str = "Exit code ";

#[derive(Default)]
pub(super) struct CallTracker {
    unanswered: VecDeque<(CallPlace, PendingCall)>,
    tasks: VecDeque<OpenTask>,
}

/// A [`CallTracker`] as places in the transcript, so that a stored position holds no text.
#[derive(Default, Serialize, Deserialize)]
struct SavedCalls {
    unanswered: Vec<CallPlace>,
    tasks: Vec<(String, CallPlace)>,
}

/// A call's id and the offset of its line.
#[derive(Clone, Serialize, Deserialize)]
struct CallPlace {
    call: String,
    offset: u64,
}

struct OpenTask {
    id: String,
    subject: String,
    named_by: CallPlace,
}

enum PendingCall {
    ChangeFile(PathBuf),
    ReplaceTodos(Vec<Todo>),
    ChangeTask(CallInput),
    Run(String),
    Ask,
    ProposePlan(Option<String>),
    Delegate,
}

/// The fields that mem reads, of any of these tools. A file's new content is stepped over.
#[derive(Deserialize)]
struct CallInput {
    command: Option<String>,
    plan: Option<String>,
    #[serde(alias = "notebook_path")]
    file_path: Option<PathBuf>,
    todos: Option<Vec<Todo>>,
    #[serde(rename = "taskId")]
    task_id: Option<String>,
    subject: Option<String>,
    status: Option<String>,
}

#[derive(Deserialize)]
struct Todo {
    content: String,
    status: String,
}

impl CallTracker {
    pub(super) fn note(&mut self, line: &TranscriptLine, offset: u64) {
        for block in line.calls() {
            if let (Some(id), Some(call)) = (&block.id, PendingCall::of(block, line)) {
                push_bounded(&mut self.unanswered, (CallPlace { call: id.clone(), offset }, call));
            }
        }
    }

    /// Whether `line` answers a call that is still unanswered.
    pub(super) fn awaits(&self, line: &TranscriptLine) -> bool {
        line.results().any(|block| self.answered_by(block).is_some())
    }

    /// Takes the first call that `line` answers, and says what it changed.
    pub(super) fn settle_one(&mut self, line: &TranscriptLine) -> Option<Activity> {
        let (index, result) =
            line.results().find_map(|block| Some((self.answered_by(block)?, block)))?;
        let (place, call) = self.unanswered.remove(index)?;
        let failure = if result.is_error == Some(true) { Some(result.output()?) } else { None };
        // Only the client's own tools are known here, as a server could word its error like a refusal.
        if let Some(refusal) = failure.as_ref().and_then(|output| output.strip_prefix(REFUSED)) {
            return Some(Activity::Responded(vec![refusing(refusal)?]));
        }
        let did_run = failure.as_ref().is_none_or(|output| output.starts_with(FAILED));
        Some(match call {
            PendingCall::Run(command) if did_run => {
                let (exit, failure) = failure.as_deref().map(exit_and_output).unzip();
                Activity::Ran(ShellCommand {
                    line: command,
                    folder: line.cwd(),
                    exit: exit.unwrap_or(0),
                    failure,
                })
            }
            PendingCall::Run(_) => return None,
            _ if failure.is_some() => return None,
            PendingCall::ProposePlan(plan) => Activity::Planned(plan?),
            PendingCall::Delegate => Activity::Reported(report(&result.output()?)?.to_owned()),
            PendingCall::Ask => Activity::Responded(answers(&line.record()?)?),
            PendingCall::ChangeFile(path) => Activity::FileChanged(path),
            PendingCall::ReplaceTodos(todos) => {
                let open = todos.into_iter().filter(|todo| !is_over(&todo.status));
                Activity::Todos(open.map(|todo| todo.content).collect())
            }
            PendingCall::ChangeTask(input) => {
                self.change_task(input, place, line)?;
                Activity::Todos(self.tasks.iter().map(|task| task.subject.clone()).collect())
            }
        })
    }

    pub(super) fn save(&self) -> Value {
        json!(SavedCalls {
            unanswered: self.unanswered.iter().map(|(place, _)| place.clone()).collect(),
            tasks: self.tasks.iter().map(|task| (task.id.clone(), task.named_by.clone())).collect(),
        })
    }

    pub(super) fn restore(saved: &Value, lines: &mut LineReader) -> io::Result<Self> {
        let (saved, mut calls) =
            (SavedCalls::deserialize(saved).unwrap_or_default(), Self::default());
        for place in saved.unanswered {
            calls.unanswered.extend(place.read(lines)?.map(|call| (place, call)));
        }
        for (id, named_by) in saved.tasks {
            if let Some(PendingCall::ChangeTask(input)) = named_by.read(lines)? {
                calls.tasks.extend(input.subject.map(|subject| OpenTask { id, subject, named_by }));
            }
        }
        Ok(calls)
    }

    fn answered_by(&self, block: &ContentBlock) -> Option<usize> {
        let call = block.tool_use_id.as_ref()?;
        self.unanswered.iter().position(|(place, _)| place.call == *call)
    }

    /// `None` if the list is as it was.
    fn change_task(
        &mut self,
        input: CallInput,
        named_by: CallPlace,
        result: &TranscriptLine,
    ) -> Option<()> {
        let Some(id) = input.task_id else {
            // A new task gets its id only in the result.
            let id = result.record()?["task"]["id"].as_str()?.to_owned();
            self.tasks.retain(|task| task.id != id);
            push_bounded(&mut self.tasks, OpenTask { id, subject: input.subject?, named_by });
            return Some(());
        };
        let index = self.tasks.iter().position(|task| task.id == id)?;
        if input.status.as_deref().is_some_and(is_over) {
            self.tasks.remove(index);
        } else {
            self.tasks[index] = OpenTask { id, subject: input.subject?, named_by };
        }
        Some(())
    }
}

impl PendingCall {
    fn of(block: &ContentBlock, line: &TranscriptLine) -> Option<Self> {
        let input = block.input?.get();
        let input = || serde_json::from_str::<CallInput>(input).ok();
        Some(match block.name.as_deref()? {
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                Self::ChangeFile(input()?.file_path?)
            }
            // A subagent's list is about its own brief, not the session's work.
            _ if line.in_subagent() => return None,
            "TodoWrite" => Self::ReplaceTodos(input()?.todos?),
            "TaskCreate" | "TaskUpdate" => Self::ChangeTask(input()?),
            "Bash" | "PowerShell" => Self::Run(input()?.command?),
            "AskUserQuestion" => Self::Ask,
            "ExitPlanMode" => Self::ProposePlan(input().and_then(|input| input.plan)),
            "Task" | "Agent" => Self::Delegate,
            _ => return None,
        })
    }
}

impl CallPlace {
    fn read(&self, lines: &mut LineReader) -> io::Result<Option<PendingCall>> {
        lines.seek(self.offset)?;
        let text = text_of(lines.peek()?.unwrap_or_default(), self.offset)?;
        Ok(TranscriptLine::parse(&text).and_then(|line| {
            let block = line.calls().find(|block| block.id.as_ref() == Some(&self.call))?;
            PendingCall::of(block, &line)
        }))
    }
}

/// The two parts of the result of a command that failed.
pub(in crate::clients::claude_code) fn exit_and_output(result: &str) -> (i32, String) {
    let (first, output) = result.split_once('\n').unwrap_or((result, ""));
    let exit = first.strip_prefix(FAILED).and_then(|code| code.trim().parse().ok());
    // The client loads a copy of the person's shell setup before each command, and any fault in it
    // would pass for the cause of them all.
    let lines = exit.map_or(result, |_| output).split_inclusive('\n');
    (exit.unwrap_or(1), lines.filter(|line| !line.contains("shell-snapshots/snapshot-")).collect())
}

/// A subagent's own words in the result of its call. One that runs in the background has none yet.
fn report(result: &str) -> Option<&str> {
    let words = result.rsplit_once("agentId: ").map_or(result, |(words, _)| words).trim();
    (!words.starts_with("Async agent launched")).then_some(words)
}

fn refusing(refusal: &str) -> Option<UserResponse> {
    let words = typed_text(refusal.split_once(REFUSAL_WORDS)?.1)?;
    (!words.starts_with(CLARIFICATION))
        .then(|| UserResponse { question: None, words: words.into() })
}

fn answers(record: &Value) -> Option<Vec<UserResponse>> {
    let answers = record["answers"].as_object()?.iter().filter_map(|(question, words)| {
        Some(UserResponse { question: Some(question.clone()), words: words.as_str()?.to_owned() })
    });
    Some(answers.collect())
}

fn is_over(status: &str) -> bool {
    matches!(status, "completed" | "deleted")
}

fn push_bounded<T>(items: &mut VecDeque<T>, item: T) {
    if items.len() >= MAX_KEPT {
        items.pop_front();
    }
    items.push_back(item);
}
