//! What came of the model's tool calls: changed files, its todo list, commands, and the person's answers.
//!
//! A call counts once its result says that it worked. The two are on different lines, and a subagent's result does
//! not repeat the file's name, so calls are kept until they are answered.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::line::{Block, Line};
use super::lines::Lines;
use super::{Answer, Event, typed_text};
use crate::json;

/// How many unanswered calls, and how many open tasks, are kept. A killed session leaves some for ever.
const MAX_KEPT: usize = 256;
/// How the result of a refused call starts, and what comes before the person's words in it.
const REFUSED: &str = "The user doesn't want to proceed with this tool use.";
pub(super) const REFUSAL_WORDS: &str = "the user said:";
/// The client's own words, in that place, for someone who wants to talk about a question first.
const CLARIFICATION: &str = "The user wants to clarify";
/// How the result of a command starts that ran and failed.
const FAILED: &str = "Exit code ";

#[derive(Debug, Default)]
pub(super) struct Tools {
    unanswered: VecDeque<(Bookmark, Action)>,
    tasks: VecDeque<Task>,
}

/// [`Tools`] as places in the transcript, so that a stored position holds no text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Bookmarks {
    unanswered: Vec<Bookmark>,
    tasks: Vec<(String, Bookmark)>,
}

/// A call's id and the offset of its line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Bookmark {
    call: String,
    offset: u64,
}

#[derive(Debug)]
struct Task {
    id: String,
    subject: String,
    named_by: Bookmark,
}

#[derive(Debug)]
enum Action {
    ChangeFile(PathBuf),
    ReplaceTodos(Vec<Todo>),
    ChangeTask(TaskInput),
    Run(String),
    Ask,
    ProposePlan,
}

#[derive(Deserialize)]
struct CommandInput {
    command: String,
}

#[derive(Deserialize)]
struct FileInput {
    #[serde(alias = "notebook_path")]
    file_path: PathBuf,
}

#[derive(Deserialize)]
struct TodosInput {
    todos: Vec<Todo>,
}

#[derive(Debug, Deserialize)]
struct Todo {
    content: String,
    status: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct TaskInput {
    task_id: Option<String>,
    subject: Option<String>,
    status: Option<String>,
}

/// A result's line, with the client's own record of it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recorded<T> {
    tool_use_result: T,
}

#[derive(Deserialize)]
struct Answers {
    answers: Map<String, Value>,
}

/// The result of `TaskCreate`, which is where a task gets its id.
#[derive(Deserialize)]
struct Created {
    task: CreatedTask,
}

#[derive(Deserialize)]
struct CreatedTask {
    id: String,
}

impl Tools {
    pub(super) fn note_calls(&mut self, line: &Line, offset: u64) {
        for block in line.calls() {
            if let (Some(call), Some(action)) = (&block.id, Action::of(block, line)) {
                push_bounded(
                    &mut self.unanswered,
                    (Bookmark { call: call.clone(), offset }, action),
                );
            }
        }
    }

    /// Whether `line` answers a call that is still unanswered.
    pub(super) fn awaits(&self, line: &Line) -> bool {
        line.results().any(|block| self.answered_by(block).is_some())
    }

    /// Takes the first call that `line`, parsed from `bytes`, answers, and says what it changed.
    pub(super) fn settle_one(&mut self, line: &Line, bytes: &[u8]) -> Option<Event> {
        let (index, result) =
            line.results().find_map(|block| Some((self.answered_by(block)?, block)))?;
        let (bookmark, action) = self.unanswered.remove(index)?;
        if result.is_error == Some(true) {
            return action.failed(result.output()?);
        }
        Some(match action {
            Action::Run(command) => Event::Ran { command, failure: None },
            Action::Ask => Event::Answered(answers(bytes)?),
            Action::ProposePlan => return None,
            Action::ChangeFile(path) => Event::FileChanged(path),
            Action::ReplaceTodos(todos) => Event::Todos(
                todos
                    .into_iter()
                    .filter(|todo| !is_over(&todo.status))
                    .map(|todo| todo.content)
                    .collect(),
            ),
            Action::ChangeTask(input) => {
                self.change_task(input, bookmark, bytes)?;
                Event::Todos(self.tasks.iter().map(|task| task.subject.clone()).collect())
            }
        })
    }

    pub(super) fn bookmarks(&self) -> Bookmarks {
        Bookmarks {
            unanswered: self.unanswered.iter().map(|(bookmark, _)| bookmark.clone()).collect(),
            tasks: self.tasks.iter().map(|task| (task.id.clone(), task.named_by.clone())).collect(),
        }
    }

    pub(super) fn restore(bookmarks: &Bookmarks, lines: &mut Lines) -> io::Result<Self> {
        let mut tools = Self::default();
        for bookmark in &bookmarks.unanswered {
            tools
                .unanswered
                .extend(bookmark.action(lines)?.map(|action| (bookmark.clone(), action)));
        }
        for (id, named_by) in &bookmarks.tasks {
            if let Some(Action::ChangeTask(TaskInput { subject: Some(subject), .. })) =
                named_by.action(lines)?
            {
                tools.tasks.push_back(Task { id: id.clone(), subject, named_by: named_by.clone() });
            }
        }
        Ok(tools)
    }

    fn answered_by(&self, block: &Block) -> Option<usize> {
        let call = block.tool_use_id.as_ref()?;
        self.unanswered.iter().position(|(bookmark, _)| bookmark.call == *call)
    }

    /// `None` if the list is as it was.
    fn change_task(&mut self, input: TaskInput, named_by: Bookmark, result: &[u8]) -> Option<()> {
        let Some(id) = input.task_id else {
            let id = json::from_slice::<Recorded<Created>>(result).ok()?.tool_use_result.task.id;
            self.tasks.retain(|task| task.id != id);
            push_bounded(&mut self.tasks, Task { id, subject: input.subject?, named_by });
            return Some(());
        };
        let index = self.tasks.iter().position(|task| task.id == id)?;
        if input.status.as_deref().is_some_and(is_over) {
            self.tasks.remove(index);
        } else {
            self.tasks[index] = Task { id, subject: input.subject?, named_by };
        }
        Some(())
    }
}

impl Action {
    fn of(block: &Block, line: &Line) -> Option<Self> {
        let input = block.input?.get();
        match block.name.as_deref()? {
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => serde_json::from_str(input)
                .map(|FileInput { file_path }| Self::ChangeFile(file_path))
                .ok(),
            // A subagent's list is about its own brief, not the session's work.
            _ if line.in_subagent() => None,
            "TodoWrite" => serde_json::from_str(input)
                .map(|TodosInput { todos }| Self::ReplaceTodos(todos))
                .ok(),
            "TaskCreate" | "TaskUpdate" => serde_json::from_str(input).map(Self::ChangeTask).ok(),
            "Bash" => {
                serde_json::from_str(input).map(|CommandInput { command }| Self::Run(command)).ok()
            }
            "AskUserQuestion" => Some(Self::Ask),
            "ExitPlanMode" => Some(Self::ProposePlan),
            _ => None,
        }
    }

    /// Only the client's own tools are known here, as a server could word its error like a refusal.
    fn failed(self, output: String) -> Option<Event> {
        if let Some(refusal) = output.strip_prefix(REFUSED) {
            let words = refusal.split_once(REFUSAL_WORDS)?.1;
            let words = typed_text(words).filter(|words| !words.starts_with(CLARIFICATION))?;
            return Some(Event::Answered(vec![Answer { question: None, words: words.into() }]));
        }
        let Self::Run(command) = self else { return None };
        output.starts_with(FAILED).then_some(Event::Ran { command, failure: Some(output) })
    }
}

impl Bookmark {
    fn action(&self, lines: &mut Lines) -> io::Result<Option<Action>> {
        lines.seek(self.offset)?;
        let text = json::mend(lines.peek()?.unwrap_or_default());
        Ok(Line::parse(&text).and_then(|line| {
            let block = line.calls().find(|block| block.id.as_ref() == Some(&self.call))?;
            Action::of(block, &line)
        }))
    }
}

fn answers(line: &[u8]) -> Option<Vec<Answer>> {
    let Answers { answers } = json::from_slice::<Recorded<_>>(line).ok()?.tool_use_result;
    let answer = |(question, words): (String, Value)| {
        Some(Answer { question: Some(question), words: words.as_str()?.to_owned() })
    };
    Some(answers.into_iter().filter_map(answer).collect())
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
