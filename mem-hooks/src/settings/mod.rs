//! Settings files in JSON and TOML: editing them with the rest left as it was, and saying what is
//! wrong with them.

mod diagnosis;
mod file;
mod json;
pub(crate) mod server;
mod toml;

use std::io;
use std::path::PathBuf;

pub use self::diagnosis::Problem;
pub(crate) use self::diagnosis::{Diagnosis, Layers};
pub(crate) use self::file::{END, SettingsFile, Syntax, read_if_present};
pub use self::server::Server;

/// Where mem is to work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// In every project.
    User,
    /// In the project with this root, through settings that are not committed.
    ///
    /// The root is the real path of the main checkout, under which a client files every linked worktree too.
    Project(PathBuf),
}

/// Why a file cannot be used. The `install` module words it.
#[derive(Debug)]
pub(crate) enum Error {
    Read { path: PathBuf, cause: io::Error },
    Malformed { path: PathBuf, line: usize, cause: String },
}
