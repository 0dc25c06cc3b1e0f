//! Indexing the sessions on disk, and finding something in them to show what that is good for.

use anyhow::Result;
use console::style;
use mem_core::history::{HistoryFilter, Task};
use mem_core::language::{clip, sentences};
use mem_core::{Scopes, Timestamp};
use mem_hooks::worker;
use mem_store::{Findings, History};

use crate::app::App;
use crate::commands::scan;
use crate::view::passages::day;
use crate::view::{self, ID};

/// So many of the latest sessions are looked through, and so many of their tasks are searched for.
const SESSIONS: usize = 12;
const TRIES: usize = 6;
/// In Latin letters.
const QUERY_SIZE: usize = 56;

/// Makes every session findable if the history is on, and returns a find for the caller to end with.
pub(in crate::commands) fn first_look(app: &mut App) -> Result<Option<String>> {
    let Some(history) = app.home.history()? else { return Ok(None) };
    if app.home.environment.off {
        view::line("The history is on, but nothing is added while MEM_OFF is set.")?;
        return Ok(None);
    }
    let failures = worker::history::index_now(
        &mut app.home,
        &app.host,
        &app.place,
        Timestamp::now(),
        scan::progress(),
    )?;
    failures.iter().for_each(view::notice);
    let sessions = history.sessions(&app.home.engine, &HistoryFilter::new(Scopes::All))?.len();
    if sessions == 0 {
        view::line("The history is on. It is empty so far, and sessions are added as you work.")?;
        return Ok(None);
    }
    view::line(format!("The history is on, and holds {}.", view::count(sessions, "session")))?;
    if app.home.engine.local_embedder().is_some() && history.unembedded()? > 0 {
        view::line("Keywords find them already. Search by meaning follows in the background.")?;
    }
    match discovery(app, &history, app.cx.scopes(), "")? {
        None => discovery(app, &history, Scopes::All, " --all-projects"),
        found => Ok(found),
    }
}

/// A recent task, with a command that has just been seen to find it first.
fn discovery(app: &App, history: &History, scopes: Scopes, flag: &str) -> Result<Option<String>> {
    let (engine, filter) = (&app.home.engine, HistoryFilter::new(scopes));
    let logs = history.log(engine, &app.cx, &filter, SESSIONS)?;
    let mut tasks = Vec::from_iter(
        logs.iter().flat_map(|log| log.tasks.iter().map(|task| (&log.session, task))),
    );
    tasks.retain(|(_, task)| !task.asked.is_empty() && task.outcome.is_some());
    // A change that was asked for in a whole sentence is the easiest to recognise.
    tasks.sort_by_key(|(_, task)| {
        (task.files.is_empty(), task.asked.ends_with('…'), task.turns[0] > 1)
    });
    for (session, task) in tasks.into_iter().take(TRIES) {
        let query = query(task);
        let Findings::Sessions { hits, .. } =
            history.answer(engine, &app.cx, &query, &filter, 1, 0)?
        else {
            continue;
        };
        if hits.first().is_some_and(|hit| hit.session.id == session.id) {
            return Ok(Some(format!(
                "\nFrom your own past, {} in {}:\n  {}\n  {}\nFind it again: {}",
                day(&app.cx, task.at),
                view::clip(&session.project.name, 40),
                style(&task.asked).bold(),
                task.outcome.as_deref().unwrap_or_default(),
                ID.apply_to(format!("mem history search{flag} \"{query}\"")),
            )));
        }
    }
    Ok(None)
}

/// The task's first words, without a character that any shell would act on.
fn query(task: &Task) -> String {
    let start = clip(sentences(&task.asked).next().unwrap_or_default(), QUERY_SIZE)
        .replace(['\'', '’'], "");
    let words = start.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ")
}
