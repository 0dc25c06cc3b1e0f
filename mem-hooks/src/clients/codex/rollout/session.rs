//! What each line means, given the lines of its turn before it.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::calls::{Calls, Outcome, command_line, ran};
use super::header::Header;
use super::line::{Item, Record, TurnStart, text_of};
use crate::clients::codex::typed::{Message, is_document};
use crate::transcript::Activity;

/// An older fork starts with a copy of its parent's lines, all written at once: 0.2 s for 320, as measured.
const COPY_GAP: SignedDuration = SignedDuration::from_secs(1);
/// How the ids of the turns start that the client took over from another client's sessions.
const IMPORTED: &str = "external-import-turn-";

pub(super) struct Session {
    pub(super) header: Header,
    pub(super) cwd: PathBuf,
    pub(super) is_scripted: bool,
    is_imported: bool,
    /// The time of the last line, while the lines are a copy.
    copied_at: Option<Timestamp>,
    calls: Calls,
}

/// What a line tells.
pub(super) enum News {
    Activities(Vec<Activity>),
    /// A turn starts, which nothing before it bears on.
    Turn,
    /// The subagents with these ids have finished.
    Finished(Vec<String>),
}

impl Session {
    pub(super) fn new(header: Header) -> Self {
        let (cwd, is_scripted) = (header.cwd.clone(), header.is_scripted(None));
        Self {
            header,
            cwd,
            is_scripted,
            is_imported: false,
            copied_at: None,
            calls: Calls::default(),
        }
    }

    pub(super) fn hear(&mut self, record: Record, at: Timestamp) -> Option<News> {
        if self.is_copy(&record, at) {
            return None;
        }
        match record {
            Record::TaskStarted(start) => Some(self.start_turn(&start)),
            _ if self.is_imported => None,
            Record::Folder(cwd) => {
                self.cwd = cwd;
                None
            }
            // `/review` shows its subagent's brief here.
            Record::ItemCompleted { thread_id: Some(id), .. } if id != self.header.id => None,
            Record::ItemCompleted { item, .. } => self.item(item),
            Record::UserMessage { message } => self.said(&message),
            Record::AgentMessage { message } => reply(&message),
            Record::Message { role, content } if self.header.cwd.as_os_str().is_empty() => {
                self.plain_message(&role, &text_of(content))
            }
            Record::PatchApplyEnd { call_id, success, changes } => {
                self.calls.forget(&call_id);
                success.then(|| changed(changes.files()))
            }
            Record::FunctionCall { call_id, name, arguments } => {
                match self.header.has_items() {
                    true => self.calls.note_talk(call_id, &name, &arguments),
                    false => self.calls.note(call_id, &name, &arguments, &self.cwd),
                }
                None
            }
            Record::FunctionCallOutput { call_id, output } => {
                Some(match self.calls.settle(&call_id, &output)? {
                    Outcome::Activities(activities) => News::Activities(activities),
                    Outcome::Agents(states) => finished(&states),
                })
            }
            Record::Thread(_) | Record::Message { .. } | Record::Other => None,
        }
    }

    pub(super) fn is_copying(&self) -> bool {
        self.copied_at.is_some()
    }

    /// A copy opens with the parent's header. It has new times, so only its pace or a newer id ends it.
    fn is_copy(&mut self, record: &Record, at: Timestamp) -> bool {
        let own = &self.header.id;
        let is_copy = match record {
            Record::Thread(id) if id != own => {
                self.header.forked_from_id.get_or_insert_with(|| id.clone());
                !self.header.is_of_subagent()
            }
            Record::TaskStarted(start) if is_later(&start.turn_id, own) => false,
            _ => self.copied_at.is_some_and(|last| at.duration_since(last) < COPY_GAP),
        };
        self.copied_at = is_copy.then_some(at);
        is_copy
    }

    fn start_turn(&mut self, start: &TurnStart) -> News {
        self.is_scripted = self.header.is_scripted(start.trigger_of(&start.turn_id).as_deref());
        self.is_imported = start.turn_id.starts_with(IMPORTED);
        (self.cwd, self.calls) = (self.header.cwd.clone(), Calls::default());
        News::Turn
    }

    fn item(&self, item: Item) -> Option<News> {
        match item {
            Item::UserMessage { content } => self.said(&text_of(content)),
            Item::AgentMessage { content } => reply(&text_of(content)),
            Item::Plan { text } => reply(&text),
            // The other sources are the person's `!`, and a look at a command that is running.
            Item::CommandExecution {
                command,
                cwd,
                source,
                status,
                exit_code,
                aggregated_output,
                ..
            } if matches!(&*source, "agent" | "unified_exec_startup") && status != "declined" => {
                let output = aggregated_output.unwrap_or_default();
                one(ran(command_line(command), folder(&cwd), exit_code?, &output))
            }
            Item::FileChange { status, changes } if status == "completed" => {
                Some(changed(changes.files()))
            }
            Item::SubAgentActivity { kind, agent_thread_id } if kind == "completed" => {
                Some(News::Finished(vec![agent_thread_id]))
            }
            Item::CollabAgentToolCall { tool, agents_states } if tool == "wait" => {
                Some(finished(&agents_states))
            }
            _ => None,
        }
    }

    fn said(&self, message: &str) -> Option<News> {
        one(match Message::of(message) {
            Message::Typed(text) if !self.header.has_items() && is_document(text) => {
                Activity::Planned(text.into())
            }
            Message::Typed(text) => Activity::Typed(text.into()),
            Message::Plan(plan) => Activity::Planned(plan.into()),
            Message::Answers(responses) => Activity::Responded(responses),
            Message::MachineMade => return None,
        })
    }

    /// In the first format, only what the client tells the model names the folder.
    fn plain_message(&mut self, role: &str, text: &str) -> Option<News> {
        if let Some(context) = text.strip_prefix("<environment_context>") {
            let labels = ["<cwd>", "Current working directory: "];
            let (_, rest) = labels.iter().find_map(|label| context.split_once(label))?;
            self.cwd = rest.split(['<', '\n']).next()?.into();
        }
        match role {
            "user" => self.said(text),
            "assistant" => reply(text),
            _ => None,
        }
    }
}

fn one(activity: Activity) -> Option<News> {
    Some(News::Activities(vec![activity]))
}

fn reply(text: &str) -> Option<News> {
    one(Activity::Reply(Some(text.trim()).filter(|text| !text.is_empty())?.into()))
}

fn changed(files: impl Iterator<Item = PathBuf>) -> News {
    News::Activities(files.map(Activity::FileChanged).collect())
}

fn finished(states: &Value) -> News {
    let states = states.as_object().into_iter().flatten();
    let done = states.filter(|(_, state)| state.get("completed").is_some());
    News::Finished(done.map(|(id, _)| id.clone()).collect())
}

/// UUIDs of version 7 sort by their times.
fn is_later(id: &str, other: &str) -> bool {
    [id, other].iter().all(|id| id.as_bytes().get(14) == Some(&b'7')) && id > other
}

/// From a path, or a `file:` URL.
fn folder(cwd: &str) -> PathBuf {
    let Some(path) = cwd.strip_prefix("file://") else { return cwd.into() };
    let on_drive = path.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":"));
    percent_decode_str(on_drive.unwrap_or(path)).decode_utf8_lossy().as_ref().into()
}
