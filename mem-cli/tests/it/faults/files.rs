//! What is on disk after a test.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mem_store::SqliteStore;
use rusqlite::Connection;

use crate::sandbox::Sandbox;

/// `path` and everything under it. Links are not followed.
pub(super) fn walk(path: &Path) -> Vec<PathBuf> {
    let entries = path.read_dir().into_iter().flatten().flatten().filter(|_| !path.is_symlink());
    let inside = entries.flat_map(|entry| walk(&entry.path()));
    [path.to_owned()].into_iter().chain(inside).collect()
}

/// Every name in the sandbox outside mem's home, with the content of each file.
pub(super) fn outside_the_home(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut paths = walk(&sandbox.root);
    paths.retain(|path| !path.starts_with(sandbox.data("")));
    paths.into_iter().map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

/// The names outside mem's home that were added, changed or removed since `before`.
pub(super) fn touched_since(
    sandbox: &Sandbox,
    before: &BTreeMap<PathBuf, Option<Vec<u8>>>,
) -> BTreeSet<PathBuf> {
    let after = outside_the_home(sandbox);
    let paths = before.keys().chain(after.keys());
    paths.filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
}

pub(super) fn database(sandbox: &Sandbox, name: &str) -> Connection {
    let db = Connection::open(sandbox.data(name)).unwrap();
    db.busy_timeout(std::time::Duration::from_secs(60)).unwrap();
    db
}

/// Both databases pass `integrity_check`, and the indexes agree with the table.
#[track_caller]
pub(super) fn assert_sound(sandbox: &Sandbox) {
    SqliteStore::open(&sandbox.data("memories.db")).unwrap().verify().unwrap();
    let state = database(sandbox, "state.db");
    let verdict: String = state.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(verdict, "ok");
}
