//! `mem archive`.

use anyhow::Result;
use clap::Args;

use crate::app::{App, ids};
use crate::view;

/// Retire memories without losing them
#[derive(Debug, Args)]
pub(super) struct ArchiveArgs {
    /// Their ids, or the starts of them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

impl ArchiveArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let memories = app.find_all(&self.ids)?;
        app.home.engine.archive(&app.cx, &ids(&memories), None)?;
        for memory in &memories {
            let already = format!("Already {}", memory.status);
            view::memory::outcome(if memory.is_active() { "Archived" } else { &already }, memory)?;
        }
        Ok(())
    }
}
