//! What can go wrong with the built-in model, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

/// The model could not be prepared, opened or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The prepared file is not as it was written.
    #[error("the model file {} is truncated or damaged; run `mem init` to repair it", path.display())]
    Damaged {
        /// The prepared file.
        path: PathBuf,
    },
    /// The hub did not deliver a file.
    #[error(
        "cannot download {url}: {cause}; run `mem init` to try again, or set HF_ENDPOINT to a mirror of Hugging Face"
    )]
    Download {
        /// The file's address.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// A file in the folder that should hold the model is missing, unreadable or from another model.
    #[error("cannot use {}: {cause}; copy it there from {url}", path.display())]
    Folder {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
        /// Where the right file is published.
        url: String,
    },
    /// The cache folder could not be read or written.
    #[error("cannot use {}: {cause}; check permissions and free space, or set MEM_CACHE to another folder", path.display())]
    Cache {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The system refused to start a thread.
    #[error("cannot start the model's threads: {cause}; check the limit on processes")]
    Threads {
        /// The system's reason.
        cause: String,
    },
}

impl Error {
    pub(crate) fn cache(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Cache { path: path.to_owned(), cause }
    }
}
