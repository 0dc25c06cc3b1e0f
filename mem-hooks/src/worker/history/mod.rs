//! Keeping the history up with the transcripts.

mod passages;
mod reading;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mem_store::{Home, Place, Queue};

use self::reading::{Indexer, Progress as ReadProgress};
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
    watch_worker(home, &mut progress);
    let lock = lock_queue(host, &mut progress)?;
    let failures = index(home, host, now, progress)?;
    drop(lock);
    QueuedSession::errand(place.root.clone()).wake_worker(host)?;
    Ok(failures)
}

/// Removes the files of a history that has been turned off, once no worker can write to them.
pub fn destroy(host: &Host, folder: PathBuf, progress: impl FnMut(Progress)) -> Result<(), Error> {
    // A worker that is embedding stops for whatever is queued, and then reads the settings again.
    if Queue::new(&host.environment).try_lock()?.is_none() {
        QueuedSession::errand(folder).push(host)?;
    }
    let _lock = lock_queue(host, progress)?;
    Ok(mem_store::History::destroy(&host.environment)?)
}

/// Indexes for whoever holds the queue's lock. It does nothing while the history is off.
pub(super) fn index(
    home: &mut Home,
    host: &Host,
    now: Timestamp,
    mut progress: impl FnMut(Progress),
) -> Result<Vec<String>, Error> {
    let Some(mut history) = home.history()?.filter(|_| !home.environment.off) else {
        return Ok(Vec::new());
    };
    history.update_keywords()?;
    // An erasure may have come by sync, or from a process that was killed.
    let erasures = home.engine.erasures()?;
    history.erase(&erasures)?;
    let days = Some(home.config.history.keep_days).filter(|&days| days > 0);
    let oldest = days
        .and_then(|days| now.checked_sub(SignedDuration::from_hours(24 * i64::from(days))).ok());
    oldest.map(|oldest| history.erase_before(oldest)).transpose()?;

    let known = Checkpoint::all(&home.state)?.into_iter().map(|(path, _)| path);
    let mut unread = Vec::<(PathBuf, ReadProgress)>::new();
    for path in BTreeSet::from_iter(clients::transcripts(&host.places).chain(known)) {
        let read = ReadProgress::load(&history, &path)?;
        unread.extend(read.is_behind(&path).then_some((path, read)));
    }
    let (mut indexer, mut failures) = (Indexer::new(home, history, erasures, oldest), Vec::new());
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

/// Reports the progress of a worker that is embedding, as the wait for it can take minutes.
pub(super) fn watch_worker(home: &Home, mut progress: impl FnMut(Progress)) {
    let (Ok(Some(history)), Some(_)) = (home.history(), home.engine.local_embedder()) else {
        return;
    };
    let (queue, mut total) = (Queue::new(&home.environment), 0);
    while matches!(queue.try_lock(), Ok(None))
        && let Ok(left @ 1..) = history.unembedded()
    {
        total = left.max(total);
        progress(Progress::Embedding { done: total - left, total });
        std::thread::sleep(Duration::from_millis(250));
    }
}

/// Gives passages their vectors until all have one, or in the background, until a session is queued.
pub(super) fn embed(
    home: &Home,
    gives_way: bool,
    mut progress: impl FnMut(Progress),
) -> Result<(), Error> {
    let (Some(mut history), Some(embedder)) = (home.history()?, home.engine.local_embedder())
    else {
        return Ok(());
    };
    let (queue, total, mut done) = (Queue::new(&home.environment), history.unembedded()?, 0);
    if gives_way && total > VECTORS_AT_ONCE {
        mem_store::platform::lower_priority();
    }
    while let count @ 1.. = history.embed_missing(embedder, VECTORS_AT_ONCE)? {
        done += count;
        progress(Progress::Embedding { done, total });
        if gives_way && queue.waiting() > 0 {
            break;
        }
    }
    Ok(())
}
