//! Why settings were left alone.

use std::io;
use std::path::PathBuf;

use crate::clients::{Client, descriptors};
use crate::settings;

/// A failure to plan or apply a change. The message gives the cause and a next step.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No client has this name.
    #[error("unknown client `{0}`; choose one of {names}", names = Vec::from_iter(descriptors().map(|client| client.name)).join(", "))]
    UnknownClient(String),
    /// The client has nowhere private to put a project's settings.
    #[error("{0} has no per-project settings that stay uncommitted; use `--scope user`")]
    NoProjectScope(Client),
    /// The program's path cannot go into settings, or could not be recognised there later.
    #[error(
        "cannot install {0}: the program must be named `mem` and have an absolute UTF-8 path; move or rename it"
    )]
    Binary(PathBuf),
    /// A settings file could not be read.
    #[error("cannot read {path}: {cause}; check that it is a file that you may read")]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A settings file is not what its client expects.
    #[error("{path}, line {line}: {cause}; mend the file and try again")]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// Another program is registered under mem's name.
    #[error(
        "{0} already has an MCP server named `mem` that is another program; rename or remove it and try again"
    )]
    NameTaken(PathBuf),
    /// A settings file changed after the plan was made.
    #[error("{0} was changed by another program just now; try again")]
    Changed(PathBuf),
    /// A settings file or its backup could not be written.
    #[error("cannot write {path}: {cause}; check its folder's permissions and free space")]
    Write {
        /// The file, or the folder of backups.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl From<settings::Error> for Error {
    fn from(error: settings::Error) -> Self {
        match error {
            settings::Error::Read { path, cause } => Self::Read { path, cause },
            settings::Error::Malformed { path, line, cause } => {
                Self::Malformed { path, line, cause }
            }
        }
    }
}
