//! Storage for mem: SQLite, PostgreSQL, the embedding model, project identity, settings and sync.
//!
//! [`Home::open`] builds an engine over the same files that the `mem` command uses.
//!
//! ```
//! use mem_core::{Draft, Origin, Search, Timestamp};
//! use mem_store::{Environment, Home};
//!
//! let folder = tempfile::tempdir()?;
//! let mut home = Home::open(&Environment::new(folder.path()))?;
//! let place = home.locate(folder.path())?;
//! let cx = home.context(Some(&place), Timestamp::now());
//!
//! home.engine.remember(&cx, &Draft::new("部署之前先跑数据库迁移", Origin::Direct))?;
//! assert_eq!(home.engine.recall(&cx, &Search::new(&cx, "部署"))?.hits.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod config;
mod database;
mod environment;
mod error;
mod home;
#[cfg(feature = "http")]
pub mod http;
mod log;
mod mirror;
pub mod model;
mod pace;
mod partial;
#[doc(hidden)]
pub mod platform;
mod project;
mod queue;
pub mod sync;
#[doc(hidden)]
pub mod text;

#[doc(hidden)]
pub use database::JournalEntry;
#[cfg(feature = "postgres")]
pub use database::PostgresStore;
#[doc(hidden)]
pub use database::{Addition, Findings, History, HistoryHealth};
pub use database::{Channel, Given, SqliteStore, State};
pub use environment::{Environment, Secret};
pub use error::Error;
pub use home::Home;
pub use log::{Log, LogLine};
pub use mirror::{MirrorNotice, MirrorSeverity};
pub use model::ModelProblem;
#[doc(hidden)]
pub use project::changed_since;
pub use project::{Place, main_folder};
pub use queue::{Queue, QueueLock};
