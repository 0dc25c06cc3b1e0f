//! The plain way to do the same search: SQLite's FTS5, and a scan of every vector.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use mem_core::{EmbedError, Embedder, Embedding, Profile};
use mem_store::model::Model;
use rusqlite::Connection;

/// Makes this program one cold search of the baseline, given the cache, the database and a prompt.
pub(crate) const FLAG: &str = "--as-baseline";

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let [cache, database, prompt] = arguments else {
        bail!("{FLAG} takes a cache, a database and a prompt")
    };
    let query =
        Model::open(Path::new(cache))?.context("the model is missing")?.embed(&[prompt])?.remove(0);
    let db = Connection::open(database)?;
    let words: Vec<String> = prompt
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(|word| format!("\"{word}\""))
        .collect();
    let mut matches =
        db.prepare("SELECT rowid, -rank FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 50")?;
    let keywords: HashMap<i64, f32> = matches
        .query_map([words.join(" OR ")], |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect::<Result<_, _>>()?;
    let score = |row: &rusqlite::Row<'_>| {
        let values =
            row.get_ref(1)?.as_blob()?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let id: i64 = row.get(0)?;
        Ok((
            values.zip(query.values()).map(|(a, b)| a * b).sum::<f32>()
                + 0.01 * keywords.get(&id).unwrap_or(&0.0),
            id,
        ))
    };
    let scores = db
        .prepare("SELECT rowid, vector FROM vectors")?
        .query_map([], score)?
        .collect::<Result<Vec<_>, _>>()?;
    println!("{:?}", scores.iter().max_by(|a, b| a.0.total_cmp(&b.0)));
    Ok(())
}

/// The model, which also writes each text and its vector to the baseline's database.
pub(crate) struct Recorder {
    model: Model,
    db: Connection,
}

impl Recorder {
    pub(crate) fn new(model: Model, database: &Path) -> Result<Self> {
        let db = Connection::open(database)?;
        db.execute_batch(
            "CREATE VIRTUAL TABLE texts USING fts5(text); CREATE TABLE vectors (vector BLOB)",
        )?;
        Ok(Self { model, db })
    }

    fn record(&self, texts: &[&str], vectors: &[Embedding]) -> rusqlite::Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        for (text, vector) in texts.iter().zip(vectors) {
            let bytes: Vec<u8> =
                vector.values().iter().flat_map(|value| value.to_le_bytes()).collect();
            transaction.execute("INSERT INTO texts VALUES (?)", [text])?;
            transaction.execute("INSERT INTO vectors VALUES (?)", [bytes])?;
        }
        transaction.commit()
    }
}

impl Embedder for Recorder {
    fn profile(&self) -> &Profile {
        self.model.profile()
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, EmbedError> {
        let vectors = self.model.embed(texts)?;
        self.record(texts, &vectors).map_err(EmbedError::new)?;
        Ok(vectors)
    }
}
