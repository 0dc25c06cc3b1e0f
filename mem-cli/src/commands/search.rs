//! `mem search`.

use anyhow::{Result, ensure};
use clap::Args;
use mem_core::Memory;
use mem_core::store::Page;
use serde::Serialize;

use super::filters::{Filters, explain_nothing};
use crate::app::App;
use crate::view;

/// Rank memories by meaning and keywords
#[derive(Debug, Args)]
pub(crate) struct Search {
    /// Plain text in any language; may be left out with --file or --topic
    #[arg(required_unless_present_any = ["file", "topic"])]
    query: Vec<String>,
    /// The most to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10)]
    limit: usize,
    /// The lowest score to show; by default only plain noise is left out, and 0 keeps that too
    #[arg(long, value_name = "X")]
    threshold: Option<f32>,
    #[command(flatten)]
    filters: Filters,
    /// Superseded and archived memories too
    #[arg(long)]
    all: bool,
    /// Print a JSON array of memories, each with its score
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Scored {
    #[serde(flatten)]
    memory: Memory,
    score: f32,
}

impl Search {
    pub(crate) fn run(self, mut app: App) -> Result<()> {
        let query = self.query.join(" ");
        ensure!(
            self.query.is_empty() || !query.trim().is_empty(),
            "the query is empty; give some words, or use `mem list`"
        );
        ensure!(
            self.threshold.is_none_or(f32::is_finite),
            "--threshold must be a number such as 0.7"
        );
        let filter = self.filters.to_filter(&app, self.all)?;
        let found: Vec<Scored> = if self.query.is_empty() {
            let all = app.home.engine.list(&filter, Page::first(self.limit))?;
            all.into_iter().map(|memory| Scored { memory, score: 1.0 }).collect()
        } else {
            app.prepare_recall();
            let mut search = mem_core::Search::new(&app.cx, query);
            (search.filter, search.limit, search.threshold) =
                (filter.clone(), self.limit, self.threshold);
            let found = app.home.engine.recall(&app.cx, &search)?;
            found
                .embed_error
                .inspect(|cause| view::notice(format!("Matching by keywords only: {cause}")));
            found
                .hits
                .into_iter()
                .map(|hit| Scored { memory: hit.memory, score: hit.score })
                .collect()
        };
        if self.json {
            return view::json(&found);
        }
        if found.is_empty() {
            explain_nothing(&app, &filter)?;
        }
        Ok(view::memory::list(
            &app.cx,
            found.iter().map(|hit| (format!("{:.2}", hit.score), &hit.memory)),
        )?)
    }
}
