//! `mem install`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use console::style;
use mem_hooks::install::{self, Client, Plan, Scope};

use super::history::{self, HistoryChoice};
use super::init::SetUpArgs;
use super::options::one_of;
use super::reviewer::{self, Reviewer};
use crate::app::{self, App, Launch};
use crate::import::{self, Importable};
use crate::view;

/// Wire mem into Claude Code or another client, then run init
#[derive(Debug, Args)]
pub(super) struct InstallArgs {
    /// Where to wire it in
    #[arg(long, value_enum, default_value_t = InstallScope::User)]
    scope: InstallScope,
    /// Which client; only Claude Code has hooks, and the others get the MCP server
    #[arg(long, value_name = "NAME", value_parser = one_of(Client::EVERY), default_value = "claude-code")]
    client: Client,
    /// Who reviews each session and writes its memories; asked in a terminal, and otherwise unchanged
    #[arg(long, value_enum, value_name = "NAME")]
    llm: Option<Reviewer>,
    #[command(flatten)]
    history: HistoryChoice,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    init: SetUpArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum InstallScope {
    /// For every project
    User,
    /// For this project, in settings that are not committed
    Project,
}

impl InstallScope {
    pub(super) fn resolve(self, launch: &Launch) -> Scope {
        match self {
            Self::User => Scope::User,
            Self::Project => Scope::Project(mem_store::main_folder(&launch.folder)),
        }
    }
}

impl InstallArgs {
    pub(super) fn run(self, launch: Launch) -> Result<()> {
        let (host, scope) = (&launch.host, self.scope.resolve(&launch));
        let plan = install::install(self.client, &scope, &host.places, &host.binary)?;
        if plan.changes().is_empty() {
            view::line(format!("mem is already wired into {}.", self.client))?;
        }
        // The home comes first: it takes the backups, and wrong settings should stop us before any change.
        if !self.dry_run {
            mem_store::Home::open(&host.environment)?.write_default_config()?;
        }
        apply(plan, &launch, self.dry_run)?;
        // A client without hooks raises no question.
        let may_ask = self.client.has_hooks() && !self.dry_run;
        if self.llm.is_some() || may_ask {
            apply(reviewer::plan(&launch, self.llm)?, &launch, self.dry_run)?;
        }
        if let Some(plan) = self.history.plan(&launch, may_ask)? {
            apply(plan, &launch, self.dry_run)?;
        }
        if self.dry_run {
            return Ok(());
        }
        let mut app = self.init.run(launch)?;
        mention_importable(&app)?;
        if self.client == Client::ClaudeCode {
            super::scan::offer(&mut app)?;
        }
        // mem is installed whatever becomes of the history.
        let discovery = history::first_look(&mut app).unwrap_or_else(|cause| {
            view::notice(format!("The history is not ready: {}", view::explain(&cause)));
            None
        });
        view::line(format!(
            "{} Start a new session and say: \"Remember: we use pnpm here, not npm.\"",
            style("Ready.").green().bold()
        ))?;
        discovery.map_or(Ok(()), view::line)
    }
}

/// Prints the command for each thing on this machine that could be imported.
fn mention_importable(app: &App) -> Result<()> {
    let found = import::discover(&app.host.places, &app.place.root, app::claude_mem_folder());
    if !found.is_empty() {
        view::line("Found notes that you can import; add --dry-run to look first:")?;
    }
    for Importable { path, what, is_global } in found {
        let (path, flag) = (view::path(&path), if is_global { " --global" } else { "" });
        let quoted = shlex::try_quote(&path).unwrap_or_default();
        view::line(format!("  mem import{flag} {quoted}  # {what}"))?;
    }
    Ok(())
}

/// Applies `plan`, unless it is a dry run, and shows what it changes.
pub(super) fn apply(plan: Plan, launch: &Launch, dry_run: bool) -> Result<()> {
    let verb = if dry_run { "Would change" } else { "Changed" };
    let changes = Vec::from_iter(plan.changes().iter().map(|change| {
        format!("{verb} {}: {}.", style(view::path(&change.file)).bold(), change.edits.join(", "))
    }));
    let backups = launch.host.environment.backups();
    let backed_up = !dry_run && !plan.apply(&backups)?.is_empty();
    changes.iter().try_for_each(view::line)?;
    if backed_up {
        view::line(format!("The files as they were are in {}.", view::path(&backups)))?;
    }
    Ok(())
}
