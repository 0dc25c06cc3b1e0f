//! Storage for mem: SQLite, PostgreSQL, the embedding model, project identity and settings.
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
mod embedder;
#[cfg(feature = "http")]
mod endpoint;
mod environment;
mod error;
mod home;
#[cfg(feature = "http")]
pub mod http;
mod ignore;
mod log;
mod mirror;
#[cfg(feature = "model")]
pub mod model;
mod partial;
#[doc(hidden)]
pub mod platform;
#[cfg(feature = "postgres")]
mod postgres;
mod project;
mod queue;
mod sqlite;
mod state;
#[doc(hidden)]
pub mod text;

pub use embedder::ModelProblem;
pub use environment::{Environment, Secret};
pub use error::Error;
pub use home::Home;
pub use log::{Log, LogLine};
pub use mirror::{MirrorNotice, MirrorSeverity};
#[cfg(feature = "postgres")]
pub use postgres::PostgresStore;
pub use project::{Place, main_folder};
pub use queue::{Queue, QueueLock};
pub use sqlite::SqliteStore;
pub use state::{Channel, Given, State};
