//! The worker's queue and its lock. They are plain files, so that a hook opens no database to use them.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
        wait_for(&self.lock_path(), File::lock)
    }

    /// Waits for the lock, which [is wanted](Self::is_wanted) meanwhile.
    #[doc(hidden)]
    pub fn lock_next(&self) -> Result<QueueLock, Error> {
        let _waiter = wait_for(&self.waiter_path(), File::lock)?;
        self.lock()
    }

    /// Waits for the lock, behind whoever [wants](Self::is_wanted) it. The system keeps no order
    /// among waiters, so a holder that only let go could be the first to have it again.
    #[doc(hidden)]
    pub fn lock_last(&self) -> Result<QueueLock, Error> {
        drop(wait_for(&self.waiter_path(), File::lock_shared)?);
        self.lock()
    }

    /// Whether a process waits in [`lock_next`](Self::lock_next).
    #[doc(hidden)]
    pub fn is_wanted(&self) -> bool {
        File::open(self.waiter_path())
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The lock, unless another process has it.
    pub fn try_lock(&self) -> Result<Option<QueueLock>, Error> {
        match lock_by(&self.lock_path(), |file| file.try_lock().map_err(io::Error::from)) {
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(None),
            locked => locked.map(Some).map_err(Error::io("lock", &self.lock_path())),
        }
    }

    fn waiter_path(&self) -> PathBuf {
        self.home.join("waiter.lock")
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

fn wait_for(path: &Path, lock: fn(&File) -> io::Result<()>) -> Result<QueueLock, Error> {
    lock_by(path, lock).map_err(Error::io("lock", path))
}

fn lock_by(path: &Path, lock: impl FnOnce(&File) -> io::Result<()>) -> io::Result<QueueLock> {
    let file = platform::append_private(path)?;
    lock(&file).map(|()| QueueLock { _file: file })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn a_holder_sees_that_the_lock_is_wanted_and_has_it_again_only_after_the_waiter() {
        let home = tempfile::tempdir().unwrap();
        let queue = Queue { home: home.path().to_owned(), folder: home.path().join("queue") };
        let (held, has_passed) = (queue.lock().unwrap(), AtomicBool::new(false));
        assert!(!queue.is_wanted());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let _lock = queue.lock_next().unwrap();
                has_passed.store(true, Ordering::SeqCst);
            });
            while !queue.is_wanted() {
                std::thread::yield_now();
            }
            drop(held);
            let _again = queue.lock_last().unwrap();
            assert!(has_passed.load(Ordering::SeqCst) && !queue.is_wanted());
        });
    }
}
