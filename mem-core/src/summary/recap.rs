//! Building a summary from what happens in a session, with no LLM.

use serde::{Deserialize, Serialize};

use super::format::{MAX_TASKS, MORE};
use super::goal::{goal, is_aside, is_brief};
use super::next_steps::next_steps;
use super::outcome::outcome;
use super::session::Task;
use super::{QuotedText, SessionSummary, Summary};
use crate::capture::{Statement, is_off_the_record};

/// More files than a summary has room for.
const MAX_FILES: usize = 16;
/// A longer path is cut to its folder and name.
const MAX_PATH_CHARS: usize = 32;
/// From this many answers on a task, a session is a discussion even if nothing came of it.
const MIN_ANSWERS: usize = 3;

/// Follows a session as it goes on, and keeps only what its summary needs.
///
/// Every text that it is given must be redacted already, since cutting one can hide a secret from the write gate.
#[derive(Debug, Clone, Default)]
pub struct Recap {
    summary: SessionSummary,
    /// Whether the session has a summary already.
    is_continued: bool,
    state: RecapState,
    answers: usize,
}

/// What a [`Recap`] knows that its summary does not say. It holds none of the conversation's text.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RecapState {
    has_todos: bool,
    /// Whether the current turn leaves the work where it was.
    is_aside: bool,
    /// Whether its reply is about something other than the latest task.
    is_off_task: bool,
    /// Whether the person has said something private, which the model may repeat at any time.
    is_private: bool,
}

impl Recap {
    /// Goes on from the session's stored summary. `has_todos` is what [`Recap::has_todos`] said last.
    pub fn continuing(summary: Summary, has_todos: bool) -> Self {
        Self::resuming(Some(summary.into()), RecapState { has_todos, ..RecapState::default() })
    }

    /// Goes on from the session's `stored` summary, if it has one, and the last [`Recap::state`].
    #[doc(hidden)]
    pub fn resuming(stored: Option<SessionSummary>, state: RecapState) -> Self {
        let is_continued = stored.is_some();
        Self { summary: stored.unwrap_or_default(), is_continued, state, answers: 0 }
    }

    /// The person typed `message`, of which the statements `kept` became memories.
    pub fn typed(&mut self, message: &str, kept: &[Statement]) {
        let goal = goal(message, kept);
        self.state.is_private |= is_off_the_record(message);
        self.state.is_aside = is_aside(message);
        // A reply says a new memory again in its own words, which erasing the memory would miss.
        self.state.is_off_task = !kept.is_empty() || (goal.is_none() && self.state.is_aside);
        if let Some(goal) = goal {
            self.begin(goal);
        }
    }

    fn begin(&mut self, asked: String) {
        let tasks = &mut self.summary.tasks;
        if tasks.last().is_some_and(|last| last.asked == asked) {
            return;
        }
        // Where not all fit, "commit this" goes before a task that says what was done.
        let is_minor = |task: &Task| task.asked != MORE && is_brief(&task.asked);
        if tasks.len() >= MAX_TASKS
            && let Some(at) = tasks[1..].iter().position(is_minor)
        {
            tasks.remove(1 + at);
        }
        tasks.push(Task::new(asked));
    }

    /// The person marked words as private, so none of the model's are kept from here on.
    #[doc(hidden)]
    pub fn confided(&mut self) {
        self.state.is_private = true;
    }

    /// The model ended a turn with `reply`.
    pub fn replied(&mut self, reply: &str) {
        let RecapState { has_todos, is_aside, is_off_task, is_private } = self.state;
        let steps = if is_private { Vec::new() } else { next_steps(reply) };
        let says_nothing_new = is_aside && steps.is_empty();
        if !has_todos && !says_nothing_new {
            self.summary.left = steps;
        }
        let Some(outcome) = outcome(reply) else { return };
        let SessionSummary { tasks, changed, .. } = &mut self.summary;
        self.answers += usize::from(!tasks.is_empty());
        if is_off_task || is_private {
            return;
        }
        if tasks.is_empty() && !changed.is_empty() {
            tasks.push(Task::default());
        }
        if let Some(task) = tasks.last_mut() {
            (task.outcome, task.is_quoted) = (outcome, true);
        }
    }

    /// The file at `path`, relative to the project, was changed.
    pub fn changed(&mut self, path: &str) {
        let cut = path.rmatch_indices('/').nth(1).filter(|_| path.chars().count() > MAX_PATH_CHARS);
        let name = cut.map_or(path, |(at, _)| &path[at + 1..]);
        let changed = &mut self.summary.changed;
        if changed.len() < MAX_FILES && !changed.iter().any(|known| known == name) {
            changed.push(name.to_owned());
        }
        self.state.is_aside = false;
        // What was said of the task before this change may no longer be so.
        if let Some(task) = self.summary.tasks.last_mut().filter(|_| !self.state.is_off_task) {
            task.outcome.clear();
        }
    }

    /// The model's todo list now has these `open` items.
    pub fn listed(&mut self, mut open: Vec<String>) {
        if self.state.is_private {
            open.retain(|item| self.summary.left.contains(item));
        }
        self.state.has_todos = !open.is_empty();
        self.summary.left = open;
    }

    /// Whether what is left comes from a todo list, which no reply overrules.
    pub fn has_todos(&self) -> bool {
        self.state.has_todos
    }

    /// What [`Recap::resuming`] needs at the next reading.
    #[doc(hidden)]
    pub fn state(&self) -> RecapState {
        self.state
    }

    /// The summary with `decided` first among its decisions; `None` for a trivial session.
    pub(crate) fn finish(&self, mut decided: Vec<String>) -> Option<SessionSummary> {
        let quotes: Vec<QuotedText> = decided.iter().map(|text| QuotedText::of(text)).collect();
        let is_other = |item: &&String| *item != MORE && !quotes.iter().any(|one| one.is_in(item));
        decided.extend(self.summary.decided.iter().filter(is_other).cloned());
        let summary = SessionSummary { decided, ..self.summary.clone() };
        let is_discussion =
            self.answers >= MIN_ANSWERS && summary.tasks.iter().any(|task| !is_brief(&task.asked));
        let led_somewhere =
            !summary.decided.is_empty() || !summary.left.is_empty() || is_discussion;
        let matters = self.is_continued
            || self.state.has_todos
            || !summary.changed.is_empty()
            || (!summary.tasks.is_empty() && led_somewhere);
        matters.then_some(summary)
    }
}
