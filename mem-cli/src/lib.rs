//! The `mem` command. This crate has no stable library interface: embed `mem-core` and `mem-store`.

mod app;
mod browser;
mod commands;
mod concern;
mod editor;
mod erasure;
mod export;
mod import;
mod program;
mod view;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Runs the command that the process was given.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let is = |at: usize, word: &str| {
        std::env::args_os().nth(at).is_some_and(|argument| argument == word)
    };
    // A hook does not wait for the parser, and no flag that it is given may make it fail.
    if is(1, "hook") && !is(2, "--help") && !is(2, "-h") {
        commands::hook::run();
        return ExitCode::SUCCESS;
    }
    let cli = match commands::Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            // clap would exit with 2, which from a hook makes Claude Code discard the prompt.
            return if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS };
        }
    };
    match cli.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            view::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// `mem import --dry-run PATH` in `folder`, with no output, for the fuzzer.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub fn try_import(
    host: mem_hooks::Host,
    folder: &std::path::Path,
    path: &std::path::Path,
) -> anyhow::Result<()> {
    let mut app = app::Launch { host, folder: folder.to_owned() }.open()?;
    let mut options = mem_core::ImportOptions::default();
    options.dry_run = true;
    import::import(&[path.to_owned()], app.destination(), options, false).map(drop)
}
