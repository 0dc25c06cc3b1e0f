//! What can go wrong in storage, with the next step for each.

#[cfg(feature = "model")]
pub(crate) mod model;

use std::io;
use std::path::{Path, PathBuf};

use mem_core::store::StoreError;
use rusqlite::ErrorCode;

/// Why storage failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant's fields")]
pub enum Error {
    #[error("cannot tell where your home folder is; set MEM_HOME and MEM_CACHE")]
    NoHome,
    #[error("cannot {action} {}: {cause}; check that the place exists, is yours and has room", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {cause}; correct or remove that setting", path.display())]
    Config { path: PathBuf, line: usize, cause: String },
    #[error("{} has format {found}, and this mem reads up to format {supported}; upgrade mem", path.display())]
    NewerFormat { path: PathBuf, found: usize, supported: usize },
    #[error("{} is damaged ({cause}); restore a backup, or see what `mem status` advises", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("the index in {} disagrees with its memories; run `mem status --fix`", .0.display())]
    StaleIndex(PathBuf),
    #[error("cannot use {}: {cause}; {hint}", path.display())]
    Database { path: PathBuf, cause: Box<dyn std::error::Error + Send + Sync>, hint: &'static str },
    #[error("the change is saved, but old text may remain in {} ({cause}); run `mem status --fix` to wipe it", path.display())]
    NotWiped { path: PathBuf, cause: String },
    #[error("the server's URL {0}; correct it")]
    ServerUrl(&'static str),
    #[error("cannot use {server}: {cause}; {hint}")]
    Server { server: String, cause: String, hint: &'static str },
    #[error(transparent)]
    Engine(#[from] mem_core::Error),
    #[cfg(feature = "model")]
    #[error(transparent)]
    Model(#[from] model::Error),
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn database(path: &Path, cause: rusqlite::Error) -> Self {
        let path = path.to_owned();
        let hint = match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                return Self::Damaged { path, cause: cause.to_string() };
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                "another program is writing to it, so try again when that is done"
            }
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                "free some disk space and try again"
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "make it and its folder writable for you"
            }
            _ => "run `mem status`",
        };
        Self::Database { path, cause: Box::new(cause), hint }
    }

    /// As a [`Store`](mem_core::store::Store) reports it.
    pub(crate) fn in_store(self) -> StoreError {
        StoreError::Backend(Box::new(self))
    }
}
