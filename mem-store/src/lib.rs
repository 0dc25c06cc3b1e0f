//! Storage for mem: SQLite, the embedding model, project identity and settings.

#[cfg(feature = "model")]
pub mod model;
