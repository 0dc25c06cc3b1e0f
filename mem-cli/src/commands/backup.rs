//! `mem backup`.

use std::path::{PathBuf, is_separator};

use anyhow::{Result, bail, ensure};
use clap::Args;
use mem_store::SqliteStore;

use crate::app::App;
use crate::view;

/// Write a consistent copy of every project's memories, and print its path
#[derive(Debug, Args)]
pub(super) struct BackupArgs {
    /// A new file, or a folder; by default, `backups` in mem's home
    path: Option<PathBuf>,
}

impl BackupArgs {
    pub(super) fn run(self, app: &App) -> Result<()> {
        if let Some(server) = app.home.server() {
            bail!(
                "the memories are in {server}, which mem does not copy; back it up with pg_dump, \
                 or save what you can see with `mem export --all-projects`"
            );
        }
        let now = app.cx.zone.to_datetime(app.cx.now);
        let name = now.strftime("memories-%Y%m%d-%H%M%S-%3f.db").to_string();
        let target = match self.path.map(|path| app.folder.join(path)) {
            Some(folder) if folder.is_dir() || folder.to_string_lossy().ends_with(is_separator) => {
                folder.join(name)
            }
            Some(file) => file,
            None => app.home.environment.backups().join(name),
        };
        ensure!(!target.exists(), "{} exists already; give another name", target.display());
        SqliteStore::open(&app.home.database())?.back_up(&target)?;
        view::line(view::path(&target))
    }
}
