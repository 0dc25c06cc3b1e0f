//! Keeping the history up with the transcripts.

mod passages;
mod progress;
mod reading;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use jiff::{RoundMode, SignedDuration, Timestamp, TimestampRound, Unit};
use mem_store::{Home, Place, Queue};

use self::progress::ReadProgress;
use self::reading::Indexer;
use super::checkpoint::Checkpoint;
use super::{Error, Progress, QueuedSession, lock_queue};
use crate::clients;
use crate::host::Host;

/// Passages embedded between two looks at the queue: about a second of work.
const VECTORS_AT_ONCE: usize = 128;

/// Makes every session on disk findable by keywords, and leaves the vectors to the worker. Returns
/// what could not be read, each with its cause.
pub fn index_now(
    home: &mut Home,
    host: &Host,
    place: &Place,
    now: Timestamp,
    mut progress: impl FnMut(Progress),
) -> Result<Vec<String>, Error> {
    let lock = lock_queue(host, &mut progress)?;
    let failures = index(home, host, now, progress)?;
    drop(lock);
    QueuedSession::errand(place.root.clone()).wake_worker(host)?;
    Ok(failures)
}

/// Removes the files of a history that has been turned off, once no worker can write to them.
pub fn destroy(host: &Host, progress: impl FnMut(Progress)) -> Result<(), Error> {
    let _lock = lock_queue(host, progress)?;
    Ok(mem_store::History::destroy(&host.environment)?)
}

/// Indexes for whoever holds the queue's lock. While the history is off, it only erases.
pub(super) fn index(
    home: &mut Home,
    host: &Host,
    now: Timestamp,
    mut progress: impl FnMut(Progress),
) -> Result<Vec<String>, Error> {
    let Some(mut history) = home.stored_history()? else { return Ok(Vec::new()) };
    history.update_keywords()?;
    // An erasure may have met a locked file, or have been made on a server or before a restore.
    history.erase(&home.engine.erasures()?)?;
    let oldest = oldest_kept(home, now);
    oldest.map(|oldest| history.erase_before(oldest)).transpose()?;
    if !home.is_history_on() || home.environment.off {
        return Ok(Vec::new());
    }

    let known = Checkpoint::all(&home.state)?.into_iter().map(|(path, _)| path);
    let mut unread = Vec::<(PathBuf, ReadProgress)>::new();
    for path in BTreeSet::from_iter(clients::transcripts(&host.places).chain(known)) {
        let read = ReadProgress::load(&history, &path)?;
        unread.extend(read.is_behind(&path).then_some((path, read)));
    }
    let (mut indexer, mut failures) = (Indexer::new(home, &mut history, oldest)?, Vec::new());
    let total = unread.len();
    for (done, (path, read)) in unread.into_iter().enumerate() {
        progress(Progress::Indexing { done, total });
        match catch_unwind(AssertUnwindSafe(|| indexer.read(&path, read)))
            .unwrap_or(Err(Error::Panicked))
        {
            Err(cause @ (Error::Read(_) | Error::Panicked)) => {
                failures.push(format!("cannot add {} to the history: {cause}", path.display()));
            }
            outcome => outcome?,
        }
    }
    indexer.flush().map(|()| failures)
}

/// The time before which `history.keep_days` keeps no turn. It moves by the hour, as each erasure
/// rewrites the file.
fn oldest_kept(home: &Home, now: Timestamp) -> Option<Timestamp> {
    let days = Some(home.config.history.keep_days).filter(|&days| days > 0)?;
    let oldest = now.checked_sub(SignedDuration::from_hours(24 * i64::from(days))).ok()?;
    oldest.round(TimestampRound::new().smallest(Unit::Hour).mode(RoundMode::Floor)).ok()
}

/// A damaged history is no failure of a scan. `mem status` names it, and so does any search of it.
pub(super) fn unless_damaged<T: Default>(result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(Error::Home(mem_store::Error::Damaged { .. })) => Ok(T::default()),
        result => result,
    }
}

/// Gives passages their vectors until all have one. If it `gives_way`, it stops for a queued session
/// and for a command that waits, and returns whether it did. Each batch is stored as it is made.
pub(super) fn embed(
    home: &Home,
    gives_way: bool,
    mut progress: impl FnMut(Progress),
) -> Result<bool, Error> {
    let (Some(mut history), Some(embedder)) = (home.history()?, home.engine.local_embedder())
    else {
        return Ok(false);
    };
    let (queue, total, mut done) = (Queue::new(&home.environment), history.unembedded()?, 0);
    if gives_way && total > VECTORS_AT_ONCE {
        mem_store::platform::lower_priority();
    }
    while let count @ 1.. = history.embed_missing(embedder, VECTORS_AT_ONCE)? {
        done += count;
        progress(Progress::Embedding { done, total });
        if gives_way && done < total && (queue.waiting() > 0 || queue.is_wanted()) {
            return Ok(true);
        }
    }
    Ok(false)
}
