//! A git repository, as far as its own files show it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use mem_core::Landmarks;
use mem_core::store::KnownProject;
use wait_timeout::ChildExt;

use super::resolve::Resolver;
use super::{remote, ssh};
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

    /// The repository around `folder`, and then each one that it lies in, as a submodule does.
    pub(super) fn outwards(folder: &Path) -> impl Iterator<Item = Self> {
        std::iter::successors(Self::around(folder), |inner| Self::around(inner.root.parent()?))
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

    /// Changes when a remote or the way to it does, at the first commit, and when a shallow clone
    /// is deepened.
    pub(super) fn stamp(&self, user_home: &Path) -> impl std::fmt::Debug + use<> {
        let settings =
            [self.common.join("config"), user_home.join(".gitconfig"), ssh::config_file(user_home)];
        let settings =
            settings.map(|file| file.metadata().ok().map(|it| (it.len(), it.modified().ok())));
        let has_branch =
            self.common.join("refs/heads").read_dir().is_ok_and(|mut heads| heads.next().is_some());
        let has_commit = has_branch || self.common.join("packed-refs").exists();
        (settings, has_commit, self.is_shallow())
    }

    /// A file that is this checkout's alone, and goes when it does.
    pub(super) fn own_file(&self) -> PathBuf {
        self.git.join("HEAD")
    }

    /// When a worktree was last added or removed; `None` if it has none.
    pub(super) fn worktrees_changed(&self) -> Option<SystemTime> {
        self.common.join("worktrees").metadata().ok()?.modified().ok()
    }

    /// The real paths of its worktrees, apart from the main checkout.
    pub(super) fn worktrees(&self) -> Vec<String> {
        let folder = |entry: fs::DirEntry| {
            let pointer = fs::read_to_string(entry.path().join("gitdir")).ok()?;
            let folder = real_path(entry.path().join(pointer.trim()).parent()?);
            Some(folder.to_string_lossy().into_owned())
        };
        let entries = self.common.join("worktrees").read_dir().into_iter().flatten().flatten();
        entries.filter_map(folder).collect()
    }

    /// Adds the remote, its spellings here and in `known`, and the root commit. Returns whether git
    /// could be asked for the remote.
    pub(super) fn ask_git(
        &self,
        landmarks: &mut Landmarks,
        known: &[KnownProject],
        user_home: &Path,
        patience: Duration,
    ) -> bool {
        let deadline = Instant::now() + patience;
        let ask = |arguments: &[&str]| self.git_output(arguments, user_home, deadline);
        let keys = r"^(remote\..*\.url|url\..*\.insteadof)$";
        let Some(settings) = ask(&["config", "-z", "--get-regexp", keys]) else { return false };
        let settings = settings.split('\0').filter_map(|setting| setting.split_once('\n'));
        let rewrites = settings.clone().filter_map(|(key, prefix)| {
            Some((prefix, key.strip_prefix("url.")?.strip_suffix(".insteadof")?))
        });
        let checkout = self.main_folder();
        let resolver = Resolver { user_home, checkout, rewrites: rewrites.collect() };
        let mut urls = settings.filter(|(key, _)| key.starts_with("remote."));
        let origin = urls.clone().find(|(key, _)| *key == "remote.origin.url");
        if let Some((_, url)) = origin.or(urls.next()) {
            let written = remote::normalise(url, checkout);
            landmarks.remote = resolver.resolve(url).or(written.clone());
            let remote = landmarks.remote.as_deref().unwrap_or_default();
            let stored = known.iter().flat_map(KnownProject::remotes);
            let stored = stored.filter(|it| resolver.leads_to(it, remote)).map(str::to_owned);
            // Another project's spelling is taken only if this one's own finds no project.
            let is_known = known
                .iter()
                .flat_map(KnownProject::remotes)
                .any(|it| Some(it) == written.as_deref());
            let spellings = written.iter().cloned().chain(stored.filter(|_| !is_known));
            landmarks.other_remotes = spellings.filter(|it| it != remote).collect();
        }
        // The oldest commit of a shallow clone is not its root.
        if !self.is_shallow() {
            let list_roots = ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"];
            let roots = ask(&list_roots);
            landmarks.root = roots.and_then(|roots| roots.lines().next().map(str::to_owned));
        }
        true
    }

    fn is_shallow(&self) -> bool {
        self.common.join("shallow").exists()
    }

    /// What git prints, or `None` if it is missing or too slow.
    pub(super) fn git_output(
        &self,
        arguments: &[&str],
        user_home: &Path,
        deadline: Instant,
    ) -> Option<String> {
        let mut git = Command::new("git");
        git.arg("--git-dir")
            .arg(&self.git)
            .args(arguments)
            .env("HOME", user_home)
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
