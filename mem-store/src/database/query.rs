//! The parts of a query that are the same in SQLite and in PostgreSQL.

use std::cmp::Reverse;

use mem_core::store::{Filter, Page};
use mem_core::{Memory, ProjectId};

/// One page, newest first, of what the keys of `filter` have found.
pub(super) fn page_of(mut found: Vec<Memory>, filter: &Filter, page: Page) -> Vec<Memory> {
    found.retain(|memory| filter.matches(memory));
    found.sort_by_cached_key(|memory| (Reverse(memory.created_at), memory.id.clone()));
    found.into_iter().skip(page.offset).take(page.limit).collect()
}

/// What a key column holds for a project, or for the global scope.
pub(super) fn scope_key(project: Option<&ProjectId>) -> &str {
    project.map_or("", ProjectId::as_str)
}

/// The least string that is greater than all that start with `prefix`, for a range scan.
pub(super) fn after_prefix(prefix: &str) -> String {
    format!("{prefix}{}", char::MAX)
}

/// A count as SQL takes it.
pub(super) fn sql_limit(limit: usize) -> i64 {
    i64::try_from(limit).unwrap_or(i64::MAX)
}
