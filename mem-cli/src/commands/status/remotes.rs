//! The remotes and how the last sync with each went. None is contacted.

use mem_store::sync::Remote;

use super::check::{Check, Level};
use crate::app::App;
use crate::view::remote::{describe, upgrade_offer};

pub(super) fn check(app: &App) -> Vec<Check> {
    let check = |remote: &Remote| {
        let about = describe(&app.cx, remote);
        match remote.failure() {
            // Being offline breaks nothing on this machine.
            Some(cause) => Check::failure("sync", format!("{about}. The last try failed: {cause}"))
                .at(Level::Note),
            None if remote.is_upgradable() => {
                Check::note("sync", format!("{about}. {}", upgrade_offer(remote, remote.format())))
            }
            None => Check::ok("sync", about),
        }
    };
    let mut checks = match app.home.remotes() {
        Ok(remotes) => remotes.iter().map(check).collect(),
        Err(cause) => vec![Check::failure("sync", cause)],
    };
    checks.extend(app.server_offer().map(|offer| Check::note("sharing", offer)));
    checks
}
