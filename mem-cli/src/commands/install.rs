//! `mem install`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use console::style;
use mem_hooks::install::{self, Client, Scope, inspect, likely_clients};

use super::changes::Changes;
use super::history::{self, HistoryChoice};
use super::init::SetUpArgs;
use super::options::one_of;
use super::reviewer::{self, Reviewer};
use crate::app::{self, App, Launch};
use crate::import::{self, Importable};
use crate::view;

/// Wire mem into Claude Code and the other clients that it finds, then run init
#[derive(Debug, Args)]
pub(super) struct InstallArgs {
    /// Where to wire it in
    #[arg(long, value_enum, default_value_t = InstallScope::User)]
    scope: InstallScope,
    /// Only this client; by default Claude Code, unless only others are found, and those are offered
    #[arg(long, value_name = "NAME", value_parser = one_of(Client::EVERY))]
    client: Option<Client>,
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

/// What becomes of the clients.
#[derive(Default)]
struct Choice {
    /// To be wired in.
    clients: Vec<Client>,
    /// Those that have its hooks by another way, such as the plugin.
    running: Vec<Client>,
    /// Those that were found, and that nobody could be asked about.
    others: Vec<Offer>,
}

/// A client that has none of mem's hooks.
struct Offer {
    client: Client,
    /// Whether it has the server, which is all that an earlier release gave it.
    has_server: bool,
}

impl Offer {
    fn question(&self) -> String {
        let title = self.client.title();
        match self.has_server {
            true => format!("{title} has only mem's server. Add the hooks?"),
            false => format!("Wire mem into {title}?"),
        }
    }

    fn advice(&self) -> String {
        let (title, command) = (self.client.title(), self.client.install_command());
        match self.has_server {
            true => format!("{title} has only mem's server. To add the hooks: {command}"),
            false => format!("Found {title}. To wire mem in: {command}"),
        }
    }
}

impl InstallArgs {
    pub(super) fn run(self, launch: Launch) -> Result<()> {
        let (host, scope) = (&launch.host, self.scope.resolve(&launch));
        let Choice { clients, running, others } = self.choose(&launch)?;
        let plan = |&client| install::install(client, &scope, &host.places, &host.binary);
        let plans = clients.iter().map(plan).collect::<Result<Vec<_>, _>>()?;
        // The home comes first: it takes the backups, and wrong settings should stop us before any change.
        if !self.dry_run {
            mem_store::Home::open(&host.environment)?.write_default_config()?;
        }
        let (mut changes, mut steps) = (Changes::new(&launch, self.dry_run), Vec::new());
        for (client, plan) in clients.iter().zip(plans) {
            if plan.changes().is_empty() {
                view::line(format!("mem is already wired into {}.", client.title()))?;
            } else {
                steps.extend(client.next_step().map(|step| format!("{}: {step}", client.title())));
            }
            changes.apply_briefly(plan, &format!("Wired mem into {}", client.title()))?;
        }
        // Only the sessions of a client with hooks are read, so the others raise no question.
        let has_hooks = !running.is_empty() || clients.iter().any(|client| client.has_hooks());
        let may_ask = has_hooks && !self.dry_run;
        if self.llm.is_some() || may_ask {
            changes.apply(reviewer::plan(&launch, self.llm)?)?;
        }
        if let Some(plan) = self.history.plan(&launch, may_ask)? {
            changes.apply(plan)?;
        }
        changes.finish()?;
        if self.dry_run {
            return mention_others(&others);
        }
        let mut app = self.init.run(launch)?;
        mention_importable(&app)?;
        if has_hooks {
            super::scan::offer(&mut app)?;
        }
        // mem is installed whatever becomes of the history.
        let discovery = history::first_look(&mut app).unwrap_or_else(|cause| {
            view::notice(format!("The history is not ready: {}", view::explain(&cause)));
            None
        });
        mention_others(&others)?;
        if clients.is_empty() && running.is_empty() {
            return view::line("No client's settings were changed.");
        }
        for step in steps {
            view::line(format!("{} {step}", style("Your step in").yellow().bold()))?;
        }
        view::line(format!(
            "{} Start a new session and say: \"Remember: we use pnpm here, not npm.\"",
            style("Ready.").green().bold()
        ))?;
        discovery.map_or(Ok(()), view::line)
    }

    fn choose(&self, launch: &Launch) -> Result<Choice> {
        if self.client.is_some() || self.scope == InstallScope::Project {
            let clients = vec![self.client.unwrap_or(Client::DEFAULT)];
            return Ok(Choice { clients, ..Choice::default() });
        }
        let root = mem_store::main_folder(&launch.folder);
        let mut choice = Choice::default();
        for client in likely_clients(&launch.host) {
            let wiring = inspect(client, &launch.host.places, &root);
            let is_whole = wiring.has_hooks || (wiring.installed && !client.has_hooks());
            let offer = Offer { client, has_server: wiring.installed };
            if client == Client::DEFAULT || (is_whole && !wiring.scopes.is_empty()) {
                choice.clients.push(client);
            } else if wiring.has_hooks {
                view::line(format!("{} runs mem already.", client.title()))?;
                choice.running.push(client);
            } else if self.dry_run || !view::is_interactive() {
                choice.others.push(offer);
            } else if view::recommend(&offer.question())? {
                choice.clients.push(client);
            }
        }
        Ok(choice)
    }
}

fn mention_others(offers: &[Offer]) -> Result<()> {
    offers.iter().try_for_each(|offer| view::line(offer.advice()))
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
