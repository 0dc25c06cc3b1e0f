//! Changes to settings files, and writing them so that no failure leaves a file half-written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use memchr::memmem;
use tempfile::NamedTempFile;

use super::{Client, Error, Places, Scope};
use crate::clients::Commands;
use crate::settings::{SettingsFile, read_if_present};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// How the name of a file ends until it is whole.
const PARTIAL: &str = ".partial";

/// What [`install`](super::install) or [`uninstall`](super::uninstall) would change.
#[derive(Debug)]
#[must_use = "nothing is written until the plan is applied"]
pub struct Plan {
    client: Client,
    changes: Vec<Change>,
    /// Folders that stay even when the last file in them goes.
    permanent: Vec<PathBuf>,
}

/// The changes to one file.
pub struct Change {
    /// The file, as the client names it.
    pub file: PathBuf,
    /// A phrase for each thing added, updated or removed, such as "add the Stop hook".
    pub edits: Vec<String>,
    before: Option<Vec<u8>>,
    /// `None` deletes the file.
    after: Option<Vec<u8>>,
}

impl Plan {
    pub(super) fn new(
        client: Client,
        places: &Places,
        files: impl Iterator<Item = SettingsFile>,
    ) -> Self {
        let changes = files.filter(|file| !file.edits.is_empty()).map(|file| Change {
            // A link is the person's own arrangement, so it keeps something to point at.
            after: (!file.is_blank() || file.path.is_symlink()).then(|| file.contents()),
            file: file.path,
            edits: file.edits,
            before: file.original,
        });
        Self { client, changes: changes.collect(), permanent: places.named_folders() }
    }

    /// Keeps the folder of the project, if `scope` is one.
    pub(super) fn within(mut self, scope: &Scope) -> Self {
        if let Scope::Project(root) = scope {
            self.permanent.push(root.clone());
        }
        self
    }

    /// The files that would change: none if everything is as it should be.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Writes the changes, and returns the copies of the old files that it made in `backups`.
    pub fn apply(self, backups: &Path) -> Result<Vec<PathBuf>, Error> {
        let copies = self.write(backups);
        // A removal leaves folders empty, and so does a failure after they were made.
        self.changes.iter().for_each(|change| self.remove_empty_folders(&change.file));
        copies
    }

    fn write(&self, backups: &Path) -> Result<Vec<PathBuf>, Error> {
        // Everything that is likely to fail comes before the first file is replaced.
        let mut copies = Vec::new();
        let mut staged = Vec::new();
        for change in &self.changes {
            copies.extend(change.back_up(self.client, backups).map_err(cannot_write(backups))?);
            staged.push(change.stage().map_err(cannot_write(&change.file))?);
        }
        for change in &self.changes {
            // A running client rewrites its own files often.
            if read_if_present(&change.file)? != change.before {
                return Err(Error::Changed(change.file.clone()));
            }
        }
        for (change, staged) in self.changes.iter().zip(staged) {
            match staged {
                Some((temp, target)) => temp.persist(target).map(drop).map_err(io::Error::from),
                None => fs::remove_file(&change.file),
            }
            .map_err(cannot_write(&change.file))?;
        }
        Ok(copies)
    }

    fn remove_empty_folders(&self, file: &Path) {
        let is_inside = self.permanent.iter().any(|kept| file.starts_with(kept));
        let folders = file.ancestors().skip(1).take(if is_inside { usize::MAX } else { 1 });
        for folder in folders.take_while(|it| !self.permanent.iter().any(|kept| kept == it)) {
            // This fails, as it should, when the folder holds anything else.
            let _ = fs::remove_dir(folder);
        }
    }
}

impl Change {
    /// Settings often hold keys, so the copy is owner-only, as every `tempfile` is.
    fn back_up(&self, client: Client, backups: &Path) -> io::Result<Option<PathBuf>> {
        let is_persons =
            |bytes: &&Vec<u8>| memmem::find(bytes, Commands::MARK.as_bytes()).is_none();
        let Some(before) = self.before.as_ref().filter(is_persons) else { return Ok(None) };
        mem_store::platform::create_private_dir(backups)?;
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let mut copy =
            partial_file(backups, &format!("{client}.{}.", name.trim_start_matches('.')))?;
        copy.write_all(before)?;
        copy.as_file().sync_all()?;
        let path = copy.path().with_extension("bak");
        copy.persist(&path)?;
        Ok(Some(path))
    }

    /// The new contents in a synced temporary file, and the path that it is to take.
    fn stage(&self) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
        let Some(after) = &self.after else { return Ok(None) };
        let target = follow_links(&self.file);
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let mut temp = partial_file(folder, &format!("{name}.mem-"))?;
        temp.write_all(after)?;
        if let Ok(old) = fs::metadata(&target) {
            temp.as_file().set_permissions(old.permissions())?;
        }
        temp.as_file().sync_all()?;
        Ok(Some((temp, target)))
    }
}

/// Leaves out the file's contents, which may hold keys.
impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Change")
            .field("file", &self.file)
            .field("edits", &self.edits)
            .finish_non_exhaustive()
    }
}

/// A temporary file, in place of any with this `prefix` that a killed run left in `folder`.
fn partial_file(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    let is_partial = |name: &str| name.starts_with(prefix) && name.ends_with(PARTIAL);
    for left in fs::read_dir(folder)?.flatten() {
        if left.file_name().to_str().is_some_and(is_partial) {
            fs::remove_file(left.path())?;
        }
    }
    tempfile::Builder::new().prefix(prefix).suffix(PARTIAL).tempfile_in(folder)
}

/// Unlike `canonicalize`, this works when the link's target does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Write { path: path.into(), cause }
}
