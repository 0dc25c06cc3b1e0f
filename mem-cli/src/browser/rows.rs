//! The rows of the list: a search's best matches, or a window that moves over the whole store.

use anyhow::Result;
use mem_core::store::{Filter, Page};
use mem_core::{EmbedError, Memory, MemoryId, Search};

use crate::app::{App, ids};

pub(super) const MAX_MATCHES: usize = 100;
/// Rows held on each side of the cursor at the least, which is more than a terminal shows.
const MARGIN: usize = 200;
/// A shorter query is more likely a word than the start of an id.
const MIN_ID_PREFIX: usize = 6;

#[derive(Default)]
pub(super) struct ListRows {
    pub(super) query: String,
    pub(super) total: usize,
    pub(super) cursor: usize,
    /// The row of the window's first memory.
    offset: usize,
    window: Vec<Memory>,
}

impl ListRows {
    /// Empty until it is read.
    pub(super) fn of(query: &str) -> Self {
        Self { query: query.to_owned(), ..Self::default() }
    }

    /// Reads the rows around the cursor, and returns why the model could not help, if it failed.
    pub(super) fn read(&mut self, app: &App, filter: &Filter) -> Result<Option<EmbedError>> {
        let engine = &app.home.engine;
        if self.query.is_empty() {
            self.total = engine.count(filter)?;
            self.read_window(app, filter)?;
            return Ok(None);
        }
        let mut search = Search::new(&app.cx, &self.query);
        (search.filter, search.limit) = (filter.clone(), MAX_MATCHES);
        let found = engine.recall(&app.cx, &search)?;
        self.window = found.hits.into_iter().map(|hit| hit.memory).collect();
        if self.query.len() >= MIN_ID_PREFIX
            && let Ok(named) = engine.find(&self.query)
        {
            self.window.retain(|memory| memory.id != named.id);
            self.window.insert(0, named);
        }
        self.total = self.window.len();
        Ok(found.embed_error)
    }

    pub(super) fn move_to(&mut self, row: usize, app: &App, filter: &Filter) -> Result<()> {
        let last = self.total.saturating_sub(1);
        self.cursor = row.min(last);
        let edges = [self.cursor.saturating_sub(MARGIN), (self.cursor + MARGIN).min(last)];
        if self.total > 0 && edges.iter().any(|&edge| self.get(edge).is_none()) {
            self.read_window(app, filter)?;
        }
        Ok(())
    }

    fn read_window(&mut self, app: &App, filter: &Filter) -> Result<()> {
        let offset = self.cursor.min(self.total).saturating_sub(2 * MARGIN);
        self.window = app.home.engine.list(filter, Page { offset, limit: 4 * MARGIN })?;
        self.offset = offset;
        Ok(())
    }

    pub(super) fn get(&self, row: usize) -> Option<&Memory> {
        self.window.get(row.checked_sub(self.offset)?)
    }

    pub(super) fn selected(&self) -> Option<&Memory> {
        self.get(self.cursor)
    }

    /// The row of a memory that is near the cursor.
    pub(super) fn position(&self, id: &MemoryId) -> Option<usize> {
        self.window.iter().position(|memory| memory.id == *id).map(|at| self.offset + at)
    }

    /// The ids of the rows from the top, up to `limit` unless they are a search's.
    pub(super) fn ids(&self, limit: usize, app: &App, filter: &Filter) -> Result<Vec<MemoryId>> {
        if self.query.is_empty() {
            Ok(ids(&app.home.engine.list(filter, Page::first(limit))?))
        } else {
            Ok(ids(&self.window))
        }
    }
}
