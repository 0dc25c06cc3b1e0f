//! `mem search`.

use anyhow::{Result, ensure};
use clap::Args;
use mem_core::store::Page;
use mem_core::{Hit, Memory, Search};
use serde::Serialize;

use super::options::{FilterArgs, explain_nothing};
use crate::app::App;
use crate::view;

/// Rank memories by meaning and keywords
#[derive(Debug, Args)]
pub(super) struct SearchArgs {
    /// Plain text in any language; may be left out with --file, --topic, --source, --since or --before
    #[arg(required_unless_present_any = ["file", "topic", "source", "since", "before"])]
    query: Vec<String>,
    /// The most to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    /// The lowest score to show; by default only plain noise is left out, and 0 keeps that too
    #[arg(long, value_name = "X")]
    threshold: Option<f32>,
    #[command(flatten)]
    filters: FilterArgs,
    /// Superseded and archived memories too
    #[arg(long)]
    all: bool,
    /// Print a JSON array of memories, each with its score
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ScoredMemory {
    #[serde(flatten)]
    memory: Memory,
    score: f32,
}

impl SearchArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let query = self.query.join(" ");
        ensure!(
            self.query.is_empty() || !query.trim().is_empty(),
            "the query is empty; give some words, or use `mem list`"
        );
        ensure!(
            self.threshold.is_none_or(f32::is_finite),
            "--threshold must be a number such as 0.7"
        );
        let filter = self.filters.to_filter(&mut app, self.all)?;
        let found: Vec<ScoredMemory> = if self.query.is_empty() {
            let all = app.home.engine.list(&filter, Page::first(self.limit))?;
            all.into_iter().map(|memory| ScoredMemory { memory, score: 1.0 }).collect()
        } else {
            app.prepare_recall();
            let mut search = Search::new(&app.cx, query);
            (search.filter, search.limit, search.threshold) =
                (filter.clone(), self.limit, self.threshold);
            let found = app.home.engine.recall(&app.cx, &search)?;
            found.embed_error.iter().for_each(view::keywords_only);
            let scored = |Hit { memory, score, .. }| ScoredMemory { memory, score };
            found.hits.into_iter().map(scored).collect()
        };
        if self.json {
            return view::json(&found);
        }
        if found.is_empty() {
            explain_nothing(&app, &filter)?;
        }
        let rows = found.iter().map(|hit| (format!("{:.2}", hit.score), &hit.memory));
        view::memory::labelled_list(&app.cx, rows)
    }
}
