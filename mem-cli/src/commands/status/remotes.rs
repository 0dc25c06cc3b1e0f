//! The remotes, how the last sync with each went, and what is unsent. None is contacted.

use mem_store::sync::{Remote, Unsent};

use super::check::{Check, Level};
use crate::app::App;
use crate::view::count;
use crate::view::remote::{describe, upgrade_offer};

pub(super) fn check(app: &App) -> Vec<Check> {
    let mut checks = match app.home.remotes() {
        Ok(remotes) if remotes.is_empty() && app.home.config.sync.auto => {
            let check = Check::note("sync", "sync.auto is on, but no remote is set up");
            vec![check.remedy("run `mem sync GIT_URL` once")]
        }
        Ok(remotes) => remotes.iter().map(|remote| check_remote(app, remote)).collect(),
        Err(cause) => vec![Check::failure("sync", cause)],
    };
    checks.extend(app.server_offer().map(|offer| Check::note("sharing", offer)));
    checks
}

fn check_remote(app: &App, remote: &Remote) -> Check {
    let unsent = match app.home.unsent(remote) {
        Ok(unsent) => unsent.and_then(list),
        Err(cause) => return Check::failure("sync", cause).at(Level::Note),
    };
    let mut about = describe(&app.cx, remote);
    if let Some(unsent) = &unsent {
        about += &format!(". Unsent: {unsent}");
    }
    match remote.failure() {
        // Being offline breaks nothing on this machine.
        Some(cause) => {
            Check::failure("sync", format!("{about}. The last try failed: {cause}")).at(Level::Note)
        }
        None if remote.is_upgradable() => {
            Check::note("sync", format!("{about}. {}", upgrade_offer(remote, remote.format())))
        }
        None if unsent.is_some() => Check::note("sync", about).remedy(match remote.project() {
            Some(_) => "run `mem sync --team` in the project's folder",
            None => "run `mem sync`",
        }),
        None => Check::ok("sync", about),
    }
}

fn list(Unsent { memories, summaries, removals, .. }: Unsent) -> Option<String> {
    let counts = [(memories, "memory"), (summaries, "summary"), (removals, "removal")].into_iter();
    let counts = counts.filter(|(number, _)| *number > 0).map(|(number, one)| count(number, one));
    counts.reduce(|all, next| format!("{all}, {next}"))
}
