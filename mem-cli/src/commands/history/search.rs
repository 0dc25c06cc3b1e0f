//! `mem history search`.

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use console::Term;
use mem_core::history::{HistoryHit, Inquiry, Passage, PassageKind, SessionLog, some_files};
use mem_store::{Findings, History, changed_since};
use serde::Serialize;

use super::filter::{TurnFilterArgs, explain_nothing};
use super::{SessionJson, log, open, read_on};
use crate::app::App;
use crate::view::passages::{self, GUTTER, day};
use crate::view::{self, DIM, ID, PLAIN};

const DEFAULT_LIMIT: usize = 5;

/// Find the sessions that answer a question, best first
#[derive(Debug, Args)]
pub(super) struct SearchArgs {
    /// A question, keywords or an error, in any language; a period alone, or --file alone, gives the log
    #[arg(required_unless_present_any = ["file", "since", "until"])]
    query: Vec<String>,
    /// The most sessions to show [default: 5]
    #[arg(long, short = 'n', value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    limit: Option<usize>,
    #[command(flatten)]
    filters: TurnFilterArgs,
    /// Print a JSON array of sessions, each with its score and its passages
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct HitJson<'a> {
    #[serde(flatten)]
    session: SessionJson<'a>,
    score: f32,
    weak: bool,
    passages: &'a [Passage],
    files: &'a [String],
    changed_since: Vec<String>,
}

impl SearchArgs {
    pub(super) fn run(self, app: &App) -> Result<()> {
        let query = self.query.join(" ");
        let (history, filter) = (open(app)?, self.filters.to_filter(app)?);
        ensure!(
            !query.trim().is_empty() || filter.is_narrow(),
            "the query is empty; give some words, or use `mem history log`"
        );
        let (limit, log_limit) =
            (self.limit.unwrap_or(DEFAULT_LIMIT), self.limit.unwrap_or(usize::MAX));
        let asked = Inquiry::new(&app.cx, &query, &filter).narrow(&filter);
        let hits = match history.answer(
            &app.home.engine,
            &app.cx,
            &query,
            &filter,
            limit,
            log_limit,
        )? {
            Findings::Log(logs) if self.json => logs.into_iter().map(as_hit).collect(),
            Findings::Log(logs) => return log::print(app, &history, &asked, &logs),
            Findings::Sessions { hits, is_widened } => {
                mention_vectors(app, &history)?;
                if is_widened {
                    view::notice(
                        "Nothing fits in the period that you named, so these are from any time.",
                    );
                }
                hits
            }
        };
        if hits.is_empty() {
            explain_nothing(app, &history, &asked)?;
        }
        let changed =
            changed_since(&history, &hits, Some(&app.place), &app.home.environment.user_home)?;
        if self.json {
            return view::json(&Vec::from_iter(hits.iter().zip(changed).map(
                |(hit, changed_since)| HitJson {
                    session: (&hit.session).into(),
                    score: hit.score,
                    weak: hit.is_weak(),
                    passages: &hit.passages,
                    files: &hit.files,
                    changed_since,
                },
            )));
        }
        if hits.first().is_some_and(HistoryHit::is_weak) {
            view::notice("No session matches well. These are the nearest.");
        }
        for (at, (hit, changed)) in hits.iter().zip(&changed).enumerate() {
            if at > 0 {
                view::line("")?;
            }
            print_passages(hit)?;
            print_source(app, &history, hit, changed)?;
        }
        Ok(())
    }
}

/// Scripts get one shape, whatever was asked.
fn as_hit(log: SessionLog) -> HistoryHit {
    let mut passages = log.passages();
    passages.retain(|passage| passage.kind != PassageKind::File);
    let mut files = Vec::from_iter(log.tasks.into_iter().flat_map(|task| task.files));
    files.sort();
    files.dedup();
    HistoryHit { session: log.session, score: 1.0, passages, files }
}

/// The line below them names the first one's turn, so any other turn is named here.
fn print_passages(hit: &HistoryHit) -> Result<()> {
    hit.passages.iter().try_for_each(|passage| {
        let mut passage = passage.clone();
        if passage.turn != hit.passages[0].turn {
            passage.text = format!("[turn {}] {}", passage.turn, passage.text);
        }
        passages::print(&[passage])
    })
}

fn print_source(app: &App, history: &History, hit: &HistoryHit, changed: &[String]) -> Result<()> {
    let (session, best) = (&hit.session, hit.passages.first());
    let mut facts = vec![
        day(&app.cx, best.map_or(session.started_at, |it| it.at)),
        view::clip(&session.client, 20),
    ];
    facts.extend(
        (session.project.id != app.place.project.id).then(|| view::clip(&session.project.name, 24)),
    );
    let weak = if hit.is_weak() { "weak match · " } else { "" };
    let command = read_on(history, &session.id, best.map(|it| it.turn))?;
    let indent = if Term::stdout().is_term() { GUTTER - 2 } else { 0 };
    let facts = DIM.apply_to(format!("{} ·", facts.join(" · ")));
    view::line(format!(
        "{:indent$}{} {}{facts} {}",
        "",
        DIM.apply_to("↳"),
        PLAIN.yellow().apply_to(weak),
        ID.apply_to(command)
    ))?;
    if !changed.is_empty() {
        let files = format!("changed since: {}", some_files(changed, 60));
        view::line(format!("{:indent$}  {}", "", DIM.apply_to(files)))?;
    }
    Ok(())
}

/// Says when a question in other words, or in the other language, may miss its answer.
fn mention_vectors(app: &App, history: &History) -> Result<()> {
    if let Some(problem) = app.home.model_problem() {
        view::keywords_only(problem);
    } else if app.home.engine.local_embedder().is_none() {
        view::keywords_only("the history is never sent to an embedding endpoint");
    } else if let waiting @ 1.. = history.unembedded()? {
        view::notice(format!(
            "Search by meaning does not cover {} yet. `mem scan` finishes it.",
            view::count(waiting, "passage")
        ));
    }
    Ok(())
}
