//! `mem show`.

use anyhow::Result;
use clap::Args;
use mem_core::{Memory, MemoryId, Past};
use serde::Serialize;

use crate::app::{App, ids};
use crate::view;

/// Show one memory with its source and history
#[derive(Debug, Args)]
pub(crate) struct Show {
    /// Its id, or the start of it
    id: String,
    /// Print the memory as JSON, with its earlier versions and its chain of replacements
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    memory: Memory,
    history: Vec<Past>,
    chain: Vec<MemoryId>,
}

impl Show {
    pub(crate) fn run(self, app: &App) -> Result<()> {
        let engine = &app.home.engine;
        let memory = engine.find(&self.id)?;
        if self.json {
            view::json(&Shown {
                history: engine.history(&memory.id)?,
                chain: ids(&engine.chain(&memory)?),
                memory,
            })
        } else {
            view::memory::detail(app, &memory)
        }
    }
}
