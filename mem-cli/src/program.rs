//! The path by which this program was found.

use std::env;
use std::path::{Component, Path, PathBuf};

/// The path that names `running` with no link resolved. A package manager keeps such a link across
/// upgrades, and removes the folder behind it.
pub(crate) fn as_found(running: &Path) -> Option<PathBuf> {
    let called = PathBuf::from(env::args_os().next()?);
    let candidates = match called.components().count() {
        1 => env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&called)).collect(),
        _ => vec![called],
    };
    // Settings are recognised by this name, of which a shell may leave out the ending.
    let name = format!("mem{}", env::consts::EXE_SUFFIX);
    let mut candidates = candidates.iter().filter_map(|path| absolute(&path.with_file_name(&name)));
    let real = running.canonicalize().ok()?;
    candidates.find(|path| path.canonicalize().is_ok_and(|target| target == real))
}

/// A path through `..` would last only as long as the folder that it leaves.
fn absolute(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let climbed =
        path.ancestors().find(|it| it.components().next_back() == Some(Component::ParentDir));
    let Some(climbed) = climbed else { return Some(path) };
    Some(mem_store::platform::real_path(climbed).join(path.strip_prefix(climbed).ok()?))
}
