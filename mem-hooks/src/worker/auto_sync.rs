//! `sync.auto`: the worker's exchange with the remembered remotes, with nobody there to ask.
//!
//! It runs once the queue's lock is released, so a slow remote holds up no scan.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mem_store::config::Config;
use mem_store::sync::{Error, Remote, SyncOptions, SyncReport, Unsent};
use mem_store::{Home, Log};
use serde::{Deserialize, Serialize};

use super::Clock;
use crate::host::Host;

const TASK: &str = "sync";
const CLOSING_NOTE: &str = "sync:closing";
/// How often a remote is asked for news. Summaries change at every turn, so they wait for this too.
const INTERVAL: SignedDuration = SignedDuration::from_mins(5);
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// A worker that finds a sync under way leaves its news to that one, which therefore looks again.
const MAX_ROUNDS: usize = 3;

/// The last automatic sync with a remote.
#[derive(Serialize, Deserialize)]
struct Attempt {
    at: Timestamp,
    /// How many changes it could not send, summaries aside.
    left: usize,
}

/// Has the next run send all that waits, as no later turn may come to wake the worker.
pub(super) fn note_closing(home: &Home) -> Result<(), mem_store::Error> {
    if home.config.sync.auto { home.state.set_note(CLOSING_NOTE, &true) } else { Ok(()) }
}

pub(super) fn run(host: &Host, clock: Clock) {
    let environment = &host.environment;
    let is_on = |config: Config| config.sync.auto && config.storage.url.is_none();
    if Config::read(environment).is_ok_and(is_on)
        && let Err(cause) = sync_while_due(host, clock)
    {
        Log::new(environment).record(clock(), TASK, Err(&cause.to_string()));
    }
}

fn sync_while_due(host: &Host, clock: Clock) -> Result<(), Error> {
    let mut home = Home::open(&host.environment)?;
    for _ in 0..MAX_ROUNDS {
        let is_closing = home.state.note(CLOSING_NOTE)?.unwrap_or(false);
        if is_closing {
            home.state.remove_note(CLOSING_NOTE)?;
        }
        let mut has_synced = false;
        for remote in home.remotes()? {
            let unsent = home.unsent(&remote)?.unwrap_or_default();
            let is_pressing =
                is_closing && (unsent != Unsent::default() || remote.failure().is_some());
            let last: Option<Attempt> = home.state.note(&key(&remote))?;
            if is_pressing || last.is_none_or(|last| last.is_outdated(&remote, unsent, clock())) {
                if !sync(&mut home, &remote, unsent, clock)? {
                    if is_closing {
                        note_closing(&home)?;
                    }
                    return Ok(());
                }
                has_synced = true;
            }
        }
        if !has_synced {
            break;
        }
    }
    Ok(())
}

impl Attempt {
    fn is_outdated(&self, remote: &Remote, unsent: Unsent, now: Timestamp) -> bool {
        let left = if remote.synced_at() > Some(self.at) { 0 } else { self.left };
        now.duration_since(self.at).abs() >= INTERVAL || urgent(unsent) > left
    }
}

/// Returns `false` if another process is syncing.
fn sync(home: &mut Home, remote: &Remote, unsent: Unsent, clock: Clock) -> Result<bool, Error> {
    let Some(mut syncer) = home.idle_syncer(clock())? else { return Ok(false) };
    // The person may have had it forgotten while another remote was synced.
    if !syncer.remotes().iter().any(|listed| key(listed) == key(remote)) {
        return Ok(true);
    }
    let mut options = SyncOptions::default();
    options.unattended = Some(TIME_LIMIT);
    let (report, failure) = match syncer.sync(remote, &options, |_| false) {
        Ok(report) => (report, None),
        Err(failure) => (*failure.report, Some(failure.cause.to_string())),
    };
    drop(syncer);
    let SyncReport { received, erased, sent, removed, held_back, .. } = report;
    let left = if held_back || failure.is_some() { urgent(unsent) } else { 0 };
    home.state.set_note(&key(remote), &Attempt { at: clock(), left })?;
    let done = format!("received {received}, erased {erased}, sent {sent}, removed {removed}");
    Log::new(&home.environment).record(clock(), TASK, failure.as_deref().map_or(Ok(&done), Err));
    // Until then, the mirror holds what was erased.
    home.update_mirror(clock())?;
    if let Err(cause) = home.catch_up(clock(), |_| {}) {
        Log::new(&home.environment).record(clock(), TASK, Err(&format!("cannot index: {cause}")));
    }
    Ok(true)
}

fn urgent(unsent: Unsent) -> usize {
    unsent.memories + unsent.removals
}

/// The name of the note about `remote`.
pub(crate) fn key(remote: &Remote) -> String {
    let project = remote.project().map_or("", |project| project.id.as_str());
    format!("sync:{project}:{}", remote.url())
}
