//! Saving a statement: on request, or captured from a conversation.

use super::draft::add_implied;
use super::neighbours::Neighbour;
use super::reconcile::Incoming;
use super::{Engine, WritePlan};
use crate::capture::{Statement, kind_of, remarks};
use crate::memory::id::digest;
use crate::memory::to_millisecond;
use crate::relation::{Relation, announces_change};
use crate::stance::stance;
use crate::store::{Act, Tombstone};
use crate::{Context, Draft, Error, Memory, MemoryId, Origin};

/// A longer capture gets its vectors later, as a hook has no time for them.
const CAPTURE_EMBED_BYTES: usize = 1_500;

/// What came of saving a statement.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Remembered {
    /// The memory that now holds the statement.
    pub memory: Memory,
    /// Whether that memory existed already.
    pub repeated: bool,
    /// Whether a secret was taken out.
    pub redacted: bool,
    /// The memories that it retired.
    pub replaced: Vec<Memory>,
    /// The memories that it may contradict or repeat. They stay, and the pairs are queued for review.
    pub neighbours: Vec<Memory>,
}

impl Engine {
    /// Saves a statement. A repeat strengthens the memory that exists, and a change retires it.
    pub fn remember(&mut self, cx: &Context, draft: &Draft) -> Result<Remembered, Error> {
        let mut incoming = self.prepare(cx, draft)?;
        incoming.vectors = self.vectorizer.vectors(&incoming.memory);
        let saved = self.commit(cx.now, |engine, plan| {
            plan.batch.act = Act::save(cx);
            let id = engine.unused_id(&incoming.memory)?;
            engine.reconcile(plan, &incoming, id)
        })?;
        self.as_stored(saved)
    }

    /// Saves a statement that the person made at `cx.now` in `cx.session`.
    ///
    /// Capturing it again changes nothing, and returns `None`; so does capturing what was erased,
    /// or anything from an excluded session.
    pub fn capture(&mut self, cx: &Context, draft: &Draft) -> Result<Option<Remembered>, Error> {
        let mut incoming = self.prepare(cx, draft)?;
        incoming.captured = true;
        if self.capture_id(cx, &incoming.memory)?.is_none() {
            return Ok(None);
        }
        if incoming.memory.text.len() <= CAPTURE_EMBED_BYTES {
            incoming.vectors = self.vectorizer.vectors(&incoming.memory);
        }
        let save = |engine: &Self, plan: &mut WritePlan| {
            plan.batch.act = Act::save(cx);
            let said = &incoming.memory;
            let Some(id) = engine.capture_id(cx, said)? else { return Ok(None) };
            // The memory that takes it in may have other words, now or after an edit.
            plan.tombstone(Tombstone::said_mark(said, said.origin), said.scope.project_id());
            engine.reconcile(plan, &incoming, id).map(Some)
        };
        self.commit(cx.now, save)?.map(|saved| self.as_stored(saved)).transpose()
    }

    /// The remarks in `message` that plainly change one of the person's memories. They need no
    /// words such as "always", since what they change was meant to last.
    #[doc(hidden)]
    pub fn changes_of_mind(&self, cx: &Context, message: &str) -> Result<Vec<Statement>, Error> {
        let mut changes = Vec::new();
        let may_change = |text: &str| announces_change(text) || !stance(text).rejected.is_empty();
        for remark in remarks(message).into_iter().filter(|it| may_change(&it.text)) {
            let draft = Draft::from_statement(remark.clone(), Origin::Auto);
            let Ok(incoming) = self.prepare(cx, &draft) else { continue };
            let is_changed = |near: &Neighbour| {
                matches!(near.relation, Relation::Replaces(_))
                    && !near.has_last_word
                    && near.memory.has_authority()
            };
            if self.neighbours(&incoming)?.iter().any(is_changed) {
                changes.push(remark);
            }
        }
        Ok(changes)
    }

    /// Validates the draft, and reads from its text what the caller left unsaid.
    fn prepare(&self, cx: &Context, draft: &Draft) -> Result<Incoming, Error> {
        let validated = self.validate(draft.to_memory(cx)?)?;
        let redacted = validated.redacted;
        let mut memory = validated.into_memory();
        memory.forbids.iter().try_for_each(|pattern| crate::check_forbids(pattern))?;
        memory.kind = draft.kind.unwrap_or_else(|| kind_of(&memory.body()));
        add_implied(&mut memory);
        // A model gives the end itself, and its wording is no word of the person's.
        if memory.expires_at.is_none() && memory.origin <= Origin::Auto {
            memory.expires_at = cx.end_named_in(&memory.text);
        }
        let mut replaces = Vec::new();
        for id in &draft.replaces {
            let old = self.find(id)?;
            if !cx.scopes().contains(old.scope.project_id()) {
                return Err(Error::OtherProject(old.id));
            }
            replaces.push(old.id);
        }
        Ok(Incoming { memory, vectors: None, replaces, redacted, captured: false })
    }

    /// Whether a model has already saved what an unasked capture says, quoting it.
    fn is_quoted_in(&self, session: &str, said: &Memory) -> Result<bool, Error> {
        let quotes = |saved: &Memory| {
            saved.is_backed() && saved.quote.as_ref().is_some_and(|it| it.contains(&said.text))
        };
        Ok(said.origin == Origin::Auto && self.from_session(session)?.iter().any(quotes))
    }

    /// The id for a captured statement, which the prompt hook and the worker both arrive at, or
    /// `None` if it is not news.
    fn capture_id(&self, cx: &Context, memory: &Memory) -> Result<Option<MemoryId>, Error> {
        let said = to_millisecond(cx.now);
        let session = cx.session.as_deref().unwrap_or_default();
        let id = MemoryId::new(digest(&["said", session, &memory.fingerprint()]));
        if let Some(session) = &cx.session
            && (self.is_excluded(session)? || self.is_quoted_in(session, memory)?)
        {
            return Ok(None);
        }
        let as_firmly = Origin::ALL.iter().filter(|&&origin| origin <= memory.origin);
        let marks: Vec<_> = as_firmly.map(|&origin| Tombstone::said_mark(memory, origin)).collect();
        let is_read = |mark: &Tombstone| {
            said <= mark.at && mark.project.as_ref() == memory.scope.project_id()
        };
        if self.store.tombstones(&marks)?.iter().any(is_read) {
            return Ok(None);
        }
        // Only a fresh request from the person brings an erased statement back.
        let erased = self.erased_at(&id, memory, cx.project.as_ref())?;
        if erased.is_some_and(|at| memory.origin != Origin::Direct || said <= at) {
            return Ok(None);
        }
        let retired = self.retired_twins(memory)?;
        let stored = self.store.get(&id)?;
        let is_stale = |old: &Memory| {
            let asks_for_more = memory.origin < old.origin
                && old.is_active()
                && old.fingerprint() == memory.fingerprint();
            said <= old.updated_at && !asks_for_more
        };
        if retired.iter().chain(&stored).any(is_stale) {
            return Ok(None);
        }
        Ok(Some(if stored.is_some() || erased.is_some() { self.unused_id(memory)? } else { id }))
    }

    /// An id that no memory has or had.
    pub(super) fn unused_id(&self, memory: &Memory) -> Result<MemoryId, Error> {
        let scope = memory.scope.digest_part();
        let mut id =
            MemoryId::new(digest(&[scope, &memory.fingerprint(), &memory.created_at.to_string()]));
        while self.store.get(&id)?.is_some() || self.is_erased_id(&id)? {
            id = MemoryId::new(digest(&[id.as_str()]));
        }
        Ok(id)
    }

    /// `saved` with the revisions and statuses that the commit gave its memories.
    fn as_stored(&self, mut saved: Remembered) -> Result<Remembered, Error> {
        for memory in std::iter::once(&mut saved.memory).chain(&mut saved.replaced) {
            if let Some(stored) = self.store.get(&memory.id)? {
                *memory = stored;
            }
        }
        Ok(saved)
    }
}
