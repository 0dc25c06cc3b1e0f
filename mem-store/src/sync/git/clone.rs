//! A remote's latest commit, fetched for one sync, and the commit that follows it.
//!
//! Nothing is checked out, so no name or link in a remote reaches the file system. Git never
//! merges: the next commit has one parent, and is refused if the remote has moved.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use jiff::Timestamp;
use tempfile::TempDir;

use super::{Address, Attendance, Error, Identity, run};
use crate::sync::{self, remote_list};
use crate::text;

const NEXT: &str = "refs/mem/next";

/// The new content of each path, or `None` to remove it.
pub(crate) type FileChanges = BTreeMap<String, Option<String>>;
/// Why one file is skipped.
pub(crate) type FileError = Box<dyn std::error::Error>;

pub(crate) struct BareClone {
    folder: TempDir,
    pub(crate) address: Address,
    attendance: Attendance,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Branch {
    name: String,
    /// `None` in an empty repository.
    commit: Option<String>,
}

pub(crate) struct TreeEntry {
    pub(crate) path: String,
    /// Its object, or why it is not read.
    object: Result<String, String>,
}

impl BareClone {
    pub(crate) fn fetch(
        parent: &Path,
        address: &Address,
        attendance: Attendance,
    ) -> Result<Self, sync::Error> {
        let folder = tempfile::Builder::new().prefix(remote_list::TEMPORARY).tempdir_in(parent);
        let folder = folder.map_err(crate::Error::io("write in", parent))?;
        let clone = Self { folder, address: address.clone(), attendance };
        let options = "clone --quiet --bare --depth=1 --no-single-branch --no-tags --no-local \
                       --template= --origin=origin --";
        let arguments: Vec<&str> = options.split(' ').chain([address.expose(), "git"]).collect();
        let cloned = run(clone.folder.path(), address, attendance, &arguments, b"");
        cloned.map_err(|cause| clone.failure(&cause))?;
        Ok(clone)
    }

    /// Every branch, the default one first. An empty repository has the one that it is waiting for.
    pub(crate) fn branches(&self) -> Result<Vec<Branch>, sync::Error> {
        let format = "--format=%(objectname) %(refname)";
        let listed = self.text(&["for-each-ref", "--sort=-HEAD", format, "refs/heads/"])?;
        let mut branches: Vec<Branch> = (listed.lines().filter_map(|line| line.split_once(' ')))
            .map(|(commit, name)| Branch { name: name.to_owned(), commit: Some(commit.to_owned()) })
            .collect();
        if branches.is_empty() {
            let name = self.text(&["symbolic-ref", "HEAD"])?.trim().to_owned();
            branches.push(Branch { name, commit: None });
        }
        Ok(branches)
    }

    /// The files of `branch`. One of over `max_mib` MiB is listed, and never read.
    pub(crate) fn files(
        &self,
        branch: &Branch,
        max_mib: usize,
    ) -> Result<Vec<TreeEntry>, sync::Error> {
        let Some(commit) = &branch.commit else { return Ok(Vec::new()) };
        let read = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            let [mode, _, object, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let object = match size.parse::<usize>() {
                _ if !mode.starts_with("100") => Err("it is not a plain file".to_owned()),
                Ok(bytes) if bytes <= max_mib << 20 => Ok(object.to_owned()),
                _ => Err(format!("it is over {max_mib} MiB")),
            };
            Some(TreeEntry { path: path.to_owned(), object })
        };
        let listed = self.text(&["ls-tree", "-r", "-l", "-z", commit])?;
        Ok(listed.split('\0').filter_map(read).collect())
    }

    /// Hands `take` the text of each file, and returns what was wrong with those that it could not take.
    pub(crate) fn read<T>(
        &self,
        files: &[(&TreeEntry, T)],
        mut take: impl FnMut(&T, &str) -> Result<(), FileError>,
    ) -> Result<Vec<String>, sync::Error> {
        let objects = files.iter().filter_map(|(file, _)| file.object.as_deref().ok());
        let asked: String = objects.flat_map(|object| [object, "\n"]).collect();
        let output = self.git(&["cat-file", "--batch=%(objectsize)", "--buffer"], asked.as_bytes());
        let output = output.map_err(|cause| self.failure(&cause))?;
        let (mut rest, mut skipped) = (&output[..], Vec::new());
        for (file, kind) in files {
            let taken = match &file.object {
                Ok(_) => {
                    let bytes =
                        next_object(&mut rest).ok_or_else(|| self.failure(&Error::Truncated))?;
                    text::read(bytes).map_err(Into::into).and_then(|text| take(kind, &text))
                }
                Err(why) => Err(why.as_str().into()),
            };
            skipped.extend(taken.err().map(|cause| format!("{}: {cause}", file.path)));
        }
        Ok(skipped)
    }

    pub(crate) fn push(
        &self,
        branch: &Branch,
        changes: &FileChanges,
        message: &str,
        Identity { name, email }: &Identity,
        now: Timestamp,
    ) -> Result<(), Error> {
        let (mut stream, now) = (Vec::new(), now.as_second().max(0));
        writeln!(stream, "commit {NEXT}\ncommitter {name} <{email}> {now} +0000")?;
        writeln!(stream, "data {}\n{message}", message.len() + 1)?;
        if let Some(parent) = &branch.commit {
            writeln!(stream, "from {parent}")?;
        }
        for (path, content) in changes {
            match content {
                Some(text) => {
                    writeln!(stream, "M 100644 inline {path}\ndata {}\n{text}", text.len())?
                }
                None => writeln!(stream, "D {path}")?,
            }
        }
        self.git(&["fast-import", "--quiet"], &stream)?;
        let target = format!("{NEXT}:{}", branch.name);
        let options = "push --quiet --no-signed --no-follow-tags --recurse-submodules=no origin";
        self.git(&options.split(' ').chain([&*target]).collect::<Vec<_>>(), b"").map(drop)
    }

    fn text(&self, arguments: &[&str]) -> Result<String, sync::Error> {
        let output = self.git(arguments, b"").map_err(|cause| self.failure(&cause))?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
        let arguments = [&["--git-dir=git"], arguments].concat();
        run(self.folder.path(), &self.address, self.attendance, &arguments, input)
    }

    fn failure(&self, cause: &Error) -> sync::Error {
        sync::Error::Fetch { url: self.address.to_string(), cause: cause.to_string() }
    }
}

/// Takes one object off the output of `git cat-file`: a line with its size, its bytes and a line end.
fn next_object<'a>(output: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (size, rest) = output.split_at(output.iter().position(|&byte| byte == b'\n')? + 1);
    let (object, rest) = rest.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *output = rest.get(1..)?;
    Some(object)
}
