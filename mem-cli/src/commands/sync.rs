//! `mem sync`.

use anyhow::{Context as _, Result, ensure};
use clap::Args;
use mem_core::{Context, Project};
use mem_store::sync::{Audience, Outgoing, Remote, SyncOptions, SyncReport, Syncer};
use serde_json::json;

use crate::app::App;
use crate::view::memory::MemoryDetails;
use crate::view::remote::{describe, print_report, upgrade_offer};
use crate::{concern, view};

/// Exchange memories with your other machines, or with a team, through git
#[derive(Debug, Args)]
pub(super) struct SyncArgs {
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

impl SyncArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        if self.list {
            return list(&app, self.json);
        }
        let audience = if self.team { Audience::Team } else { Audience::Personal };
        let on_wait = || view::notice("Waiting for another sync to end.");
        if self.forget {
            let forgotten = app.home.forget_remote(&app.place, audience, on_wait)?;
            let remote = forgotten
                .context("there is no such remote to forget; `mem sync --list` shows them")?;
            return view::line(format!("Forgot {}.", remote.url()));
        }
        if self.team {
            app.ensure_not_ignored()?;
        }
        let mut syncer = app.home.syncer(&app.place, app.cx.now, on_wait)?;
        let remotes = match &self.url {
            Some(url) => vec![syncer.remote_at(url, &app.folder, audience)?],
            None if self.team || self.upgrade => Vec::from_iter(syncer.remote(audience)),
            None => syncer.remotes(),
        };
        let flag = if self.team { " --team" } else { "" };
        ensure!(
            !remotes.is_empty(),
            "no remote is set up; create an empty git repository, and run `mem sync{flag} GIT_URL`"
        );

        // One remote that is down keeps none of the others waiting.
        let (mut has_team_arrivals, mut last_failure) = (false, None);
        for remote in &remotes {
            let (report, failure) = self.sync(&mut syncer, &app.cx, remote);
            print_report(remote, &report, failure.is_none())?;
            has_team_arrivals |= remote.audience() == Audience::Team && report.received > 0;
            if let Some(earlier) = failure.and_then(|failure| last_failure.replace(failure)) {
                view::error(&earlier);
            }
        }
        drop(syncer);
        if has_team_arrivals && concern::pending(&app, true)?.iter().any(concern::has_unaccepted) {
            view::notice(
                "A teammate's rule pauses tool calls once you accept it: run `mem review`, or \
                 `mem review --accept` for all.",
            );
        }
        app.try_embed_missing();
        last_failure.map_or(Ok(()), Err)
    }

    /// What was done, and why not all of it.
    fn sync(
        &self,
        syncer: &mut Syncer<'_>,
        cx: &Context,
        remote: &Remote,
    ) -> (SyncReport, Option<anyhow::Error>) {
        let mut options = SyncOptions::default();
        (options.receive_only, options.upgrade) = (self.receive_only, self.upgrade);
        options.team_project.clone_from(&self.project);
        options.git_may_prompt = view::is_interactive();
        let mut answer = None;
        let result = syncer.sync(remote, &options, |outgoing| {
            matches!(answer.insert(self.consent(cx, remote, outgoing)), Ok(true))
        });
        let (report, failure) = match result {
            Ok(report) => (report, None),
            Err(failure) => (*failure.report, Some(failure.cause.into())),
        };
        if answer.is_none() {
            mention_other_projects(remote, &report.other_projects);
        }
        (report, answer.and_then(Result::err).or(failure))
    }

    /// With nobody to ask, a script agrees to share with a team by saying `--team`.
    fn consent(&self, cx: &Context, remote: &Remote, outgoing: Outgoing<'_>) -> Result<bool> {
        let (asks, url) = (view::is_interactive() && !self.yes && !self.receive_only, remote.url());
        match outgoing {
            Outgoing::Personal { count, .. } if asks => {
                let count = view::count(count, "memory");
                view::confirm(&format!("Send all that you have, {count} of every scope, to {url}?"))
            }
            Outgoing::Personal { .. } => Ok(true),
            Outgoing::Team { memories, author, other_projects, .. } => {
                mention_other_projects(remote, other_projects);
                let (count, project) =
                    (view::count(memories.len(), "memory"), project_name(remote));
                view::line(format!("{count} of {project} to share with {url}, as {author}:"))?;
                for shared in memories {
                    MemoryDetails::of_shared(shared).print_under(cx, &shared.id, &shared.text)?;
                }
                let question = "Share these, and what you add to this project later?";
                if asks { view::confirm(question) } else { Ok(self.yes || self.team) }
            }
            _ => Ok(false),
        }
    }
}

fn mention_other_projects(remote: &Remote, others: &[Project]) {
    if !others.is_empty() {
        view::notice(format!(
            "The team's remote has nothing for {} yet. If that is one of these, name it with --project: {}",
            project_name(remote),
            Vec::from_iter(others.iter().map(view::project)).join(", ")
        ));
    }
}

fn project_name(remote: &Remote) -> &str {
    remote.project().map_or("", |project| &project.name)
}

fn list(app: &App, as_json: bool) -> Result<()> {
    let remotes = app.home.remotes()?;
    if as_json {
        let object = |remote: &Remote| {
            json!({
                "url": remote.url(),
                "audience": remote.audience(),
                "project_id": remote.project().map(|project| &project.id),
                "synced_at": remote.synced_at(),
                "failure": remote.failure(),
                "format": remote.format(),
            })
        };
        return view::json(&remotes.iter().map(object).collect::<Vec<_>>());
    }
    if remotes.is_empty() {
        view::notice("No remote is set up; `mem sync GIT_URL` sets one up.");
    }
    for remote in &remotes {
        view::line(describe(&app.cx, remote))?;
        if remote.is_upgradable() {
            view::line(format!("  {}", upgrade_offer(remote, remote.format())))?;
        }
        if let Some(failure) = remote.failure() {
            view::line(format!("  The last sync failed: {failure}"))?;
        }
    }
    Ok(())
}
