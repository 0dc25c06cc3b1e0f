//! The files that hold a history, and removing them or setting them aside.

use std::path::{Path, PathBuf};

use super::History;
use crate::{Environment, Error, platform};

impl History {
    /// The database, its side files, and the copies that mem made of it before an upgrade.
    pub fn own_files(environment: &Environment) -> Vec<PathBuf> {
        let mut files = named(&environment.home, |name| {
            name.starts_with("history.db") || name == "history.lock"
        });
        files.extend(named(&environment.backups(), |name| name.starts_with("history-format-")));
        files
    }

    /// Removes them, in whatever state they are.
    pub fn destroy(environment: &Environment) -> Result<(), Error> {
        let mut files = Self::own_files(environment);
        // A log that outlived its database would be read into the next one.
        files.sort_by(|one, other| other.cmp(one));
        files
            .iter()
            .try_for_each(|file| std::fs::remove_file(file).map_err(Error::io("remove", file)))
    }

    /// Moves a home's file to `target` as it is, since it may be all that is left of some sessions.
    pub fn set_aside(environment: &Environment, target: &Path) -> Result<(), Error> {
        let folder = target.parent().unwrap_or(Path::new(""));
        platform::create_private_dir(folder).map_err(Error::io("create", folder))?;
        let moves = with_side_files(&Self::file(environment)).into_iter();
        // The log goes first, as a new file must never meet it.
        for (from, to) in moves.zip(with_side_files(target)).rev().filter(|(it, _)| it.exists()) {
            std::fs::rename(&from, to).map_err(Error::io("move", &from))?;
        }
        Ok(())
    }

    /// The copies in mem's folder of backups.
    pub fn backups(environment: &Environment) -> Vec<PathBuf> {
        named(&environment.backups(), |name| name.contains("history"))
    }
}

pub(super) fn with_side_files(path: &Path) -> [PathBuf; 3] {
    ["db", "db-wal", "db-shm"].map(|ending| path.with_extension(ending))
}

fn named(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|it| is_wanted(&it.file_name().to_string_lossy())).map(|it| it.path()).collect()
}
