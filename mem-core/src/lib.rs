//! Long-term memory for coding agents: the types, the judgements and the engine, with no I/O.
//!
//! This crate alone recalls by keywords and keeps memories for as long as the process lives.
//! `mem-store` adds the file and the embedding model.
//!
//! ```
//! use mem_core::store::InMemoryStore;
//! use mem_core::{Context, Draft, Engine, Origin, Project, Search};
//!
//! let mut engine = Engine::new(InMemoryStore::default());
//! let cx = Context::new(Some(Project::named("shop")), "2026-03-02T09:00:00Z".parse()?);
//! engine.remember(&cx, &Draft::new("Deploys go out on Tuesdays.", Origin::Direct))?;
//!
//! let found = engine.recall(&cx, &Search::new(&cx, "when do we deploy?"))?;
//! assert_eq!(found.hits[0].memory.text, "Deploys go out on Tuesdays.");
//! assert!(engine.brief(&cx)?.text.contains("Tuesdays"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod ban;
mod binding;
pub mod capture;
mod context;
mod draft;
mod embed;
mod engine;
mod error;
mod id;
mod inject;
mod memory;
mod rank;
mod redact;
mod relation;
mod scope;
mod settings;
mod stance;
pub mod store;
mod summary;
pub mod sync;
mod text;
mod vocabulary;
mod write_gate;

pub use action::Action;
#[doc(hidden)]
pub use ban::check_forbids;
pub use context::Context;
pub use draft::{Draft, Edit, Search};
pub use embed::{EmbedError, Embedder, Embedding, Profile};
#[doc(hidden)]
pub use engine::Opening;
pub use engine::{
    Caution, Concern, Considered, Engine, FileFact, Found, ImportOptions, Imported, Landmarks,
    Outcome, Prompt, Record, Remembered, Resolution, Selection, ToolCall,
};
#[doc(hidden)]
pub use engine::{Groundless, Grounds};
pub use error::{Error, Invalid};
pub use id::{MemoryId, ProjectId, Revision};
pub use inject::Injection;
#[doc(hidden)]
pub use inject::tokens::count as count_tokens;
pub use jiff::Timestamp;
pub use memory::{Memory, Past};
pub use rank::{Breakdown, Hit};
pub use redact::{BadPattern, Redactor};
pub use scope::{Project, Scope, Scopes};
pub use settings::{GuardMode, RecallSettings, Retention};
pub use stance::mentions;
pub use summary::{Account, Recap, RecapState, SummarizeError, Summarized, Summarizer, Summary};
pub use text::{one_line, printable};
pub use vocabulary::{Change, Kind, Origin, Problem, Status, Trust, UnknownName, Verdict};
