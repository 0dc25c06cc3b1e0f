//! Taking in memories from a file: exact repeats are dropped, and nothing else is merged or retired.

use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::draft::implied;
use super::reconcile::MAX_TWINS;
use super::{BATCH, Engine, WritePlan};
use crate::capture::kind_of;
use crate::language::printable;
use crate::memory::id::{digest, is_well_formed};
use crate::memory::write_gate::{Validated, extend};
use crate::relation::repeats;
use crate::store::{Act, Key, Put};
use crate::{
    Change, Context, Error, Invalid, Kind, Memory, MemoryId, Origin, Project, ProjectId, Revision,
    Scope, Status, Trust,
};

/// One memory to import. It has the fields of a [`Memory`], of which only `text` is needed.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are those of `Memory`")]
pub struct Record {
    pub text: String,
    pub id: Option<MemoryId>,
    pub kind: Option<Kind>,
    pub scope: Option<String>,
    pub project: Option<String>,
    pub project_id: Option<ProjectId>,
    pub reason: Option<String>,
    pub topics: Option<Vec<String>>,
    pub files: Option<Vec<String>>,
    pub rejects: Option<Vec<String>>,
    #[serde(default, deserialize_with = "if_it_fits")]
    pub when: Option<Vec<String>>,
    #[serde(default, deserialize_with = "if_it_fits")]
    pub forbids: Option<Vec<String>>,
    #[serde(default, deserialize_with = "if_it_fits")]
    pub quote: Option<String>,
    #[serde(default, deserialize_with = "if_it_fits")]
    pub source: Option<String>,
    pub origin: Option<Origin>,
    pub status: Option<Status>,
    pub replaces: Option<Vec<MemoryId>>,
    pub overrides: Option<Vec<MemoryId>>,
    pub pinned: Option<bool>,
    pub trust: Option<Trust>,
    pub confidence: Option<f64>,
    pub repeats: Option<u32>,
    pub author: Option<String>,
    pub session_id: Option<String>,
    #[serde(default, deserialize_with = "if_it_fits")]
    pub turn: Option<u32>,
    pub branch: Option<String>,
    pub created_at: Option<Timestamp>,
    pub updated_at: Option<Timestamp>,
    #[serde(default, deserialize_with = "if_it_fits")]
    pub expires_at: Option<Timestamp>,
    pub revision: Option<Revision>,
    pub parents: Option<Vec<Revision>>,
}

/// Other tools' files use the same names for other things, and format 1 ignored these.
fn if_it_fits<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Field<T> {
        Fits(T),
        Other(IgnoredAny),
    }
    Ok(match Field::deserialize(field)? {
        Field::Fits(value) => Some(value),
        Field::Other(IgnoredAny) => None,
    })
}

impl Record {
    /// A record with nothing but its text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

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
}

/// The ids and the active texts that an import has accepted so far.
#[derive(Default)]
struct Accepted {
    ids: HashSet<MemoryId>,
    texts: HashMap<(Option<ProjectId>, Key), Vec<String>>,
}

enum Admission {
    /// With whether another memory differs from it only in case, as "40 Gb" does from "40 GB".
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
        mut progress: impl FnMut(usize),
    ) -> Result<Imported, Error> {
        let total = records.len();
        let mut memories = Vec::with_capacity(total);
        for (index, record) in records.into_iter().enumerate() {
            // Undated records keep their order.
            let age = SignedDuration::from_millis((total - index - 1) as i64);
            let undated = cx.now.saturating_sub(age).unwrap_or(cx.now);
            match self.read_record(cx, record, options.mine, undated) {
                Err(Error::Invalid(cause)) => return Err(Error::InvalidRecord { index, cause }),
                read => memories.push(read?),
            }
        }
        let (mut report, mut accepted, mut done) = (Imported::default(), Accepted::default(), 0);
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
                    *plan.change(&undone, Change::Restored, None) = memory.in_place_of(&undone);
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
                || session.map_or(Ok(false), |session| self.is_excluded(session))?)
        {
            return Ok(Admission::Erased);
        }
        let mut twins = Vec::new();
        if memory.is_active() {
            let stored = self.twins(&memory, MAX_TWINS)?;
            let key = (memory.scope.project_id().cloned(), Key::twin(&memory));
            let earlier = accepted.texts.entry(key).or_default();
            twins.extend(stored.into_iter().map(|twin| twin.text).chain(earlier.iter().cloned()));
            if twins.iter().any(|twin| repeats(twin, &memory.text)) {
                return Ok(Admission::Repeated);
            }
            earlier.push(memory.text.clone());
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

    fn read_record(
        &self,
        cx: &Context,
        record: Record,
        mine: bool,
        undated: Timestamp,
    ) -> Result<Validated, Error> {
        let scope = self.scope_of(cx, &record)?;
        let origin = if mine { record.origin.unwrap_or(Origin::Direct) } else { Origin::Import };
        let created_at = record.created_at.or(record.updated_at).unwrap_or(undated);
        let well_formed = |ids: Option<Vec<MemoryId>>| {
            ids.into_iter().flatten().filter(|id| is_well_formed(id.as_str())).collect()
        };
        let (has_rejects, has_files) = (record.rejects.is_some(), record.files.is_some());
        let kind = record.kind.unwrap_or(Kind::Fact);
        let mut memory = Memory {
            reason: record.reason,
            topics: record.topics.unwrap_or_default(),
            files: record.files.unwrap_or_default(),
            rejects: record.rejects.unwrap_or_default(),
            when: record.when.unwrap_or_default(),
            forbids: record.forbids.unwrap_or_default(),
            source: record.source,
            expires_at: record.expires_at,
            status: record.status.unwrap_or(Status::Active),
            replaces: well_formed(record.replaces),
            pinned: record.pinned.unwrap_or(false),
            confidence: record.confidence.unwrap_or(1.0),
            author: record.author,
            session_id: record.session_id,
            turn: record.turn,
            branch: record.branch,
            updated_at: record.updated_at.unwrap_or(created_at),
            ..Memory::new(MemoryId::default(), scope, kind, origin, record.text, created_at)
        };
        if mine {
            // Anyone else's file could only claim that the person said it.
            memory.quote = record.quote;
            memory.trust = record.trust.unwrap_or(memory.trust);
            memory.repeats = record.repeats.unwrap_or(0);
            memory.overrides = well_formed(record.overrides);
            let is_sound = |revision: &Revision| is_well_formed(revision.as_str());
            memory.revision = record.revision.filter(is_sound).unwrap_or_default();
            memory.parents = record.parents.into_iter().flatten().filter(is_sound).collect();
        } else {
            memory.trust = record.trust.map_or(Trust::Likely, |trust| trust.max(Trust::Likely));
            // A date in the future would keep it newer than whatever the person says.
            memory.created_at = memory.created_at.min(cx.now);
            memory.updated_at = memory.updated_at.min(cx.now);
        }

        let validated = self.validate(memory)?;
        let redacted = validated.redacted;
        let mut memory = validated.into_memory();
        memory.kind = record.kind.unwrap_or_else(|| kind_of(&memory.body()));
        let (rejects, files) = implied(&memory);
        extend(&mut memory.rejects, if has_rejects { &[] } else { &rejects });
        extend(&mut memory.files, if has_files { &[] } else { &files });
        let id = record.id.filter(|id| is_well_formed(id.as_str()));
        memory.id = id.unwrap_or_else(|| derived_id(&memory));
        let mut validated = self.validate(memory)?;
        validated.redacted |= redacted;
        Ok(validated)
    }

    fn scope_of(&self, cx: &Context, record: &Record) -> Result<Scope, Error> {
        match record.scope.as_deref().map(|scope| scope.trim().to_lowercase()).as_deref() {
            Some("global") => return Ok(Scope::Global),
            Some("project") | None => {}
            Some(other) => return Err(Invalid::Scope(other.to_owned()).into()),
        }
        let name = record.project.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let id = record.project_id.as_ref().filter(|id| is_well_formed(id.as_str()));
        let current = cx.project.as_ref().map(|project| project.name.as_str());
        let mut project = match (id, name) {
            (Some(id), name) => Project::new(id.clone(), name.unwrap_or(id.as_str())),
            // A matching name alone joins no project but the one in which the person stands.
            (None, Some(name)) if current != Some(name) => Project::named(name),
            (None, _) => return cx.project_scope(),
        };
        project.name = self.redactor().redact(&printable(&project.name)).into_owned();
        Ok(Scope::Project(self.project_by_id(&project.id)?.unwrap_or(project)))
    }
}

/// The same for the same line, so that importing it again adds nothing even after it was edited or archived.
fn derived_id(memory: &Memory) -> MemoryId {
    let scope = memory.scope.digest_part();
    MemoryId::new(digest(&["imported", scope, &memory.fingerprint(), memory.status.as_str()]))
}
