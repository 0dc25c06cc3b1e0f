//! What a memory is indexed by.

use super::{Key, Terms};
use crate::id::digest;
use crate::{Embedding, Kind, Memory, Origin, Trust};

/// What a memory is indexed by. All of it can be derived again from the memory and the model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Its keywords.
    pub terms: Terms,
    /// The distinct keys under which [`Store::lookup`](super::Store::lookup) finds it.
    pub keys: Vec<Key>,
    /// Its place in a lookup: pinned first, then by authority, repeats and age.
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
            terms: Terms::of(&searched),
            keys: Key::all(memory),
            rank: rank(memory),
            digest: digest(&[&body]),
            vectors: None,
        }
    }
}

fn rank(memory: &Memory) -> i64 {
    const TIME_BITS: u32 = 48;
    let millisecond = |time: jiff::Timestamp| time.as_millisecond().clamp(0, (1 << TIME_BITS) - 1);
    if memory.kind == Kind::Summary {
        return millisecond(memory.updated_at);
    }
    let authority = match (memory.trust, memory.origin) {
        (Trust::Doubtful, _) => 0,
        (Trust::Confirmed, _) => 5,
        (_, Origin::Direct | Origin::Auto) => 4,
        // There are only a handful, and they say what the project is.
        (_, Origin::File) => 3,
        (_, Origin::Agent) => 2,
        (_, Origin::Import) => 1,
    };
    let weight = i64::from(memory.pinned) << 6 | authority << 3 | i64::from(memory.repeats.min(7));
    weight << TIME_BITS | millisecond(memory.created_at)
}

/// A memory's meaning according to one model.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Vectors {
    /// The model's name.
    pub model: String,
    /// One vector for each passage of the text; at least one, all of one length.
    pub passages: Vec<Embedding>,
}
