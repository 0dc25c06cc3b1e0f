//! A labelled set: memories, and queries that name the ones relevant to them.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail};
use mem_core::Record;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{locomo, madial};

#[derive(Default)]
pub(crate) struct Set {
    pub(crate) memories: Vec<Keyed>,
    pub(crate) queries: Vec<Query>,
}

/// A line of an import, with the key by which queries name it. With no project it is global.
#[derive(Deserialize)]
pub(crate) struct Keyed {
    pub(crate) key: String,
    #[serde(flatten)]
    pub(crate) record: Record,
}

#[derive(Deserialize)]
pub(crate) struct Query {
    pub(crate) project: String,
    pub(crate) query: String,
    /// Empty if the right answer is silence.
    pub(crate) relevant: Vec<String>,
    pub(crate) category: String,
}

#[derive(Deserialize)]
struct Hinted {
    key: String,
    when: Vec<String>,
}

impl Set {
    /// Gives the memories the hints that are kept in the set's `folder`.
    pub(crate) fn hint(&mut self, folder: &Path) -> Result<()> {
        for Hinted { key, when } in read_values(&folder.join("hints.jsonl"))? {
            let memory = self.memories.iter_mut().find(|memory| memory.key == key);
            memory.with_context(|| format!("no memory has the hinted key {key}"))?.record.when =
                Some(when);
        }
        Ok(())
    }

    /// Reads a folder in the project's layout with its file of `queries`, or a publisher's file.
    pub(crate) fn read(path: &Path, queries: &str) -> Result<Self> {
        let set = if path.is_dir() {
            Self {
                memories: read_values(&path.join("memories.jsonl"))?,
                queries: read_values(&path.join(queries))?,
            }
        } else if let Some(stem) = path.to_str().and_then(|p| p.strip_suffix("-dialogue.json")) {
            let memories = read_values(Path::new(&format!("{stem}-memory.json")))?;
            madial::convert(memories, read_values(path)?)
        } else {
            locomo::convert(read_values::<Vec<_>>(path)?.into_iter().flatten())?
        };
        let keys: HashSet<&String> = set.memories.iter().map(|memory| &memory.key).collect();
        let mut named = set.queries.iter().flat_map(|query| &query.relevant);
        if let Some(key) = named.find(|key| !keys.contains(key)) {
            bail!("a query in {} names the key {key}, which no memory has", path.display());
        }
        Ok(set)
    }
}

/// The JSON values that follow each other in a file.
fn read_values<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let read = || -> Result<Vec<T>> {
        let text = std::fs::read_to_string(path)?;
        Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
    };
    read().with_context(|| format!("cannot read {}; see benches/README.md", path.display()))
}
