//! Where rollouts are: `sessions/YYYY/MM/DD/rollout-<time>-<id>.jsonl`, or in `archived_sessions`.

use std::path::{Path, PathBuf};

use crate::clients::places::children;

const ACTIVE: &str = "sessions";
const ARCHIVED: &str = "archived_sessions";
/// The form of a name's time, in which each 0 is a digit.
const TIME: &str = "0000-00-00T00-00-00-";

pub(in crate::clients::codex) fn is_rollout(path: &Path) -> bool {
    time_and_id(path).is_some()
}

pub(super) fn thread_id(path: &Path) -> Option<&str> {
    time_and_id(path)?.1.split('_').next()
}

/// In order of path. The first releases kept theirs in `sessions` itself.
pub(super) fn all(home: &Path) -> Vec<PathBuf> {
    let (mut found, mut level) = (children(&home.join(ARCHIVED)), vec![home.join(ACTIVE)]);
    found.retain(|path| is_rollout(path));
    for _ in ["year", "month", "day", "file"] {
        let inside = level.iter().flat_map(|folder| children(folder));
        let (files, folders): (Vec<_>, Vec<_>) = inside.partition(|path| is_rollout(path));
        found.extend(files);
        level = folders;
    }
    found.sort();
    found
}

/// The rollout of the thread `id`, which is most often beside its `relative`.
pub(super) fn of_thread(relative: &Path, id: &str) -> Option<PathBuf> {
    let among = |paths: Vec<PathBuf>| paths.into_iter().rfind(|path| thread_id(path) == Some(id));
    among(children(relative.parent()?)).or_else(|| among(all(home_of(relative)?)))
}

/// Where a rollout is that was archived, or brought back.
pub(super) fn moved_to(path: &Path) -> Option<PathBuf> {
    let (home, (time, _)) = (home_of(path)?, time_and_id(path)?);
    let day = home.join(ACTIVE).join(PathBuf::from_iter(time.split(['-', 'T']).take(3)));
    let name = path.file_name()?;
    [home.join(ARCHIVED), day].into_iter().map(|folder| folder.join(name)).find(|it| it.is_file())
}

fn home_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.ends_with(ACTIVE) || folder.ends_with(ARCHIVED))?.parent()
}

fn time_and_id(path: &Path) -> Option<(&str, &str)> {
    let name = path.file_name()?.to_str()?.strip_prefix("rollout-")?.strip_suffix(".jsonl")?;
    let (time, id) = name.split_at_checked(TIME.len())?;
    (time.replace(|c: char| c.is_ascii_digit(), "0") == TIME).then_some((time, id))
}
