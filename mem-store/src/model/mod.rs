//! The embedding model: the built-in one, run inside the process, or one behind an endpoint.

#[cfg(feature = "model")]
mod builtin;
mod embedder;
#[cfg(feature = "http")]
mod endpoint;

#[cfg(feature = "model")]
pub use self::builtin::{DEFAULT_HUB, Model, Progress, Source, prepare};
pub use self::embedder::ModelProblem;
#[cfg(feature = "model")]
pub(crate) use self::embedder::install;
pub(crate) use self::embedder::open;
#[cfg(feature = "model")]
pub use crate::error::model::Error;
