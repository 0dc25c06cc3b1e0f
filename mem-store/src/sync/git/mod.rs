//! Running the person's own git, with their credentials and none of their habits.

mod address;
mod attendance;
mod clone;

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use mem_core::one_line;

pub(super) use self::address::Address;
pub(super) use self::attendance::Attendance;
pub(super) use self::clone::{BareClone, Branch, FileChanges, FileError, TreeEntry};
use crate::Environment;

/// The most that git may answer at once. Git can describe a huge tree in a few bytes.
const MAX_OUTPUT_BYTES: u64 = 512 << 20;
const MAX_MESSAGE_CHARS: usize = 600;

/// Set when mem runs inside a git hook, and about that repository.
const FOREIGN_VARIABLES: [&str; 8] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_WORK_TREE",
];

const SETTINGS: [&str; 7] = [
    // The objects last only as long as one sync.
    "core.fsync=none",
    "gc.auto=0",
    "maintenance.auto=false",
    "core.hooksPath=no-hooks",
    // Machines must agree on a branch for an empty remote that names none.
    "init.defaultBranch=main",
    // A server that stops answering ends the sync after a minute.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot run git; install it, or add it to PATH")]
    Missing,
    #[error("git says {0:?}")]
    Failed(String),
    #[error("it holds over {} MiB", MAX_OUTPUT_BYTES >> 20)]
    TooLarge,
    #[error("git's answer is cut short")]
    Truncated,
    #[error("it gave no answer in time")]
    TimedOut,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs git in `folder` about `remote`, and returns what it printed.
fn run(
    folder: &Path,
    remote: &Address,
    attendance: Attendance,
    arguments: &[&str],
    input: &[u8],
) -> Result<Vec<u8>, Error> {
    // With files in place of two of the pipes, neither side can wait for the other.
    let (mut stdin, mut stderr) = (tempfile::tempfile_in(folder)?, tempfile::tempfile_in(folder)?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut git = command(folder);
    attendance.restrain(&mut git);
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(arguments);
    git.stdin(stdin).stdout(Stdio::piped()).stderr(stderr.try_clone()?);
    let mut child = git.spawn().map_err(|_| Error::Missing)?;
    let mut output = Vec::new();
    let status = thread::scope(|scope| {
        let (stdout, output) = (child.stdout.take(), &mut output);
        let read = || stdout.map(|stdout| stdout.take(MAX_OUTPUT_BYTES).read_to_end(output));
        let reader = thread::Builder::new().spawn_scoped(scope, read)?;
        let status = attendance.wait(&mut child)?;
        reader.join().map_err(|_| Error::Truncated)?.transpose()?;
        Ok::<_, Error>(status)
    })?;
    if output.len() as u64 >= MAX_OUTPUT_BYTES {
        return Err(Error::TooLarge);
    }
    if !status.success() {
        let mut said = Vec::new();
        stderr.rewind()?;
        stderr.take(1 << 20).read_to_end(&mut said)?;
        let said = one_line(&remote.scrub(&String::from_utf8_lossy(&said)));
        return Err(Error::Failed(said.chars().take(MAX_MESSAGE_CHARS).collect()));
    }
    Ok(output)
}

/// The values of the settings whose names match `pattern`, as git sees them in `folder`.
pub(super) fn settings(folder: &Path, pattern: &str) -> Vec<String> {
    let output = command(folder).args(["config", "--get-regexp", pattern]).output();
    let said = output.map(|output| output.stdout).unwrap_or_default();
    let said = String::from_utf8_lossy(&said);
    said.lines().filter_map(|line| Some(line.split_once(' ')?.1.trim().to_owned())).collect()
}

fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder);
    for variable in FOREIGN_VARIABLES {
        git.env_remove(variable);
    }
    git
}

/// Who commits, and is named as the author of what a team gets.
pub(crate) struct Identity {
    pub(super) name: String,
    pub(super) email: String,
}

impl Identity {
    /// As git has it in `folder`. Where git would refuse to commit, the login name serves.
    pub(super) fn at(folder: &Path, environment: &Environment) -> Self {
        let setting = |pattern| settings(folder, pattern).pop();
        let Environment { git_author_name, git_author_email, login, .. } = environment.clone();
        let names = [git_author_name, setting(r"^user\.name$"), login];
        let emails = [git_author_email, setting(r"^user\.email$")];
        Self { name: first_of(&names, "a teammate"), email: first_of(&emails, "mem@localhost") }
    }
}

/// The first of `values` that can stand in a commit's header.
fn first_of(values: &[Option<String>], otherwise: &str) -> String {
    let mut clean = values.iter().flatten().map(|value| one_line(&value.replace(['<', '>'], "")));
    clean.find(|value| !value.is_empty()).unwrap_or_else(|| otherwise.to_owned())
}
