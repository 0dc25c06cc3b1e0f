//! The worker's queue and its lock. They are plain files, so that a hook opens no database to use them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Environment, Error, partial, platform};

/// The jobs that wait for a home's worker. A job holds no text of the person's.
#[derive(Debug, Clone)]
pub struct Queue {
    home: PathBuf,
    folder: PathBuf,
}

/// The right to work on a home's queue. It ends when this is dropped, or its process dies.
#[derive(Debug)]
pub struct QueueLock {
    _file: File,
}

impl Queue {
    /// The queue of this environment's home.
    pub fn new(environment: &Environment) -> Self {
        Self { home: environment.home.clone(), folder: environment.home.join("queue") }
    }

    /// Adds a job, in place of any that waits under the same `key`.
    pub fn push(&self, key: u64, job: &impl Serialize) -> Result<(), Error> {
        let write = || {
            platform::create_private_dir(&self.folder)?;
            let mut file = partial::create_in(&self.home)?;
            file.write_all(&serde_json::to_vec(job)?)?;
            file.persist(self.folder.join(format!("{key:016x}")))?;
            Ok(())
        };
        write().map_err(Error::io("write to", &self.folder))
    }

    /// Hands each job to `accept`, and removes it once that has succeeded. A damaged one is dropped.
    pub fn drain<T: DeserializeOwned>(
        &self,
        mut accept: impl FnMut(T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for path in self.files() {
            let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
            serde_json::from_slice(&bytes).map_or(Ok(()), &mut accept)?;
            fs::remove_file(&path).map_err(Error::io("remove", &path))?;
        }
        Ok(())
    }

    /// How many jobs wait.
    pub fn waiting(&self) -> usize {
        self.files().len()
    }

    /// Waits for the lock.
    pub fn lock(&self) -> Result<QueueLock, Error> {
        self.lock_by(|file| file.lock()).map_err(Error::io("lock", &self.lock_path()))
    }

    /// The lock, unless another process has it.
    pub fn try_lock(&self) -> Result<Option<QueueLock>, Error> {
        match self.lock_by(|file| file.try_lock().map_err(io::Error::from)) {
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(None),
            locked => locked.map(Some).map_err(Error::io("lock", &self.lock_path())),
        }
    }

    fn lock_by(&self, lock: impl FnOnce(&File) -> io::Result<()>) -> io::Result<QueueLock> {
        let file = platform::append_private(&self.lock_path())?;
        lock(&file).map(|()| QueueLock { _file: file })
    }

    fn lock_path(&self) -> PathBuf {
        self.home.join("worker.lock")
    }

    fn files(&self) -> Vec<PathBuf> {
        let paths =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|job| job.path());
        paths.filter(|path| path.is_file()).collect()
    }
}
