//! `mem list`.

use anyhow::Result;
use clap::Args;
use mem_core::store::Page;

use super::options::{FilterArgs, explain_nothing};
use crate::app::App;
use crate::view;

/// List memories, newest first
#[derive(Debug, Args)]
pub(super) struct ListArgs {
    #[command(flatten)]
    filters: FilterArgs,
    /// Superseded and archived memories too
    #[arg(long)]
    all: bool,
    /// The most to show
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
    /// Print a JSON array of memories
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let filter = self.filters.to_filter(&mut app, self.all)?;
        let memories = app.home.engine.list(&filter, self.limit.map_or(Page::ALL, Page::first))?;
        if self.json {
            return view::json(&memories);
        }
        if memories.is_empty() {
            explain_nothing(&app, &filter)?;
        }
        view::memory::list(&app.cx, &memories)
    }
}
