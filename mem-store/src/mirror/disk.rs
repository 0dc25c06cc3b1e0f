//! The mirror's files: finding the ones that changed, and replacing one without losing an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tempfile::{NamedTempFile, TempPath};

use super::manifest::PageRecord;
use super::names::{self, PagePath};
use crate::{Error, partial, platform};

/// More than a full page of the longest memories.
const MAX_BYTES: u64 = 64 << 20;
/// A page is dated this far back, so that an edit changes its time on the coarsest file system.
const BACKDATE: Duration = Duration::from_secs(2);

/// Changes when a file does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FileStamp {
    pub(super) modified: i64,
    pub(super) length: i64,
}

impl FileStamp {
    fn of(file: &Metadata) -> Self {
        let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self { modified: modified.unwrap_or_default().as_nanos() as i64, length: file.len() as i64 }
    }
}

/// The pages that are new, changed or gone, of those whose paths start with one of `prefixes`. Each
/// is a folder with its `/`, or empty for the whole mirror.
pub(super) fn changed_pages(
    root: &Path,
    prefixes: impl IntoIterator<Item: AsRef<str>>,
    records: &BTreeMap<PagePath, PageRecord>,
) -> Result<BTreeSet<PagePath>, Error> {
    let mut found = BTreeMap::new();
    prefixes.into_iter().try_for_each(|prefix| scan(root, prefix.as_ref(), &mut found))?;
    let differs = |page: &&PagePath| found.get(page) != records.get(page).map(|it| &it.stamp);
    Ok(found.keys().chain(records.keys()).filter(differs).cloned().collect())
}

fn scan(root: &Path, prefix: &str, found: &mut BTreeMap<PagePath, FileStamp>) -> Result<(), Error> {
    let folder = PathBuf::from_iter(root.join(prefix).components());
    let entries = match folder.read_dir() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(Error::io("read", &folder))?,
    };
    for entry in entries.flatten() {
        let (Ok(file), name) = (entry.metadata(), entry.file_name()) else { continue };
        let name = name.to_str().unwrap_or(".");
        let may_hold_pages = match prefix.matches('/').count() {
            0 => !name.starts_with('.'),
            depth => depth == 1 && name == names::SESSIONS,
        };
        if may_hold_pages && entry.path().is_dir() {
            scan(root, &format!("{prefix}{name}/"), found)?;
        } else if names::is_page(name) {
            found.insert(PagePath(format!("{prefix}{name}")), FileStamp::of(&file));
        }
    }
    Ok(())
}

/// Every plain file at any depth, apart from a git repository's own.
pub(super) fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let inside = |entry: fs::DirEntry| match entry.file_type() {
        Ok(sort) if sort.is_file() => vec![entry.path()],
        Ok(sort) if sort.is_dir() && entry.file_name() != ".git" => files(&entry.path()),
        _ => Vec::new(),
    };
    entries.flat_map(inside).collect()
}

/// `None` if there is no such file. A link is not followed, as replacing it would cut it.
pub(super) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let read = || match path.symlink_metadata()? {
        file if !file.is_file() => Err(io::Error::other("it is not a plain file")),
        file if file.len() > MAX_BYTES => Err(io::Error::other("it is over 64 MiB")),
        _ => fs::read(path).map(Some),
    };
    read().or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(None) } else { Err(cause) })
}

pub(super) fn stamp(path: &Path) -> Option<FileStamp> {
    path.symlink_metadata().ok().as_ref().map(FileStamp::of)
}

/// Whether the file has these bytes, or for `None`, is missing.
pub(super) fn holds(path: &Path, bytes: Option<&[u8]>) -> bool {
    read(path).is_ok_and(|found| found.as_deref() == bytes)
}

/// Writes `new` for its owner alone, unless the file no longer [`holds`] `old`.
pub(super) fn replace(
    path: &Path,
    old: Option<&[u8]>,
    new: &[u8],
) -> io::Result<Option<FileStamp>> {
    let mut file = beside(path)?;
    file.write_all(new)?;
    file.as_file().set_modified(SystemTime::now() - BACKDATE)?;
    let (stamp, file) = (FileStamp::of(&file.as_file().metadata()?), file.into_temp_path());
    let is_written = match old {
        None => create(file, path)?,
        Some(old) => holds(path, Some(old)) && swap(file, path, old, new)?,
    };
    Ok(is_written.then_some(stamp))
}

/// Removes the file unless it no longer [`holds`] `old`, and returns whether it is gone.
pub(super) fn remove(path: &Path, old: Option<&[u8]>) -> io::Result<bool> {
    if old.is_none() || !holds(path, old) {
        return Ok(holds(path, None));
    }
    let aside = beside(path)?.into_temp_path();
    fs::rename(path, &aside)?;
    if holds(&aside, old) { Ok(true) } else { rescue(aside, path).map(|()| false) }
}

/// An edit can land between a check and a rename. So the files trade places, and the one that came
/// out is checked again.
fn swap(file: TempPath, path: &Path, old: &[u8], new: &[u8]) -> io::Result<bool> {
    match platform::exchange(&file, path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(false),
        Err(_) => Ok(file.persist(path).map(|()| true)?),
        Ok(()) if holds(&file, Some(old)) => Ok(true),
        Ok(()) => {
            let is_undone = platform::exchange(&file, path).is_ok() && holds(&file, Some(new));
            if is_undone { Ok(false) } else { rescue(file, path).map(|()| false) }
        }
    }
}

/// Makes an edited file a page again: at `path` if that is free, or else as one more of its subject.
fn rescue(mut file: TempPath, path: &Path) -> io::Result<()> {
    let name = PagePath(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let (mut target, mut number) = (path.to_owned(), 1);
    loop {
        file = match file.persist_noclobber(&target) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => failure.path,
            saved => return Ok(saved?),
        };
        number += 1;
        target.set_file_name(format!("{} ({number}).md", name.stem()));
    }
}

fn create(file: TempPath, path: &Path) -> io::Result<bool> {
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        created => Ok(created.map(|()| true)?),
    }
}

fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    platform::create_private_dir(folder)?;
    partial::create_in(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_lands_after_the_check_stays() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deploy.md");
        fs::write(&path, "edited").unwrap();
        assert_eq!(replace(&path, Some(b"as read"), b"new").unwrap(), None);
        assert_eq!(replace(&path, None, b"new").unwrap(), None);
        assert!(!remove(&path, Some(b"as read")).unwrap());
        if cfg!(any(target_os = "linux", target_os = "macos")) {
            let file = beside(&path).unwrap().into_temp_path();
            fs::write(&file, "new").unwrap();
            assert!(!swap(file, &path, b"as read", b"new").unwrap());
        }
        assert_eq!(fs::read(&path).unwrap(), b"edited");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
