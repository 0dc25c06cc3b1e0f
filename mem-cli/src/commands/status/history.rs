//! Whether the history is on, what it holds, and whether it is sound.

use anyhow::Result;
use indicatif::DecimalBytes;
use mem_core::one_line;
use mem_hooks::worker::history::index_now;
use mem_store::{Error, History, HistoryHealth, Home, Queue};

use super::check::Check;
use super::repair::Repair;
use crate::app::App;
use crate::view;

const NAME: &str = "history";

pub(super) fn check(home: &Home) -> Check {
    let file = History::file(&home.environment);
    let examine = || home.stored_history()?.map(|history| history.examine()).transpose();
    match examine() {
        Ok(None) => Check::ok(NAME, "off; `mem history on` makes past sessions searchable"),
        Ok(Some(health)) if health.is_index_stale => {
            let detail = format!("the indexes in {} disagree with its passages", file.display());
            Check::broken(NAME, detail, "run `mem status --fix`").repair(Repair::HistoryIndex)
        }
        Ok(Some(health)) => describe(home, &health),
        Err(Error::Damaged { cause, .. }) => {
            let (file, cause) = (file.display(), one_line(&cause));
            let detail = format!("{file} is damaged ({cause}), which harms no memory");
            let remedy = "restore a backup, or run `mem status --fix` to set it aside and start again from the transcripts";
            Check::broken(NAME, detail, remedy).repair(Repair::DamagedHistory)
        }
        Err(cause) => Check::failure(NAME, cause),
    }
}

fn describe(home: &Home, health: &HistoryHealth) -> Check {
    let sessions = view::count(health.sessions, "session");
    let held = format!("{sessions} in {}", DecimalBytes(health.bytes));
    if !home.is_history_on() {
        return Check::ok(
            NAME,
            format!("off, and still holds {held}; `mem history erase` erases it"),
        );
    }
    match (home.engine.local_embedder(), health.unembedded) {
        (None, _) => Check::ok(NAME, format!("on; {held}, searched by keywords only")),
        (_, 0) => Check::ok(NAME, format!("on; {held}; no vectors are waiting")),
        (_, waiting) => {
            Check::note(NAME, format!("on; {held}; {} waiting", view::count(waiting, "vector")))
                .remedy("the worker adds them, and `mem scan` does so at once")
        }
    }
}

/// Sets a damaged history aside and reads the transcripts again. Returns what it did.
pub(super) fn start_afresh(app: &mut App) -> Result<String> {
    let App { home, host, place, cx, .. } = app;
    let name = cx.zone.to_datetime(cx.now).strftime("history-damaged-%Y%m%d-%H%M%S-%3f.db");
    let target = home.environment.backups().join(name.to_string());
    let lock = Queue::new(&home.environment).lock_next()?;
    History::set_aside(&home.environment, &target)?;
    drop(lock);
    if home.is_history_on() {
        index_now(home, host, place, cx.now, |_| {})?.iter().for_each(view::notice);
    }
    Ok(format!(
        "moved the damaged history to {}; a session whose transcript is gone comes back only from a copy that `mem backup` made",
        target.display()
    ))
}
