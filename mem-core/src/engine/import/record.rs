//! One record of an import, and the memory that it becomes.

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::guess;
use crate::capture::kind_of;
use crate::language::printable;
use crate::memory::id::{digest, is_well_formed};
use crate::memory::write_gate::{Validated, extend};
use crate::{
    Context, Engine, Error, Invalid, Kind, Memory, MemoryId, Origin, Project, ProjectId, Revision,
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

impl Engine {
    /// The memory that `record` describes, with `undated` for its time if it has none.
    pub(super) fn read_record(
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
        let (rejects, files) = guess::of(&memory);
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
pub(super) fn derived_id(memory: &Memory) -> MemoryId {
    let scope = memory.scope.digest_part();
    MemoryId::new(digest(&["imported", scope, &memory.fingerprint(), memory.status.as_str()]))
}
