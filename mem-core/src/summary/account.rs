//! All that a stored summary says, of which a [`Summary`] is one task and the lists.

use serde::Deserialize;

use super::Summary;
use super::wording::MORE;
use crate::capture::has_task;

/// A session's tasks, how each ended, and what is left. A model's review is read into one from
/// `{"tasks": [{"task": "…", "outcome": "…"}], "left": ["…"]}`.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Account {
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

impl Account {
    /// Whether it has no task and nothing left.
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty() && self.left.is_empty()
    }

    /// With only the first task and the latest two, which say where the session stopped.
    pub(crate) fn abridged(mut self) -> Self {
        let latest = self.tasks.len().saturating_sub(2);
        if latest > 2 {
            self.tasks.splice(1..latest, [Task::new(MORE)]);
        }
        self
    }
}

impl Task {
    pub(crate) fn new(asked: impl Into<String>) -> Self {
        Self { asked: asked.into(), ..Self::default() }
    }
}

impl From<Summary> for Account {
    fn from(Summary { goal, decided, changed, left }: Summary) -> Self {
        let tasks = Vec::from_iter((!goal.is_empty()).then(|| Task::new(goal)));
        Self { tasks, decided, changed, left }
    }
}

impl From<Account> for Summary {
    fn from(Account { tasks, decided, changed, left }: Account) -> Self {
        let asked = tasks.into_iter().map(|task| task.asked);
        // An opening question is the goal only if no order follows.
        let is_question = |asked: &String| asked.ends_with(['?', '？']) && !has_task(asked);
        let goal = asked.filter(|asked| !asked.is_empty() && asked != MORE).min_by_key(is_question);
        Self { goal: goal.unwrap_or_default(), decided, changed, left }
    }
}
