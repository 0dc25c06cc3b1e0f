//! The tasks of a session, each with its outcome and its files.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{Passage, PassageKind, Session};
use crate::language::clip;
use crate::summary::{goal, is_aside, is_brief, outcome};
use crate::{Context, one_line};

/// In Latin letters.
const ASKED_SIZE: usize = 160;
const OUTCOME_SIZE: usize = 280;

/// One day's work on one thing that was asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Task {
    /// The numbers of its turns, of which there is at least one.
    pub turns: Vec<u32>,
    /// When it began.
    pub at: Timestamp,
    /// What was asked for. Empty if the history does not have that.
    pub asked: String,
    /// How it ended, in the model's words.
    pub outcome: Option<String>,
    /// The files that were changed for it.
    pub files: Vec<String>,
}

/// What was done in one session.
#[derive(Debug, Clone)]
pub struct SessionLog {
    /// The session.
    pub session: Session,
    /// In order.
    pub tasks: Vec<Task>,
}

impl SessionLog {
    /// From the session's `passages`, which are in order. A task that came to nothing is left out.
    pub fn new(cx: &Context, session: Session, passages: &[Passage]) -> Self {
        let mut tasks = Vec::new();
        for turn in passages.chunk_by(|one, next| one.turn == next.turn) {
            follow(cx, &mut tasks, turn);
        }
        tasks.retain(|task| task.outcome.is_some() || !task.files.is_empty());
        Self { session, tasks }
    }

    /// Keeps the `most` tasks that took the most work, in order.
    pub fn keep_main_tasks(&mut self, most: usize) {
        self.tasks.sort_by_key(|task| Reverse((task.files.len(), task.turns.len())));
        self.tasks.truncate(most);
        self.tasks.sort_by_key(|task| task.turns[0]);
    }

    /// Its tasks, their outcomes and their files, in the shape of a search's result.
    pub fn passages(&self) -> Vec<Passage> {
        let parts = self.tasks.iter().flat_map(|task| {
            let texts = [
                (PassageKind::Typed, task.asked.clone()),
                (PassageKind::Reply, task.outcome.clone().unwrap_or_default()),
                (PassageKind::File, some_files(&task.files, 400)),
            ];
            let (turn, at) = (task.turns[0], task.at);
            texts.map(|(kind, text)| Passage { turn, kind, text, at, exit: None })
        });
        parts.filter(|passage| !passage.text.is_empty()).collect()
    }
}

/// As many of `files` as fit in `size` bytes, and how many more there are.
pub fn some_files(files: &[String], size: usize) -> String {
    let sizes = files.iter().scan(0, |used, file| {
        *used += file.len() + 2;
        Some(*used)
    });
    let (shown, more) =
        files.split_at(sizes.filter(|&used| used <= size).count().max(1).min(files.len()));
    let shown = clip(&one_line(&shown.join(", ")), size);
    if more.is_empty() { shown } else { format!("{shown} and {} more", more.len()) }
}

/// Adds a turn to the last task, or begins one with it.
fn follow(cx: &Context, tasks: &mut Vec<Task>, turn: &[Passage]) {
    let of_kind = |kind| turn.iter().filter(move |passage| passage.kind == kind);
    let typed = whole(turn, of_kind(PassageKind::Typed).next());
    let files = Vec::from_iter(of_kind(PassageKind::File).map(|file| &file.text));
    let title = || {
        let mut lines = of_kind(PassageKind::Plan).next()?.text.lines();
        lines.find_map(|line| line.strip_prefix("# ")).map(str::to_owned)
    };
    let asked = goal(&typed, &[]).or_else(title);
    // "Commit this" and "why?" belong to the task before them, and say less of how it ended.
    let is_minor = files.is_empty() && asked.as_deref().map_or(is_aside(&typed), is_brief);
    let asked = asked.filter(|_| !is_minor || tasks.is_empty());
    let at = turn[0].at;
    let last = tasks.last();
    if asked.is_some() || last.is_none_or(|last| cx.date(last.at) != cx.date(at)) {
        let asked = asked.map(|asked| clip(&one_line(&asked), ASKED_SIZE));
        let asked = asked.or_else(|| Some(last?.asked.clone())).unwrap_or_default();
        tasks.push(Task { turns: Vec::new(), at, asked, outcome: None, files: Vec::new() });
    }
    let Some(task) = tasks.last_mut() else { return };
    task.turns.push(turn[0].turn);
    for file in files {
        task.files.extend((!task.files.contains(file)).then(|| file.clone()));
    }
    // What the model said before its last call is a step on the way.
    let closing = turn.last().filter(|last| last.kind == PassageKind::Reply);
    let is_work = turn.iter().any(|it| matches!(it.kind, PassageKind::Command | PassageKind::File));
    if let Some(said) =
        outcome(&whole(turn, closing)).filter(|_| (is_work && !is_minor) || task.outcome.is_none())
    {
        task.outcome = Some(clip(&one_line(&without_links(&said)), OUTCOME_SIZE));
    }
}

/// The message of which `piece` is a passage.
fn whole(turn: &[Passage], piece: Option<&Passage>) -> String {
    let is_part = |it: &&Passage| piece.is_some_and(|piece| piece.is_of_same_message(it));
    Vec::from_iter(turn.iter().filter(is_part).map(|it| &*it.text)).join("\n")
}

/// `text` with each Markdown link as its words, since an address would fill the line.
fn without_links(text: &str) -> String {
    let split = |text| {
        let (start, rest) = str::split_once(text, "](")?;
        let (before, words) = start.rsplit_once('[')?;
        // `handlers[0](event)` is code.
        let is_link = !before.ends_with(|c: char| c.is_ascii_alphanumeric());
        is_link.then_some((before, words, rest.split_once(')')?.1))
    };
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, words, after)) = split(rest) {
        plain.extend([before, words]);
        rest = after;
    }
    plain + rest
}
