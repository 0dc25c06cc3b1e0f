//! The answers that an index is measured against: every memory scored, here in this process.
//! The server's own scan would take several seconds for each.

use anyhow::Result;
use mem_core::store::{
    Batch, Candidate, Filter, Flag, Key, KnownProject, Page, Query, Store, StoreError, Tombstone,
};
use mem_core::{Memory, MemoryId, Past, Scopes};
use mem_store::PostgresStore;
use postgres::fallible_iterator::FallibleIterator;
use postgres::{Client, NoTls};

/// Searches all active memories, whatever the filter. The rest is left to the server.
pub(crate) struct ExactStore {
    server: PostgresStore,
    rows: Vec<Entry>,
}

struct Entry {
    id: MemoryId,
    terms: Vec<(u32, u8)>,
    vector: Vec<f32>,
}

impl ExactStore {
    pub(crate) fn read(url: &str) -> Result<Self> {
        let sql = "SELECT id, terms, vector_send(vectors[1]::vector) FROM mem.visible WHERE status = 'active'";
        let mut client = Client::connect(url, NoTls)?;
        let rows = client.query_raw(sql, [0; 0])?.map(|row| {
            let (terms, _) = row.get::<_, &[u8]>(1).as_chunks();
            let term = |&[a, b, c, d, count]: &[u8; 5]| (u32::from_be_bytes([a, b, c, d]), count);
            // The first four bytes are the vector's width.
            let (values, _) = row.get::<_, &[u8]>(2)[4..].as_chunks();
            Ok(Entry {
                id: MemoryId::new(row.get::<_, &str>(0)),
                terms: terms.iter().map(term).collect(),
                vector: values.iter().map(|&bytes| f32::from_be_bytes(bytes)).collect(),
            })
        });
        Ok(Self { rows: rows.collect()?, server: crate::store(url)? })
    }
}

macro_rules! left_to_the_server {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $kind),*) -> Result<$answer, StoreError> {
            self.server.$name($($argument),*)
        }
    )*};
}

impl Store for ExactStore {
    fn candidates(&self, query: &Query<'_>) -> Result<Vec<Candidate>, StoreError> {
        let mut places = Vec::from_iter(query.terms.iter().map(|term| term.0).zip(0..));
        places.sort_unstable();
        let (mut frequencies, mut total_length) = (vec![0; places.len()], 0);
        let (mut shared, mut lexical) = (Vec::new(), vec![0.0; self.rows.len()]);
        for (at, row) in self.rows.iter().enumerate() {
            let length: u32 = row.terms.iter().map(|&(_, count)| u32::from(count)).sum();
            total_length += u64::from(length);
            for &(term, count) in &row.terms {
                if let Ok(found) = places.binary_search_by_key(&term, |&(term, _)| term) {
                    frequencies[places[found].1] += 1;
                    shared.push((at, places[found].1, count, length));
                }
            }
        }
        let bm25 = query.bm25(self.rows.len() as u64, total_length, frequencies);
        for (at, place, count, length) in shared {
            lexical[at] += bm25.weight(place, count, length);
        }

        let mut scored = Vec::from_iter(self.rows.iter().zip(lexical).map(|(row, lexical)| {
            let cosine = query.meaning.map(|(_, vector)| dot(vector.values(), &row.vector));
            (Candidate::estimate(cosine, lexical), &row.id, cosine, lexical)
        }));
        let (best, ..) = scored.select_nth_unstable_by(query.limit, |a, b| b.0.total_cmp(&a.0));
        let mut found = Vec::new();
        for &mut (_, id, cosine, lexical) in best {
            found.extend(self.get(id)?.map(|memory| Candidate::new(memory, cosine, lexical)));
        }
        Ok(found)
    }

    fn apply(&mut self, batch: &Batch) -> Result<(), StoreError> {
        self.server.apply(batch)
    }

    left_to_the_server! {
        fn get(id: &MemoryId) -> Option<Memory>;
        fn ids(prefix: &str, limit: usize) -> Vec<MemoryId>;
        fn list(filter: &Filter, page: Page) -> Vec<Memory>;
        fn count(filter: &Filter) -> usize;
        fn lookup(scopes: &Scopes, keys: &[Key], limit: usize) -> Vec<Memory>;
        fn keys(scopes: &Scopes, prefix: &str) -> Vec<Key>;
        fn history(id: &MemoryId) -> Vec<Past>;
        fn tombstones(marks: &[String]) -> Vec<Tombstone>;
        fn tombstones_under(prefix: &str) -> Vec<Tombstone>;
        fn flags() -> Vec<Flag>;
        fn projects(alias: Option<&str>) -> Vec<KnownProject>;
        fn unembedded(model: &str, limit: usize) -> Vec<MemoryId>;
    }
}

/// In eight sums, so that the compiler can use vector instructions.
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        (0..8).for_each(|at| sums[at] += one[at] * other[at]);
    }
    sums.iter().sum()
}
