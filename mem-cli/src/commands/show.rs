//! `mem show`.

use anyhow::Result;
use clap::Args;
use mem_core::{Memory, MemoryId, Past};
use serde::Serialize;

use crate::app::{App, ids};
use crate::view;

/// Show one memory with its source and history
#[derive(Debug, Args)]
pub(super) struct ShowArgs {
    /// Its id, or the start of it
    id: String,
    /// Print the memory as JSON, with its earlier versions and its chain of replacements
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct MemoryJson {
    #[serde(flatten)]
    memory: Memory,
    history: Vec<Past>,
    chain: Vec<MemoryId>,
}

impl ShowArgs {
    pub(super) fn run(self, app: &App) -> Result<()> {
        let engine = &app.home.engine;
        let memory = engine.find(&self.id)?;
        if !self.json {
            view::memory::detail(engine, &app.cx, &memory)?;
            let link = super::history::link(app, &memory);
            return link
                .map_or(Ok(()), |link| view::line(format!("\nRead where it was said: {link}")));
        }
        let (history, chain) = (engine.history(&memory.id)?, ids(&engine.chain(&memory)?));
        view::json(&MemoryJson { memory, history, chain })
    }
}
