//! `mem export`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use mem_core::store::Page;

use super::filters::{Filters, explain_nothing};
use crate::app::App;
use crate::export::{Document, html, markdown};

/// Write memories to standard output, retired ones too
#[derive(Debug, Args)]
pub(crate) struct Export {
    /// The format
    #[arg(long, value_enum, default_value_t = Format::Jsonl)]
    format: Format,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Format {
    /// One JSON object on each line, for `mem import`
    Jsonl,
    /// A document by kind; with `--kind decision`, a timeline
    Markdown,
    /// One web page with search, filters and the timeline
    Html,
}

impl Export {
    pub(crate) fn run(self, app: &App) -> Result<()> {
        let filter = self.filters.to_filter(app, true)?;
        let memories = app.home.engine.list(&filter, Page::ALL)?;
        if memories.is_empty() {
            explain_nothing(app, &filter)?;
        }
        let mut out = BufWriter::new(io::stdout().lock());
        match self.format {
            Format::Jsonl => {
                for memory in memories.iter().rev() {
                    serde_json::to_writer(&mut out, memory).map_err(io::Error::from)?;
                    writeln!(out)?;
                }
            }
            Format::Markdown => {
                markdown::write(&mut out, &Document::new(app, &filter, &memories)?)?
            }
            Format::Html => html::write(&mut out, &Document::new(app, &filter, &memories)?)?,
        }
        Ok(out.flush()?)
    }
}
