//! Where the text of erased memories may remain, out of mem's reach.

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use mem_core::history::Erasures;
use mem_core::{Memory, MemoryId};
use mem_store::sync::Remote;
use mem_store::{Error, Home};

use crate::view;

/// How many turns of the history `erasures` take. One that cannot be read holds up no erasure.
pub(crate) fn turns(home: &Home, erasures: &Erasures) -> usize {
    let history = home.stored_history().ok().flatten();
    history.and_then(|history| history.turns_among(erasures).ok()).map_or(0, |turns| turns.len())
}

/// `3 turns of the history`, unless there are none.
pub(crate) fn name_turns(turns: usize) -> Option<String> {
    (turns > 0).then(|| format!("{} of the history", view::count(turns, "turn")))
}

/// What to tell the person about the history once `erasures` are made. They have reached it by
/// then, so doing them again only shows whether that failed.
pub(crate) fn advice_on_history(home: &Home, erasures: &Erasures) -> Option<String> {
    let check = || -> Result<Option<usize>, Error> {
        home.stored_history()?.map(|mut history| history.erase(erasures)).transpose()
    };
    // The erased words are not filled in: from here they would reach a shell's history or a transcript.
    let advice = match check() {
        Ok(None) => return None,
        Err(cause) => return Some(format!("The history may still hold it: {cause}")),
        Ok(_) if home.is_history_on() => {
            "`mem history search --all-projects WORDS` finds them, and `mem delete --session ID` erases a session"
        }
        Ok(_) => {
            "After `mem history on`, `mem history search WORDS` finds them; `mem history erase` erases all"
        }
    };
    Some(format!("The same thought may stand in other turns of the history. {advice}."))
}

/// The copies of the databases, whole or not, in mem's own folders that may hold any of `erased`,
/// or if it `has_turns`, those.
pub(crate) fn backups(home: &Home, erased: &[Memory], has_turns: bool) -> BTreeSet<PathBuf> {
    let oldest = erased.iter().map(|memory| memory.created_at).min();
    let may_hold = |file: &DirEntry| {
        let written = file.metadata().and_then(|file| file.modified());
        // A file's time comes from a coarser clock than ours.
        let latest = written.map(|at| Timestamp::try_from(at + Duration::from_secs(2)));
        let is_of_history = file.file_name().to_string_lossy().contains("history");
        matches!((latest, oldest), (Ok(Ok(at)), Some(oldest)) if at >= oldest)
            || (has_turns && is_of_history)
    };
    let is_copy = |path: &PathBuf| path.extension().is_some_and(|it| it == "db" || it == "partial");
    let folders = [home.environment.backups(), home.database().with_file_name("backups")];
    let files = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    // After a move to a server, the file that was left behind is one more copy.
    let former =
        home.server().map(|_| home.database()).filter(|file| oldest.is_some() && file.exists());
    files.filter(may_hold).map(|file| file.path()).chain(former).filter(is_copy).collect()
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
