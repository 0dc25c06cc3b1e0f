//! The review as a person meets it: the question for each problem, and what each key does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use mem_core::{Concern, Edit, Memory, Problem, Project, Resolution, Scopes};

use crate::app::App;

pub(crate) struct Choice {
    pub(crate) key: char,
    pub(crate) label: &'static str,
    pub(crate) action: ReviewAction,
}

/// All but `Resolve` change the first memory, and then keep it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReviewAction {
    Resolve(Resolution),
    Pin,
    Edit,
    Topic,
}

/// What needs a person in this project and the global scope, or everywhere.
pub(crate) fn pending(app: &App, all_projects: bool) -> Result<Vec<Concern>> {
    let mut roots = HashMap::new();
    for known in app.home.engine.projects()? {
        let root = known.paths().map(PathBuf::from).find(|path| path.is_dir());
        roots.extend(root.map(|root| (known.project.id, root)));
    }
    roots.insert(app.place.project.id.clone(), app.place.root.clone());
    // Of a project that is not on this machine, nothing can be said to be gone.
    let is_gone = |project: &Project, path: &str| {
        let lacks_it = |root: &PathBuf| !root.join(path).exists() && !has_file_named(root, path);
        roots.get(&project.id).is_some_and(lacks_it)
    };
    let scopes = if all_projects { Scopes::All } else { app.cx.scopes() };
    Ok(app.home.engine.review(&scopes, is_gone)?)
}

/// A binding with no `/` stands for a file of that name in any folder.
fn has_file_named(root: &Path, name: &str) -> bool {
    !name.contains('/')
        && ignore::Walk::new(root).flatten().take(50_000).any(|entry| entry.file_name() == name)
}

/// Whether `concern` is about a teammate's memory that the person has yet to accept.
pub(crate) fn has_unaccepted(concern: &Concern) -> bool {
    concern.memories.iter().any(Memory::is_unaccepted)
}

/// `concern` with its memories as they are now; `None` if one is no longer active.
pub(crate) fn refreshed(app: &App, concern: &Concern) -> Option<Concern> {
    let mut concern = concern.clone();
    for memory in &mut concern.memories {
        *memory = app.home.engine.get(&memory.id).ok().filter(Memory::is_active)?;
    }
    Some(concern)
}

pub(crate) fn question(problem: Problem) -> &'static str {
    match problem {
        Problem::Replacement => "A model or a teammate wants to replace something of yours.",
        Problem::Conflict => "These two may contradict each other.",
        Problem::Duplicate => "These two may say the same.",
        Problem::Unconfirmed => "A model saved this. Is it right?",
        Problem::Shared => "A teammate shared this. Accept it, so that it can pause tool calls?",
        Problem::Repeated => "You have said this in several sessions. Make it a rule?",
        Problem::Doubtful => "mem learned this unasked. Is it meant to last?",
        Problem::Stale => "The files that this is about are gone.",
        Problem::Overlong => "This is long enough to crowd out others.",
        _ => "Does this still hold?",
    }
}

pub(crate) fn choices(concern: &Concern) -> Vec<Choice> {
    use Resolution::{Archive, Keep, Merge};
    use ReviewAction::{Edit, Pin, Resolve, Topic};
    let usual =
        [('k', "keep", Resolve(Keep)), ('a', "archive", Resolve(Archive)), ('e', "edit", Edit)];
    let table: &[_] = match concern.problem {
        _ if concern.memories.len() > 1 => &[
            ('k', "keep both", Resolve(Keep)),
            ('m', "merge: new replaces old", Resolve(Merge)),
            ('a', "archive new", Resolve(Archive)),
            ('e', "edit new", Edit),
        ],
        Problem::Repeated => &[&[('p', "pin as a rule", Pin)], &usual[..]].concat(),
        Problem::Shared => &[
            ('k', "accept", Resolve(Keep)),
            ('a', "archive for me", Resolve(Archive)),
            ('e', "edit for the team", Edit),
        ],
        _ => &usual,
    };
    let all = table.iter().chain(&[('t', "topic", Topic)]);
    all.map(|&(key, label, action)| Choice { key, label, action }).collect()
}

/// Records `action`. For `Edit` the caller has reworded the memory, and for `Topic` it gives the topic.
pub(crate) fn settle(
    app: &mut App,
    concern: &Concern,
    action: ReviewAction,
    topic: &str,
) -> Result<()> {
    app.cx.now = jiff::Timestamp::now();
    let mut edit = Edit::default();
    edit.pinned = (action == ReviewAction::Pin).then_some(true);
    edit.topics = (!topic.is_empty()).then(|| vec![topic.to_owned()]);
    app.revise(&concern.memories[..1], &edit)?;
    let resolution =
        if let ReviewAction::Resolve(resolution) = action { resolution } else { Resolution::Keep };
    Ok(app.home.engine.settle(&app.cx, concern, resolution)?)
}
