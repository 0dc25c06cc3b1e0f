//! Building a summary from what happens in a session, with no LLM.

use super::wording::MORE;
use super::{Quote, Summary};
use crate::capture::{Statement, goal, has_task, is_aside, next_steps};

/// More files than a summary has room for.
const MAX_FILES: usize = 16;
/// A longer path is cut to its folder and name.
const MAX_PATH_CHARS: usize = 32;
/// From this many exchanges on a goal, a session is a discussion even if nothing came of it.
const MIN_TURNS: usize = 3;

/// Follows a session as it goes on, and keeps only what its summary needs.
///
/// Every text that it is given must be redacted already, since cutting one can hide a secret from the write gate.
#[derive(Debug, Clone, Default)]
pub struct Recap {
    summary: Summary,
    /// Whether the session has a summary already.
    is_continued: bool,
    has_todos: bool,
    /// Whether the current turn leaves the work where it was.
    is_aside: bool,
    turns: usize,
}

impl Recap {
    /// Goes on from the session's stored summary. `has_todos` is what [`Recap::has_todos`] said last.
    pub fn continuing(summary: Summary, has_todos: bool) -> Self {
        Self { summary, is_continued: true, has_todos, ..Self::default() }
    }

    /// The person typed `message`, of which the statements `kept` became memories.
    pub fn typed(&mut self, message: &str, kept: &[Statement]) {
        let Summary { goal: current, changed, .. } = &mut self.summary;
        // An opening question is the goal only if no task follows before the work begins.
        let is_tentative = current.ends_with(['?', '？'])
            && !has_task(current)
            && changed.is_empty()
            && !self.is_continued;
        if (current.is_empty() || (is_tentative && has_task(message)))
            && let Some(goal) = goal(message, kept)
        {
            *current = goal;
        }
        self.turns += usize::from(!current.is_empty());
        self.is_aside = is_aside(message);
    }

    /// The model ended a turn with `reply`.
    pub fn replied(&mut self, reply: &str) {
        let steps = next_steps(reply);
        let says_nothing_new = self.is_aside && steps.is_empty();
        if !self.has_todos && !says_nothing_new {
            self.summary.left = steps;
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
        self.is_aside = false;
    }

    /// The model's todo list now has these `open` items.
    pub fn listed(&mut self, open: Vec<String>) {
        self.has_todos = !open.is_empty();
        self.summary.left = open;
    }

    /// Whether what is left comes from a todo list, which no reply overrules.
    pub fn has_todos(&self) -> bool {
        self.has_todos
    }

    /// The summary with `decided` first among its decisions; `None` for a trivial session.
    pub(crate) fn finish(&self, mut decided: Vec<String>) -> Option<Summary> {
        let quotes: Vec<Quote> = decided.iter().map(|text| Quote::of(text)).collect();
        let is_other = |item: &&String| *item != MORE && !quotes.iter().any(|one| one.is_in(item));
        decided.extend(self.summary.decided.iter().filter(is_other).cloned());
        let summary = Summary { decided, ..self.summary.clone() };
        let led_somewhere =
            !summary.decided.is_empty() || !summary.left.is_empty() || self.turns >= MIN_TURNS;
        let matters = self.is_continued
            || self.has_todos
            || !summary.changed.is_empty()
            || (!summary.goal.is_empty() && led_somewhere);
        matters.then_some(summary)
    }
}
