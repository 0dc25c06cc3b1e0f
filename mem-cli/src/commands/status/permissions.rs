//! Whether mem's files are their owner's, and no one else's. Windows has no modes, so there none is flawed.

use std::io;
use std::path::{Path, PathBuf};

use mem_store::platform::{mode, set_mode};
use mem_store::{Environment, History, Log};

use super::check::{Check, Level};
use super::repair::Repair;

const PRIVATE_FILE: u32 = 0o600;
const PRIVATE_FOLDER: u32 = 0o700;
const OTHERS: u32 = 0o077;
const ANYONE_WRITES: u32 = 0o002;

/// A file or folder with the wrong mode.
struct Flaw {
    path: PathBuf,
    mode: u32,
    wanted: u32,
    level: Level,
}

pub(super) fn check(environment: &Environment, database: &Path) -> Option<Check> {
    let flaws = flaws(environment, database);
    if flaws.is_empty() {
        return mode(&environment.home)
            .map(|_| Check::ok("permissions", "only you can read mem's files"));
    }
    let described = flaws.iter().map(|Flaw { path, mode, wanted, .. }| {
        let inside =
            path.strip_prefix(&environment.home).ok().filter(|_| *path != environment.home);
        format!("{} has the mode {mode:03o}, not {wanted:o}", inside.unwrap_or(path).display())
    });
    let is_broken = flaws.iter().any(|flaw| flaw.level == Level::Broken);
    let check =
        Check::broken("permissions", Vec::from_iter(described).join("; "), "set that with chmod");
    Some(check.at(if is_broken { Level::Broken } else { Level::Note }).repair(Repair::Permissions))
}

/// Gives each file its mode, and returns how many had another.
pub(super) fn mend(environment: &Environment, database: &Path) -> io::Result<usize> {
    let flaws = flaws(environment, database);
    flaws.iter().try_for_each(|flaw| set_mode(&flaw.path, flaw.wanted)).map(|()| flaws.len())
}

fn flaws(environment: &Environment, database: &Path) -> Vec<Flaw> {
    let home = &environment.home;
    let with_side_files =
        |file: &Path| ["db", "db-wal", "db-shm"].map(|end| file.with_extension(end));
    let mut data = [database, &History::file(environment)].map(with_side_files).concat();
    data.extend([home.join("state.db"), Log::new(environment).path().to_owned()]);
    // People make these themselves, and that others can read them shows no memory by itself.
    let mut around = vec![home.clone(), environment.config_file(), environment.backups()];
    around.extend(["logs", "memory", "mirror.lock"].map(|name| home.join(name)));
    around.extend(folders_in(&home.join("memory")));

    let data = data.into_iter().map(|path| (path, OTHERS));
    let all = around.into_iter().map(|path| (path, ANYONE_WRITES)).chain(data);
    all.filter_map(|(path, harmful)| {
        let mode = mode(&path)?;
        let wanted = if path.is_dir() { PRIVATE_FOLDER } else { PRIVATE_FILE };
        // The settings may be a link into a read-only store, and are only read.
        let is_settings = path == environment.config_file();
        let is_usable = is_settings || mode & wanted == wanted;
        let level = match mode & OTHERS {
            _ if is_settings && path.is_symlink() => return None,
            open if open & harmful != 0 || !is_usable => Level::Broken,
            0 => return None,
            _ => Level::Note,
        };
        Some(Flaw { path, mode, wanted, level })
    })
    .collect()
}

/// At any depth, without following links or entering hidden ones.
fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().filter(|entry| {
        entry.file_type().is_ok_and(|sort| sort.is_dir())
            && !entry.file_name().to_string_lossy().starts_with('.')
    });
    entries.flat_map(|entry| [vec![entry.path()], folders_in(&entry.path())].concat()).collect()
}
