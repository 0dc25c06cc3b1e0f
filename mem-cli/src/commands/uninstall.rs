//! `mem uninstall`.

use anyhow::Result;
use clap::Args;
use mem_hooks::install::{self, Client};

use super::install::{InstallScope, apply};
use super::options::one_of;
use crate::app::Launch;
use crate::view;

/// Take mem out of the clients' settings, keeping the memories
#[derive(Debug, Args)]
pub(super) struct UninstallArgs {
    /// Only from here; by default, from the user's settings and this project's
    #[arg(long, value_enum)]
    scope: Option<InstallScope>,
    /// Only from this client; by default, from all
    #[arg(long, value_name = "NAME", value_parser = one_of(Client::EVERY))]
    client: Option<Client>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl UninstallArgs {
    pub(super) fn run(self, launch: &Launch) -> Result<()> {
        let is_wanted = |&(client, scope): &(Client, InstallScope)| {
            let exists = scope == InstallScope::User || client == Client::ClaudeCode;
            self.client.is_none_or(|only| only == client)
                && self.scope.is_none_or(|only| only == scope)
                && exists
        };
        let scopes = [InstallScope::User, InstallScope::Project];
        let all = Client::EVERY.iter().flat_map(|&client| scopes.map(|scope| (client, scope)));
        let (mut changed, mut failure) = (false, Ok(()));
        for (client, scope) in all.filter(is_wanted) {
            let plan = install::uninstall(client, &scope.resolve(launch), &launch.host.places);
            changed |= plan.as_ref().is_ok_and(|plan| !plan.changes().is_empty());
            // One client's malformed file does not keep mem in the others.
            let done = plan.map_err(Into::into).and_then(|plan| apply(plan, launch, self.dry_run));
            failure = failure.and(done);
        }
        failure?;
        let home = view::path(&launch.host.environment.home);
        view::line(if changed {
            format!("Your memories stay in {home}.")
        } else {
            "mem was not installed there.".to_owned()
        })
    }
}
