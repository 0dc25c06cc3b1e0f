//! `mem restore`.

use anyhow::Result;
use clap::Args;
use mem_core::Memory;

use crate::app::{App, ids};
use crate::view;

/// Bring archived or superseded memories back
#[derive(Debug, Args)]
pub(super) struct RestoreArgs {
    /// Their ids, or the starts of them
    #[arg(required_unless_present = "cleanup", value_name = "ID")]
    ids: Vec<String>,
    /// Trust again, in every project, the memories that an upgrade made doubtful
    #[arg(long, conflicts_with = "ids")]
    cleanup: bool,
}

impl RestoreArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        if self.cleanup {
            return view::line(match app.home.engine.restore_set_aside(&app.cx)?.len() {
                0 => "No memory is doubtful because of an upgrade.".to_owned(),
                count => format!("Restored {}.", view::count(count, "memory")),
            });
        }
        let memories = app.find_all(&self.ids)?;
        let mut successors = Vec::new();
        for memory in memories.iter().filter(|memory| !memory.is_active()) {
            successors.extend(app.home.engine.chain(memory)?.into_iter().filter(Memory::is_active));
        }
        app.home.engine.restore(&app.cx, &ids(&memories))?;
        for memory in &memories {
            let verb = if memory.is_active() { "Already active" } else { "Restored" };
            view::memory::outcome(verb, memory)?;
        }
        for later in successors {
            view::notice(format!(
                "What replaced it is still active: {}\n  If that no longer holds: mem archive {}",
                later.text, later.id
            ));
        }
        Ok(())
    }
}
