//! A project's files as they were at some time.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use jiff::Timestamp;

/// Moves `folder` to the last commit of the repository `source` before `time`, under the name `branch`.
/// It borrows the objects and none of the references, so that mem sees no later commit.
pub(crate) fn update(folder: &Path, source: &Path, branch: &str, time: Timestamp) -> Result<()> {
    if !folder.join(".git").exists() {
        git(folder, &["init"])?;
        let objects =
            git(source, &["rev-parse", "--path-format=absolute", "--git-path", "objects"])?;
        std::fs::write(folder.join(".git/objects/info/alternates"), objects)?;
        // The project keeps its identity before its first commit, and from run to run.
        let name = folder.file_name().unwrap_or_default().display();
        git(
            folder,
            &["remote", "add", "origin", &format!("https://example.invalid/replay/{name}")],
        )?;
    }
    let present = git(folder, &["rev-parse", "HEAD"]).unwrap_or_default();
    git(folder, &["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")])?;
    let before = format!("--before={time:.0}");
    let commit = git(source, &["rev-list", "-1", "--first-parent", &before, "HEAD"])?;
    if commit.is_empty() {
        return Ok(());
    }
    git(folder, &["update-ref", "HEAD", &commit])?;
    if commit != present {
        git(folder, &["read-tree", "--reset", &commit])?;
        git(folder, &["clean", "-fdx"])?;
        // A clone may lack its largest files. That fails this command, which still writes the rest.
        git(folder, &["checkout-index", "--all", "--force", "--index"]).ok();
    }
    Ok(())
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let mut command = Command::new("git");
    command.args(arguments).current_dir(folder).env_clear().env("PATH", crate::stage::PATH);
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {arguments:?} in {}: {complaint}", folder.display());
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
