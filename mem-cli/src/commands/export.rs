//! `mem export`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use mem_core::store::Page;

use super::options::{FilterArgs, explain_nothing};
use crate::app::App;
use crate::export::{ExportDocument, html, markdown};

/// Write memories to standard output, retired ones too
#[derive(Debug, Args)]
pub(super) struct ExportArgs {
    /// The format
    #[arg(long, value_enum, default_value_t = ExportFormat::Jsonl)]
    format: ExportFormat,
    #[command(flatten)]
    filters: FilterArgs,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum ExportFormat {
    /// One JSON object on each line, for `mem import`
    Jsonl,
    /// A document by kind; with `--kind decision`, a timeline
    Markdown,
    /// One web page with search, filters and the timeline
    Html,
}

impl ExportArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let filter = self.filters.to_filter(&mut app, true)?;
        let memories = app.home.engine.list(&filter, Page::ALL)?;
        if memories.is_empty() {
            explain_nothing(&app, &filter)?;
        }
        let document = || ExportDocument::new(&app.home.engine, &app.cx, &filter, &memories);
        let mut out = BufWriter::new(io::stdout().lock());
        match self.format {
            ExportFormat::Jsonl => {
                for memory in memories.iter().rev() {
                    serde_json::to_writer(&mut out, memory).map_err(io::Error::from)?;
                    writeln!(out)?;
                }
            }
            ExportFormat::Markdown => markdown::write(&mut out, &document()?)?,
            ExportFormat::Html => html::write(&mut out, &document()?)?,
        }
        Ok(out.flush()?)
    }
}
