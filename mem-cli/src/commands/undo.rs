//! `mem undo`.

use anyhow::{Context as _, Result};
use clap::Args;
use mem_core::{Memory, Undone};
use serde::Serialize;

use crate::app::App;
use crate::view;

/// The most memories that are named of each sort.
const NAMED: usize = 10;

/// Take back the latest save, replacement or import in this project; again to go further back
#[derive(Debug, Args)]
pub(super) struct UndoArgs {
    /// Show what would be taken back, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print a JSON object with the memories that were removed, restored and kept
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct UndoneJson<'a> {
    action: &'a str,
    removed: &'a [Memory],
    restored: &'a [Memory],
    kept: &'a [Memory],
    gone: usize,
}

impl UndoArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let project = &app.place.project;
        let act = app.home.latest_act(&project.id)?.with_context(|| {
            format!(
                "no save or import in {} is left to take back on this machine; `mem archive ID` retires any memory",
                project.name
            )
        })?;
        let undone = app.home.engine.undo(&app.cx, &act.steps, self.dry_run)?;
        if !self.dry_run {
            app.home.state.remove_act(&act)?;
        }
        let action = if act.is_import { "import" } else { "save" };
        if self.json {
            let Undone { removed, restored, kept, gone } = &undone;
            return view::json(&UndoneJson { action, removed, restored, kept, gone: *gone });
        }
        self.report(action, &undone)
    }

    fn report(&self, action: &str, undone: &Undone) -> Result<()> {
        let Undone { removed, restored, kept, gone } = undone;
        let counts = [
            (removed.len(), "removed"),
            (restored.len(), "restored"),
            (kept.len(), "left alone, as changed since"),
            (*gone, "gone already"),
        ];
        let counts = counts.iter().filter(|(number, _)| *number > 0);
        let counts =
            counts.map(|(number, what)| format!("{} {what}", view::count(*number, "memory")));
        let is_moot = removed.is_empty() && restored.is_empty();
        let (verb, labels) = match self.dry_run {
            true => ("Would take back", ["Would remove", "Would restore", "Would leave"]),
            false => ("Took back", ["Removed", "Restored", "Left alone"]),
        };
        let verb = if is_moot { "Nothing to take back of" } else { verb };
        view::line(format!("{verb} the latest {action}: {}.", Vec::from_iter(counts).join("; ")))?;
        for (label, memories) in labels.into_iter().zip([removed, restored, kept]) {
            memories.iter().take(NAMED).try_for_each(|one| view::memory::outcome(label, one))?;
            if memories.len() > NAMED {
                view::line(format!("… and {} more.", memories.len() - NAMED))?;
            }
        }
        match &removed[..] {
            _ if self.dry_run => {}
            [] if is_moot => view::notice("Another `mem undo` goes one further back."),
            [] => {}
            [Memory { id, .. }] => view::notice(format!(
                "{id} is archived. To bring it back: mem restore {id}\n  To erase it for good: mem delete {id}"
            )),
            _ => view::notice(
                "The removed ones are archived: `mem list --all` shows them, and `mem delete` erases.",
            ),
        }
        Ok(())
    }
}
