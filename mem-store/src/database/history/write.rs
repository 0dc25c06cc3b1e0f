//! Adding passages, and then their vectors.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mem_core::history::{Passage, Session, embedded};
use mem_core::store::{Entry, Terms};
use mem_core::{Embedder, Project};
use rusqlite::{Connection, Result, params};

use super::History;
use crate::Error;
use crate::database::index::postings::PostingsWriter;
use crate::database::index::{Slot, cached, meta, sketch, vectors};

/// What was new in one transcript.
#[derive(Debug)]
pub struct Addition {
    /// The file.
    pub transcript: PathBuf,
    /// How far it has been read with this, in the reader's own terms.
    pub progress: String,
    /// Its session with the new passages, if there are any. The session's times and turns follow from its passages.
    pub passages: Option<(Session, Vec<Passage>)>,
}

impl History {
    /// How far a transcript had been read at its last [`Addition`].
    pub fn progress(&self, transcript: &Path) -> Result<Option<String>, Error> {
        let sql = "SELECT progress FROM transcripts WHERE path = ?";
        self.read(|db| cached::first(db, sql, [transcript.to_string_lossy()], |row| row.get(0)))
    }

    /// Adds all of `additions` or none, so that a crash neither loses nor doubles a passage.
    pub fn append(&mut self, additions: &[Addition]) -> Result<(), Error> {
        self.write(|db| {
            let mut postings = PostingsWriter::default();
            for Addition { transcript, progress, passages } in additions {
                let values = params![transcript.to_string_lossy(), progress];
                cached::execute(db, "REPLACE INTO transcripts VALUES (?, ?)", values)?;
                let Some((session, passages)) = passages else { continue };
                let (number, project) = put_session(db, session)?;
                let is_repeat = passages.first().map(|first| repeats_last(db, number, first));
                let passages = &passages[usize::from(is_repeat.transpose()? == Some(true))..];
                for turn in passages.chunk_by(|one, next| one.turn == next.turn) {
                    put_segment(db, number, end_of(db, project)?, turn, &mut postings)?;
                }
            }
            postings.finish(db)
        })
    }

    /// Derives the keywords again if another release wrote them, as they may differ.
    pub fn update_keywords(&mut self) -> Result<(), Error> {
        if self.read(|db| meta(db, "version"))? == Some(Entry::VERSION) {
            return Ok(());
        }
        self.write(|db| {
            db.execute("DELETE FROM index_postings", [])?;
            let (mut select, mut postings) =
                (db.prepare("SELECT slot, text FROM passages")?, PostingsWriter::default());
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                let slot = Slot(row.get(0)?);
                if slot.position().is_multiple_of(4_096) {
                    std::mem::take(&mut postings).finish(db)?;
                }
                postings.add_all(&Terms::of(row.get_ref(1)?.as_str()?), slot);
            }
            postings.finish(db)?;
            cached::execute(db, "REPLACE INTO index_meta VALUES ('version', ?)", [Entry::VERSION])
        })
    }

    /// How many passages wait for their vector.
    pub fn unembedded(&self) -> Result<usize, Error> {
        let sql = "SELECT count(*) FROM index_entries WHERE vectors IS NULL";
        self.read(|db| {
            db.query_row(sql, [], |row| row.get::<_, u32>(0)).map(|count| count as usize)
        })
    }

    /// Gives up to `limit` passages their vectors, and returns how many.
    pub fn embed_missing(&mut self, embedder: &dyn Embedder, limit: usize) -> Result<usize, Error> {
        let model = embedder.profile().name();
        if self.read(|db| meta::<String>(db, "model"))?.as_deref() != Some(model) {
            self.write(|db| {
                db.execute_batch(
                    "UPDATE index_entries SET vectors = NULL; DELETE FROM index_sketches",
                )?;
                cached::execute(db, "REPLACE INTO index_meta VALUES ('model', ?)", [model])
            })?;
        }
        let sql = "SELECT slot, text FROM index_entries JOIN passages USING (slot) WHERE vectors IS NULL ORDER BY slot DESC LIMIT ?";
        let mut waiting: Vec<(i64, String)> =
            self.read(|db| cached::all(db, sql, [limit as i64], |row| row.try_into()))?;
        if waiting.is_empty() {
            return Ok(0);
        }
        // The latest go first, but rows that grow from right to left leave their pages half empty.
        waiting.reverse();
        let texts = Vec::from_iter(waiting.iter().map(|(_, text)| Passage::gist(text)));
        let embeddings = embedder.embed(&texts).map_err(mem_core::Error::from)?;
        self.write(|db| {
            // The passage may have been erased meanwhile, and its slot taken by another.
            let sql = "UPDATE index_entries SET vectors = ?3 WHERE slot = ?1 AND (SELECT text FROM passages WHERE slot = ?1) = ?2";
            for ((slot, text), embedding) in waiting.iter().zip(embeddings) {
                cached::execute(db, sql, params![slot, text, vectors::pack(&[embedding])])?;
            }
            let blocks = BTreeSet::from_iter(waiting.iter().map(|&(slot, _)| sketch::block(Slot(slot))));
            blocks.into_iter().try_for_each(|block| sketch::rebuild(db, block))
        })?;
        Ok(waiting.len())
    }
}

/// The numbers of the session and of its project.
fn put_session(db: &Connection, session: &Session) -> Result<(i64, i64)> {
    let Session { id, client, project: Project { id: project, name, .. }, branch, folder, .. } =
        session;
    let sql = "INSERT INTO projects (id, name) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET name = excluded.name RETURNING number";
    let project: i64 =
        db.prepare_cached(sql)?.query_row([project.as_str(), name], |row| row.get(0))?;
    let sql = "INSERT INTO sessions (id, client, project, branch, folder) VALUES (?, ?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE SET branch = coalesce(excluded.branch, branch) RETURNING number, project";
    db.prepare_cached(sql)?
        .query_row(params![id, client, project, branch, folder], |row| row.try_into())
}

/// Whether `passage` is the same as the last one of its turn. A reader leaves such a repeat out,
/// but cannot see one across two readings.
fn repeats_last(db: &Connection, session: i64, passage: &Passage) -> Result<bool> {
    let sql = "SELECT 1 FROM passages WHERE (kind, exit, text) IS (?, ?, ?)
               AND slot = (SELECT max(slot + count) - 1 FROM segments WHERE session = ? AND turn = ?)";
    let Passage { kind, exit, text, turn, .. } = passage;
    let values = params![*kind as u8, exit, text, session, turn];
    Ok(cached::first(db, sql, values, |_| Ok(()))?.is_some())
}

/// The slot after the last that a project uses.
fn end_of(db: &Connection, project: i64) -> Result<Slot> {
    let slots = Slot::all_in(project);
    let sql =
        "SELECT slot + count FROM segments WHERE slot >= ? AND slot < ? ORDER BY slot DESC LIMIT 1";
    Ok(Slot(
        cached::first(db, sql, [slots.start, slots.end], |row| row.get(0))?.unwrap_or(slots.start),
    ))
}

fn put_segment(
    db: &Connection,
    session: i64,
    first: Slot,
    passages: &[Passage],
    postings: &mut PostingsWriter,
) -> Result<()> {
    let mut length = 0;
    for (slot, Passage { kind, at, exit, text, .. }) in (first.0..).zip(passages) {
        let values = params![slot, *kind as u8, at.as_millisecond(), exit, text];
        cached::execute(db, "INSERT INTO passages VALUES (?, ?, ?, ?, ?)", values)?;
        let terms = Terms::of(text);
        postings.add_all(&terms, Slot(slot));
        length += terms.length();
    }
    for at in embedded(passages) {
        cached::execute(db, "INSERT INTO index_entries VALUES (?, NULL)", [first.0 + at as i64])?;
    }
    let times = || passages.iter().map(|passage| passage.at.as_millisecond());
    let values = params![
        first.0,
        passages.len() as i64,
        session,
        passages[0].turn,
        times().min(),
        times().max(),
        length
    ];
    cached::execute(db, "INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", values)
}
