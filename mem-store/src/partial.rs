//! Files that get their name only once they are whole, and what a killed process leaves of them.

use std::io;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use tempfile::NamedTempFile;

const PREFIX: &str = "mem-";
const SUFFIX: &str = ".partial";
/// No writer pauses for this long.
const ABANDONED_AFTER: SignedDuration = SignedDuration::from_hours(1);

/// A new file for its owner alone, which goes when it is dropped.
pub(crate) fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempfile_in(folder)
}

/// Removes the abandoned ones in `folder`, with the side files that SQLite made for them.
pub(crate) fn sweep(folder: &Path, now: Timestamp) {
    for file in folder.read_dir().into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        let written = file.metadata().and_then(|file| file.modified()).map(Timestamp::try_from);
        if name.starts_with(PREFIX)
            && name.contains(SUFFIX)
            && matches!(written, Ok(Ok(at)) if now.duration_since(at) > ABANDONED_AFTER)
        {
            // One that stays is tried again at the next sweep.
            let _ = std::fs::remove_file(file.path());
        }
    }
}
