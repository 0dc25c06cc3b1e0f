//! A store in plain collections: for tests, for short-lived agents, and as the exact reference.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{
    Batch, Candidate, Entry, Filter, Flag, Key, KnownProject, Page, Put, Query, Store, StoreError,
    Tombstone,
};
use crate::{Memory, MemoryId, Past, ProjectId, Scopes};

/// A store that lasts as long as the process, and searches by reading every memory.
#[derive(Debug, Default)]
pub struct InMemoryStore {
    rows: BTreeMap<MemoryId, StoredMemory>,
    filed: BTreeMap<Key, BTreeSet<MemoryId>>,
    model: Option<String>,
    tombstones: Vec<Tombstone>,
    flags: Vec<Flag>,
    projects: BTreeMap<ProjectId, KnownProject>,
}

#[derive(Debug)]
struct StoredMemory {
    memory: Memory,
    entry: Entry,
    history: Vec<Past>,
}

impl Store for InMemoryStore {
    fn get(&self, id: &MemoryId) -> Result<Option<Memory>, StoreError> {
        Ok(self.rows.get(id).map(|row| row.memory.clone()))
    }

    fn ids(&self, prefix: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError> {
        let found = self.rows.keys().filter(|id| id.as_str().starts_with(prefix));
        Ok(found.take(limit).cloned().collect())
    }

    fn list(&self, filter: &Filter, page: Page) -> Result<Vec<Memory>, StoreError> {
        let mut rows: Vec<&StoredMemory> = self.matching(filter).collect();
        rows.sort_by_key(|row| Reverse(row.memory.created_at));
        Ok(rows.iter().skip(page.offset).take(page.limit).map(|row| row.memory.clone()).collect())
    }

    fn count(&self, filter: &Filter) -> Result<usize, StoreError> {
        Ok(self.matching(filter).count())
    }

    fn lookup(
        &self,
        scopes: &Scopes,
        keys: &[Key],
        limit: usize,
    ) -> Result<Vec<Memory>, StoreError> {
        let mut rows: Vec<&StoredMemory> =
            keys.iter().flat_map(|key| self.filed_under(scopes, key)).collect();
        rows.sort_by_key(|row| Reverse((row.entry.rank, &row.memory.id)));
        rows.dedup_by_key(|row| row.memory.id.clone());
        Ok(rows.iter().take(limit).map(|row| row.memory.clone()).collect())
    }

    fn keys(&self, scopes: &Scopes, prefix: &str) -> Result<Vec<Key>, StoreError> {
        let keys = self.filed.range(Key::new(prefix)..).map(|(key, _)| key);
        let keys = keys.take_while(|key| key.as_str().starts_with(prefix));
        Ok(keys.filter(|key| self.filed_under(scopes, key).next().is_some()).cloned().collect())
    }

    fn candidates(&self, query: &Query<'_>) -> Result<Vec<Candidate>, StoreError> {
        let wide =
            Filter { retired: query.filter.retired, ..Filter::new(query.filter.scopes.clone()) };
        let corpus: Vec<&StoredMemory> = self.matching(&wide).collect();
        let bm25 = query.bm25(
            corpus.len() as u64,
            corpus.iter().map(|row| u64::from(row.entry.terms.length())).sum(),
            query.terms.iter().map(|&term| {
                corpus.iter().filter(|row| row.entry.terms.count(term) > 0).count() as u64
            }),
        );
        let mut scored: Vec<(&StoredMemory, Option<f32>, f32)> = Vec::new();
        for row in corpus.into_iter().filter(|row| query.filter.matches(&row.memory)) {
            let (terms, length) = (&row.entry.terms, row.entry.terms.length());
            let weight = |(at, &term)| bm25.weight(at, terms.count(term), length);
            let lexical: f32 = query.terms.iter().enumerate().map(weight).sum();
            let cosine = query.meaning.and_then(|(model, wanted)| {
                let vectors =
                    row.entry.vectors.as_ref().filter(|vectors| vectors.model == model)?;
                vectors.passages.iter().map(|passage| passage.cosine(wanted)).reduce(f32::max)
            });
            if cosine.is_some() || lexical > 0.0 {
                scored.push((row, cosine, lexical));
            }
        }
        scored.sort_by(|a, b| {
            Candidate::estimate(b.1, b.2).total_cmp(&Candidate::estimate(a.1, a.2))
        });
        let best = scored.into_iter().take(query.limit);
        Ok(best
            .map(|(row, cosine, lexical)| Candidate::new(row.memory.clone(), cosine, lexical))
            .collect())
    }

    fn history(&self, id: &MemoryId) -> Result<Vec<Past>, StoreError> {
        Ok(self.rows.get(id).map(|row| row.history.clone()).unwrap_or_default())
    }

    fn tombstones(&self, marks: &[String]) -> Result<Vec<Tombstone>, StoreError> {
        let found = self.tombstones.iter().filter(|tombstone| marks.contains(&tombstone.mark));
        Ok(found.cloned().collect())
    }

    fn tombstones_under(&self, prefix: &str) -> Result<Vec<Tombstone>, StoreError> {
        let found = self.tombstones.iter().filter(|tombstone| tombstone.mark.starts_with(prefix));
        Ok(found.cloned().collect())
    }

    fn flags(&self) -> Result<Vec<Flag>, StoreError> {
        Ok(self.flags.clone())
    }

    fn projects(&self, alias: Option<&str>) -> Result<Vec<KnownProject>, StoreError> {
        let has_alias = |known: &&KnownProject| {
            alias.is_none_or(|alias| known.aliases.iter().any(|own| own == alias))
        };
        Ok(self.projects.values().filter(has_alias).cloned().collect())
    }

    fn unembedded(&self, model: &str, limit: usize) -> Result<Vec<MemoryId>, StoreError> {
        let lacks = |row: &&StoredMemory| {
            row.entry.vectors.as_ref().is_none_or(|vectors| vectors.model != model)
        };
        Ok(self.rows.values().filter(lacks).take(limit).map(|row| row.memory.id.clone()).collect())
    }

    fn apply(&mut self, batch: &Batch) -> Result<(), StoreError> {
        if !batch.puts.iter().all(|put| self.admits(put)) {
            return Err(StoreError::Conflict);
        }
        for id in &batch.erase {
            self.remove(id);
            self.flags.retain(|flag| !flag.ids.contains(id));
        }
        for id in &batch.erase_history {
            self.rows.entry(id.clone()).and_modify(|row| row.history.clear());
        }
        batch.puts.iter().for_each(|put| self.put(put));
        for new in &batch.tombstones {
            self.tombstones.retain(|old| (&old.mark, &old.project) != (&new.mark, &new.project));
            self.tombstones.push(new.clone());
        }
        for new in &batch.flags {
            self.flags.retain(|old| (old.problem, &old.ids) != (new.problem, &new.ids));
            self.flags.push(new.clone());
        }
        for (id, alias) in &batch.unlink {
            self.projects
                .entry(id.clone())
                .and_modify(|known| known.aliases.retain(|own| own != alias));
        }
        self.projects.retain(|_, known| !known.aliases.is_empty());
        for (project, alias) in &batch.link {
            let new = || KnownProject::new(project.clone(), Vec::new());
            let known = self.projects.entry(project.id.clone()).or_insert_with(new);
            if let Err(at) = known.aliases.binary_search(alias) {
                known.aliases.insert(at, alias.clone());
            }
        }
        Ok(())
    }
}

impl InMemoryStore {
    fn matching(&self, filter: &Filter) -> impl Iterator<Item = &StoredMemory> {
        self.rows.values().filter(|row| filter.matches(&row.memory))
    }

    fn filed_under<'a>(
        &'a self,
        scopes: &'a Scopes,
        key: &Key,
    ) -> impl Iterator<Item = &'a StoredMemory> + use<'a> {
        let rows = self.filed.get(key).into_iter().flatten().map(|id| &self.rows[id]);
        rows.filter(|row| scopes.contains(row.memory.scope.project_id()))
    }

    fn admits(&self, put: &Put) -> bool {
        let scope = Scopes::of(&put.memory().scope);
        self.rows.get(&put.memory().id).map(|row| &row.memory.revision) == put.expected()
            && put.unique_key().is_none_or(|key| self.filed_under(&scope, &key).next().is_none())
    }

    fn remove(&mut self, id: &MemoryId) -> Option<StoredMemory> {
        let row = self.rows.remove(id)?;
        for key in &row.entry.keys {
            self.filed.entry(key.clone()).or_default().remove(id);
        }
        Some(row)
    }

    fn put(&mut self, put: &Put) {
        let (memory, entry) = (put.memory().clone(), put.entry().clone());
        let mut row = StoredMemory { memory, entry, history: Vec::new() };
        if let Some(vectors) =
            row.entry.vectors.as_ref().filter(|new| self.model.as_ref() != Some(&new.model))
        {
            self.model = Some(vectors.model.clone());
            self.rows.values_mut().for_each(|row| row.entry.vectors = None);
        }
        if let Some(old) = self.remove(&row.memory.id) {
            row.history = old.history;
            if row.entry.vectors.is_none() && old.entry.digest == row.entry.digest {
                row.entry.vectors = old.entry.vectors;
            }
        }
        row.history.extend_from_slice(put.pasts());
        for key in &row.entry.keys {
            self.filed.entry(key.clone()).or_default().insert(row.memory.id.clone());
        }
        self.rows.insert(row.memory.id.clone(), row);
    }
}

#[cfg(test)]
mod tests {
    crate::store_contract!((super::InMemoryStore::default(), ()));
}
