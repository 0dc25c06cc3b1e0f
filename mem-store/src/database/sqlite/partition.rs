//! How the index is divided. Each scope has two partitions, for its active and its retired memories,
//! so that a search reads nothing that it must not return. The schema calls a partition a `shelf`.

use std::ops::Range;

use mem_core::{Memory, Scopes};
use rusqlite::{Connection, Result, Row, params};

use crate::database::index::{Slot, cached};
use crate::database::query::scope_key;

impl Slot {
    /// The number that the two partitions of a scope share.
    pub(super) fn scope(self) -> i64 {
        self.partition() >> 1
    }
}

pub(super) struct Partition {
    /// Even for active memories; the next number holds the same scope's retired ones.
    pub(super) number: i64,
    pub(super) memories: i64,
    /// The sum of their lengths in terms.
    pub(super) length: i64,
}

impl Partition {
    /// The partitions of `scopes` that hold anything.
    pub(super) fn all(db: &Connection, scopes: &Scopes, retired: bool) -> Result<Vec<Self>> {
        let read = |row: &Row<'_>| {
            Ok(Self { number: row.get(0)?, memories: row.get(1)?, length: row.get(2)? })
        };
        let mut partitions = Vec::new();
        if let Scopes::Only(scopes) = scopes {
            let sql = "SELECT shelf, memories, length FROM index_shelves WHERE project_id = ?";
            for scope in scopes {
                partitions.extend(cached::all(db, sql, [scope_key(scope.as_ref())], read)?);
            }
        } else {
            let sql = "SELECT shelf, memories, length FROM index_shelves";
            partitions = cached::all(db, sql, [], read)?;
        }
        partitions.retain(|it| it.memories > 0 && (retired || it.number % 2 == 0));
        Ok(partitions)
    }

    /// The number of the partition in which `memory` belongs.
    pub(super) fn of(db: &Connection, memory: &Memory) -> Result<i64> {
        let project = scope_key(memory.scope.project_id());
        let sql = "SELECT shelf FROM index_shelves WHERE project_id = ? ORDER BY shelf LIMIT 1";
        let active = match cached::first(db, sql, [project], |row| row.get(0))? {
            Some(active) => active,
            None => {
                let sql = "SELECT coalesce(max(shelf) + 1, 0) FROM index_shelves";
                let next: i64 = db.query_row(sql, [], |row| row.get(0))?;
                let sql = "INSERT INTO index_shelves VALUES (?1, ?2, 0, 0), (?1 + 1, ?2, 0, 0)";
                db.execute(sql, params![next, project])?;
                next
            }
        };
        Ok(active + i64::from(!memory.is_active()))
    }

    /// The slot after the last one in use.
    pub(super) fn end(db: &Connection, number: i64) -> Result<Slot> {
        let Range { start, end } = Slot::all_in(number);
        let sql = "SELECT slot + 1 FROM index_entries WHERE slot >= ? AND slot < ? ORDER BY slot DESC LIMIT 1";
        Ok(Slot(cached::first(db, sql, [start, end], |row| row.get(0))?.unwrap_or(start)))
    }

    /// Adds to the totals of the partition.
    pub(super) fn grow(db: &Connection, number: i64, memories: i64, length: i64) -> Result<()> {
        let sql =
            "UPDATE index_shelves SET memories = memories + ?, length = length + ? WHERE shelf = ?";
        cached::execute(db, sql, [memories, length, number])
    }
}
