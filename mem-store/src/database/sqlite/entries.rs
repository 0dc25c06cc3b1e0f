//! Each memory's entry in the index, and the lookups by key.

use std::collections::BTreeSet;

use mem_core::store::{Entry, Key, Term};
use mem_core::{Memory, MemoryId, Scopes};
use rusqlite::{Connection, Result, params};

use super::partition::Partition;
use super::{read, row};
use crate::database::index::{Slot, cached, meta, postings::PostingsWriter, sketch, vectors};
use crate::database::query::{after_prefix, sql_limit};

/// Changes the index within one transaction. Nothing is searchable before [`IndexWriter::finish`].
pub(super) struct IndexWriter<'a> {
    db: &'a Connection,
    postings: PostingsWriter,
    changed_blocks: BTreeSet<i64>,
}

/// What a removed entry can pass on to the next one of the same memory.
pub(super) struct RemovedEntry {
    slot: Slot,
    digest: String,
    vectors: Option<Vec<u8>>,
}

impl<'a> IndexWriter<'a> {
    pub(super) fn new(db: &'a Connection) -> Self {
        Self { db, postings: PostingsWriter::default(), changed_blocks: BTreeSet::new() }
    }

    pub(super) fn put(&mut self, memory: &Memory, entry: &Entry) -> Result<()> {
        let db = self.db;
        if let Some(vectors) = &entry.vectors
            && meta::<String>(db, "model")?.as_ref() != Some(&vectors.model)
        {
            db.execute_batch("UPDATE index_entries SET vectors = NULL WHERE vectors NOT NULL; DELETE FROM index_sketches")?;
            db.execute("REPLACE INTO index_meta VALUES ('model', ?)", [&vectors.model])?;
        }
        let old = self.remove(&memory.id)?;
        let partition = Partition::of(db, memory)?;
        let slot = match old.as_ref().filter(|old| old.slot.partition() == partition) {
            Some(old) => old.slot,
            None => Partition::end(db, partition)?,
        };
        let kept = old.filter(|old| old.digest == entry.digest).and_then(|old| old.vectors);
        let vectors = entry.vectors.as_ref().map(|new| vectors::pack(&new.passages)).or(kept);
        let keys: Vec<&str> = entry.keys.iter().map(Key::as_str).collect();
        let pack = |(term, count): (Term, u8)| term.0.to_le_bytes().into_iter().chain([count]);
        let terms: Vec<u8> = entry.terms.iter().flat_map(pack).collect();
        let Entry { rank, digest, .. } = entry;
        let values =
            params![slot.0, memory.id.as_str(), vectors, rank, digest, keys.join("\n"), terms];
        cached::execute(db, "INSERT INTO index_entries VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
        for key in keys {
            let values = params![slot.scope(), key, rank, slot.0];
            cached::execute(db, "INSERT INTO index_keys VALUES (?, ?, ?, ?)", values)?;
        }
        let length = entry.terms.length();
        self.postings.add_all(&entry.terms, slot);
        self.changed_blocks.extend(vectors.map(|_| sketch::block(slot)));
        Partition::grow(db, partition, 1, length.into())
    }

    pub(super) fn remove(&mut self, id: &MemoryId) -> Result<Option<RemovedEntry>> {
        let db = self.db;
        let sql = "DELETE FROM index_entries WHERE memory_id = ? RETURNING slot, digest, vectors, rank, keys, terms";
        let Some(row) = cached::first(db, sql, [id.as_str()], |row| row.try_into())? else {
            return Ok(None);
        };
        let (slot, digest, vectors, rank, keys, terms): (_, _, _, i64, String, Vec<u8>) = row;
        let (slot, removed) = (Slot(slot), RemovedEntry { slot: Slot(slot), digest, vectors });
        for key in keys.lines() {
            let sql =
                "DELETE FROM index_keys WHERE scope = ? AND key = ? AND rank = ? AND slot = ?";
            cached::execute(db, sql, params![slot.scope(), key, rank, slot.0])?;
        }
        let mut length = 0;
        for &[a, b, c, d, count] in terms.as_chunks().0 {
            self.postings.remove(Term(u32::from_le_bytes([a, b, c, d])), slot);
            length += i64::from(count);
        }
        self.changed_blocks.extend(removed.vectors.as_ref().map(|_| sketch::block(slot)));
        Partition::grow(db, slot.partition(), -1, -length)?;
        Ok(Some(removed))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.postings.finish(self.db)?;
        self.changed_blocks.into_iter().try_for_each(|block| sketch::rebuild(self.db, block))
    }
}

pub(super) fn lookup(
    db: &Connection,
    scopes: &Scopes,
    keys: &[Key],
    limit: usize,
) -> Result<Vec<Memory>> {
    let sql = "SELECT rank, slot FROM index_keys WHERE scope = ? AND key = ? ORDER BY rank DESC, slot DESC LIMIT ?";
    let mut found: BTreeSet<(i64, i64)> = BTreeSet::new();
    for scope in scope_numbers(db, scopes)? {
        for key in keys {
            let values = params![scope, key.as_str(), sql_limit(limit)];
            found.extend(cached::all(db, sql, values, |row| <(i64, i64)>::try_from(row))?);
        }
    }
    let best_first = found.into_iter().rev().map(|(_, slot)| memory_at(db, Slot(slot), scopes));
    best_first.filter_map(Result::transpose).take(limit).collect()
}

/// Skips from one key to the next, so that its time does not depend on how many memories have each.
pub(super) fn keys(db: &Connection, scopes: &Scopes, prefix: &str) -> Result<Vec<Key>> {
    let next =
        "SELECT key FROM index_keys WHERE scope = ? AND key > ? AND key < ? ORDER BY key LIMIT 1";
    let (mut keys, end) = (BTreeSet::new(), after_prefix(prefix));
    for scope in scope_numbers(db, scopes)? {
        let mut last = prefix.to_owned();
        while let Some(key) = cached::first(db, next, params![scope, last, end], |row| row.get(0))?
        {
            last = key;
            keys.insert(Key::new(&last));
        }
    }
    Ok(keys.into_iter().collect())
}

/// The memory in `slot`, unless a hand edit that is still to be absorbed deleted it or took it out of `scopes`.
pub(super) fn memory_at(db: &Connection, slot: Slot, scopes: &Scopes) -> Result<Option<Memory>> {
    let sql = format!(
        "SELECT {} FROM memories WHERE id = (SELECT memory_id FROM index_entries WHERE slot = ?)",
        row::COLUMNS
    );
    let memory = cached::first(db, &sql, [slot.0], row::read)?;
    Ok(memory.filter(|memory| scopes.contains(memory.scope.project_id())))
}

pub(super) fn unembedded(db: &Connection, model: &str, limit: usize) -> Result<Vec<MemoryId>> {
    let is_same_model = meta::<String>(db, "model")?.as_deref() == Some(model);
    let lacking = if is_same_model { "vectors IS NULL" } else { "1" };
    let sql = format!(
        "SELECT memory_id FROM index_entries WHERE {lacking} AND memory_id NOT IN unindexed ORDER BY slot LIMIT ?"
    );
    cached::all(db, &sql, [sql_limit(limit)], read::memory_id)
}

/// Has every entry derived again, by this release's rules.
pub(super) fn mark_all_stale(db: &Connection) -> Result<()> {
    db.execute("INSERT OR IGNORE INTO unindexed SELECT id FROM memories", [])?;
    db.execute("REPLACE INTO index_meta VALUES ('version', ?)", [Entry::VERSION]).map(drop)
}

fn scope_numbers(db: &Connection, scopes: &Scopes) -> Result<BTreeSet<i64>> {
    let partitions = Partition::all(db, scopes, true)?;
    Ok(partitions.iter().map(|partition| Slot::new(partition.number, 0).scope()).collect())
}
