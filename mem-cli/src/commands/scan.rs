//! `mem scan`, and the offer of it after `mem install`.

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::ProgressBar;
use jiff::Timestamp;
use mem_hooks::worker::llm::{self, UnreviewedSessions};
use mem_hooks::worker::{self, History, Progress, Report};

use crate::app::App;
use crate::view;

/// Learn from unread transcripts and project files now
#[derive(Debug, Args)]
pub(super) struct ScanArgs {
    /// Read the transcripts of every project
    #[arg(long)]
    all_projects: bool,
    /// Have the model review earlier sessions too, newest first, after showing the cost
    #[arg(long)]
    llm: bool,
    /// Print a JSON object with the counts, the `learned` memories and any `failures`
    #[arg(long)]
    json: bool,
}

impl ScanArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        if self.llm {
            queue_past(&mut app, self.all_projects)?;
        }
        let report = scan(&mut app, self.all_projects)?;
        if self.json {
            view::json(&report)?;
        } else {
            describe(&report, self.all_projects)?;
        }
        // One bad transcript among many is reported above, and is no reason to stop a script.
        ensure!(
            report.failures.is_empty() || report.transcripts > 0,
            "nothing was read; mend what is named above, and run `mem scan` again"
        );
        ensure!(
            !self.llm || report.unreviewed.is_none(),
            "the review stopped, and nothing is lost; mend what is named above, and run `mem scan --llm` again"
        );
        Ok(())
    }
}

/// Shows what a review of the earlier sessions costs, and puts them in line unless the person declines.
fn queue_past(app: &mut App, all_projects: bool) -> Result<()> {
    ensure!(
        llm::is_on(&app.home),
        "no model reviews sessions here; run `mem install --llm claude` or `--llm codex`, or see summary.provider and capture.auto in {}",
        view::path(&app.home.environment.config_file())
    );
    let place = (!all_projects).then_some(&app.place);
    let unreviewed = UnreviewedSessions::find(&mut app.home, &app.host, place, Timestamp::now())?;
    if !unreviewed.withheld.is_empty() {
        view::notice(format!(
            "The sessions of {} are not sent to this reviewer. To allow that, name them in summary.clients in {}.",
            Vec::from_iter(unreviewed.withheld.iter().copied()).join(" and "),
            view::path(&app.home.environment.config_file())
        ));
    }
    if unreviewed.cost.calls == 0 {
        view::notice("No earlier session waits for a review.");
        return Ok(());
    }
    view::notice(format!(
        "Reviewing {} takes {} and about {} tokens, at most {} a day.",
        view::count(unreviewed.sessions(), "session"),
        view::count(unreviewed.cost.calls as usize, "call"),
        unreviewed.cost.tokens,
        view::count(app.home.config.summary.daily_limit as usize, "call"),
    ));
    ensure!(!view::is_interactive() || view::recommend("Go on?")?, "nothing was sent");
    Ok(unreviewed.queue(&app.home)?)
}

/// Offers to learn from the sessions that took place before mem was installed.
pub(super) fn offer(app: &mut App) -> Result<()> {
    let unread = worker::unread_history(&app.home, &app.host)?.len();
    if unread == 0 || !app.home.config.capture.auto {
        return Ok(());
    }
    let sessions = view::count(unread, "earlier session");
    let question = format!("Learn from {sessions} now?");
    if view::is_interactive() && view::confirm(&question)? {
        // The history's vectors take minutes, which an installation leaves to the worker.
        let history = app.home.config.history.enabled.take();
        let report = scan(app, true);
        app.home.config.history.enabled = history;
        return describe(&report?, true);
    }
    view::line(format!("To learn from {sessions}, run `mem scan --all-projects`."))
}

fn scan(app: &mut App, all_projects: bool) -> Result<Report> {
    if let Some(problem) = app.home.model_problem() {
        view::notice(format!("Learning from plain cues only: {problem}"));
    }
    let history = if all_projects { History::All } else { History::Of(&app.place) };
    let report = worker::scan(&mut app.home, &app.host, history, Timestamp::now, progress())?;
    report.failures.iter().for_each(view::notice);
    if let Some(cause) = &report.unreviewed {
        view::notice(format!("The model's review is tried again later: {cause}"));
    } else if let waiting @ 1.. = llm::waiting(&app.home)?
        && llm::is_on(&app.home)
    {
        let sessions = view::count(waiting, "session");
        view::notice(format!(
            "summary.daily_limit is reached, and the coming days review {sessions} more."
        ));
    }
    Ok(report)
}

/// Shows a bar for each stage of the worker's job in turn.
pub(super) fn progress() -> impl FnMut(Progress) {
    let mut current: Option<ProgressBar> = None;
    move |progress| {
        let (stage, done, total) = match progress {
            Progress::Reading { done, total } => ("Reading transcripts", done, total),
            Progress::Indexing { done, total } => ("Indexing the history", done, total),
            Progress::Embedding { done, total } => ("Indexing the history by meaning", done, total),
            _ => return view::notice("Waiting for the background worker to finish."),
        };
        current.take_if(|bar| bar.message() != stage);
        let bar = current.get_or_insert_with(|| view::progress(stage, total));
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

fn describe(report: &Report, all_projects: bool) -> Result<()> {
    let learned = report.learned.len();
    view::line(match report.transcripts {
        0 if all_projects => "No transcript has anything new.".to_owned(),
        0 => "No transcript of this project has anything new.".to_owned(),
        read => format!(
            "Read {}: learned {}, and summarised {}.",
            view::count(read, "transcript"),
            view::count(learned, "memory"),
            view::count(report.summaries, "session")
        ),
    })?;
    if report.reviewed > 0 {
        let more = match report.transcripts {
            0 => format!(", and learned {}", view::count(learned, "memory")),
            _ => String::new(),
        };
        let sessions = view::count(report.reviewed, "session");
        view::line(format!("The model reviewed {sessions}{more}."))?;
    }
    if report.file_facts > 0 {
        let facts = view::count(report.file_facts, "fact");
        view::line(format!(
            "Updated {facts} from project files; `mem list --origin file` shows them."
        ))?;
    }
    if report.archived > 0 {
        let archived = view::count(report.archived, "memory");
        view::line(format!("Archived {archived}, unused or rolled up."))?;
    }
    if learned > 0 {
        let flag = if all_projects { " --all-projects" } else { "" };
        view::line(format!("`mem list{flag}` shows them, and `mem delete ID` erases one."))?;
    }
    Ok(())
}
