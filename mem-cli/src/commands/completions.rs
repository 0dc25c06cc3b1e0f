//! `mem completions`.

use std::io::Write;

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;

/// Print a shell's completion script
#[derive(Debug, Args)]
#[command(
    after_help = "For bash or zsh, add to its start-up file: source <(mem completions bash)\nFor fish: mem completions fish > ~/.config/fish/completions/mem.fish"
)]
pub(super) struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

impl CompletionsArgs {
    pub(super) fn run(self) -> Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "mem", &mut script);
        Ok(std::io::stdout().write_all(&script)?)
    }
}
