//! What a new statement does to the memories around it: repeat, replace, override or merely resemble.

use super::neighbours::Neighbour;
use super::{Engine, Plan, Remembered};
use crate::relation::Relation;
use crate::stance::{mentions, same_option, stance};
use crate::store::{Key, Vectors};
use crate::write_gate::extend;
use crate::{Change, Error, Kind, Memory, MemoryId, Origin, Problem, Scopes, Status, Trust};

/// From this cosine, an unclear pair is more likely a duplicate than a conflict.
const DUPLICATE_COSINE: f32 = 0.92;
/// The most pairs that one statement adds to the review queue.
const MAX_QUEUED: usize = 2;

/// A screened statement with what is known about it.
pub(super) struct Incoming {
    pub(super) memory: Memory,
    pub(super) vectors: Option<Vectors>,
    /// What the writer says that it retires.
    pub(super) replaces: Vec<MemoryId>,
    pub(super) redacted: bool,
    /// Whether it may have been seen before, by a hook or an earlier scan.
    pub(super) captured: bool,
}

impl Engine {
    /// Plans the saving of `incoming`, under `id` if it is new.
    pub(super) fn reconcile(
        &self,
        plan: &mut Plan,
        incoming: &Incoming,
        id: MemoryId,
    ) -> Result<Remembered, Error> {
        let new = &incoming.memory;
        let twin = self.store.lookup(&Scopes::of(&new.scope), &[Key::twin(new)], 1)?.pop();
        let neighbours = if twin.is_some() || new.kind == Kind::Summary {
            Vec::new()
        } else {
            self.neighbours(incoming)?
        };
        let restated = neighbours.iter().find(|near| {
            let old = &near.memory;
            near.relation == Relation::Restates
                && old.scope == new.scope
                && !outranks(new, old)
                && !incoming.replaces.contains(&old.id)
        });
        let existing = twin.or_else(|| restated.map(|near| near.memory.clone()));
        let mut saved = Remembered {
            memory: existing.clone().unwrap_or_else(|| Memory { id, ..new.clone() }),
            repeated: existing.is_some(),
            redacted: incoming.redacted,
            replaced: Vec::new(),
            neighbours: Vec::new(),
        };
        if existing.is_some() {
            strengthen(&mut saved.memory, incoming);
        }
        for id in &incoming.replaces {
            let old = self.get(id)?;
            if old.is_active() && old.id != saved.memory.id {
                replace(plan, &mut saved, &old, new, "the writer said so");
            }
        }
        match existing {
            Some(old) => *plan.change(&old, Change::Repeated, None) = saved.memory.clone(),
            None => {
                for near in
                    neighbours.iter().filter(|near| !incoming.replaces.contains(&near.memory.id))
                {
                    meet(plan, &mut saved, near);
                }
                self.place(&mut saved.memory, incoming, &neighbours)?;
                plan.create(saved.memory.clone(), incoming.vectors.clone());
            }
        }
        Ok(saved)
    }
}

/// Whether the person's own words should stand in for what a model or a file said.
fn outranks(new: &Memory, old: &Memory) -> bool {
    new.has_authority() && old.trust != Trust::Confirmed && old.origin > Origin::Auto
}

/// Whether `writer` may change or retire `old` with no further word from the person.
fn may_change(writer: &Memory, old: &Memory) -> bool {
    match writer.origin {
        Origin::Direct => true,
        Origin::Auto => writer.has_authority() || old.trust != Trust::Confirmed,
        _ => !old.has_authority(),
    }
}

/// Adds to `old` what saying it again adds.
fn strengthen(old: &mut Memory, incoming: &Incoming) {
    let new = &incoming.memory;
    let is_news = !incoming.captured || new.created_at > old.updated_at;
    if new.origin == Origin::Direct {
        (old.origin, old.trust, old.confidence) = (Origin::Direct, Trust::Confirmed, 1.0);
    } else if !is_news {
        return;
    } else if new.origin == Origin::Auto {
        (old.origin, old.trust) = (old.origin.min(Origin::Auto), old.trust.min(Trust::Likely));
    }
    // A model that saves what it was just shown proves nothing.
    if is_news
        && new.origin <= Origin::Auto
        && !(incoming.captured && new.session_id == old.session_id)
    {
        old.repeats = old.repeats.saturating_add(1);
    }
    if may_change(new, old) {
        old.reason = old.reason.take().or_else(|| new.reason.clone());
        absorb(old, new);
    }
}

/// Gives `keeper` the topics, files and rejected options of `other`.
pub(super) fn absorb(keeper: &mut Memory, other: &Memory) {
    extend(&mut keeper.topics, &other.topics);
    extend(&mut keeper.files, &other.files);
    extend(&mut keeper.rejects, &other.rejects);
}

/// Settles what the new memory and one neighbour do to each other.
fn meet(plan: &mut Plan, saved: &mut Remembered, near: &Neighbour) {
    let (new, old) = (saved.memory.clone(), &near.memory);
    let is_latest = new.created_at >= old.created_at;
    let same_scope = new.scope.project_id() == old.scope.project_id();
    if !new.is_active() {
        return;
    }
    match &near.relation {
        Relation::Replaces(_) if !same_scope && new.scope.is_global() && may_change(old, &new) => {
            let why = format!("overrides {} in this project", new.id);
            plan.change(old, Change::Edited, Some(why)).overrides.push(new.id);
        }
        _ if !same_scope && new.scope.is_global() => {}
        Relation::Replaces(evidence) if is_latest => {
            replace(plan, saved, old, &new, &evidence.to_string())
        }
        // It was said before the stored one, and only read later.
        Relation::Replaces(_) if !same_scope => saved.memory.overrides.push(old.id.clone()),
        Relation::Replaces(evidence) if may_change(old, &new) => {
            saved.memory.status = Status::Superseded;
            plan.change(old, Change::Edited, Some(format!("replaces {}: {evidence}", new.id)))
                .replaces
                .push(new.id);
        }
        _ if !same_scope => {}
        Relation::Restates if old.origin != Origin::File => {
            absorb(&mut saved.memory, old);
            replace(plan, saved, old, &new, "the person said it too");
        }
        Relation::Replaces(_) | Relation::Unclear if old.origin != Origin::File => {
            let is_alike = near.cosine.is_some_and(|cosine| cosine >= DUPLICATE_COSINE);
            queue(plan, saved, old, if is_alike { Problem::Duplicate } else { Problem::Conflict });
            if is_latest && new.has_authority() {
                lift_rejections(plan, &new, old);
            }
        }
        _ if is_latest && new.has_authority() => lift_rejections(plan, &new, old),
        _ => {}
    }
}

/// Retires `old` if `writer` may; otherwise both stay, and the person is asked.
fn replace(plan: &mut Plan, saved: &mut Remembered, old: &Memory, writer: &Memory, why: &str) {
    if !may_change(writer, old) {
        if !saved.repeated {
            saved.memory.trust = Trust::Doubtful;
        }
        let problem =
            if writer.origin == Origin::Agent { Problem::Replacement } else { Problem::Conflict };
        return queue(plan, saved, old, problem);
    }
    if saved.memory.origin == Origin::Auto {
        // Whatever clearly changes a memory was meant to last as long.
        saved.memory.trust = saved.memory.trust.min(old.trust.max(Trust::Likely));
    }
    if succeed(plan, &mut saved.memory, old, why) {
        saved.replaced.push(old.clone());
    }
}

/// Puts `new` in the place of `old`, and returns whether that retired it. A global rule only gives
/// way inside the project.
pub(super) fn succeed(plan: &mut Plan, new: &mut Memory, old: &Memory, why: &str) -> bool {
    if old.scope.is_global() && !new.scope.is_global() {
        if !new.overrides.contains(&old.id) {
            new.overrides.push(old.id.clone());
        }
        return false;
    }
    plan.supersede(old, new, why);
    new.pinned |= old.pinned;
    extend(&mut new.topics, &old.topics);
    // Moving from B to C does not make A acceptable again.
    if !stance(&new.text).chosen.is_empty() {
        let still_rejected: Vec<_> =
            old.rejects.iter().filter(|option| !mentions(&new.text, option)).cloned().collect();
        extend(&mut new.rejects, &still_rejected);
    }
    true
}

fn queue(plan: &mut Plan, saved: &mut Remembered, old: &Memory, problem: Problem) {
    if saved.neighbours.len() < MAX_QUEUED || problem == Problem::Replacement {
        plan.flag(problem, vec![saved.memory.id.clone(), old.id.clone()], None);
        saved.neighbours.push(old.clone());
    }
}

/// Takes from `old` its rejection of the options that `chooser` picks.
pub(super) fn lift_rejections(plan: &mut Plan, chooser: &Memory, old: &Memory) {
    let chosen = stance(&chooser.text).chosen;
    let is_chosen = |option: &String| chosen.iter().any(|name| same_option(name, option));
    if old.rejects.iter().any(is_chosen) {
        let why = format!("{} chose a rejected option again", chooser.id);
        plan.change(old, Change::Edited, Some(why)).rejects.retain(|option| !is_chosen(option));
    }
}
