//! Setting aside what an earlier, looser capture kept, and taking that back.
//!
//! Both leave their mark in the memory's confidence, at values that no capture gives: 0 once it is
//! set aside, and 1 once it is taken back. So every store and every synced machine knows, whatever
//! its format, and running the clean-up again changes nothing.

use super::{BATCH, Engine};
use crate::capture::holds_everywhere;
use crate::store::{Filter, Page};
use crate::{Change, Context, Error, Kind, Memory, Origin, Scopes, Trust};

const SET_ASIDE: f64 = 0.0;
const TAKEN_BACK: f64 = 1.0;

impl Engine {
    /// Makes doubtful the automatic memories, in every project, that were captured by an earlier
    /// release and would not be kept today. Returns them as they were.
    #[doc(hidden)]
    pub fn set_aside(&mut self, cx: &Context) -> Result<Vec<Memory>, Error> {
        let mut unfit = Vec::new();
        for memory in self.automatic()?.into_iter().filter(is_unvouched) {
            let is_too_wide = memory.scope.is_global() && !holds_everywhere(&memory.text);
            let is_unfit = is_too_wide || self.lasting(&memory.text, None)?.is_empty();
            if is_unfit && !self.is_relied_on(&memory)? {
                unfit.push(memory);
            }
        }
        let why = "set aside in an upgrade, as it may not be meant to last";
        self.mark(cx, &unfit, is_unvouched, (Trust::Doubtful, SET_ASIDE), why)
    }

    /// Takes [`Engine::set_aside`] back for good, and returns the memories as they were.
    #[doc(hidden)]
    pub fn restore_set_aside(&mut self, cx: &Context) -> Result<Vec<Memory>, Error> {
        let mut aside = self.automatic()?;
        aside.retain(is_set_aside);
        let why = "the upgrade's clean-up was taken back";
        self.mark(cx, &aside, is_set_aside, (Trust::Likely, TAKEN_BACK), why)
    }

    /// Whether a teammate accepted it, or it is all that stands in the place of a confirmed memory.
    fn is_relied_on(&self, memory: &Memory) -> Result<bool, Error> {
        for id in memory.replaces.iter().chain(&memory.overrides) {
            if self.store.get(id)?.is_some_and(|old| old.trust == Trust::Confirmed) {
                return Ok(true);
            }
        }
        Ok(self.store.is_accepted(&memory.id)?)
    }

    fn automatic(&self) -> Result<Vec<Memory>, Error> {
        self.list(&Filter { origin: Some(Origin::Auto), ..Filter::new(Scopes::All) }, Page::ALL)
    }

    /// Gives a trust and a confidence to those of `memories` to which `applies` still does.
    fn mark(
        &mut self,
        cx: &Context,
        memories: &[Memory],
        applies: fn(&Memory) -> bool,
        mark: (Trust, f64),
        why: &str,
    ) -> Result<Vec<Memory>, Error> {
        let mut marked = Vec::new();
        for batch in memories.chunks(BATCH) {
            marked.extend(self.commit(cx.now, |engine, plan| {
                let mut changed = Vec::new();
                for memory in batch {
                    let Some(stored) = engine.store.get(&memory.id)?.filter(applies) else {
                        continue;
                    };
                    let next = plan.change(&stored, Change::Edited, Some(why));
                    (next.trust, next.confidence) = mark;
                    changed.push(stored);
                }
                Ok(changed)
            })?);
        }
        Ok(marked)
    }
}

/// Whether the clean-up made it doubtful, and the person has not spoken of it since.
pub(super) fn is_set_aside(memory: &Memory) -> bool {
    is_own_capture(memory) && memory.trust == Trust::Doubtful && memory.confidence <= SET_ASIDE
}

/// Whether only an earlier release's judgement stands behind it. Those releases noted no turn.
fn is_unvouched(memory: &Memory) -> bool {
    is_own_capture(memory)
        && memory.trust == Trust::Likely
        && memory.confidence < TAKEN_BACK
        && memory.turn.is_none()
        && memory.repeats == 0
        && !memory.pinned
}

fn is_own_capture(memory: &Memory) -> bool {
    memory.origin == Origin::Auto
        && memory.kind != Kind::Summary
        && memory.author.is_none()
        && memory.is_active()
}
