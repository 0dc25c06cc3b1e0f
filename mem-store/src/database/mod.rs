//! The databases: a [`Store`](mem_core::store::Store) in a SQLite file or on a PostgreSQL server, and
//! the [`State`] of this machine.

#[cfg(feature = "postgres")]
mod postgres;
mod query;
mod sqlite;
mod state;

#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStore;
pub use self::sqlite::SqliteStore;
pub use self::state::{Channel, Given, JournalEntry, State};
