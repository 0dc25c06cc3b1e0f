//! The databases: a [`Store`](mem_core::store::Store) in a SQLite file or on a PostgreSQL server, the
//! [`History`] of sessions, and the [`State`] of this machine.

mod former;
mod history;
mod index;
#[cfg(feature = "postgres")]
mod postgres;
mod query;
mod sqlite;
mod state;

pub(crate) use self::former::{FormerDatabases, note_store};
pub use self::history::{Addition, Findings, History, HistoryHealth};
#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStore;
pub use self::sqlite::SqliteStore;
pub use self::state::{Channel, Given, JournalEntry, State};
