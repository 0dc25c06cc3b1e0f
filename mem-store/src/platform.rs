//! All that this crate does differently from one operating system to the next.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// The variable that names the user's home folder.
pub(crate) const HOME_VARIABLE: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

/// The variable that may name the user's cache folder, and its default inside their home.
pub(crate) const CACHE: (Option<&str>, &str) = if cfg!(windows) {
    (Some("LOCALAPPDATA"), "AppData/Local")
} else if cfg!(target_os = "macos") {
    (None, "Library/Caches")
} else {
    (Some("XDG_CACHE_HOME"), ".cache")
};

/// The same for the folder in which applications keep their settings.
pub(crate) const APP_CONFIG: (Option<&str>, &str) = if cfg!(windows) {
    (Some("APPDATA"), "AppData/Roaming")
} else if cfg!(target_os = "macos") {
    (None, "Library/Application Support")
} else {
    (Some("XDG_CONFIG_HOME"), ".config")
};

/// Creates `folder` and its parents, for their owner alone.
pub(crate) fn create_private_dir(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(folder)
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options
}

/// Opens a file for appending, creating it for its owner alone.
pub(crate) fn append_private(path: &Path) -> io::Result<File> {
    private().read(true).append(true).create(true).open(path)
}

/// Creates an empty file for its owner alone. One that exists is not opened, as closing it again
/// would release the locks that SQLite holds on it in this process.
pub(crate) fn touch_private(path: &Path) -> io::Result<()> {
    match private().write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// What stays the same when a folder is moved. Inode numbers are reused, so the birth time is part of it.
pub(crate) fn folder_identity(metadata: &Metadata) -> Option<String> {
    let born =
        metadata.created().ok()?.duration_since(UNIX_EPOCH).ok().filter(|born| !born.is_zero())?;
    #[cfg(unix)]
    let inode = metadata.ino();
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode}-{}", born.as_nanos()))
}

/// `path` with its links resolved, as far as it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|ancestor| {
        Some((dunce::canonicalize(ancestor).ok()?, path.strip_prefix(ancestor).ok()?))
    });
    resolved.map_or_else(
        || path.to_owned(),
        |(real, rest)| real.components().chain(rest.components()).collect(),
    )
}
