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

pub mod capture;
mod embed;
mod engine;
mod guard;
#[doc(hidden)]
pub mod history;
mod inject;
#[doc(hidden)]
pub mod language;
mod memory;
mod rank;
mod redact;
mod relation;
mod stance;
pub mod store;
mod summary;
pub mod sync;

pub use embed::{EmbedError, Embedder, Embedding, Profile};
#[doc(hidden)]
pub use engine::{Backing, BriefingOptions, Document, DocumentItem, Unbacked, Undone};
pub use engine::{
    Caution, Concern, Considered, Draft, Edit, Engine, FileFact, Found, ImportOptions, Imported,
    Landmarks, Prompt, Record, Remembered, Resolution, Search, Selection,
};
pub use guard::{Action, ToolCall};
#[doc(hidden)]
pub use guard::{Guarded, check_forbids};
pub use inject::Injection;
#[doc(hidden)]
pub use inject::count_tokens;
pub use jiff::Timestamp;
pub use language::{one_line, printable};
#[doc(hidden)]
pub use memory::files::is_absolute;
pub use memory::{
    Change, Context, Error, GuardMode, Invalid, Kind, Memory, MemoryId, Origin, Past, Problem,
    Project, ProjectId, RecallSettings, Retention, Revision, Scope, Scopes, Status, Trust,
    UnknownName, Verdict,
};
pub use rank::{Breakdown, Hit, Outcome};
pub use redact::{BadPattern, Redactor};
#[doc(hidden)]
pub use redact::{PrivateWords, private_depth};
pub use stance::mentions;
pub use summary::{
    Recap, RecapState, SessionSummary, SummarizeError, Summarized, Summarizer, Summary,
};
