//! `mem sync` with real bare repositories. Each sandbox is a machine.

mod auto;
mod frozen;
mod git;
mod history;
mod interrupted;
mod personal;
mod poison;
mod team;
mod undo;
mod upgrade;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::sandbox::{Folder, Sandbox, run, system_variables, write};

const RULE: &str = "Use pnpm, not npm.";

/// Runs git with nobody's settings, and returns what it printed.
#[track_caller]
fn git(folder: &Path, args: &[&str]) -> String {
    let mut command = Command::new("git");
    command.current_dir(folder).env_clear().envs(system_variables());
    command.args(["-c", "user.name=dev", "-c", "user.email=dev@example.com"]).args(args);
    let output = run(command, b"");
    assert_eq!(output.code, Some(0), "git {args:?}: {output:?}");
    output.stdout
}

fn write_script(path: &Path, script: &str) {
    write(path, format!("#!/bin/sh\n{script}\n"));
    mem_store::platform::set_mode(path, 0o700).unwrap();
}

/// A bare repository.
struct Remote {
    _folder: TempDir,
    path: PathBuf,
    url: String,
}

impl Remote {
    fn new() -> Self {
        Self::with_branch("main")
    }

    fn with_branch(branch: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = mem_store::platform::real_path(folder.path()).join("the notes.git");
        let url = path.to_str().unwrap().to_owned();
        git(folder.path(), &["init", "--bare", "--initial-branch", branch, &url]);
        Self { _folder: folder, path, url }
    }

    fn git(&self, args: &[&str]) -> String {
        git(&self.path, args)
    }

    /// Every commit with its changes.
    fn log(&self) -> String {
        self.git(&["log", "--all", "--patch"])
    }

    /// The path and the text of each file in the latest commit.
    fn contents(&self) -> String {
        self.git(&["grep", "", "HEAD"])
    }

    fn commits(&self) -> usize {
        self.git(&["rev-list", "--all"]).lines().count()
    }

    /// The path of the one file whose name ends so.
    fn find(&self, ending: &str) -> String {
        let paths = self.git(&["ls-tree", "-r", "--name-only", "HEAD"]);
        paths.lines().find(|path| path.ends_with(ending)).unwrap().to_owned()
    }

    /// Commits what `change` does to a checkout.
    fn edit(&self, change: impl FnOnce(&Path)) {
        let checkout = tempfile::tempdir().unwrap();
        git(checkout.path(), &["clone", &self.url, "."]);
        change(checkout.path());
        for step in ["add --all --force", "commit --message=Edit", "push origin HEAD"] {
            git(checkout.path(), &Vec::from_iter(step.split(' ')));
        }
    }
}

impl Sandbox {
    /// A machine on which git knows its user by `name`.
    fn of(name: &str) -> Self {
        let sandbox = Self::new();
        let settings = format!("[user]\nname = {name}\nemail = dev@example.com\n");
        write(&sandbox.home.join(".gitconfig"), settings);
        sandbox
    }

    /// A checkout at `path` of the code that is hosted as `repository`.
    pub(crate) fn checkout(&self, path: &str, repository: &str) -> Folder<'_> {
        let folder = self.project(path);
        git(&folder.path, &["init"]);
        let origin = format!("git@example.com:team/{repository}.git");
        git(&folder.path, &["remote", "add", "origin", &origin]);
        folder
    }
}

impl Folder<'_> {
    /// The texts of the active memories in sight, in order.
    fn known(&self) -> Vec<String> {
        let mut texts = self.texts(&["list"]);
        texts.sort();
        texts
    }

    fn problems(&self) -> Vec<Value> {
        let review = self.json(&["review"]);
        review.as_array().unwrap().iter().map(|item| item["problem"].clone()).collect()
    }
}
