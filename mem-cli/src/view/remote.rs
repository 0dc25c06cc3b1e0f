//! A git remote as people read of it.

use mem_core::Context;
use mem_store::sync::Remote;

use super::memory::time;

/// Where it is, whose it is and when it was last synced.
pub(crate) fn describe(cx: &Context, remote: &Remote) -> String {
    let whose = remote.project().map_or("personal".into(), |it| format!("team of {}", it.name));
    let synced = remote.synced_at().map(|at| format!("last synced {}", time(cx, at)));
    format!("{} ({whose}), {}", remote.url(), synced.as_deref().unwrap_or("never synced"))
}

/// What the older `format` of a remote costs, and how to leave it.
pub(crate) fn upgrade_offer(remote: &Remote, format: u64) -> String {
    let flag = if remote.project().is_some() { " --team" } else { "" };
    format!(
        "It has format {format}, so hints, forbidden calls and end dates stay on this machine. \
         Once no older mem uses it, run `mem sync{flag} --upgrade`."
    )
}
