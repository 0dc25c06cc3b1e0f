//! `mem import`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use mem_core::ImportOptions;

use crate::app::App;
use crate::{import, view};

/// Take in memories from a file
#[derive(Debug, Args)]
pub(crate) struct Import {
    /// A file of JSON Lines, each with at least "text"; - for standard input
    path: PathBuf,
    /// It is your own export, so its memories keep their origin and their authority
    #[arg(long)]
    mine: bool,
    /// Count what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub(crate) fn run(self, mut app: App) -> Result<()> {
        app.ensure_not_ignored()?;
        let path =
            if self.path.as_os_str() == "-" { self.path } else { app.folder.join(self.path) };
        let (places, records): (Vec<_>, Vec<_>) = import::read(&path)?.into_iter().unzip();
        let mut options = ImportOptions::default();
        (options.mine, options.dry_run) = (self.mine, self.dry_run);
        let bar = view::progress("Importing", records.len());
        let imported = app
            .home
            .engine
            .import(&app.cx, records, options, |done| bar.set_position(done as u64))
            .map_err(|error| match error {
                mem_core::Error::InvalidRecord { index, cause } => {
                    anyhow!("{}, {}: {cause}. Nothing was imported", path.display(), places[index])
                }
                other => other.into(),
            })?;
        drop(bar);
        let others = [
            (imported.repeated, "already here"),
            (imported.erased, "erased earlier, and left out"),
            (imported.redacted, "with a secret redacted"),
        ];
        let others: String = others
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!("; {number} {what}"))
            .collect();
        Ok(view::line(format!(
            "{} {}{others}.",
            if self.dry_run { "Would import" } else { "Imported" },
            view::count(imported.added, "memory")
        ))?)
    }
}
