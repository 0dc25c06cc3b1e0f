//! `mem sync`.

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use mem_core::one_line;
use serde_json::json;

use crate::app::App;
use crate::sync::{Address, Audience, Consent, Options, Outcome, Remote, Remotes, Session};
use crate::{concern, view};

/// The most skipped files that are named one by one.
const MAX_FAULTS: usize = 10;

/// Exchange memories with your other machines, or with a team, through git
#[derive(Debug, Args)]
pub(crate) struct Sync {
    /// A repository for mem alone, which is remembered; without it, every remembered one
    #[arg(value_name = "GIT_URL", conflicts_with_all = ["list", "forget"])]
    url: Option<String>,
    /// Share this project's facts, decisions and rules with a team
    #[arg(long)]
    team: bool,
    /// Do not ask on a terminal before the first push
    #[arg(long, short)]
    yes: bool,
    /// Take in the team's memories, and only show what would leave
    #[arg(long, requires = "team", conflicts_with = "yes")]
    receive_only: bool,
    /// Which project in the team's repository this is, if mem cannot tell
    #[arg(long, value_name = "NAME", requires = "team")]
    project: Option<String>,
    /// Move your remote, or with --team, this project's, to the newest format; an older mem then refuses it
    #[arg(long, conflicts_with_all = ["receive_only", "list", "forget"])]
    upgrade: bool,
    /// Show the remembered remotes, without contacting them
    #[arg(long, conflicts_with_all = ["team", "forget"])]
    list: bool,
    /// With --list, print a JSON array of {url, audience, project_id, synced_at, failure, format}
    #[arg(long, requires = "list")]
    json: bool,
    /// Stop using your remote, or with --team, this project's; the memories stay
    #[arg(long)]
    forget: bool,
}

impl Sync {
    pub(crate) fn run(self, mut app: App) -> Result<()> {
        if self.list {
            return list(&app, self.json);
        }
        let audience = if self.team { Audience::Team } else { Audience::Personal };
        let mut session = Session::begin(&app.home.environment)?;
        let known = session.remotes.position(&app, audience);
        if self.forget {
            let at =
                known.context("there is no such remote to forget; `mem sync --list` shows them")?;
            return Ok(view::line(format!("Forgot {}.", session.forget(&app, at)?))?);
        }
        // It would carry other people's memories off, and erase for all of them.
        if let Some(server) = app.home.server() {
            bail!(
                "the memories are in {server}, which shares them already; point your other \
                 machines at it, or sync from a MEM_HOME with no storage.url"
            );
        }
        if self.team {
            app.ensure_not_ignored()?;
        }
        let remotes = match &self.url {
            Some(url) => vec![session.remote(&app, Address::parse(url, &app.folder)?, audience)?],
            None if self.team || self.upgrade => {
                Vec::from_iter(known.map(|at| session.remotes.current[at].clone()))
            }
            None => session.remotes.current.clone(),
        };
        let flag = if self.team { " --team" } else { "" };
        ensure!(
            !remotes.is_empty(),
            "no remote is set up; create an empty git repository, and run `mem sync{flag} GIT_URL`"
        );

        // One remote that is down keeps none of the others waiting.
        let (options, mut failure) = (
            Options { consent: self.consent(), project: self.project, upgrade: self.upgrade },
            None,
        );
        let mut team_has_news = false;
        for remote in remotes {
            let mut outcome = Outcome::default();
            let result = session.sync(&mut app, remote.clone(), &options, &mut outcome);
            report(&remote, &outcome, result.is_ok())?;
            team_has_news |= remote.team.is_some() && outcome.received > 0;
            if let Some(earlier) = result.err().and_then(|error| failure.replace(error)) {
                view::error(&earlier);
            }
        }
        drop(session);
        if team_has_news && concern::pending(&app, true)?.iter().any(concern::has_unaccepted) {
            view::notice(
                "A teammate's rule pauses tool calls once you accept it: run `mem review`, or \
                 `mem review --accept` for all.",
            );
        }
        if let Err(cause) = app.embed_missing() {
            view::notice(format!("Some memories are matched by keywords only: {cause}"));
        }
        failure.map_or(Ok(()), Err)
    }

    /// With nobody to ask, a script agrees by saying `--team`.
    fn consent(&self) -> Consent {
        match view::is_interactive() {
            _ if self.receive_only => Consent::Withheld,
            _ if self.yes => Consent::Given,
            true => Consent::Ask,
            false if self.team => Consent::Given,
            false => Consent::Missing,
        }
    }
}

fn report(remote: &Remote, outcome: &Outcome, is_complete: bool) -> Result<()> {
    let Outcome { received, erased, queued, sent, removed, is_held, has_moved, offer, faults } =
        outcome;
    for fault in faults.iter().take(MAX_FAULTS) {
        view::notice(format!("Skipped {}", console::truncate_str(&one_line(fault), 300, "…")));
    }
    if faults.len() > MAX_FAULTS {
        view::notice(format!("Skipped {} more.", faults.len() - MAX_FAULTS));
    }
    let counts = [
        (received, "received"),
        (erased, "erased here"),
        (sent, "sent"),
        (removed, "removed there"),
    ];
    let done: Vec<String> = counts
        .iter()
        .filter(|(count, _)| **count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    match (is_complete && !is_held, done.is_empty()) {
        (true, true) => view::line(format!("Up to date with {}.", remote.url))?,
        (true, false) => view::line(format!("Synced with {}: {}.", remote.url, done.join(", ")))?,
        (false, false) => view::line(format!("From {}: {}.", remote.url, done.join(", ")))?,
        (false, true) => {}
    }
    if *has_moved {
        view::line("It has moved to the newest format, which an older mem refuses.")?;
    }
    offer.iter().for_each(view::notice);
    if *is_held {
        view::notice("Nothing was sent. To share, run `mem sync --team` in the project's folder.");
    }
    if erased + removed > 0 {
        view::notice(
            "The remote's git history still holds the text of what was erased or removed.",
        );
    }
    if *queued > 0 {
        view::notice(format!("{} to settle: run `mem review`.", view::count(*queued, "pair")));
    }
    Ok(())
}

fn list(app: &App, as_json: bool) -> Result<()> {
    let remotes = Remotes::load(&app.home.environment)?.current;
    if as_json {
        let object = |remote: &Remote| {
            json!({
                "url": remote.url.to_string(),
                "audience": remote.audience(),
                "project_id": remote.project(app),
                "synced_at": remote.synced_at,
                "failure": remote.failure,
                "format": remote.format,
            })
        };
        return view::json(&remotes.iter().map(object).collect::<Vec<_>>());
    }
    if remotes.is_empty() {
        view::notice("No remote is set up; `mem sync GIT_URL` sets one up.");
    }
    for remote in &remotes {
        view::line(remote.describe(app))?;
        if let Some(offer) = remote.offer() {
            view::line(format!("  {offer}"))?;
        }
        if let Some(failure) = &remote.failure {
            view::line(format!("  The last sync failed: {failure}"))?;
        }
    }
    Ok(())
}
