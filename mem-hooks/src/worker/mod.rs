//! Learning from transcripts: in one short-lived process that hooks wake, or in the foreground.
//!
//! Hooks queue the transcripts that they are told of. Whoever holds the queue's lock notes those
//! as known, and reads what is new in every known one.

pub(crate) mod auto_sync;
mod checkpoint;
mod extract;
mod forks;
#[doc(hidden)]
pub mod history;
mod ingest;
#[doc(hidden)]
pub mod llm;
pub(crate) mod outbox;
mod project_files;
mod queue;
mod redaction;
pub(crate) mod requests;
mod scanner;
mod screen;
mod upkeep;

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use mem_core::Memory;
use mem_store::{Home, Log, Place, Queue, QueueLock, State};

use self::checkpoint::Checkpoint;
pub(crate) use self::queue::QueuedSession;
use self::scanner::Scanner;
use crate::clients::{self, Descriptor};
use crate::host::Host;

/// A client may write a turn's last reply after its hook: about 100 ms, as measured.
const SETTLE: Duration = Duration::from_millis(300);
/// The worker's name in the log.
const TASK: &str = "scan";

/// Tells the time. A scan can outlast any one reading of the clock.
pub type Clock = fn() -> Timestamp;

/// Why a scan, or the reading of one transcript, failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A transcript cannot be read.
    #[error("{0}; check that the file is yours to read")]
    Read(#[from] std::io::Error),
    /// The worker's process cannot be started.
    #[error("cannot start the worker: {0}; run `mem install` again if mem has moved")]
    Spawn(std::io::Error),
    /// Reading a transcript ran into a bug.
    #[error("mem panicked; please report this")]
    Panicked,
    /// The model that reviews sessions gave no answer.
    #[error(transparent)]
    Model(mem_core::SummarizeError),
    /// The home failed.
    #[error(transparent)]
    Home(#[from] mem_store::Error),
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] mem_core::Error),
}

/// Whose transcripts a scan looks for on disk.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum History<'a> {
    /// Those of the project at this place.
    Of(&'a Place),
    /// Those of every project.
    All,
    /// These alone.
    Only(&'a [PathBuf]),
}

/// How far a scan is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The worker is running, and the scan waits for it.
    Waiting,
    /// It has read `done` of `total` transcripts.
    #[expect(missing_docs, reason = "the variant documents its fields")]
    Reading { done: usize, total: usize },
    /// It has added `done` of `total` transcripts to the history.
    #[doc(hidden)]
    Indexing { done: usize, total: usize },
    /// It has given `done` of `total` passages of the history their vectors.
    #[doc(hidden)]
    Embedding { done: usize, total: usize },
}

/// What a scan did.
#[derive(Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many transcripts it read.
    pub transcripts: usize,
    /// The new memories, summaries aside.
    pub learned: Vec<Memory>,
    /// How many summaries it wrote or brought up to date.
    pub summaries: usize,
    /// How many sessions a model reviewed.
    pub reviewed: usize,
    /// Why a call to that model failed. What it was about is tried again later.
    pub unreviewed: Option<String>,
    /// How many facts from project files it added, updated or archived.
    pub file_facts: usize,
    /// How many memories it archived, as unused or rolled up.
    pub archived: usize,
    /// What it could not do, each with its cause. The next scan tries again.
    pub failures: Vec<String>,
}

/// Who started a scan. In the background, upkeep and reviews wait until they are due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ScanMode {
    Background,
    Requested,
}

/// What the worker has yet to do.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Backlog {
    /// When transcripts were last looked at.
    pub last_scan: Option<Timestamp>,
    /// What went wrong then.
    pub failure: Option<String>,
    /// How many sessions wait in the queue.
    pub queued: usize,
    /// How many known transcripts have unread content.
    pub unread: usize,
}

/// Works until the queue is empty, unless another process is at it, and then syncs if that is due.
/// This is the whole of `mem worker`.
pub fn work(host: &Host, clock: Clock) {
    let queue = Queue::new(&host.environment);
    let drain = || -> Result<(), Error> {
        let mut has_given_way = false;
        // A hook that finds the lock taken starts no worker, so the queue is checked after each release.
        while has_given_way || queue.waiting() > 0 {
            // It comes back for the vectors, whatever becomes of the command that it let pass.
            let lock = if has_given_way { Some(queue.lock_last()?) } else { queue.try_lock()? };
            let Some(_lock) = lock else { break };
            let mut home = Home::open(&host.environment)?;
            let mut scan = || {
                Scanner::new(&mut home, host, clock, ScanMode::Background).run(Vec::new(), |_| {})
            };
            scan()?;
            std::thread::sleep(SETTLE);
            if queue.waiting() == 0 {
                scan()?;
            }
            has_given_way = history::unless_damaged(history::embed(&home, true, |_| {}))?;
        }
        Ok(())
    };
    if let Err(cause) = drain() {
        Log::new(&host.environment).record(clock(), TASK, Err(&cause.to_string()));
    }
    auto_sync::run(host, clock);
}

/// Reads all that is unread, in the known transcripts and the `earlier` ones, oldest first.
pub fn scan(
    home: &mut Home,
    host: &Host,
    earlier: History<'_>,
    clock: Clock,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    let queue = Queue::new(&host.environment);
    let lock = lock_queue(host, &mut progress)?;
    let mut found = unread_history(home, host)?;
    let mut scanner = Scanner::new(home, host, clock, ScanMode::Requested);
    match earlier {
        History::Of(place) => scanner.confine(&mut found, place)?,
        History::All => scanner.visit_every_project()?,
        History::Only(wanted) => found.retain(|path| wanted.contains(path)),
    }
    let mut report = scanner.run(found, &mut progress)?;
    let embedded = history::unless_damaged(history::embed(home, false, progress));
    report
        .failures
        .extend(embedded.err().map(|cause| format!("cannot embed the history: {cause}")));
    drop(lock);
    if queue.waiting() > 0 {
        queue::spawn_worker(host)?;
    }
    Ok(report)
}

/// Waits for the worker, if it is running. One that is embedding gives way.
fn lock_queue(host: &Host, mut progress: impl FnMut(Progress)) -> Result<QueueLock, Error> {
    let queue = Queue::new(&host.environment);
    if let Some(lock) = queue.try_lock()? {
        return Ok(lock);
    }
    progress(Progress::Waiting);
    Ok(queue.lock_next()?)
}

/// The transcripts on disk, of any project, that have unread content.
pub fn unread_history(home: &Home, host: &Host) -> Result<Vec<PathBuf>, Error> {
    let mut unread = Vec::new();
    for path in clients::transcripts(&host.places) {
        if Checkpoint::load(&home.state, &path)?.unwrap_or_default().is_behind(&path) {
            unread.push(path);
        }
    }
    Ok(unread)
}

/// The ids of the sessions of `client` that were read, in any project.
pub(crate) fn known_sessions(
    state: &State,
    client: &Descriptor,
) -> Result<Vec<String>, mem_store::Error> {
    let paths = Checkpoint::all(state)?.into_iter().map(|(path, _)| path);
    let own = paths.filter(|path| clients::owner_of(path).name == client.name);
    Ok(own.filter_map(|path| clients::format_of(&path).session_id(&path)).collect())
}

/// What the worker has yet to do in this home.
pub fn backlog(home: &Home) -> Result<Backlog, Error> {
    let (last_scan, failure) = outbox::last_scan(&home.state)?.unzip();
    Ok(Backlog {
        last_scan,
        failure: failure.flatten(),
        queued: Queue::new(&home.environment).waiting(),
        unread: Checkpoint::behind(&home.state)?.count(),
    })
}

/// What the engine refuses now it would refuse at every later scan, so it holds nothing up.
fn unless_refused<T: Default>(result: Result<T, mem_core::Error>) -> Result<T, mem_core::Error> {
    match result {
        Err(mem_core::Error::Invalid(_)) => Ok(T::default()),
        result => result,
    }
}
