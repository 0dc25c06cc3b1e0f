//! What mem does differently from one operating system to the next.
//!
//! mem's own crates share this module. It is not a stable interface.

#![cfg_attr(not(target_os = "linux"), allow(unused_variables, unused_mut))]

#[cfg(windows)]
mod windows;

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::UNIX_EPOCH;

/// The variable that names the user's home folder.
pub const HOME_VARIABLE: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

/// The variable that may name the user's cache folder, and its default inside their home.
pub(crate) const CACHE: (Option<&str>, &str) = if cfg!(windows) {
    (Some("LOCALAPPDATA"), "AppData/Local")
} else if cfg!(target_os = "macos") {
    (None, "Library/Caches")
} else {
    (Some("XDG_CACHE_HOME"), ".cache")
};

/// The same for the folder in which applications keep their settings.
pub(crate) const APP_CONFIG: (Option<&str>, &str) = if cfg!(windows) {
    (Some("APPDATA"), "AppData/Roaming")
} else if cfg!(target_os = "macos") {
    (None, "Library/Application Support")
} else {
    (Some("XDG_CONFIG_HOME"), ".config")
};

/// The editor of a person who has named none.
pub const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// The SQLite file system that takes no locks.
pub const SQLITE_WITHOUT_LOCKS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// Creates `folder` and its parents, for their owner alone.
pub fn create_private_dir(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(folder)
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600);
    options
}

/// Opens a file for appending, creating it for its owner alone.
pub fn append_private(path: &Path) -> io::Result<File> {
    private().read(true).append(true).create(true).open(path)
}

/// Creates an empty file for its owner alone. One that exists is not opened, as closing it again
/// would release the locks that SQLite holds on it in this process.
pub(crate) fn touch_private(path: &Path) -> io::Result<()> {
    match private().write(true).create_new(true).open(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

/// The permission bits of a file that exists. Windows has none.
pub fn mode(path: &Path) -> Option<u32> {
    #[cfg(unix)]
    return Some(path.metadata().ok()?.mode() & 0o777);
    #[cfg(not(unix))]
    None
}

/// Sets the bits that [`mode`] reads.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return std::fs::set_permissions(path, PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    Err(io::ErrorKind::Unsupported.into())
}

/// The program that a shell would run for `name`, with `search_path` as its `PATH`.
///
/// On Windows that may be a batch file, as npm installs them, whose arguments cannot hold a line break.
pub fn command(name: &str, search_path: &OsStr) -> Command {
    // `Command` looks for no ending but `.exe`.
    let endings: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat"] } else { &[] };
    let found = std::env::split_paths(search_path)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| endings.iter().map(move |end| folder.join(format!("{name}.{end}"))))
        .find(|program| program.is_file());
    let mut command = Command::new(found.unwrap_or_else(|| name.into()));
    command.env("PATH", search_path);
    command
}

/// Starts `program verb` [detached](detach) in `folder`, with none of this process's pipes.
pub fn start_in_background(
    program: &Path,
    verb: &str,
    folder: &Path,
    variables: &[(&str, &Path)],
) -> io::Result<()> {
    #[cfg(windows)]
    return windows::start(program, verb, folder, variables);
    #[cfg(not(windows))]
    {
        let mut command = Command::new(program);
        command.arg(verb).current_dir(folder).envs(variables.iter().copied());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        detach(&mut command);
        command.spawn().map(drop)
    }
}

/// Gives the process a group of its own, so that it gets none of the terminal's signals.
pub fn detach(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, windows::DETACHED);
}

/// The same, and it has no terminal to open, so it cannot ask the person anything there.
pub(crate) fn detach_from_terminal(command: &mut Command) {
    #[cfg(unix)]
    #[expect(unsafe_code)]
    // SAFETY: `setsid` is async-signal-safe, and nothing here allocates.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            Ok(nix::unistd::setsid().map(drop)?)
        });
    }
    #[cfg(not(unix))]
    detach(command);
}

/// Lets every other program go first, if this process was [detached](detach).
pub fn lower_priority() {
    // On Linux a process's priority is that of one thread, and its group's is that of all.
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    let _ = rustix::process::setpriority_pgrp(Some(rustix::process::getpid()), 19);
}

/// Ends a process and whatever it started. On Unix, the latter only if it was [detached](detach).
pub fn kill_group(child: &mut Child) {
    // Each step fails only if the process is gone already.
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(child.id().cast_signed()),
        nix::sys::signal::SIGKILL,
    );
    #[cfg(windows)]
    let _ = Command::new("taskkill")
        .args(["/F", "/T", "/PID", &child.id().to_string()])
        .stdin(Stdio::null())
        .output();
    let _ = child.kill();
    let _ = child.wait();
}

/// Runs `last` on a thread when a signal is about to end the process. What it returns is held until the end.
pub fn before_fatal_signal<T: 'static>(last: fn() -> T) -> io::Result<()> {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        std::thread::Builder::new().spawn(move || {
            if let Some(signal) = signals.forever().next() {
                let _held = last();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
    }
    Ok(())
}

/// Makes a write past the limit on a file's size fail as on a full disk, and not end the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

/// Hints that the start of `map` should be kept in huge pages when it is next read from disk.
#[cfg(feature = "model")]
pub(crate) fn prefer_huge_pages(map: &memmap2::Mmap, length: usize) {
    #[cfg(target_os = "linux")]
    let _ = map.advise_range(memmap2::Advice::HugePage, 0, length);
}

/// What stays the same when a folder is moved. Inode numbers are reused, so the birth time is part of it.
pub(crate) fn folder_identity(folder: &Path) -> Option<String> {
    let metadata = folder.metadata().ok()?;
    let born =
        metadata.created().ok()?.duration_since(UNIX_EPOCH).ok().filter(|born| !born.is_zero())?;
    #[cfg(unix)]
    let inode = metadata.ino();
    #[cfg(windows)]
    let inode = windows::file_index(folder).ok()?;
    Some(format!("{inode}-{}", born.as_nanos()))
}

/// `path` with its links resolved, as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|ancestor| {
        Some((dunce::canonicalize(ancestor).ok()?, path.strip_prefix(ancestor).ok()?))
    });
    resolved.map_or_else(
        || path.to_owned(),
        |(real, rest)| real.components().chain(rest.components()).collect(),
    )
}

/// A PostgreSQL server's name or address, or else the folder of its socket, which starts with `/`.
#[cfg(feature = "postgres")]
pub(crate) fn postgres_host(host: &postgres::config::Host) -> String {
    match host {
        postgres::config::Host::Tcp(name) => name.clone(),
        #[cfg(unix)]
        postgres::config::Host::Unix(folder) => folder.display().to_string(),
    }
}

/// Has two files trade places in one step, where the system can.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
