//! `mem backup`.

use std::path::{PathBuf, is_separator};
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};
use clap::Args;
use jiff::Timestamp;
use mem_store::SqliteStore;

use crate::app::App;
use crate::view;

/// Write a consistent copy of every project's memories, and print its path
#[derive(Debug, Args)]
pub(crate) struct Backup {
    /// A new file, or a folder; by default, `backups` in mem's home
    path: Option<PathBuf>,
}

impl Backup {
    pub(crate) fn run(self, app: &App) -> Result<()> {
        if let Some(server) = app.home.server() {
            bail!(
                "the memories are in {server}, which mem does not copy; back it up with pg_dump, \
                 or save what you can see with `mem export --all-projects`"
            );
        }
        let name = app
            .cx
            .zone
            .to_datetime(app.cx.now)
            .strftime("memories-%Y%m%d-%H%M%S-%3f.db")
            .to_string();
        let target = match self.path.map(|path| app.folder.join(path)) {
            Some(folder) if folder.is_dir() || folder.to_string_lossy().ends_with(is_separator) => {
                folder.join(name)
            }
            Some(file) => file,
            None => app.home.environment.backups().join(name),
        };
        ensure!(!target.exists(), "{} exists already; give another name", target.display());
        SqliteStore::open(&app.home.database())?.back_up(&target)?;
        Ok(view::line(view::path(&target))?)
    }
}

/// The copies of the database, whole or not, in mem's own folders that were written at or after `time`.
pub(crate) fn made_since(app: &App, time: Timestamp) -> Vec<PathBuf> {
    // A file's time comes from a coarser clock than ours.
    let is_recent = |written: SystemTime| {
        Timestamp::try_from(written + Duration::from_secs(2)).is_ok_and(|written| written >= time)
    };
    let folders = [app.home.environment.backups(), app.home.database().with_file_name("backups")];
    let files = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let recent =
        files.filter(|file| file.metadata().and_then(|file| file.modified()).is_ok_and(is_recent));
    // After a move to a server, the file that was left behind is one more copy.
    let former = app.home.server().map(|_| app.home.database()).filter(|file| file.exists());
    let copies: std::collections::BTreeSet<_> = recent
        .map(|file| file.path())
        .chain(former)
        .filter(|path| path.extension().is_some_and(|ending| ending == "db" || ending == "partial"))
        .collect();
    copies.into_iter().collect()
}
