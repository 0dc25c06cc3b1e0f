//! What a memory is indexed by.

use super::{Key, Terms};
use crate::memory::id::digest;
use crate::rank::Priority;
use crate::{Embedding, Kind, Memory};

/// What a memory is indexed by. All of it can be derived again from the memory and the model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Its keywords.
    pub terms: Terms,
    /// The distinct keys under which [`Store::lookup`](super::Store::lookup) finds it.
    pub keys: Vec<Key>,
    /// Its place in a lookup: pinned first, then asked for, repeated, and by origin and age.
    pub rank: i64,
    /// Names the text that is embedded.
    pub digest: String,
    /// With `None`, a store keeps the vectors that it has if `digest` is unchanged. Vectors from
    /// another model than the stored ones may make it drop all of those.
    pub vectors: Option<Vectors>,
}

impl Entry {
    /// Rises whenever a release derives entries differently, so that stores rebuild theirs.
    pub const VERSION: u32 = 3;

    pub(crate) fn of(memory: &Memory) -> Self {
        let body = memory.body();
        let labels = [&memory.topics, &memory.files, &memory.rejects].into_iter().flatten();
        let searched = labels
            .filter(|label| !body.contains(*label))
            .fold(body.clone(), |text, label| text + "\n" + label);
        Self {
            terms: Terms::of(&searched).with_words_of(&memory.when.join("\n")),
            keys: Key::all(memory),
            rank: rank(memory),
            digest: Self::digest(memory),
            vectors: None,
        }
    }

    /// Changes whenever the vectors of `memory` must.
    pub(crate) fn digest(memory: &Memory) -> String {
        let body = memory.body();
        digest(&Vec::from_iter([&body].into_iter().chain(&memory.when).map(String::as_str)))
    }
}

fn rank(memory: &Memory) -> i64 {
    const TIME_BITS: u32 = 48;
    let millisecond = |time: jiff::Timestamp| time.as_millisecond().clamp(0, (1 << TIME_BITS) - 1);
    if memory.kind == Kind::Summary {
        return millisecond(memory.updated_at);
    }
    i64::from(Priority::of(memory, false).0) << TIME_BITS | millisecond(memory.created_at)
}

/// A memory's meaning according to one model.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Vectors {
    /// The model's name.
    pub model: String,
    /// One vector for each passage of the text, then for each hint; at least one, all of one length.
    pub passages: Vec<Embedding>,
}
