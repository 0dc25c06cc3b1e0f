//! `mem uninstall`.

use anyhow::Result;
use clap::Args;
use mem_hooks::install::{self, Client, Error, inspect};

use super::changes::Changes;
use super::install::InstallScope;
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
        let (places, root) = (&launch.host.places, mem_store::main_folder(&launch.folder));
        let clients = self.client.as_ref().map_or(Client::EVERY, std::slice::from_ref);
        let both = [InstallScope::User, InstallScope::Project];
        let scopes = self.scope.as_ref().map_or(&both[..], std::slice::from_ref);
        let mut changes = Changes::new(launch, self.dry_run);
        let (mut changed, mut failure) = (false, Ok(()));
        for &client in clients {
            for scope in scopes {
                let done = match install::uninstall(client, &scope.resolve(launch), places) {
                    Ok(plan) => {
                        changed |= !plan.changes().is_empty();
                        changes.apply_briefly(plan, &format!("Took mem out of {}", client.title()))
                    }
                    Err(Error::NoProjectScope(_)) => Ok(()),
                    Err(cause) => Err(cause.into()),
                };
                // One client's malformed file does not keep mem in the others.
                failure = failure.and(done);
            }
            if let Some(removal) = client.plugin_removal()
                && inspect(client, places, &root).has_plugin
            {
                let title = client.title();
                view::line(format!(
                    "The plugin still runs mem in {title}. To remove it: {removal}"
                ))?;
                changed = true;
            }
        }
        changes.finish()?;
        failure?;
        let home = view::path(&launch.host.environment.home);
        view::line(if changed {
            format!("Your memories stay in {home}.")
        } else {
            "mem was not installed there.".to_owned()
        })
    }
}
