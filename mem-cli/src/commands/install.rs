//! `mem install`.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use console::style;
use mem_hooks::install::{self, Client, Plan, Scope};

use super::consent::{self, Reviewer};
use super::init::SetUp;
use crate::app::Invocation;
use crate::view;

/// Wire mem into Claude Code or another client, then run init
#[derive(Debug, Args)]
pub(crate) struct Install {
    /// Where to wire it in
    #[arg(long, value_enum, default_value_t = Reach::User)]
    scope: Reach,
    /// Which client; only Claude Code has hooks, and the others get the MCP server
    #[arg(long, value_name = "NAME", value_parser = clients(), default_value = "claude-code")]
    client: Client,
    /// Who reviews each session and writes its memories; asked in a terminal, and otherwise unchanged
    #[arg(long, value_enum, value_name = "NAME")]
    llm: Option<Reviewer>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    init: SetUp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Reach {
    /// For every project
    User,
    /// For this project, in settings that are not committed
    Project,
}

impl Reach {
    pub(super) fn scope(self, invocation: &Invocation) -> Scope {
        match self {
            Self::User => Scope::User,
            Self::Project => Scope::Project(mem_store::main_folder(&invocation.folder)),
        }
    }
}

pub(super) fn clients() -> impl TypedValueParser<Value = Client> {
    PossibleValuesParser::new(Client::ALL.map(|client| client.to_string()))
        .try_map(|name| name.parse::<Client>())
}

impl Install {
    pub(crate) fn run(self, invocation: Invocation) -> Result<()> {
        let plan = install::install(
            self.client,
            &self.scope.scope(&invocation),
            &invocation.host.places,
            &invocation.host.binary,
        )?;
        if plan.changes().is_empty() {
            view::line(format!("mem is already wired into {}.", self.client))?;
        }
        if self.dry_run {
            carry_out(plan, &invocation, true)?;
            return self.settle_review(&invocation);
        }
        // The home comes first: it takes the backups, and wrong settings should stop us before any change.
        mem_store::Home::open(&invocation.host.environment)?.write_default_config()?;
        carry_out(plan, &invocation, false)?;
        self.settle_review(&invocation)?;
        let app = self.init.run(invocation)?;
        crate::import::mention_sources(&app)?;
        if self.client == Client::ClaudeCode {
            super::scan::offer(app)?;
        }
        view::line(format!(
            "{} Start a new session and say: \"Remember: we use pnpm here, not npm.\"",
            style("Ready.").green().bold()
        ))?;
        Ok(())
    }

    /// Only Claude Code's sessions are reviewed, so the other clients raise no question.
    fn settle_review(&self, invocation: &Invocation) -> Result<()> {
        if self.llm.is_none() && (self.dry_run || self.client != Client::ClaudeCode) {
            return Ok(());
        }
        let plan = consent::plan(invocation, self.llm, view::is_interactive())?;
        carry_out(plan, invocation, self.dry_run)
    }
}

/// Applies `plan`, unless it is a dry run, and shows what it changes.
pub(super) fn carry_out(plan: Plan, invocation: &Invocation, dry_run: bool) -> Result<()> {
    let verb = if dry_run { "Would change" } else { "Changed" };
    let changes = plan.changes().iter().map(|change| {
        format!("{verb} {}: {}.", style(view::path(&change.file)).bold(), change.edits.join(", "))
    });
    let changes: Vec<String> = changes.collect();
    let backups = invocation.host.environment.backups();
    let backed_up = !dry_run && !plan.apply(&backups)?.is_empty();
    changes.iter().try_for_each(view::line)?;
    if backed_up {
        view::line(format!("The files as they were are in {}.", view::path(&backups)))?;
    }
    Ok(())
}
