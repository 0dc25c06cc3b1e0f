//! A git remote, and a sync with it, as people read of them.

use anyhow::Result;
use mem_core::Context;
use mem_store::sync::{Remote, SyncReport};

use super::memory::time;
use super::{clip, count, line, notice};

/// The most skipped files that are named one by one.
const MAX_SKIPPED: usize = 10;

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

/// What a sync did. One that is not complete failed on the way.
pub(crate) fn print_report(remote: &Remote, report: &SyncReport, is_complete: bool) -> Result<()> {
    let (url, &SyncReport { received, erased, queued, sent, removed, .. }) = (remote.url(), report);
    if let Some(former) = &report.replaced {
        notice(format!("{url} takes the place of {former}."));
    }
    for skipped in report.skipped.iter().take(MAX_SKIPPED) {
        notice(format!("Skipped {}", clip(skipped, 300)));
    }
    if report.skipped.len() > MAX_SKIPPED {
        notice(format!("Skipped {} more.", report.skipped.len() - MAX_SKIPPED));
    }
    let counts = [received, erased, sent, removed].into_iter();
    let done = counts.zip(["received", "erased here", "sent", "removed there"]);
    let done =
        done.filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}"));
    let done = Vec::from_iter(done).join(", ");
    match (is_complete && !report.held_back, done.is_empty()) {
        (true, true) => line(format!("Up to date with {url}."))?,
        (true, false) => line(format!("Synced with {url}: {done}."))?,
        (false, false) => line(format!("From {url}: {done}."))?,
        (false, true) => {}
    }
    if report.upgraded {
        line("It has moved to the newest format, which an older mem refuses.")?;
    }
    report.outdated_format.iter().for_each(|&format| notice(upgrade_offer(remote, format)));
    if report.held_back {
        notice("Nothing was sent. To share, run `mem sync --team` in the project's folder.");
    }
    if erased + removed > 0 {
        notice("The remote's git history still holds the text of what was erased or removed.");
    }
    if queued > 0 {
        notice(format!("{} to settle: run `mem review`.", count(queued, "pair")));
    }
    Ok(())
}
