//! `mem uninstall`.

use anyhow::Result;
use clap::Args;
use mem_hooks::install::{self, Client};

use super::install::{Reach, carry_out, clients};
use crate::app::Invocation;
use crate::view;

/// Take mem out of the clients' settings, keeping the memories
#[derive(Debug, Args)]
pub(crate) struct Uninstall {
    /// Only from here; by default, from the user's settings and this project's
    #[arg(long, value_enum)]
    scope: Option<Reach>,
    /// Only from this client; by default, from all
    #[arg(long, value_name = "NAME", value_parser = clients())]
    client: Option<Client>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Uninstall {
    pub(crate) fn run(self, invocation: &Invocation) -> Result<()> {
        let is_wanted = |&(client, reach): &(Client, Reach)| {
            let exists = reach == Reach::User || client == Client::ClaudeCode;
            self.client.is_none_or(|only| only == client)
                && self.scope.is_none_or(|only| only == reach)
                && exists
        };
        let (mut changed, mut failure) = (false, Ok(()));
        for (client, reach) in Client::ALL
            .into_iter()
            .flat_map(|client| [(client, Reach::User), (client, Reach::Project)])
            .filter(is_wanted)
        {
            // One client's malformed file does not keep mem in the others.
            let done =
                install::uninstall(client, &reach.scope(invocation), &invocation.host.places)
                    .map_err(Into::into)
                    .and_then(|plan| {
                        changed |= !plan.changes().is_empty();
                        carry_out(plan, invocation, self.dry_run)
                    });
            failure = failure.and(done);
        }
        failure?;
        let home = view::path(&invocation.host.environment.home);
        Ok(view::line(if changed {
            format!("Your memories stay in {home}.")
        } else {
            "mem was not installed there.".to_owned()
        })?)
    }
}
