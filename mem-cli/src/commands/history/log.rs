//! `mem history log`.

use anyhow::{Result, ensure};
use clap::Args;
use console::style;
use jiff::ToSpan;
use jiff::civil::Date;
use mem_core::history::{HistoryFilter, Session, SessionLog, Task, some_files};
use mem_core::{Context, Timestamp, one_line};
use mem_store::History;
use serde::Serialize;

use super::filter::{TurnFilterArgs, explain_nothing};
use super::{SessionJson, open, shell_word};
use crate::app::App;
use crate::export::markdown::escape;
use crate::view::passages::hanging;
use crate::view::{self, DIM, PLAIN};

/// Room for a task's files, in bytes.
const FILES_SIZE: usize = 160;
const DAY: &str = "%A, %Y-%m-%d";

/// Tell what was done, by day: each task, its outcome and its files
#[derive(Debug, Args)]
pub(super) struct LogArgs {
    /// A day or a period, such as yesterday or "last week"; with no period and no --file, the last 7 days
    #[arg(conflicts_with_all = ["since", "until"])]
    period: Vec<String>,
    #[command(flatten)]
    filters: TurnFilterArgs,
    /// Print Markdown, for a stand-up note or a weekly report
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print a JSON array of tasks, oldest first
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TaskJson<'a> {
    date: Date,
    at: Timestamp,
    task: &'a str,
    outcome: Option<&'a str>,
    files: &'a [String],
    #[serde(flatten)]
    session: SessionJson<'a>,
    turn: u32,
}

type Entry<'a> = (&'a Session, &'a Task);

impl LogArgs {
    pub(super) fn run(self, app: &App) -> Result<()> {
        let (history, mut filter) = (open(app)?, self.filters.to_filter(app)?);
        if !self.period.is_empty() {
            let period = app.cx.parse_period(&self.period.join(" "))?;
            // A span such as 3d names only a start.
            (filter.since, filter.until) =
                (Some(period.start), (!period.is_empty()).then_some(period.end));
            ensure!(period.start <= app.cx.now, "that period lies ahead; name one gone by");
        } else if filter.file.is_none() && filter.since.or(filter.until).is_none() {
            let first = app.cx.date(app.cx.now).saturating_sub(6.days());
            filter.since = Some(app.cx.zone.to_timestamp(first.into())?);
        }
        let logs = history.log(&app.home.engine, &app.cx, &filter, usize::MAX)?;
        if self.json {
            view::json(&Vec::from_iter(entries(&app.cx, &logs).into_iter().map(
                |(session, task)| TaskJson {
                    date: app.cx.date(task.at),
                    at: task.at,
                    task: &task.asked,
                    outcome: task.outcome.as_deref(),
                    files: &task.files,
                    session: session.into(),
                    turn: task.turns[0],
                },
            )))
        } else if self.markdown && !logs.is_empty() {
            print_markdown(&app.cx, &logs)
        } else {
            print(app, &history, &filter, &logs)
        }
    }
}

/// The days in order, so that the latest ends next to the prompt.
pub(super) fn print(
    app: &App,
    history: &History,
    filter: &HistoryFilter,
    logs: &[SessionLog],
) -> Result<()> {
    if logs.is_empty() {
        return explain_nothing(app, history, filter);
    }
    for day in days(&app.cx, &entries(&app.cx, logs)) {
        view::line(style(app.cx.date(day[0].1.at).strftime(DAY)).cyan().bold())?;
        for &(session, task) in day {
            let is_elsewhere = session.project.id != app.place.project.id;
            let project = if is_elsewhere {
                format!("[{}] ", one_line(&session.project.name))
            } else {
                String::new()
            };
            let (title, outcome) = headline(task);
            let time = app.cx.zone.to_datetime(task.at).strftime("%H:%M");
            hanging(
                &format!("{}  ", DIM.apply_to(time)),
                7,
                &PLAIN.bold(),
                &format!("{project}{title}"),
            )?;
            let id = shell_word(history.short_id(&session.id)?);
            let files = Some(some_files(&task.files, FILES_SIZE)).filter(|files| !files.is_empty());
            let source =
                Vec::from_iter(files.into_iter().chain([format!("{id} --turn {}", task.turns[0])]));
            outcome.into_iter().try_for_each(|outcome| hanging("       ", 7, &PLAIN, outcome))?;
            hanging("       ", 7, &DIM, &source.join(" · "))?;
        }
        view::line("")?;
    }
    view::notice("To read one: mem history show SESSION --turn N");
    Ok(())
}

fn print_markdown(cx: &Context, logs: &[SessionLog]) -> Result<()> {
    let has_several = logs.iter().any(|log| log.session.project.id != logs[0].session.project.id);
    let name = |session: &Session| escape(&one_line(&session.project.name));
    view::line(format!(
        "# Work on {}",
        if has_several { "all projects".to_owned() } else { name(&logs[0].session) }
    ))?;
    for day in days(cx, &entries(cx, logs)) {
        view::line(format!("\n## {}\n", cx.date(day[0].1.at).strftime(DAY)))?;
        for &(session, task) in day {
            let project =
                if has_several { format!("**{}:** ", name(session)) } else { String::new() };
            let (title, outcome) = headline(task);
            view::line(format!("- {project}{}", escape(title)))?;
            outcome
                .into_iter()
                .try_for_each(|outcome| view::line(format!("  - {}", escape(outcome))))?;
            if !task.files.is_empty() {
                view::line(format!("  - Files: {}", escape(&some_files(&task.files, FILES_SIZE))))?;
            }
        }
    }
    Ok(())
}

/// What a task is listed as, and what more there is to say of it.
fn headline(task: &Task) -> (&str, Option<&str>) {
    match (&*task.asked, task.outcome.as_deref()) {
        ("", outcome) => (outcome.unwrap_or("Edits"), None),
        both => both,
    }
}

/// By day, and in a day by session, as sessions side by side are about different things.
fn entries<'a>(cx: &Context, logs: &'a [SessionLog]) -> Vec<Entry<'a>> {
    let mut entries = Vec::from_iter(
        logs.iter().flat_map(|log| log.tasks.iter().map(|task| (&log.session, task))),
    );
    entries.sort_by_key(|&(session, task)| {
        (cx.date(task.at), session.started_at, &session.id, task.at)
    });
    entries
}

fn days<'a, 'b>(cx: &Context, entries: &'b [Entry<'a>]) -> impl Iterator<Item = &'b [Entry<'a>]> {
    entries.chunk_by(|one, next| cx.date(one.1.at) == cx.date(next.1.at))
}
