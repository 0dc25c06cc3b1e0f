//! A summary as text, and back. The stored text is all that is kept between two readings of a session.

use std::fmt;

use super::session::Task;
use super::{SessionSummary, Summary};
use crate::language::{clip_chars, is_chinese};
use crate::one_line;

/// The most characters for what was asked and for its outcome.
const TASK_ROOM: [usize; 2] = [110, 160];
/// The most characters for the decisions, the files and what is left. Few sessions fill all three.
const LIST_ROOM: [usize; 3] = [110, 70, 90];
/// A session with more tasks keeps its first and its latest ones.
pub(super) const MAX_TASKS: usize = 8;
/// Ends an item that was cut, and stands for the items that did not fit.
pub(super) const MORE: &str = "…";
/// Around an outcome that is quoted from a reply.
const MARKS: [char; 2] = ['“', '”'];

struct SummaryLabels {
    /// Before the first task, and before each later one.
    tasks: [&'static str; 2],
    outcome: &'static str,
    lists: [&'static str; 3],
    /// Between the items of each list.
    separators: [&'static str; 3],
    stop: char,
    /// The characters that the tasks before the latest share. A Chinese one costs more tokens.
    shared_room: usize,
}

const ENGLISH: SummaryLabels = SummaryLabels {
    tasks: ["Goal: ", "Then: "],
    outcome: "Outcome: ",
    lists: ["Decided: ", "Changed: ", "Left: "],
    separators: ["; ", ", ", "; "],
    stop: '.',
    shared_room: 1_260,
};
const CHINESE: SummaryLabels = SummaryLabels {
    tasks: ["目标：", "然后："],
    outcome: "结果：",
    lists: ["决定：", "改动：", "待办："],
    separators: ["；", "、", "；"],
    stop: '。',
    shared_room: 630,
};

impl Summary {
    /// Reads a stored summary, of which it keeps one task as the goal; `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        SessionSummary::parse(text).map(Self::from)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        SessionSummary::from(self.clone()).fmt(f)
    }
}

impl SessionSummary {
    /// Reads what [`Display`](fmt::Display) wrote; `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let mut summary = Self::default();
        for line in text.lines() {
            [ENGLISH, CHINESE].iter().find_map(|language| summary.read(line, language))?;
        }
        Some(summary)
    }

    /// `None` if `line` has no label of this language.
    fn read(&mut self, line: &str, language: &SummaryLabels) -> Option<()> {
        let bare = line.strip_suffix(language.stop).unwrap_or(line);
        if let Some(asked) = language.tasks.iter().find_map(|label| bare.strip_prefix(label)) {
            self.tasks.push(Task::new(asked));
        } else if let Some(outcome) = bare.strip_prefix(language.outcome) {
            let quoted = line[language.outcome.len()..]
                .strip_prefix(MARKS[0])
                .and_then(|rest| rest.strip_suffix(MARKS[1]));
            let asked = self.tasks.pop_if(|task| task.outcome.is_empty()).unwrap_or_default().asked;
            let outcome = quoted.unwrap_or(outcome).to_owned();
            self.tasks.push(Task { asked, outcome, is_quoted: quoted.is_some() });
        } else {
            let mut labels = language.lists.iter().enumerate();
            let (at, items) =
                labels.find_map(|(at, label)| Some((at, bare.strip_prefix(label)?)))?;
            *[&mut self.decided, &mut self.changed, &mut self.left][at] =
                items.split(language.separators[at]).map(str::to_owned).collect();
        }
        Some(())
    }

    fn lists(&self) -> [&[String]; 3] {
        [&self.decided, &self.changed, &self.left]
    }

    fn language(&self) -> &'static SummaryLabels {
        let tasks = self.tasks.iter().flat_map(|task| [&task.asked, &task.outcome]);
        let first = tasks.chain(self.lists().into_iter().flatten()).find(|item| !item.is_empty());
        if first.is_some_and(|item| is_chinese(item)) { &CHINESE } else { &ENGLISH }
    }
}

impl fmt::Display for SessionSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let language = self.language();
        let mut lines = language.task_lines(&self.tasks);
        for (at, items) in self.lists().into_iter().enumerate() {
            let items = fit(items, language.separators[at], LIST_ROOM[at]);
            lines.extend(items.map(|items| language.line(language.lists[at], &items)));
        }
        f.write_str(&lines.join("\n"))
    }
}

impl SummaryLabels {
    /// The latest task has the most room, since the next session starts from there.
    fn task_lines(&self, tasks: &[Task]) -> Vec<String> {
        let gap = Task::new(MORE);
        let mut tasks: Vec<&Task> = tasks.iter().collect();
        let count = tasks.iter().filter(|task| ***task != gap).count();
        if count > MAX_TASKS {
            tasks.splice(1..tasks.len() - (MAX_TASKS - 1), [&gap]);
        }
        let whole: usize = TASK_ROOM.iter().sum();
        let share = whole.min(self.shared_room / (count.clamp(2, MAX_TASKS) - 1));
        let mut lines = Vec::new();
        for (at, task) in tasks.iter().enumerate() {
            let share = if at + 1 == tasks.len() { whole } else { share };
            let cut = |text: &str, room: usize| clip_chars(&tidy(text), room * share / whole);
            let (asked, outcome) =
                (cut(&task.asked, TASK_ROOM[0]), cut(&task.outcome, TASK_ROOM[1]));
            if !asked.is_empty() {
                lines.push(self.line(self.tasks[usize::from(!lines.is_empty())], &asked));
            }
            // Further down, an outcome with no task would pass for that of the task before it.
            if !outcome.is_empty() && (at == 0 || !asked.is_empty()) {
                lines.push(match task.is_quoted {
                    true => format!("{}{}{outcome}{}", self.outcome, MARKS[0], MARKS[1]),
                    false => self.line(self.outcome, &outcome),
                });
            }
        }
        lines
    }

    fn line(&self, label: &str, text: &str) -> String {
        let mut line = format!("{label}{text}");
        line.extend((!text.ends_with(['?', '？', '…'])).then_some(self.stop));
        line
    }
}

fn tidy(item: &str) -> String {
    one_line(item).trim_end_matches(['.', '。', '!', '！', ';', '；', ':', '：', ' ']).to_owned()
}

/// The first item, cut if need be, and as many more as fit whole.
fn fit(items: &[String], separator: &str, room: usize) -> Option<String> {
    let inner = if separator.is_ascii() { ", " } else { "，" };
    let tidied = items.iter().map(|item| tidy(item).replace(separator, inner));
    let mut items = tidied.filter(|item| !item.is_empty());
    let mut line = clip_chars(&items.find(|item| item != MORE)?, room);
    for item in items {
        let fits = item != MORE && line.chars().count() + item.chars().count() < room;
        line.push_str(separator);
        line.push_str(if fits { &item } else { MORE });
        if !fits {
            break;
        }
    }
    Some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(items: &[&str]) -> Vec<String> {
        items.iter().map(|&item| item.to_owned()).collect()
    }

    #[test]
    fn the_labels_follow_the_language_of_the_goal() {
        let summary = Summary {
            goal: "给购物车加折扣".into(),
            decided: list(&["金额用分存储", "use zod"]),
            changed: list(&["src/cart.js", "README.md"]),
            left: list(&["补测试"]),
        };
        let text = "目标：给购物车加折扣。\n决定：金额用分存储；use zod。\n改动：src/cart.js、README.md。\n待办：补测试。";
        assert_eq!(summary.to_string(), text);
        assert_eq!(Summary::parse(text), Some(summary));
        assert_eq!(Summary::parse("We talked about carts."), None);
    }

    #[test]
    fn a_long_summary_is_cut_once_and_then_stays_as_it_is() {
        let many = |item: &str| vec![item.to_owned(); 30];
        let summary = Summary {
            goal: "Move the checkout\nLeft: to a queue; ".repeat(20),
            decided: many("retry twice; then give up."),
            changed: many("src/checkout/queue.rs"),
            left: many(&"backfill ".repeat(30)),
        };
        let text = summary.to_string();
        assert!(text.chars().count() < 430 && text.lines().count() == 4, "{text}");
        assert_eq!(Summary::parse(&text).unwrap().to_string(), text);
    }

    #[test]
    fn each_task_has_its_outcome_and_a_quoted_one_is_marked() {
        let text = "Goal: Add gift cards.\nOutcome: Sold at checkout.\nThen: Why is the build slow?\n\
                    Outcome: “The cache was off”\nThen: Turn it on.\nLeft: Refunds.";
        let summary = SessionSummary::parse(text).unwrap();
        let outcomes: Vec<_> =
            summary.tasks.iter().map(|task| (&*task.outcome, task.is_quoted)).collect();
        assert_eq!(
            outcomes,
            [("Sold at checkout", false), ("The cache was off", true), ("", false)]
        );
        assert_eq!(summary.to_string(), text);
        assert_eq!(
            Summary::parse(text).unwrap().to_string(),
            "Goal: Add gift cards.\nLeft: Refunds."
        );
    }

    #[test]
    fn many_tasks_leave_the_first_and_the_latest_however_often_they_are_stored() {
        let task = |number: usize| Task {
            asked: format!("Task {number} {}", "is long ".repeat(30)),
            outcome: "It went well ".repeat(30),
            is_quoted: true,
        };
        let at_once =
            SessionSummary { tasks: (1..=20).map(task).collect(), ..SessionSummary::default() }
                .to_string();
        let in_steps = (1..=20).fold(String::new(), |text, number| {
            let mut summary = SessionSummary::parse(&text).unwrap();
            summary.tasks.push(task(number));
            summary.to_string()
        });
        assert_eq!(in_steps, at_once);
        assert!(
            at_once.starts_with("Goal: Task 1 ") && at_once.contains("Then: …\nThen: Task 14 ")
        );
        assert!(at_once.chars().count() < 1_800, "{at_once}");
    }
}
