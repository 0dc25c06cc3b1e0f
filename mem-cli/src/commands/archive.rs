//! `mem archive`.

use anyhow::Result;
use clap::Args;

use super::matches::Treatment;
use super::options::FilterArgs;
use crate::app::{App, ids};
use crate::view;

const ARCHIVING: Treatment =
    Treatment { erases: false, question: "Archive all that match?", participle: "archived" };

/// Retire memories without losing them
#[derive(Debug, Args)]
pub(super) struct ArchiveArgs {
    /// Their ids, or the starts of them
    #[arg(
        required_unless_present = "FilterArgs",
        conflicts_with = "FilterArgs",
        value_name = "ID"
    )]
    ids: Vec<String>,
    /// With filters, do not ask first
    #[arg(long, short)]
    yes: bool,
    #[command(
        flatten,
        next_help_heading = "Filters, which cover this project unless they name a scope"
    )]
    filters: FilterArgs,
}

impl ArchiveArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        if self.ids.is_empty() {
            let matches = ARCHIVING.agreed(&mut app, &self.filters, self.yes)?;
            app.home.engine.archive_many(&app.cx, &ids(&matches))?;
            return view::line(format!("Archived {}.", view::count(matches.len(), "memory")));
        }
        let memories = app.find_all(&self.ids)?;
        app.home.engine.archive(&app.cx, &ids(&memories), None)?;
        for memory in &memories {
            let already = format!("Already {}", memory.status);
            view::memory::outcome(if memory.is_active() { "Archived" } else { &already }, memory)?;
        }
        Ok(())
    }
}
