//! Erasing for good, and the tombstones that keep erased things from coming back.

use jiff::Timestamp;

use super::{Engine, WritePlan};
use crate::store::{Key, Tombstone};
use crate::{Context, Draft, Error, Memory, MemoryId, Origin, Project, Scopes};

impl Engine {
    /// Erases the memories with their history and their retired copies, and returns what was erased.
    /// No capture or import brings them back; [`Engine::remember`] can.
    pub fn erase(&mut self, cx: &Context, ids: &[MemoryId]) -> Result<Vec<Memory>, Error> {
        let erased = self.commit(cx.now, |engine, plan| {
            engine
                .plan_erasures(plan, ids.iter().map(|id| engine.get(id)).collect::<Result<_, _>>()?)
        })?;
        self.store.scrub()?;
        Ok(erased)
    }

    /// Erases all that came from one client session, and excludes the session from any later capture.
    pub fn erase_session(&mut self, cx: &Context, session: &str) -> Result<Vec<Memory>, Error> {
        let erased = self.commit(cx.now, |engine, plan| {
            plan.batch.tombstones.push(Tombstone::new(
                Tombstone::session_mark(session),
                None,
                plan.now,
            ));
            engine.plan_erasures(plan, engine.from_session(session)?)
        })?;
        self.store.scrub()?;
        Ok(erased)
    }

    /// Excludes a client session from capture, now and in any later scan. What it saved so far stays.
    pub fn exclude_session(&mut self, cx: &Context, session: &str) -> Result<(), Error> {
        self.commit(cx.now, |engine, plan| {
            if !engine.is_excluded(session)? {
                plan.batch.tombstones.push(Tombstone::new(
                    Tombstone::session_mark(session),
                    None,
                    plan.now,
                ));
            }
            Ok(())
        })
    }

    /// Whether nothing may be captured from this session.
    pub fn is_excluded(&self, session: &str) -> Result<bool, Error> {
        Ok(!self.store.tombstones(&[Tombstone::session_mark(session)])?.is_empty())
    }

    /// Whether a memory with this text was erased from a scope in sight.
    pub fn is_erased(&self, cx: &Context, text: &str) -> Result<bool, Error> {
        let draft = Draft { global: cx.project.is_none(), ..Draft::new(text, Origin::Auto) };
        let memory = draft.to_memory(cx)?;
        Ok(self.erased_at(&memory.id, &memory, cx.project.as_ref())?.is_some())
    }

    /// Whether a memory that came from this turn of a session was erased.
    #[doc(hidden)]
    pub fn is_erased_turn(&self, session: &str, turn: u32) -> Result<bool, Error> {
        Ok(!self.store.tombstones(&[Tombstone::turn_mark(session, turn)])?.is_empty())
    }

    /// Whether the memory with this id was erased.
    pub fn is_erased_id(&self, id: &MemoryId) -> Result<bool, Error> {
        Ok(!self.store.tombstones(&[Tombstone::id_mark(id)])?.is_empty())
    }

    /// When this id, or this text in the memory's scope or in `project`, was last erased.
    pub(super) fn erased_at(
        &self,
        id: &MemoryId,
        memory: &Memory,
        project: Option<&Project>,
    ) -> Result<Option<Timestamp>, Error> {
        let mut latest = None;
        for tombstone in
            self.store.tombstones(&[Tombstone::id_mark(id), Tombstone::text_mark(memory)])?
        {
            let applies = match &tombstone.project {
                None => true,
                Some(id) => {
                    let current =
                        self.project_by_id(id)?.map_or_else(|| id.clone(), |merged| merged.id);
                    [memory.scope.project(), project]
                        .into_iter()
                        .flatten()
                        .any(|project| project.id == current)
                }
            };
            latest = latest.max(applies.then_some(tombstone.at));
        }
        Ok(latest)
    }

    fn plan_erasures(
        &self,
        plan: &mut WritePlan,
        mut erased: Vec<Memory>,
    ) -> Result<Vec<Memory>, Error> {
        for memory in erased.clone() {
            erased.extend(self.store.lookup(
                &Scopes::of(&memory.scope),
                &[Key::retired_twin(&memory)],
                usize::MAX,
            )?);
        }
        let mut met = std::collections::HashSet::new();
        erased.retain(|memory| met.insert(memory.id.clone()));
        for memory in &erased {
            self.plan_erasure(plan, &memory.id, Some(memory))?;
        }
        self.unquote_erased(plan, &erased)?;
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
        plan.batch.tombstones.push(Tombstone::new(Tombstone::id_mark(id), None, plan.now));
        let history = self.store.history(id)?;
        for version in history.iter().map(|past| &past.memory).chain(memory) {
            let project = version.scope.project_id().cloned();
            plan.batch.tombstones.push(Tombstone::new(
                Tombstone::text_mark(version),
                project,
                plan.now,
            ));
            plan.batch.tombstones.extend(Tombstone::of_turn(version, plan.now));
        }
        Ok(())
    }
}
