//! Turning the history on and off, and erasing it.

use anyhow::{Result, ensure};
use clap::Args;
use mem_hooks::install::{Client, Plan, inspect, set_settings};
use mem_hooks::worker;
use mem_store::config::Config;
use mem_store::{History, Home};

use super::first_look;
use crate::app::Launch;
use crate::commands::scan;
use crate::view;

const TERMS: &str = "A history lets you and the model find anything that was said, tried or fixed, even after \
    the client has deleted the transcript. It keeps what you typed, the replies, the commands and their errors, \
    with secrets removed, on this machine. It costs no calls to a model, under a tenth of the transcripts' \
    space, and a few minutes of background work at first.";

#[derive(Debug, Args)]
pub(in crate::commands) struct HistoryChoice {
    /// Keep a searchable history of sessions; asked in a terminal, and otherwise unchanged
    #[arg(long, conflicts_with = "no_history")]
    history: bool,
    /// Keep none
    #[arg(long)]
    no_history: bool,
}

impl HistoryChoice {
    /// The change to the settings that the person has chosen, or chooses now in a terminal.
    pub(in crate::commands) fn plan(&self, launch: &Launch, may_ask: bool) -> Result<Option<Plan>> {
        let chosen = match Config::read(&launch.host.environment)?.history.enabled {
            _ if self.history || self.no_history => Some(self.history),
            None | Some(false) if may_ask && view::is_interactive() => {
                view::line(TERMS)?;
                Some(view::recommend("Keep a history of your sessions?")?)
            }
            None if may_ask => {
                view::line(format!("Recommended: `mem history on`. {TERMS}"))?;
                None
            }
            _ => None,
        };
        chosen.map(|enabled| plan(launch, enabled)).transpose()
    }
}

pub(super) fn on(launch: Launch) -> Result<()> {
    Home::open(&launch.host.environment)?.write_default_config()?;
    set(&launch, true)?;
    let (places, root) = (&launch.host.places, mem_store::main_folder(&launch.folder));
    let outdated = Client::EVERY.iter().find(|&&it| inspect(it, places, &root).is_outdated);
    first_look(&mut launch.open()?)?.map_or(Ok(()), view::line)?;
    if let Some(client) = outdated {
        view::notice(format!(
            "{} has mem's hooks from an earlier release, which do not make full use of the history. \
             Run `mem status --fix` to renew them.",
            client.title()
        ));
    }
    Ok(())
}

pub(super) fn off(launch: &Launch) -> Result<()> {
    set(launch, false)?;
    view::line(match History::file(&launch.host.environment).exists() {
        true => "The history is off. What it holds stays until you run `mem history erase`.",
        false => "The history is off.",
    })
}

/// It opens no database, so that a damaged history can be erased too.
pub(super) fn erase(launch: &Launch, yes: bool) -> Result<()> {
    let environment = &launch.host.environment;
    let files = History::own_files(environment);
    if !yes && !files.is_empty() {
        ensure!(
            view::is_interactive(),
            "there is no terminal to ask in; add --yes to erase the whole history"
        );
        let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum();
        let question = format!(
            "Erase the history of every project ({})? Sessions whose transcripts are gone are lost for good.",
            indicatif::DecimalBytes(bytes)
        );
        ensure!(view::confirm(&question)?, "nothing was erased; `mem history off` only stops it");
    }
    set(launch, false)?;
    worker::history::destroy(&launch.host, scan::progress())?;
    view::line(match files.is_empty() {
        true => "There was no history to erase, and it is off.",
        false => {
            "Erased the history, and turned it off. Your memories and the clients' own transcripts stay."
        }
    })?;
    for backup in History::backups(environment) {
        view::notice(format!("This backup still holds it: {}", backup.display()));
    }
    Ok(())
}

fn set(launch: &Launch, enabled: bool) -> Result<()> {
    plan(launch, enabled)?.apply(&launch.host.environment.backups())?;
    Ok(())
}

fn plan(launch: &Launch, enabled: bool) -> Result<Plan> {
    let (host, keys) = (&launch.host, [("enabled", enabled.into())]);
    Ok(set_settings(host.environment.config_file(), &host.places, "history", &keys)?)
}
