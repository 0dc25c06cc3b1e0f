//! `mem history`.

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use mem_core::history::HistoryFilter;
use mem_core::{Scopes, Timestamp};
use mem_hooks::install::set_settings;
use mem_hooks::worker::history;
use serde_json::json;

use crate::app::Launch;
use crate::view;

/// Find anything that was said, tried or fixed in past sessions
#[derive(Debug, Args)]
pub(super) struct HistoryArgs {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Debug, Subcommand)]
enum Verb {
    /// Start keeping the history
    On,
    /// Find the sessions that answer a question
    Search {
        query: String,
        #[arg(long, default_value_t = 5)]
        limit: usize,
        #[arg(long)]
        all_projects: bool,
    },
}

impl HistoryArgs {
    pub(super) fn run(self, launch: Launch) -> Result<()> {
        match self.verb {
            Verb::On => {
                let environment = &launch.host.environment;
                let keys = [("enabled", json!(true))];
                set_settings(environment.config_file(), &launch.host.places, "history", &keys)?
                    .apply(&environment.backups())?;
                let mut app = launch.open()?;
                let failures = history::index_now(
                    &mut app.home,
                    &app.host,
                    &app.place,
                    Timestamp::now(),
                    |_| {},
                )?;
                failures.iter().for_each(view::notice);
                Ok(())
            }
            Verb::Search { query, limit, all_projects } => {
                let app = launch.open()?;
                let filter =
                    HistoryFilter::new(if all_projects { Scopes::All } else { app.cx.scopes() });
                let history = app.home.history()?.context("the history is off")?;
                let hits = history.search(&app.home.engine, &query, &filter, limit)?;
                view::json(&Vec::from_iter(hits.iter().map(|hit| json!({"session_id": hit.session.id, "score": hit.score, "passages": hit.passages}))))
            }
        }
    }
}
