//! `mem completions`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::cli::Cli;

/// Print a shell's completion script
#[derive(Debug, Args)]
#[command(
    after_help = "For bash or zsh, add to its start-up file: source <(mem completions bash)\nFor fish: mem completions fish > ~/.config/fish/completions/mem.fish"
)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "mem", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
