//! Where the text of erased memories may remain, out of mem's reach.

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use mem_core::{Memory, MemoryId};
use mem_store::Home;
use mem_store::sync::Remote;

/// The copies of the database, whole or not, in mem's own folders that may hold any of `erased`.
pub(crate) fn backups(home: &Home, erased: &[Memory]) -> BTreeSet<PathBuf> {
    let Some(oldest) = erased.iter().map(|memory| memory.created_at).min() else {
        return BTreeSet::new();
    };
    let is_recent = |file: &DirEntry| {
        let written = file.metadata().and_then(|file| file.modified());
        // A file's time comes from a coarser clock than ours.
        let latest = written.map(|at| Timestamp::try_from(at + Duration::from_secs(2)));
        matches!(latest, Ok(Ok(at)) if at >= oldest)
    };
    let is_copy = |path: &PathBuf| path.extension().is_some_and(|it| it == "db" || it == "partial");
    let folders = [home.environment.backups(), home.database().with_file_name("backups")];
    let files = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    // After a move to a server, the file that was left behind is one more copy.
    let former = home.server().map(|_| home.database()).filter(|file| file.exists());
    files.filter(is_recent).map(|file| file.path()).chain(former).filter(is_copy).collect()
}

/// Names the other memories that still hold words of the `erased`, which are the person's to judge.
pub(crate) fn advice_on_echoes(home: &Home, erased: &[Memory]) -> Option<String> {
    let ids = match home.engine.echoes(erased) {
        Ok(ids) => Vec::from_iter(ids.iter().map(MemoryId::to_string)),
        Err(cause) => return Some(format!("Other memories may still hold the words: {cause}")),
    };
    let holders = ids.join(" ");
    (!ids.is_empty())
        .then(|| format!("Some of the same words are still in {holders}; see `mem show ID`."))
}

/// What to tell the person about each remote that may have had any of `erased`.
pub(crate) fn advice_on_remotes(home: &Home, erased: &[Memory]) -> Vec<String> {
    let (current, former) = match (home.remotes(), home.former_remotes()) {
        (Ok(current), Ok(former)) => (current, former),
        (Err(cause), _) | (_, Err(cause)) => {
            return vec![format!("A remote's git history may still hold the text: {cause}")];
        }
    };
    // A global memory may have been a project's once.
    let may_hold = |remote: &&Remote| {
        let mut scopes = erased.iter().map(|memory| memory.scope.project_id());
        scopes.any(|own| remote.project().zip(own).is_none_or(|(shared, own)| shared.id == *own))
    };
    let holders = current.iter().chain(&former).filter(may_hold).map(Remote::url);
    let warn = |url| format!("If it was synced, the git history of {url} still holds the text.");
    let mut lines = Vec::from_iter(holders.map(warn));
    let are_teammates = erased.iter().all(|memory| memory.author.is_some());
    let (teams, personal): (Vec<_>, Vec<_>) =
        current.iter().filter(may_hold).partition(|remote| remote.project().is_some());
    if are_teammates && !teams.is_empty() {
        lines.push("A teammate shared it, so the team keeps it.".to_owned());
    }
    if !personal.is_empty() || (!are_teammates && !teams.is_empty()) {
        lines.push("Run `mem sync` to pass the erasure on.".to_owned());
    }
    lines
}
