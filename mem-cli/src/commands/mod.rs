//! The command line, with one module for each command.

mod add;
mod archive;
mod backup;
mod changes;
mod completions;
mod delete;
mod edit;
mod export;
mod history;
pub(crate) mod hook;
mod import;
mod in_session;
mod init;
mod install;
mod list;
mod matches;
mod mcp;
mod options;
mod project;
mod restore;
mod review;
mod reviewer;
mod scan;
mod search;
mod show;
mod status;
mod statusline;
mod sync;
mod undo;
mod uninstall;
mod why;

use std::io::{IsTerminal, stdin, stdout};
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::app::Launch;
use crate::browser;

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
    verb: Option<Verb>,
}

#[derive(Debug, Subcommand)]
enum Verb {
    Install(install::InstallArgs),
    Uninstall(uninstall::UninstallArgs),
    Init(init::InitArgs),
    Add(add::AddArgs),
    #[command(visible_alias = "query")]
    Search(search::SearchArgs),
    List(list::ListArgs),
    Show(show::ShowArgs),
    Edit(edit::EditArgs),
    Undo(undo::UndoArgs),
    Archive(archive::ArchiveArgs),
    Restore(restore::RestoreArgs),
    Delete(delete::DeleteArgs),
    Review(review::ReviewArgs),
    Why(why::WhyArgs),
    Project(project::ProjectArgs),
    #[command(visible_alias = "doctor")]
    Status(status::StatusArgs),
    /// Print one line for Claude Code's status line: the counts, and what awaits review
    Statusline,
    History(history::HistoryArgs),
    Scan(scan::ScanArgs),
    Import(import::ImportArgs),
    Export(export::ExportArgs),
    Backup(backup::BackupArgs),
    Sync(sync::SyncArgs),
    Completions(completions::CompletionsArgs),
    /// Handle one event of a client from standard input; always exits 0
    Hook,
    Mcp(mcp::McpArgs),
    /// Answer a command that was typed into a session; the prompt hook starts this
    #[command(hide = true)]
    InSession(in_session::InSessionArgs),
    /// Read the transcripts that hooks have named, and exit; hooks start this
    #[command(hide = true)]
    Worker,
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        let Some(verb) = self.verb else {
            if stdin().is_terminal() && stdout().is_terminal() {
                return browser::run(Launch::new(self.folder)?.open()?);
            }
            if hook::is_called_bare() {
                hook::run();
                return Ok(());
            }
            return Ok(Self::command().print_help()?);
        };
        let launch = match verb {
            Verb::Statusline => return statusline::run(self.folder),
            Verb::Mcp(_) => Launch::of_server(self.folder)?,
            _ => Launch::new(self.folder)?,
        };
        match verb {
            Verb::Install(args) => args.run(launch),
            Verb::Uninstall(args) => args.run(&launch),
            Verb::Init(args) => args.run(launch),
            Verb::Add(args) => args.run(launch.open()?),
            Verb::Search(args) => args.run(launch.open()?),
            Verb::List(args) => args.run(launch.open()?),
            Verb::Show(args) => args.run(&launch.open()?),
            Verb::Edit(args) => args.run(launch.open()?),
            Verb::Undo(args) => args.run(launch.open()?),
            Verb::Archive(args) => args.run(launch.open()?),
            Verb::Restore(args) => args.run(launch.open()?),
            Verb::Delete(args) => args.run(launch.open()?),
            Verb::Review(args) => args.run(launch.open()?),
            Verb::Why(args) => args.run(launch.open()?),
            Verb::Project(args) => args.run(launch.open()?),
            Verb::Status(args) => args.run(&launch),
            Verb::Statusline => unreachable!("it must not fail for its folder, and ran above"),
            Verb::History(args) => args.run(launch),
            Verb::Scan(args) => args.run(launch.open()?),
            Verb::Import(args) => args.run(launch.open()?),
            Verb::Export(args) => args.run(launch.open()?),
            Verb::Backup(args) => args.run(&launch.open()?),
            Verb::Sync(args) => args.run(launch.open()?),
            Verb::Completions(args) => args.run(),
            Verb::Hook => {
                hook::run();
                Ok(())
            }
            Verb::Worker => {
                mem_hooks::worker::work(&launch.host, jiff::Timestamp::now);
                Ok(())
            }
            Verb::Mcp(args) => args.run(launch),
            Verb::InSession(args) => args.run(launch),
        }
    }
}
