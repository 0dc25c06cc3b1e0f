//! A hook's side of the worker: queueing a session, and starting the process.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use mem_store::{Environment, Queue, platform};
use serde::{Deserialize, Serialize};

use super::Error;
use crate::host::Host;

/// A session that the worker should look at.
#[derive(Debug, Hash, Serialize, Deserialize)]
pub(crate) struct QueuedSession {
    /// Its transcript, which need not exist yet.
    pub(crate) transcript: Option<PathBuf>,
    /// The folder in which it started.
    pub(crate) folder: PathBuf,
    /// Whether it has ended, or is about to be compacted.
    pub(crate) is_closing: bool,
    /// Its id, if it ran with `MEM_OFF` and the store could not be told.
    pub(crate) excluded: Option<String>,
}

impl QueuedSession {
    /// Only has the worker look at the project in `folder`, and do whatever is due.
    pub(super) fn errand(folder: PathBuf) -> Self {
        Self { transcript: None, folder, is_closing: false, excluded: None }
    }

    /// Leaves it for whenever the worker next runs.
    pub(crate) fn push(&self, host: &Host) -> Result<(), Error> {
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(self);
        Ok(Queue::new(&host.environment).push(key, self)?)
    }

    /// Queues it, and starts the worker unless that is running.
    pub(crate) fn wake_worker(&self, host: &Host) -> Result<(), Error> {
        self.push(host)?;
        let is_idle = Queue::new(&host.environment).try_lock()?.is_some();
        if is_idle { spawn_worker(host) } else { Ok(()) }
    }
}

/// The worker holds none of the client's pipes, gets none of its signals, and keeps no project's folder in use.
pub(super) fn spawn_worker(host: &Host) -> Result<(), Error> {
    let Environment { home, cache, .. } = &host.environment;
    // A relative setting would mean another place from there.
    let places = [("MEM_HOME", home.as_path()), ("MEM_CACHE", cache)];
    platform::start_in_background(&host.binary, "worker", home, &places).map_err(Error::Spawn)
}
