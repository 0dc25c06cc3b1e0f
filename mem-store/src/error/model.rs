//! What can go wrong with the built-in model, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

/// The model could not be prepared, opened or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant's fields")]
pub enum Error {
    /// The prepared file is not as it was written.
    #[error("the model file {} is truncated or damaged; run `mem init` to repair it", path.display())]
    Damaged { path: PathBuf },
    /// The hub did not deliver a file.
    #[error(
        "cannot download {url}: {cause}; run `mem init` to try again, or set HF_ENDPOINT to a mirror of Hugging Face"
    )]
    Download { url: String, cause: String },
    /// A file in the folder that should hold the model is missing, unreadable or from another model.
    #[error("cannot use {}: {cause}; copy it there from {url}", path.display())]
    Folder { path: PathBuf, cause: String, url: String },
    /// The cache folder could not be read or written.
    #[error("cannot use {}: {cause}; check permissions and free space, or set MEM_CACHE to another folder", path.display())]
    Cache { path: PathBuf, cause: io::Error },
    /// The system refused to start a thread.
    #[error("cannot start the model's threads: {cause}; check the limit on processes")]
    Threads { cause: String },
}

impl Error {
    pub(crate) fn cache(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Cache { path: path.to_owned(), cause }
    }
}
