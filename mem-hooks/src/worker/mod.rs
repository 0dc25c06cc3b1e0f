//! Learning from transcripts: in one short-lived process that hooks wake, or in the foreground.
//!
//! Hooks queue the transcripts that they are told of. Whoever holds the queue's lock notes those
//! as known, and reads what is new in every known one.

mod bookmark;
mod clean_up;
mod forks;
mod lesson;
#[doc(hidden)]
pub mod llm;
mod news;
mod pass;
mod project_files;
mod reading;
mod upkeep;
mod wake;

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use mem_store::{Home, Log, Place, Queue};

use self::bookmark::Bookmark;
pub(crate) use self::clean_up::take_set_aside;
pub(crate) use self::news::{take_failure, take_guarded, take_learned};
pub use self::pass::Report;
use self::pass::{Pass, Thoroughness};
pub(crate) use self::wake::{Job, wake};
use crate::{Host, transcript};

/// The client writes a turn's last reply about 100 ms after Stop.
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

/// Works until the queue is empty, unless another process is at it. This is the whole of `mem worker`.
pub fn work(host: &Host, clock: Clock) {
    let queue = Queue::new(&host.environment);
    let rounds = || -> Result<(), Error> {
        // A hook that finds the lock taken starts no worker, so the queue is checked after each release.
        while queue.waiting() > 0 {
            let Some(_lock) = queue.try_lock()? else { break };
            let mut home = Home::open(&host.environment)?;
            Pass::new(&mut home, host, clock, Thoroughness::Daily).run(Vec::new(), |_| {})?;
            std::thread::sleep(SETTLE);
            if queue.waiting() == 0 {
                Pass::new(&mut home, host, clock, Thoroughness::Daily).run(Vec::new(), |_| {})?;
            }
        }
        Ok(())
    };
    if let Err(cause) = rounds() {
        Log::new(&host.environment).record(clock(), TASK, Err(&cause.to_string()));
    }
}

/// Reads all that is unread, in the known transcripts and in `history`, oldest first.
pub fn scan(
    home: &mut Home,
    host: &Host,
    history: History<'_>,
    clock: Clock,
    mut progress: impl FnMut(Progress),
) -> Result<Report, Error> {
    let queue = Queue::new(&host.environment);
    let lock = match queue.try_lock()? {
        Some(lock) => lock,
        None => {
            progress(Progress::Waiting);
            queue.lock()?
        }
    };
    let mut found = unread_history(home, host)?;
    let mut pass = Pass::new(home, host, clock, Thoroughness::Full);
    match history {
        History::Of(place) => pass.confine(&mut found, place)?,
        History::All => pass.visit_every_project()?,
        History::Only(wanted) => found.retain(|path| wanted.contains(path)),
    }
    let report = pass.run(found, progress)?;
    drop(lock);
    if queue.waiting() > 0 {
        wake::spawn(host)?;
    }
    Ok(report)
}

/// The transcripts on disk, of any project, that have unread content.
pub fn unread_history(home: &Home, host: &Host) -> Result<Vec<PathBuf>, Error> {
    let mut unread = Vec::new();
    for path in transcript::find(&host.places.claude_dir()) {
        if Bookmark::load(&home.state, &path)?.unwrap_or_default().is_behind(&path) {
            unread.push(path);
        }
    }
    Ok(unread)
}

/// What the worker has yet to do in this home.
pub fn backlog(home: &Home) -> Result<Backlog, Error> {
    let (last_scan, failure) = news::last_scan(&home.state)?.unzip();
    let is_behind = |(path, bookmark): &&(PathBuf, Bookmark)| bookmark.is_behind(path);
    Ok(Backlog {
        last_scan,
        failure: failure.flatten(),
        queued: Queue::new(&home.environment).waiting(),
        unread: Bookmark::all(&home.state)?.iter().filter(is_behind).count(),
    })
}
