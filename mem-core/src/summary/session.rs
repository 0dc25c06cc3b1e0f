//! All that a stored summary says, of which a [`Summary`] is one task and the lists.

use serde::Deserialize;

use super::Summary;
use super::format::MORE;
use super::goal::has_task;
use crate::language::{clip, ends_in_question_mark};
use crate::{Kind, Memory};

/// In Latin letters: about two tasks.
const GIST_SIZE: usize = 180;
/// Quotations give a fair account of a session with this many tasks.
const MAX_QUOTED_TASKS: usize = 2;

/// A session's tasks, how each ended, and what is left. A model's review is read into one from
/// `{"tasks": [{"task": "…", "outcome": "…"}], "left": ["…"]}`.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct SessionSummary {
    /// In the order in which they were asked for.
    pub(crate) tasks: Vec<Task>,
    #[serde(skip)]
    pub(crate) decided: Vec<String>,
    #[serde(skip)]
    pub(crate) changed: Vec<String>,
    pub(crate) left: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct Task {
    /// Empty for work that began before the person asked for anything, as from an approved plan.
    #[serde(rename = "task")]
    pub(crate) asked: String,
    pub(crate) outcome: String,
    /// Whether the outcome is a sentence of a reply, and not a reviewer's wording.
    #[serde(skip)]
    pub(crate) is_quoted: bool,
}

impl SessionSummary {
    /// Whether it has no task and nothing left.
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.left.is_empty()
    }

    /// What `memory` says, if it is a session's summary in mem's wording.
    pub(crate) fn of(memory: &Memory) -> Option<Self> {
        (memory.kind == Kind::Summary).then(|| Self::parse(&memory.text))?
    }

    /// Keeps the tasks, outcomes and items left to do that pass. An outcome tends to say its task
    /// again in other words, so it goes with it.
    pub(crate) fn retain_work(&mut self, passes: impl Fn(&str) -> bool) {
        self.tasks.retain(|task| passes(&task.asked));
        for task in self.tasks.iter_mut().filter(|task| !passes(&task.outcome)) {
            task.outcome.clear();
        }
        self.left.retain(|item| passes(item));
    }

    /// With only the first task and the latest two, which say where the session stopped. `None` if
    /// that would leave out one task at most.
    pub(crate) fn abridged(mut self) -> Option<Self> {
        let latest = self.tasks.len().checked_sub(2).filter(|&latest| latest > 2)?;
        self.tasks.splice(1..latest, [Task::new(MORE)]);
        Some(self)
    }

    /// Whether it is only quotations from a long session. Those find the session in a search, but
    /// tell a newcomer little: a message's opening is seldom its task, nor a reply's its outcome.
    pub(crate) fn is_scraps(&self) -> bool {
        let is_reviewed = self.tasks.iter().any(|it| !it.outcome.is_empty() && !it.is_quoted);
        !is_reviewed && self.tasks.len() > MAX_QUOTED_TASKS
    }

    /// What the session was about, short enough to embed for hundreds of sessions in one scan.
    /// The rest is found by its keywords.
    pub(crate) fn gist(&self) -> Option<String> {
        let tasks = self.tasks.iter().filter(|task| task.asked != MORE);
        let named =
            tasks.map(|task| if task.asked.is_empty() { &*task.outcome } else { &task.asked });
        Some(clip(&Vec::from_iter(named).join("\n"), GIST_SIZE)).filter(|gist| !gist.is_empty())
    }
}

impl Task {
    pub(crate) fn new(asked: impl Into<String>) -> Self {
        Self { asked: asked.into(), ..Self::default() }
    }
}

impl From<Summary> for SessionSummary {
    fn from(Summary { goal, decided, changed, left }: Summary) -> Self {
        let tasks = Vec::from_iter((!goal.is_empty()).then(|| Task::new(goal)));
        Self { tasks, decided, changed, left }
    }
}

impl From<SessionSummary> for Summary {
    fn from(SessionSummary { tasks, decided, changed, left }: SessionSummary) -> Self {
        let asked = tasks.into_iter().map(|task| task.asked);
        // An opening question is the goal only if no order follows.
        let is_question = |asked: &String| ends_in_question_mark(asked) && !has_task(asked);
        let goal = asked.filter(|asked| !asked.is_empty() && asked != MORE).min_by_key(is_question);
        Self { goal: goal.unwrap_or_default(), decided, changed, left }
    }
}
