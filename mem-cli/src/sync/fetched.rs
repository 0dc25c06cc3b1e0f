//! A remote's latest commit, fetched for one sync, and the commit that follows it.
//!
//! Nothing is checked out, so no name or link in a remote reaches the file system. Git never
//! merges: the next commit has one parent, and is refused if the remote has moved.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail};
use jiff::Timestamp;
use tempfile::TempDir;

use super::git::{self, Identity};
use super::{Address, FETCHED};

const NEXT: &str = "refs/mem/next";

/// The new content of each path, or `None` to remove it.
pub(super) type Changes = BTreeMap<String, Option<String>>;

pub(super) struct Fetched {
    folder: TempDir,
    pub(super) address: Address,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Branch {
    name: String,
    /// `None` in an empty repository.
    commit: Option<String>,
}

pub(super) struct File {
    pub(super) path: String,
    /// Its object, or why it is not read.
    object: Result<String, String>,
}

impl Fetched {
    pub(super) fn new(parent: &Path, address: &Address) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix(FETCHED).tempdir_in(parent)?;
        let options = "clone --quiet --bare --depth=1 --no-single-branch --no-tags --no-local \
                       --template= --origin=origin --";
        let arguments: Vec<&str> = options.split(' ').chain([address.expose(), "git"]).collect();
        if let Err(cause) = git::run(folder.path(), address, &arguments, b"") {
            bail!("cannot fetch {address}: {cause}; check that `git ls-remote` reaches it");
        }
        Ok(Self { folder, address: address.clone() })
    }

    /// Every branch, the default one first. An empty repository has the one that it is waiting for.
    pub(super) fn branches(&self) -> Result<Vec<Branch>> {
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
    pub(super) fn files(&self, branch: &Branch, max_mib: usize) -> Result<Vec<File>> {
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
            Some(File { path: path.to_owned(), object })
        };
        Ok(self
            .text(&["ls-tree", "-r", "-l", "-z", commit])?
            .split('\0')
            .filter_map(read)
            .collect())
    }

    /// Hands `take` the text of each file, and returns what was wrong with those that it could not take.
    pub(super) fn read<T>(
        &self,
        files: &[(&File, T)],
        mut take: impl FnMut(&T, &str) -> Result<()>,
    ) -> Result<Vec<String>> {
        let objects = files.iter().filter_map(|(file, _)| file.object.as_deref().ok());
        let asked: String = objects.flat_map(|object| [object, "\n"]).collect();
        let answer =
            self.git(&["cat-file", "--batch=%(objectsize)", "--buffer"], asked.as_bytes())?;
        let (mut rest, mut faults) = (&answer[..], Vec::new());
        for (file, role) in files {
            let taken = match &file.object {
                Ok(_) => {
                    let bytes = next_object(&mut rest).context("git's answer is cut short")?;
                    crate::import::decode(bytes)
                        .map_err(Into::into)
                        .and_then(|text| take(role, &String::from_utf8(text)?))
                }
                Err(why) => Err(anyhow!("{why}")),
            };
            faults.extend(taken.err().map(|cause| format!("{}: {cause}", file.path)));
        }
        Ok(faults)
    }

    pub(super) fn push(
        &self,
        branch: &Branch,
        changes: &Changes,
        message: &str,
        Identity { name, email }: &Identity,
    ) -> Result<()> {
        let (mut stream, now) = (Vec::new(), Timestamp::now().as_second().max(0));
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

    fn text(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.git(arguments, b"")?).into_owned())
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        git::run(
            self.folder.path(),
            &self.address,
            &[&["--git-dir=git"], arguments].concat(),
            input,
        )
    }
}

/// Takes one object off an answer of `git cat-file`: a line with its size, its bytes and a line end.
fn next_object<'a>(answer: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (size, rest) = answer.split_at(answer.iter().position(|&byte| byte == b'\n')? + 1);
    let (object, rest) = rest.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *answer = rest.get(1..)?;
    Some(object)
}
