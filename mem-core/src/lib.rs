//! Long-term memory for coding agents: the types, the judgements and the engine, with no I/O.

pub mod action;
pub mod capture;
mod embed;
mod kind;
mod redact;
pub mod relation;
pub mod stance;

pub use embed::{EmbedError, Embedder, Embedding, Profile};
pub use kind::{Kind, Origin, Status, UnknownName};
pub use redact::{BadPattern, Redactor};
