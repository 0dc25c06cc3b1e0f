//! What needs a person's eye, and what comes of their verdict.

use std::collections::{HashMap, HashSet};

use super::Engine;
use super::reconcile::{merge_labels, take_place_of};
use super::team::is_own;
use crate::memory::files::fixed_part;
use crate::store::{Filter, Page};
use crate::{
    Change, Context, Error, Kind, Memory, MemoryId, Origin, Problem, Project, Scopes, Trust,
    Verdict,
};

const REVIEWED: &str = "in a review";
/// How many of a model's notes in a project count as new.
const NEW_NOTES: usize = 10;

/// One item of the review.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Concern {
    /// What needs deciding.
    pub problem: Problem,
    /// One memory, or a pair with the one that was saved later first.
    pub memories: Vec<Memory>,
}

impl Concern {
    fn ids(&self) -> impl Iterator<Item = MemoryId> {
        self.memories.iter().map(|memory| memory.id.clone())
    }
}

/// The person's answer to a [`Concern`]. To edit or move a memory, revise it and then keep it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resolution {
    /// All stay, and what awaited the person's word has it.
    Keep,
    /// The first of a pair replaces the second, unless it is a teammate's copy of the person's own.
    Merge,
    /// The first is archived.
    Archive,
}

impl Engine {
    /// What needs a person, most pressing first. `is_gone` says whether a path has left a project's folder.
    pub fn review(
        &self,
        scopes: &Scopes,
        is_gone: impl Fn(&Project, &str) -> bool,
    ) -> Result<Vec<Concern>, Error> {
        let active = self.store.list(&Filter::new(scopes.clone()), Page::ALL)?;
        let by_id: HashMap<_, _> = active.iter().map(|memory| (&memory.id, memory)).collect();
        let (open, settled): (Vec<_>, Vec<_>) =
            self.store.flags()?.into_iter().partition(|flag| flag.verdict.is_none());
        let settled: HashSet<_> =
            settled.into_iter().map(|flag| (flag.problem, flag.ids)).collect();

        let mut concerns = Vec::new();
        // What is amiss with one memory is judged afresh below, also after its verdict was withdrawn.
        for flag in open.into_iter().filter(|flag| flag.ids.len() > 1) {
            let memories: Option<Vec<Memory>> =
                flag.ids.iter().map(|id| by_id.get(id).copied().cloned()).collect();
            concerns.extend(memories.map(|memories| Concern { problem: flag.problem, memories }));
        }
        // Settling a pair confirms or retires the memory that opened it.
        let paired: HashSet<_> =
            concerns.iter().map(|concern| concern.memories[0].id.clone()).collect();
        let mut later_notes = HashMap::<_, usize>::new();
        for memory in active.iter().filter(|memory| !paired.contains(&memory.id)) {
            let later = later_notes.entry(memory.scope.project_id()).or_default();
            let is_new = *later < NEW_NOTES;
            *later += usize::from(memory.origin == Origin::Agent);
            // A teammate can reword what was accepted, and then it is asked about again.
            let mut problems = problems_of(memory, is_new, &is_gone).filter(|&problem| {
                problem == Problem::Shared || !settled.contains(&(problem, vec![memory.id.clone()]))
            });
            if let Some(problem) = problems.next() {
                concerns.push(Concern { problem, memories: vec![memory.clone()] });
            }
        }
        concerns.sort_by_key(|concern| (concern.problem, concern.memories[0].created_at));
        Ok(concerns)
    }

    /// Carries out the person's verdict and remembers it, so that the concern is not raised again.
    pub fn settle(
        &mut self,
        cx: &Context,
        concern: &Concern,
        resolution: Resolution,
    ) -> Result<(), Error> {
        self.commit(cx.now, |engine, plan| {
            let memories: Vec<_> =
                concern.ids().map(|id| engine.get(&id)).collect::<Result<_, _>>()?;
            let Some((first, others)) =
                memories.split_first().filter(|(first, _)| first.is_active())
            else {
                return Ok(());
            };
            // Of two copies the person's own stays, as a teammate can take theirs away.
            let yields = (concern.problem, resolution) == (Problem::Duplicate, Resolution::Merge)
                && !is_own(first)
                && others.iter().any(|old| old.is_active() && is_own(old));
            if yields || resolution == Resolution::Archive {
                plan.archive(first, Some(REVIEWED));
            } else {
                let mut kept = first.clone();
                if kept.is_unconfirmed() || concern.problem == Problem::Repeated {
                    kept.trust = Trust::Confirmed;
                }
                for old in
                    others.iter().filter(|old| resolution == Resolution::Merge && old.is_active())
                {
                    if concern.problem == Problem::Duplicate {
                        merge_labels(&mut kept, old);
                        kept.reason = kept.reason.take().or_else(|| old.reason.clone());
                    }
                    kept.trust = kept.trust.min(old.trust);
                    take_place_of(plan, &mut kept, old, "merged in a review");
                }
                *plan.change(first, Change::Confirmed, Some(REVIEWED)) = kept;
            }
            // A memory that is only stale or too long was worth capturing.
            let is_discarded = resolution == Resolution::Archive
                && !matches!(concern.problem, Problem::Stale | Problem::Overlong);
            let verdict = if is_discarded { Verdict::Discarded } else { Verdict::Kept };
            plan.flag(concern.problem, concern.ids().collect(), Some(verdict));
            Ok(())
        })
    }

    /// Accepts teammates' memories as the person has read them, and returns how many. One that has
    /// been reworded since stays as it is.
    pub fn accept(&mut self, cx: &Context, read: &[Memory]) -> Result<usize, Error> {
        self.commit(cx.now, |engine, plan| {
            let mut accepted = 0;
            for memory in read {
                let stored = engine.get(&memory.id)?;
                if stored.is_unaccepted() && stored.is_worded_like(memory) {
                    plan.change(&stored, Change::Confirmed, Some(REVIEWED)).trust =
                        Trust::Confirmed;
                    accepted += 1;
                }
            }
            Ok(accepted)
        })
    }

    /// Withdraws the verdict on a concern. [`Engine::revert`] takes back what it did to the memories.
    pub fn reopen(&mut self, cx: &Context, concern: &Concern) -> Result<(), Error> {
        self.commit(cx.now, |_, plan| {
            plan.flag(concern.problem, concern.ids().collect(), None);
            Ok(())
        })
    }
}

/// What is amiss with one memory by itself, most pressing first.
fn problems_of(
    memory: &Memory,
    is_new: bool,
    is_gone: impl Fn(&Project, &str) -> bool,
) -> impl Iterator<Item = Problem> {
    let is_learned = memory.origin == Origin::Auto && memory.trust != Trust::Confirmed;
    let files_are_gone = |project| {
        !memory.files.is_empty()
            && memory.files.iter().all(|file| is_gone(project, fixed_part(file)))
    };
    let is_statement = memory.kind != Kind::Summary && memory.origin != Origin::File;
    // A month of reviewed sessions leaves dozens that are in use whatever the answer: those that rest
    // on the person's own words, and lessons. A rule needs an answer to be briefed or to guard.
    let is_old_lesson =
        !is_new && memory.kind != Kind::Preference && memory.trust != Trust::Doubtful;
    let is_settled = (memory.is_backed() || is_old_lesson) && memory.forbids.is_empty();
    let problems = [
        (
            Problem::Unconfirmed,
            memory.origin == Origin::Agent && memory.is_unconfirmed() && !is_settled,
        ),
        (Problem::Shared, memory.is_unaccepted()),
        (Problem::Repeated, is_learned && memory.kind == Kind::Preference && memory.repeats > 0),
        (Problem::Doubtful, memory.trust == Trust::Doubtful),
        (Problem::Stale, is_statement && memory.scope.project().is_some_and(files_are_gone)),
        (Problem::Overlong, is_statement && memory.is_overlong()),
    ];
    let applying = problems.into_iter().filter(|&(_, applies)| applies && !memory.is_background());
    applying.map(|(problem, _)| problem)
}
