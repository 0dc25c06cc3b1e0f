//! Erasing for good, and the tombstones that keep erased things from coming back.

use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use super::{Engine, WritePlan};
use crate::store::{Tombstone, TurnMark};
use crate::{Context, Draft, Error, Memory, MemoryId, Origin, Project};

const MOMENT: SignedDuration = SignedDuration::from_millis(1);

impl Engine {
    /// Erases the memories with their history and their retired copies, and returns what was erased.
    /// Their words also leave summaries and other memories' histories, and their heirs no longer
    /// reject what they had taken over.
    /// No capture or import brings them back; [`Engine::remember`] can.
    pub fn erase(&mut self, cx: &Context, ids: &[MemoryId]) -> Result<Vec<Memory>, Error> {
        let erased = self.commit(cx.now, |engine, plan| {
            let memories = ids.iter().map(|id| engine.get(id)).collect::<Result<_, _>>()?;
            engine.plan_erasures(plan, memories)
        })?;
        self.store.scrub()?;
        Ok(erased)
    }

    /// Erases all that came from one client session, and excludes the session from any later capture.
    pub fn erase_session(&mut self, cx: &Context, session: &str) -> Result<Vec<Memory>, Error> {
        let erased = self.commit(cx.now, |engine, plan| {
            plan.tombstone(Tombstone::session_mark(session), None);
            engine.plan_erasures(plan, engine.from_session(session)?)
        })?;
        self.store.scrub()?;
        Ok(erased)
    }

    /// Excludes a client session from capture, now and in any later scan. What it saved so far stays.
    pub fn exclude_session(&mut self, cx: &Context, session: &str) -> Result<(), Error> {
        self.commit(cx.now, |engine, plan| {
            if !engine.is_wholly_excluded(session)? {
                plan.tombstone(Tombstone::session_mark(session), None);
            }
            Ok(())
        })
    }

    /// The same, but the turns that ended before `cx.now` stay in the history.
    #[doc(hidden)]
    pub fn switch_off(&mut self, cx: &Context, session: &str) -> Result<(), Error> {
        self.commit(cx.now, |_, plan| {
            plan.tombstone(TurnMark::Since(cx.now.as_millisecond()).in_session(session), None);
            Ok(())
        })
    }

    /// Whether the person has switched mem off in this session.
    #[doc(hidden)]
    pub fn is_switched_off(&self, session: &str) -> Result<bool, Error> {
        let prefix = TurnMark::prefix(session);
        let tombstones = self.store.tombstones_under(&prefix)?;
        let marks = tombstones.iter().filter_map(|it| it.mark.strip_prefix(&prefix));
        Ok(marks.filter_map(TurnMark::parse).any(|mark| matches!(mark, TurnMark::Since(_))))
    }

    /// Whether nothing may be captured from this session.
    pub fn is_excluded(&self, session: &str) -> Result<bool, Error> {
        Ok(self.is_wholly_excluded(session)? || self.is_switched_off(session)?)
    }

    pub(super) fn is_wholly_excluded(&self, session: &str) -> Result<bool, Error> {
        self.has_tombstone(Tombstone::session_mark(session))
    }

    /// Whether a memory with this text was erased from a scope in sight.
    pub fn is_erased(&self, cx: &Context, text: &str) -> Result<bool, Error> {
        let draft = Draft { global: cx.project.is_none(), ..Draft::new(text, Origin::Auto) };
        let memory = draft.to_memory(cx)?;
        Ok(self.erased_at(&memory.id, &memory, cx.project.as_ref())?.is_some())
    }

    /// Whether a memory that came from this turn of a session was erased or taken back.
    #[doc(hidden)]
    pub fn is_erased_turn(&self, session: &str, turn: u32) -> Result<bool, Error> {
        let marks = [TurnMark::Number(turn), TurnMark::Undone(turn)];
        Ok(!self.store.tombstones(&marks.map(|mark| mark.in_session(session)))?.is_empty())
    }

    /// Whether the memory with this id was erased.
    pub fn is_erased_id(&self, id: &MemoryId) -> Result<bool, Error> {
        self.has_tombstone(Tombstone::id_mark(id))
    }

    fn has_tombstone(&self, mark: String) -> Result<bool, Error> {
        Ok(!self.store.tombstones(&[mark])?.is_empty())
    }

    /// When this id, or this text in the memory's scope or in `project`, was last erased.
    pub(super) fn erased_at(
        &self,
        id: &MemoryId,
        memory: &Memory,
        project: Option<&Project>,
    ) -> Result<Option<Timestamp>, Error> {
        let projects = [memory.scope.project_id(), project.map(|project| &project.id)];
        let marks = [Tombstone::id_mark(id), Tombstone::text_mark(memory)];
        let mut latest = None;
        for tombstone in self.store.tombstones(&marks)? {
            let erased_in = self.current_id(tombstone.project.as_ref())?;
            if erased_in.is_none() || projects.contains(&erased_in.as_ref()) {
                latest = latest.max(Some(tombstone.at));
            }
        }
        Ok(latest)
    }

    /// All that goes when `erased` do.
    pub(super) fn with_retired_twins(&self, mut erased: Vec<Memory>) -> Result<Vec<Memory>, Error> {
        for memory in erased.clone() {
            erased.extend(self.retired_twins(&memory)?);
        }
        let mut met = HashSet::new();
        erased.retain(|memory| met.insert(memory.id.clone()));
        Ok(erased)
    }

    fn plan_erasures(
        &self,
        plan: &mut WritePlan,
        erased: Vec<Memory>,
    ) -> Result<Vec<Memory>, Error> {
        let erased = self.with_retired_twins(erased)?;
        for memory in &erased {
            self.plan_erasure(plan, &memory.id, Some(memory))?;
        }
        self.unquote_erased(plan, &erased)?;
        let versions = self.versions_of(&erased)?;
        let mut scopes: HashMap<_, Vec<_>> = HashMap::new();
        for version in &versions {
            scopes.entry(version.fingerprint()).or_default().push(version.scope.project_id());
        }
        self.plan_trace_removal(plan, &versions, |version| {
            let mut erased_in = scopes.get(&version.fingerprint()).into_iter().flatten();
            let own = version.scope.project_id();
            Ok(erased_in.any(|project| project.zip(own).is_none_or(|(one, other)| one == other)))
        })?;
        Ok(erased)
    }

    /// Plans the erasing of one memory, with a tombstone for its id and for each text that it has had.
    pub(super) fn plan_erasure(
        &self,
        plan: &mut WritePlan,
        id: &MemoryId,
        memory: Option<&Memory>,
    ) -> Result<(), Error> {
        plan.batch.erase.push(id.clone());
        plan.tombstone(Tombstone::id_mark(id), None);
        let history = self.store.history(id)?;
        for version in history.iter().map(|past| &past.memory).chain(memory) {
            let (mark, project) = (Tombstone::text_mark(version), version.scope.project_id());
            // Whatever the clocks say, an erasure is later than what it erases, and than the one before.
            let earlier = self.store.tombstones(std::slice::from_ref(&mark))?.into_iter();
            let earlier = earlier.filter(|one| one.project.as_ref() == project);
            let after = earlier.filter_map(|one| one.at.checked_add(MOMENT).ok());
            let at = after.fold(plan.now.max(version.created_at), Timestamp::max);
            plan.batch.tombstones.push(Tombstone::new(mark, project.cloned(), at));
            plan.batch.tombstones.extend(Tombstone::of_turn(version, plan.now));
        }
        Ok(())
    }
}
