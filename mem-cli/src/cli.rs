//! The command line, and which command it runs.

use std::io::{IsTerminal, stdin, stdout};
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::app::Invocation;
use crate::{browser, commands};

/// Long-term memory for Claude Code and other coding agents, in English and Chinese.
#[derive(Debug, Parser)]
#[command(
    name = "mem",
    version,
    max_term_width = 100,
    after_help = "Start with `mem install`. If something seems wrong, run `mem status`.\n\
                  With no command, mem opens a browser in the terminal."
)]
pub(crate) struct Cli {
    /// Act as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true)]
    folder: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    Install(commands::install::Install),
    Uninstall(commands::uninstall::Uninstall),
    Init(commands::init::Init),
    Add(commands::add::Add),
    #[command(visible_alias = "query")]
    Search(commands::search::Search),
    List(commands::list::List),
    Show(commands::show::Show),
    Edit(commands::edit::Edit),
    Archive(commands::archive::Archive),
    Restore(commands::restore::Restore),
    Delete(commands::delete::Delete),
    Review(commands::review::Review),
    Why(commands::why::Why),
    Project(commands::project::Project),
    #[command(visible_alias = "doctor")]
    Status(commands::status::Status),
    Scan(commands::scan::Scan),
    Import(commands::import::Import),
    Export(commands::export::Export),
    Backup(commands::backup::Backup),
    Sync(commands::sync::Sync),
    Completions(commands::completions::Completions),
    /// Handle one Claude Code event from standard input; always exits 0
    Hook,
    /// Serve the Model Context Protocol on standard input and output
    Mcp,
    /// Read the transcripts that hooks have named, and exit; hooks start this
    #[command(hide = true)]
    Worker,
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        let Some(command) = self.command else {
            if stdin().is_terminal() && stdout().is_terminal() {
                return browser::run(Invocation::new(self.folder)?.open()?);
            }
            return Ok(Self::command().print_help()?);
        };
        let invocation = Invocation::new(self.folder)?;
        match command {
            Command::Install(command) => command.run(invocation),
            Command::Uninstall(command) => command.run(&invocation),
            Command::Init(command) => command.run(invocation).map(drop),
            Command::Add(command) => command.run(invocation.open()?),
            Command::Search(command) => command.run(invocation.open()?),
            Command::List(command) => command.run(&invocation.open()?),
            Command::Show(command) => command.run(&invocation.open()?),
            Command::Edit(command) => command.run(invocation.open()?),
            Command::Archive(command) => command.run(invocation.open()?),
            Command::Restore(command) => command.run(invocation.open()?),
            Command::Delete(command) => command.run(invocation.open()?),
            Command::Review(command) => command.run(invocation.open()?),
            Command::Why(command) => command.run(invocation.open()?),
            Command::Project(command) => command.run(invocation.open()?),
            Command::Status(command) => command.run(&invocation),
            Command::Scan(command) => command.run(invocation.open()?),
            Command::Import(command) => command.run(invocation.open()?),
            Command::Export(command) => command.run(&invocation.open()?),
            Command::Backup(command) => command.run(&invocation.open()?),
            Command::Sync(command) => command.run(invocation.open()?),
            Command::Completions(command) => command.run(),
            Command::Hook => {
                commands::hook::run();
                Ok(())
            }
            Command::Worker => {
                mem_hooks::worker::work(&invocation.host, jiff::Timestamp::now);
                Ok(())
            }
            Command::Mcp => commands::mcp::run(invocation),
        }
    }
}
