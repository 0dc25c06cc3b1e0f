//! Running a client's own program for one answer.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};

use mem_core::SummarizeError;
use mem_store::platform;
use wait_timeout::ChildExt;

use super::{Chat, SUMMARY_KEY};

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

pub(crate) fn command(program: &str, chat: &Chat) -> Command {
    let mut command = platform::command(program, chat.search_path);
    command
        .current_dir(chat.folder)
        // An administrator's hooks cannot be switched off, and mem may be among them.
        .env("MEM_OFF", "1")
        .env_remove(SUMMARY_KEY);
    command
}

/// How `command` ends, and what it prints, given `input`.
pub(crate) fn run(
    mut command: Command,
    chat: &Chat,
    input: &str,
) -> io::Result<(ExitStatus, Vec<u8>)> {
    // Nameless files, as a pipe blocks when the other side stops reading or never closes it.
    let mut stdin = tempfile::tempfile_in(chat.folder)?;
    let mut stdout = tempfile::tempfile_in(chat.folder)?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    // The program may be a script that starts the client, and both must stop.
    platform::detach(&mut command);
    let mut child =
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(Stdio::null()).spawn()?;
    let Some(status) = child.wait_timeout(chat.timeout)? else {
        platform::kill_group(&mut child);
        return Err(io::ErrorKind::TimedOut.into());
    };
    let mut output = Vec::new();
    stdout.rewind()?;
    stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    Ok((status, output))
}

pub(crate) fn failure(program: &str, chat: &Chat, cause: &io::Error) -> SummarizeError {
    SummarizeError::new(match cause.kind() {
        io::ErrorKind::TimedOut => format!(
            "{program} was stopped after {:?}; raise summary.timeout if it needs longer",
            chat.timeout
        ),
        io::ErrorKind::Other => format!("cannot run {program}: {cause}"),
        _ => format!("cannot run {program} ({cause}); check that it is on PATH"),
    })
}
