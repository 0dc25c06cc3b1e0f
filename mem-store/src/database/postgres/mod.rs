//! The store on a PostgreSQL server with pgvector, which several people may share.

mod connection;
mod error;
mod index;
mod local_fields;
mod metadata;
mod migrate;
mod postings;
mod read;
mod row;
mod search;
mod shortlist;
mod sql;
mod tls;
mod vector_index;
mod write;

use mem_core::store::{
    Batch, Candidate, Filter, Flag, Key, KnownProject, Page, Query, Store, StoreError, Tombstone,
    Unindexed,
};
use mem_core::{Memory, MemoryId, Past, Scopes};

use self::connection::Connection;
use self::error::{Result, ServerError};
use self::local_fields::LocalFields;
use super::query::page_of;
use crate::config::ServerUrl;
use crate::pace::Pace;
use crate::{Environment, Error};

/// Memories in a PostgreSQL database, as one role has them: its own, and those of the team.
///
/// Its calls block, but may be made from within an async runtime. A lost connection is made again.
#[derive(Debug)]
pub struct PostgresStore {
    db: Connection,
    local: LocalFields,
}

impl PostgresStore {
    /// Connects to a `postgres://` URL, and creates the schema `mem` if need be. One from an older
    /// mem is used as it is, and one from a newer mem is refused unchanged.
    pub fn open(url: &str, environment: &Environment) -> Result<Self, Error> {
        Self::open_at(url, environment, Pace::Patient)
    }

    pub(crate) fn open_at(url: &str, environment: &Environment, pace: Pace) -> Result<Self, Error> {
        let server = ServerUrl::parse(url, environment).map_err(Error::ServerUrl)?;
        // A hook needs the rest of its time to tell the person what was not saved.
        let budget = (pace == Pace::Hurried).then(|| environment.hook_deadline * 3 / 4);
        let local = LocalFields::new(environment, &server, pace);
        let db = Connection::new(server, budget);
        db.connect().map_err(|failure| failure.at(&db.server))?;
        Ok(Self { db, local })
    }

    /// Whether an older mem can use the schema too. The fields that it has no columns for are then
    /// kept in the home.
    pub fn is_upgradable(&self) -> bool {
        self.db.is_format_1()
    }

    /// Moves the schema to this mem's format, which an older mem refuses, and indexes its vectors
    /// if they are many. Only its owner can, and for a million memories it takes minutes.
    pub fn upgrade(&mut self) -> Result<(), Error> {
        self.db.upgrade().map_err(|failure| failure.at(&self.db.server))
    }

    fn memories(
        &self,
        read: impl FnOnce(&Connection) -> Result<Vec<Memory>>,
    ) -> Result<Vec<Memory>, StoreError> {
        let mut memories = self.run(read)?;
        self.local.refill(&mut memories, self.db.is_format_1())?;
        Ok(memories)
    }

    /// The memories with local fields that the server can take by now, or that were indexed
    /// without them. The copies of those that others have erased are erased on the way.
    fn behind_local_copies(&self) -> Result<Vec<MemoryId>, StoreError> {
        let copies = self.local.revisions()?;
        if copies.is_empty() {
            return Ok(Vec::new());
        }
        let current = self.run(|db| read::revisions(db, copies.keys()))?;
        let gone = copies.keys().filter(|id| !current.contains_key(id));
        self.local.erase(&Vec::from_iter(gone.cloned()))?;
        let behind = current
            .into_iter()
            .filter(|(id, revision)| !self.db.is_format_1() || copies[id] != *revision);
        Ok(behind.map(|(id, _)| id).collect())
    }

    fn run<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T, StoreError> {
        work(&self.db).map_err(|failure| match failure {
            ServerError::Conflict => StoreError::Conflict,
            failure => failure.at(&self.db.server).in_store(),
        })
    }
}

/// Whether `filter` has conditions that are checked here and not on the server, which in format 1
/// has no `source`.
fn is_beyond_sql(filter: &Filter) -> bool {
    filter.before.is_some() || filter.source.is_some()
}

impl Store for PostgresStore {
    fn get(&self, id: &MemoryId) -> Result<Option<Memory>, StoreError> {
        Ok(self.memories(|db| read::memories(db, [id]))?.pop())
    }

    fn ids(&self, prefix: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError> {
        self.run(|db| read::ids(db, prefix, limit))
    }

    fn list(&self, filter: &Filter, page: Page) -> Result<Vec<Memory>, StoreError> {
        if !is_beyond_sql(filter) {
            return self.memories(|db| read::list(db, filter, page));
        }
        let mut wider = filter.clone();
        (wider.before, wider.source) = (None, None);
        Ok(page_of(self.list(&wider, Page::ALL)?, filter, page))
    }

    fn count(&self, filter: &Filter) -> Result<usize, StoreError> {
        if is_beyond_sql(filter) {
            return Ok(self.list(filter, Page::ALL)?.len());
        }
        self.run(|db| read::count(db, filter))
    }

    fn lookup(
        &self,
        scopes: &Scopes,
        keys: &[Key],
        limit: usize,
    ) -> Result<Vec<Memory>, StoreError> {
        self.memories(|db| index::lookup(db, scopes, keys, limit))
    }

    fn keys(&self, scopes: &Scopes, prefix: &str) -> Result<Vec<Key>, StoreError> {
        self.run(|db| index::keys(db, scopes, prefix))
    }

    fn candidates(&self, query: &Query<'_>) -> Result<Vec<Candidate>, StoreError> {
        let mut found = self.run(|db| search::candidates(db, query))?;
        self.local.refill(found.iter_mut().map(|one| &mut one.memory), self.db.is_format_1())?;
        Ok(found)
    }

    fn history(&self, id: &MemoryId) -> Result<Vec<Past>, StoreError> {
        self.run(|db| read::history(db, id))
    }

    fn tombstones(&self, marks: &[String]) -> Result<Vec<Tombstone>, StoreError> {
        self.run(|db| read::tombstones(db, marks))
    }

    fn tombstones_under(&self, prefix: &str) -> Result<Vec<Tombstone>, StoreError> {
        self.run(|db| read::tombstones_under(db, prefix))
    }

    fn flags(&self) -> Result<Vec<Flag>, StoreError> {
        self.run(read::flags)
    }

    fn projects(&self, alias: Option<&str>) -> Result<Vec<KnownProject>, StoreError> {
        self.run(|db| read::projects(db, alias))
    }

    fn unembedded(&self, model: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError> {
        self.run(|db| index::unembedded(db, model, limit))
    }

    fn apply(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let send = || self.run(|db| db.transaction(|| write::apply(db, batch)));
        self.local.apply(batch, self.db.is_format_1(), send)
    }

    fn unindexed(&self, limit: usize) -> Result<Vec<Unindexed>, StoreError> {
        let outdated = self.run(|db| index::outdated(db, limit))?;
        if !outdated.is_empty() {
            return Ok(outdated);
        }
        let behind = self.behind_local_copies()?.into_iter().take(limit);
        Ok(behind.map(|id| Unindexed::new(id, None)).collect())
    }

    fn own_scopes(&self) -> Result<Scopes, StoreError> {
        self.run(read::own_scopes)
    }

    fn is_accepted(&self, id: &MemoryId) -> Result<bool, StoreError> {
        self.run(|db| read::is_accepted(db, id))
    }
}
