//! `mem history`, and the history's part in `mem install` and `mem show`.

mod filter;
mod first_look;
mod log;
mod search;
mod show;
mod switch;

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};
use mem_core::history::Session;
use mem_core::{Memory, Timestamp, one_line};
use mem_store::History;
use serde::Serialize;

pub(super) use self::first_look::first_look;
pub(super) use self::switch::HistoryChoice;
use crate::app::{App, Launch};

/// Find anything that was said, tried or fixed in past sessions
#[derive(Debug, Args)]
pub(super) struct HistoryArgs {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Debug, Subcommand)]
enum Verb {
    Search(search::SearchArgs),
    Show(show::ShowArgs),
    Log(log::LogArgs),
    /// Keep a history, starting with the sessions that are on disk
    On,
    /// Stop keeping and searching it; what it holds stays
    Off,
    /// Erase all of it, and turn it off
    Erase {
        /// Do not ask first; needed where there is no terminal
        #[arg(long, short)]
        yes: bool,
    },
}

impl HistoryArgs {
    pub(super) fn run(self, launch: Launch) -> Result<()> {
        match self.verb {
            Verb::Search(args) => args.run(&launch.open()?),
            Verb::Show(args) => args.run(&launch.open()?),
            Verb::Log(args) => args.run(&launch.open()?),
            Verb::On => switch::on(launch),
            Verb::Off => switch::off(&launch),
            Verb::Erase { yes } => switch::erase(&launch, yes),
        }
    }
}

/// The command that reads the turn in which `memory` was said, if the history has that.
pub(super) fn link(app: &App, memory: &Memory) -> Option<String> {
    let (session, history) = (memory.session_id.as_deref()?, app.home.history().ok()??);
    history.session(session).ok()??;
    let turn = history.source_of(&app.home.engine, memory).ok()?.map(|first| first.turn);
    read_on(&history, session, turn).ok().filter(|_| turn.is_some() || memory.turn.is_none())
}

fn open(app: &App) -> Result<History> {
    app.home
        .history()?
        .context("the history is off; `mem history on` makes your sessions searchable")
}

/// The command that reads a session, or around one of its turns.
fn read_on(history: &History, session: &str, turn: Option<u32>) -> Result<String> {
    let turn = turn.map(|turn| format!(" --turn {turn}")).unwrap_or_default();
    Ok(format!("mem history show {}{turn}", shell_word(history.short_id(session)?)))
}

/// `text` as one word of a command that the person may paste.
fn shell_word(text: &str) -> String {
    shlex::try_quote(&one_line(text)).unwrap_or_default().into_owned()
}

/// A session's own fields in JSON.
#[derive(Serialize)]
struct SessionJson<'a> {
    session_id: &'a str,
    client: &'a str,
    project: &'a str,
    branch: Option<&'a str>,
    started_at: Timestamp,
}

impl<'a> From<&'a Session> for SessionJson<'a> {
    fn from(session: &'a Session) -> Self {
        Self {
            session_id: &session.id,
            client: &session.client,
            project: &session.project.name,
            branch: session.branch.as_deref(),
            started_at: session.started_at,
        }
    }
}
