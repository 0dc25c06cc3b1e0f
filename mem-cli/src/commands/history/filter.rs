//! Which turns a search or a log covers, and why it found none.

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use mem_core::Scopes;
use mem_core::history::HistoryFilter;
use mem_hooks::install::Client;
use mem_store::History;

use crate::app::App;
use crate::commands::options::one_of;
use crate::view;
use crate::view::passages::day;

#[derive(Debug, Args)]
pub(super) struct TurnFilterArgs {
    /// Only from then on: 7d, 2026-03-01, yesterday, tuesday, "last week", 上周二
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only up to then; a day counts to its end
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// Only work that changed this file, or one in this folder
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new())]
    file: Option<String>,
    /// Only this client's sessions
    #[arg(long, value_name = "NAME", value_parser = one_of(Client::EVERY))]
    client: Option<Client>,
    /// Every project's sessions
    #[arg(long)]
    all_projects: bool,
}

impl TurnFilterArgs {
    pub(super) fn to_filter(&self, app: &App) -> Result<HistoryFilter> {
        let period =
            |text: &Option<String>| text.as_deref().map(|it| app.cx.parse_period(it)).transpose();
        let mut filter =
            HistoryFilter::new(if self.all_projects { Scopes::All } else { app.cx.scopes() });
        filter.since = period(&self.since)?.map(|period| period.start);
        filter.until = period(&self.until)?.map(|period| period.end);
        if let Some((since, until)) = filter.since.zip(filter.until) {
            ensure!(
                since < until,
                "--until ends before --since, which is {}; give a later day, or a date",
                day(&app.cx, since)
            );
        }
        filter.file = self.file.as_deref().map(|file| app.project_file(file)).transpose()?;
        filter.client = self.client.map(|client| client.to_string());
        Ok(filter)
    }
}

/// Says why nothing is shown, and where there is more.
pub(super) fn explain_nothing(app: &App, history: &History, filter: &HistoryFilter) -> Result<()> {
    let sessions = |filter: &HistoryFilter| history.sessions(&app.home.engine, filter);
    let count = |found: &[_]| view::count(found.len(), "session");
    let in_sight = sessions(&HistoryFilter::new(filter.scopes.clone()))?;
    let all = sessions(&HistoryFilter::new(Scopes::All))?;
    let wider = if all.len() > in_sight.len() {
        format!(" --all-projects covers {}.", count(&all))
    } else {
        String::new()
    };
    view::notice(match in_sight.first() {
        None if all.is_empty() => {
            "The history is empty. Sessions are added as you work, and `mem scan` adds those on disk.".to_owned()
        }
        None => format!("The history has no session of {}.{wider}", app.place.project.name),
        Some((latest, _)) => {
            let (total, date) = (count(&in_sight), app.cx.date(latest.ended_at));
            let flag = if filter.scopes == Scopes::All { " --all-projects" } else { "" };
            match &filter.file {
                Some(file) if sessions(filter)?.is_empty() => format!("No edit of {file} matches among {total}.{wider}"),
                _ if filter.since > Some(latest.ended_at) => format!("Nothing was done then; `mem history log {date}{flag}` shows the last day of work.{wider}"),
                _ => format!("Nothing matches among {total}.{wider}"),
            }
        }
    });
    Ok(())
}
