//! Taking in memories from a file. Exact repeats are dropped, and nothing else is merged.

mod document;
mod guess;
mod record;

use std::collections::{HashMap, HashSet};

pub use document::{Document, DocumentItem};
use jiff::{SignedDuration, Timestamp};
pub use record::Record;
use record::derived_id;

use super::reconcile::MAX_TWINS;
use super::{BATCH, Engine, WritePlan};
use crate::memory::id::digest;
use crate::memory::write_gate::Validated;
use crate::relation::repeats;
use crate::store::{Act, Key, Put};
use crate::{Change, Context, Error, Memory, MemoryId, ProjectId};

/// The reason in the history of a memory that came back after an undo.
const AGAIN: &str = "it was imported again";

/// How to import.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The records are the person's own export, so they keep their origin and their authority.
    pub mine: bool,
    /// Count what would happen, and write nothing.
    pub dry_run: bool,
}

/// What an import did with its records.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// How many became memories.
    pub added: usize,
    /// How many of those lost a secret.
    pub redacted: usize,
    /// How many were there already.
    pub repeated: usize,
    /// How many had been erased before, and stay so.
    pub erased: usize,
    /// In a dry run, the memories that would be added.
    pub preview: Vec<Memory>,
    /// How many memories of a document were changed with it.
    #[doc(hidden)]
    pub updated: usize,
    /// How many were retired, as their document no longer says them.
    #[doc(hidden)]
    pub retired: usize,
    /// How many differ from their document and stay so, as the person has changed them.
    #[doc(hidden)]
    pub kept: usize,
}

/// The ids and the active texts that an import has accepted so far.
#[derive(Default)]
struct Accepted {
    ids: HashSet<MemoryId>,
    twins: HashMap<(Option<ProjectId>, Key), Vec<Twin>>,
    /// What a dry run would have retired by now.
    retired: HashSet<MemoryId>,
}

/// A memory with the same fingerprint as a new one.
#[derive(Clone)]
struct Twin {
    text: String,
    source: Option<String>,
    files: Vec<String>,
}

impl Twin {
    fn of(memory: &Memory) -> Self {
        let Memory { text, source, files, .. } = memory;
        Self { text: text.clone(), source: source.clone(), files: files.clone() }
    }

    /// `web/CLAUDE.md` and `api/CLAUDE.md` may have the same words, each for its own folder.
    fn is_repeated_by(&self, new: &Memory) -> bool {
        let is_elsewhere = self.source.is_some() && self.source != new.source;
        let holds_too = self.files.is_empty() || self.files == new.files;
        repeats(&self.text, &new.text) && (!is_elsewhere || holds_too)
    }
}

enum Admission {
    /// With whether another memory has its fingerprint, as "40 Gb" has that of "40 GB".
    New(Box<Validated>, bool),
    Repeated,
    Erased,
}

impl Engine {
    /// Imports and indexes `records`, telling `progress` how many are done.
    ///
    /// All are checked before any is written. If the store fails part of the way, importing the
    /// same records again adds the rest.
    pub fn import(
        &mut self,
        cx: &Context,
        records: Vec<Record>,
        options: ImportOptions,
        progress: impl FnMut(usize),
    ) -> Result<Imported, Error> {
        let memories = self.read_records(cx, records, options)?;
        self.add_imported(cx, &memories, options, Accepted::default(), progress)
    }

    /// Fails as [`Engine::import`] would on an invalid record, and writes nothing.
    #[doc(hidden)]
    pub fn check_records(
        &self,
        cx: &Context,
        records: Vec<Record>,
        options: ImportOptions,
    ) -> Result<(), Error> {
        self.read_records(cx, records, options).map(drop)
    }

    fn read_records(
        &self,
        cx: &Context,
        records: Vec<Record>,
        options: ImportOptions,
    ) -> Result<Vec<Validated>, Error> {
        let total = records.len();
        let read = records.into_iter().enumerate().map(|(index, record)| {
            // Undated records keep their order.
            let undated = milliseconds_ago(cx, total - index - 1);
            self.read_record(cx, record, options.mine, undated)
                .map_err(|error| error.in_record(index))
        });
        read.collect()
    }

    /// Adds those of `memories` that are neither there nor erased.
    fn add_imported(
        &mut self,
        cx: &Context,
        memories: &[Validated],
        options: ImportOptions,
        mut accepted: Accepted,
        mut progress: impl FnMut(usize),
    ) -> Result<Imported, Error> {
        let (mut report, mut done) = (Imported::default(), 0);
        for chunk in memories.chunks(BATCH) {
            let mut fresh = Vec::new();
            for memory in chunk {
                match self.admit(memory, &mut accepted)? {
                    Admission::New(memory, _) => fresh.push(*memory),
                    Admission::Repeated => report.repeated += 1,
                    Admission::Erased => report.erased += 1,
                }
            }
            report.added += fresh.len();
            report.redacted += fresh.iter().filter(|memory| memory.redacted).count();
            if options.dry_run {
                report.preview.extend(fresh.into_iter().map(Validated::into_memory));
            } else {
                self.commit(cx.now, |engine, plan| {
                    plan.batch.act = Act::import(cx);
                    engine.plan_import(plan, &fresh)
                })?;
            }
            done += chunk.len();
            progress(done);
        }
        Ok(report)
    }

    fn plan_import(&self, plan: &mut WritePlan, fresh: &[Validated]) -> Result<(), Error> {
        // Without vectors they are still saved, and found by their keywords until the model answers.
        let vectors = self.vectorizer.vectors_of_all(fresh.iter().map(|memory| &**memory));
        let mut vectors = vectors.unwrap_or_default().into_iter();
        let (mut projects, mut accepted) = (HashSet::new(), Accepted::default());
        for memory in fresh {
            let vectors = vectors.next().flatten();
            // Another process may have imported it since it was admitted.
            if let Admission::New(memory, has_twin) = self.admit(memory, &mut accepted)? {
                if let Some(project) =
                    memory.scope.project().filter(|project| projects.insert(project.id.clone()))
                {
                    plan.register(project);
                }
                if let Some(undone) = self.store.get(&memory.id)? {
                    let restored = plan.change(&undone, Change::Restored, Some(AGAIN));
                    *restored = memory.in_place_of(&undone);
                    continue;
                }
                let put = if has_twin { Put::beside_twin(*memory) } else { Put::create(*memory) };
                plan.batch.puts.push(put.with_vectors(vectors));
            }
        }
        Ok(())
    }

    fn admit(&self, memory: &Validated, accepted: &mut Accepted) -> Result<Admission, Error> {
        let mut memory = memory.clone();
        let mut stored = self.store.get(&memory.id)?;
        let is_version = |stored: &Memory| {
            stored.created_at == memory.created_at || stored.fingerprint() == memory.fingerprint()
        };
        // Files from elsewhere may use one id for different things.
        if (stored.as_ref().is_some_and(|stored| !is_version(stored))
            || accepted.ids.contains(&memory.id))
            && memory.id != derived_id(&memory)
        {
            memory.rename(derived_id(&memory));
            return self.admit(&memory, accepted);
        }
        let session = memory.session_id.as_deref();
        if stored.is_none()
            && (self.erased_at(&memory.id, &memory, None)?.is_some()
                || session.map_or(Ok(false), |session| self.is_wholly_excluded(session))?)
        {
            return Ok(Admission::Erased);
        }
        let mut twins = Vec::new();
        if memory.is_active() {
            let stored = self.twins(&memory, MAX_TWINS)?;
            let key = (memory.scope.project_id().cloned(), Key::twin(&memory));
            let stored = stored.iter().filter(|twin| !accepted.retired.contains(&twin.id));
            let earlier = accepted.twins.entry(key).or_default();
            twins.extend(stored.map(Twin::of).chain(earlier.iter().cloned()));
            if twins.iter().any(|twin| twin.is_repeated_by(&memory)) {
                return Ok(Admission::Repeated);
            }
            earlier.push(Twin::of(&memory));
        }
        // A derived id is blind to case, so the twin may have it.
        if !twins.is_empty() && memory.id == derived_id(&memory) {
            memory.rename(MemoryId::new(digest(&[memory.id.as_str(), &memory.text])));
            stored = self.store.get(&memory.id)?;
        }
        let is_here = stored.map_or(Ok(false), |it| self.is_undone(&it).map(|undone| !undone))?;
        if is_here || !accepted.ids.insert(memory.id.clone()) {
            return Ok(Admission::Repeated);
        }
        Ok(Admission::New(Box::new(memory), !twins.is_empty()))
    }
}

fn milliseconds_ago(cx: &Context, count: usize) -> Timestamp {
    cx.now.saturating_sub(SignedDuration::from_millis(count as i64)).unwrap_or(cx.now)
}

impl Error {
    fn in_record(self, index: usize) -> Self {
        match self {
            Self::Invalid(cause) => Self::InvalidRecord { index, cause },
            other => other,
        }
    }
}
