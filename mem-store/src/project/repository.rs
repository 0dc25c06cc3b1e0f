//! A git repository, as far as its own files show it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mem_core::Landmarks;
use wait_timeout::ChildExt;

use super::remote;
use crate::platform::real_path;

pub(super) struct Repository {
    /// The top of this checkout.
    pub(super) root: PathBuf,
    /// This checkout's own git folder.
    git: PathBuf,
    /// The git folder that all worktrees share.
    pub(super) common: PathBuf,
}

impl Repository {
    pub(super) fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|root| {
            let entry = root.join(".git");
            // In a worktree or a submodule, `.git` is a file that names the folder.
            let pointer = |file: &Path, prefix: &str| {
                Some(fs::read_to_string(file).ok()?.strip_prefix(prefix)?.trim().to_owned())
            };
            let git = pointer(&entry, "gitdir:").map_or(entry, |target| root.join(target));
            git.join("HEAD").exists().then(|| {
                let common =
                    real_path(&git.join(pointer(&git.join("commondir"), "").unwrap_or_default()));
                Self { root: root.to_owned(), git, common }
            })
        })
    }

    /// The main checkout, or the git folder itself if it has none.
    pub(super) fn main_folder(&self) -> &Path {
        let is_hidden =
            self.common.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        self.common.parent().filter(|_| is_hidden).unwrap_or(&self.common)
    }

    pub(super) fn branch(&self) -> Option<String> {
        let head = fs::read_to_string(self.git.join("HEAD")).ok()?;
        // A repository that keeps its references in a table has a placeholder here.
        Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
            .filter(|branch| branch != ".invalid")
    }

    /// Changes when a remote does, at the first commit, and when a shallow clone is deepened.
    pub(super) fn stamp(&self) -> impl std::fmt::Debug {
        let config = self.common.join("config").metadata().ok();
        let has_branch =
            self.common.join("refs/heads").read_dir().is_ok_and(|mut heads| heads.next().is_some());
        let has_commit = has_branch || self.common.join("packed-refs").exists();
        (config.map(|config| (config.len(), config.modified().ok())), has_commit, self.is_shallow())
    }

    /// Adds the remote and the root commit, and returns whether git could be asked for the remote.
    pub(super) fn ask_git(&self, landmarks: &mut Landmarks, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        let list_remotes = ["config", "--local", "--get-regexp", r"^remote\..*\.url$"];
        let Some(remotes) = self.git_output(&list_remotes, deadline) else { return false };
        let urls: Vec<(&str, &str)> =
            remotes.lines().filter_map(|line| line.split_once(' ')).collect();
        let url = urls.iter().find(|(key, _)| *key == "remote.origin.url").or(urls.first());
        landmarks.remote = url.and_then(|(_, url)| remote::normalise(url, self.main_folder()));
        // The oldest commit of a shallow clone is not its root.
        if !self.is_shallow() {
            let list_roots = ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"];
            let roots = self.git_output(&list_roots, deadline);
            landmarks.root = roots.and_then(|roots| roots.lines().next().map(str::to_owned));
        }
        true
    }

    fn is_shallow(&self) -> bool {
        self.common.join("shallow").exists()
    }

    /// What git prints, or `None` if it is missing or too slow.
    fn git_output(&self, arguments: &[&str], deadline: Instant) -> Option<String> {
        let mut git = Command::new("git");
        git.arg("--git-dir")
            .arg(&self.git)
            .args(arguments)
            // A partial clone fetches what it lacks, with whatever programs its own settings name.
            .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")])
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = git.spawn().ok()?;
        if child.wait_timeout(deadline.saturating_duration_since(Instant::now())).ok()?.is_none() {
            let _ = child.kill().and_then(|()| child.wait());
            return None;
        }
        Some(String::from_utf8_lossy(&child.wait_with_output().ok()?.stdout).into_owned())
    }
}
