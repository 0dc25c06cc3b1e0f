//! The remotes and how the last sync with each went. None is contacted.

use super::check::{Check, Level};
use crate::app::App;
use crate::sync::{Remote, Remotes};

pub(super) fn check(app: &App) -> Vec<Check> {
    let check = |remote: &Remote| match &remote.failure {
        None => match remote.offer() {
            None => Check::ok("sync", remote.describe(app)),
            Some(offer) => Check::note("sync", format!("{}. {offer}", remote.describe(app))),
        },
        // Being offline breaks nothing on this machine.
        Some(failure) => Check::failure(
            "sync",
            format!("{}. The last try failed: {failure}", remote.describe(app)),
        )
        .at(Level::Note),
    };
    let mut checks = match Remotes::load(&app.home.environment) {
        Ok(remotes) => remotes.current.iter().map(check).collect(),
        Err(cause) => vec![Check::failure("sync", cause)],
    };
    checks.extend(app.server_offer().map(|offer| Check::note("sharing", offer)));
    checks
}
