//! `mem history show`.

use anyhow::{Result, bail, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use console::style;
use mem_core::history::{Passage, Session};
use mem_core::one_line;
use mem_store::History;
use serde::Serialize;

use super::{SessionJson, open, read_on, shell_word};
use crate::app::App;
use crate::view::memory::time;
use crate::view::{self, ID, passages};

/// Read a session, or around one of its turns
#[derive(Debug, Args)]
pub(super) struct ShowArgs {
    /// Its id, or the start of it
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    session: String,
    /// Only this turn, with the one before it and the one after
    #[arg(long, value_name = "N")]
    turn: Option<u32>,
    /// Print the session as JSON, with its passages
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ReadingJson<'a> {
    #[serde(flatten)]
    session: SessionJson<'a>,
    turns: u32,
    resume: Option<String>,
    passages: Vec<Passage>,
}

impl ShowArgs {
    pub(super) fn run(self, app: &App) -> Result<()> {
        let history = open(app)?;
        let session = find(&history, &self.session)?;
        let around = |turn: u32| turn.saturating_sub(1)..=turn.saturating_add(1);
        let passages = history.passages(&session.id, self.turn.map_or(0..=u32::MAX, around))?;
        if let Some(turn) = self.turn {
            ensure!(
                passages.iter().any(|passage| passage.turn == turn),
                "the history has no turn {turn} of that session, whose last is {}; leave out --turn to read all of it",
                session.turns
            );
        }
        let resume = app.host.resume_command(&session.id).map(|command| {
            format!("cd {} && {command} {}", shell_word(&session.folder), shell_word(&session.id))
        });
        if self.json {
            return view::json(&ReadingJson {
                session: (&session).into(),
                turns: session.turns,
                resume,
                passages,
            });
        }
        let branch =
            session.branch.as_ref().map(|branch| format!(", on {branch}")).unwrap_or_default();
        view::print_fields(&[
            ("Session", format!("{}, in {}", session.id, session.client)),
            ("Project", format!("{}{branch}", session.project.name)),
            (
                "Time",
                format!(
                    "{} to {}",
                    time(&app.cx, session.started_at),
                    time(&app.cx, session.ended_at)
                ),
            ),
        ])?;
        for turn in passages.chunk_by(|one, next| one.turn == next.turn) {
            let title = style(format!("Turn {} of {}", turn[0].turn, session.turns)).cyan().bold();
            view::line(format!("\n{title}  {}", style(time(&app.cx, turn[0].at)).dim()))?;
            passages::print(turn)?;
        }
        view::line("")?;
        if self.turn.is_some_and(|turn| turn > 2 || turn.saturating_add(1) < session.turns) {
            view::line(format!(
                "All of it: {}",
                ID.apply_to(read_on(&history, &session.id, None)?)
            ))?;
        }
        match resume {
            Some(command) => view::line(format!("Resume it: {}", ID.apply_to(command))),
            None => view::line(format!(
                "It cannot be resumed, as {} no longer has its transcript.",
                one_line(&session.client)
            )),
        }
    }
}

fn find(history: &History, name: &str) -> Result<Session> {
    match <[Session; 1]>::try_from(history.sessions_meant(name)?) {
        Ok([session]) => Ok(session),
        Err(found) if found.is_empty() => {
            bail!(
                "the history has no session {name:?}; `mem history search` and `mem history log` give their ids"
            )
        }
        Err(found) => {
            let ids = Vec::from_iter(found.into_iter().map(|session| session.id));
            bail!(
                "several sessions start with {name:?}, such as {}; give more of the id",
                ids.join(", ")
            )
        }
    }
}
