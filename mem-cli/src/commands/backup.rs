//! `mem backup`.

use std::path::{Path, PathBuf, is_separator};

use anyhow::{Result, bail, ensure};
use clap::Args;
use mem_store::{Error, SqliteStore};

use crate::app::App;
use crate::view;

/// Write a consistent copy of every project's memories and print its path; the history is copied beside it
#[derive(Debug, Args)]
pub(super) struct BackupArgs {
    /// A new file, or a folder; by default, `backups` in mem's home
    path: Option<PathBuf>,
}

impl BackupArgs {
    pub(super) fn run(self, app: &App) -> Result<()> {
        let now = app.cx.zone.to_datetime(app.cx.now);
        let name = now.strftime("memories-%Y%m%d-%H%M%S-%3f.db").to_string();
        let target = match self.path.map(|path| app.folder.join(path)) {
            Some(folder) if folder.is_dir() || folder.to_string_lossy().ends_with(is_separator) => {
                folder.join(name)
            }
            Some(file) => file,
            None => app.home.environment.backups().join(name),
        };
        let beside = target.with_extension("history.db");
        for file in [&target, &beside] {
            ensure!(!file.exists(), "{} exists already; give another name", file.display());
        }
        if let Some(server) = app.home.server() {
            copy_history(app, &beside)?;
            bail!(
                "the memories are in {server}, which mem does not copy; back it up with pg_dump, \
                 or save what you can see with `mem export --all-projects`"
            );
        }
        SqliteStore::open(&app.home.database())?.back_up(&target)?;
        view::line(view::path(&target))?;
        copy_history(app, &beside)
    }
}

/// Its path goes to standard error, as scripts read one path from standard output.
fn copy_history(app: &App, target: &Path) -> Result<()> {
    let copy = || app.home.stored_history()?.map(|history| history.back_up(target)).transpose();
    match copy() {
        Ok(Some(())) => view::notice(format!("The history is in {}", target.display())),
        Ok(None) => {}
        Err(cause @ Error::Damaged { .. }) => {
            view::notice(format!("The history is not copied: {cause}"));
        }
        Err(cause) => return Err(cause.into()),
    }
    Ok(())
}
