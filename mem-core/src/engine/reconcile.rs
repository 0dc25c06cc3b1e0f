//! What a new statement does to the memories around it: repeat, replace, override or merely resemble.

use super::neighbours::Neighbour;
use super::{Engine, Remembered, WritePlan};
use crate::memory::files::{bound_apart, confining_folders, is_narrower};
use crate::memory::write_gate::{MAX_ENTRIES, extend};
use crate::relation::{Relation, repeats};
use crate::stance::{mentions, same_option, stance};
use crate::store::Vectors;
use crate::{Change, Error, Kind, Memory, MemoryId, Origin, Problem, Status, Trust};

/// How many memories that differ only in case are looked through.
pub(super) const MAX_TWINS: usize = 8;
/// The most pairs that one statement adds to the review queue.
const MAX_QUEUED: usize = 2;

/// A validated statement with what is known about it.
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
        plan: &mut WritePlan,
        incoming: &Incoming,
        id: MemoryId,
    ) -> Result<Remembered, Error> {
        let new = &incoming.memory;
        let twins = self.twins(new, MAX_TWINS)?;
        let twin = twins.iter().find(|twin| repeats(&twin.text, &new.text)).cloned();
        // A repeat has met its neighbours before, unless the person only now stands behind it.
        let is_settled = |twin: &Memory| twin.has_authority() || new.origin > Origin::Auto;
        let mut neighbours = if twin.as_ref().is_some_and(is_settled) || new.kind == Kind::Summary {
            Vec::new()
        } else {
            self.neighbours(incoming)?
        };
        neighbours.retain(|near| !incoming.replaces.contains(&near.memory.id));
        let repeated = neighbours
            .iter()
            .find(|near| near.relation == Relation::Repeats && share_scope(new, &near.memory));
        let existing = twin.or_else(|| repeated.map(|near| near.memory.clone()));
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
        if existing.as_ref().is_none_or(|old| !old.has_authority() && saved.memory.has_authority())
        {
            // What it replaces comes first, so that whatever replaces it in turn inherits from both.
            let (later, earlier): (Vec<_>, Vec<_>) =
                neighbours.iter().partition(|near| near.has_last_word);
            for near in earlier.into_iter().chain(later) {
                apply_relation(plan, &mut saved, near);
            }
        }
        match existing {
            Some(old) => *plan.change(&old, Change::Repeated, None) = saved.memory.clone(),
            None => {
                self.assign_topic_and_trust(&mut saved.memory, incoming, &neighbours)?;
                plan.create(saved.memory.clone(), incoming.vectors.clone());
                if !twins.is_empty() {
                    plan.allow_twin(&saved.memory.id);
                }
            }
        }
        Ok(saved)
    }
}

fn share_scope(one: &Memory, other: &Memory) -> bool {
    one.scope.project_id() == other.scope.project_id()
}

/// Whether the person's own words should stand in for what a model or a file said.
fn outranks(new: &Memory, old: &Memory) -> bool {
    new.origin <= Origin::Auto && old.origin > Origin::Auto && !old.has_authority()
}

/// Whether `writer` may change or retire `old` with no further word from the person.
fn may_change(writer: &Memory, old: &Memory) -> bool {
    // A teammate's words, an imported rule, a doubtful capture and a note that the person asked a
    // model for pause nothing, but are no more a model's to retire.
    let is_a_persons = old.has_authority()
        || old.origin <= Origin::Auto
        || old.quote.is_some()
        || (old.origin == Origin::Import && !old.is_background());
    writer.has_authority()
        || !is_a_persons
        || (writer.origin <= Origin::Auto && old.trust != Trust::Confirmed)
}

/// Whether `heir` may take over what `old` rejects or is bound to. Otherwise a model could get the
/// person's authority for a rejection that they never saw.
fn may_inherit(heir: &Memory, old: &Memory) -> bool {
    old.has_authority() || !heir.has_authority()
}

/// Adds to `old` what saying it again adds.
fn strengthen(old: &mut Memory, incoming: &Incoming) {
    let new = &incoming.memory;
    let is_news = !incoming.captured || new.created_at > old.updated_at;
    if outranks(new, old) && (is_news || new.origin == Origin::Direct) {
        // The person vouches for the words, not for what was filed with them.
        old.rejects.clear();
        old.forbids.clear();
        old.expires_at = None;
    }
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
        if new.expires_at.is_some() || old.is_over(new.created_at) {
            old.expires_at = new.expires_at;
        }
        merge_labels(old, new);
    }
}

/// Gives `keeper` the topics, hints, files, rejected options and forbidden calls of `other`.
pub(super) fn merge_labels(keeper: &mut Memory, other: &Memory) {
    extend(&mut keeper.topics, &other.topics);
    extend(&mut keeper.when, &other.when);
    // A folder would confine a rejection that has held in the whole project.
    if keeper.rejects.is_empty() || !keeper.files.is_empty() || confining_folders(other).is_empty()
    {
        extend(&mut keeper.files, &other.files);
    }
    extend(&mut keeper.rejects, &other.rejects);
    if may_inherit(keeper, other) {
        // Case counts in a call, as `-d` is not `-D`.
        let calls = other.forbids.iter().filter(|call| !keeper.forbids.contains(call));
        let calls: Vec<_> = calls.take(MAX_ENTRIES.saturating_sub(keeper.forbids.len())).collect();
        keeper.forbids.extend(calls.into_iter().cloned());
    }
}

/// Settles what the saved memory and one neighbour do to each other.
fn apply_relation(plan: &mut WritePlan, saved: &mut Remembered, near: &Neighbour) {
    let (new, old) = (saved.memory.clone(), &near.memory);
    // What mem read off a file follows that file, so the person is not asked about it.
    let is_arguable = share_scope(&new, old) && old.origin != Origin::File && new.is_active();
    match &near.relation {
        _ if old.id == new.id => {}
        Relation::Replaces(evidence) if !near.has_last_word => {
            replace(plan, saved, old, &new, &evidence.to_string());
        }
        Relation::Replaces(evidence) if may_change(old, &new) => {
            let why = format!("takes the place of {}: {evidence}", new.id);
            if inherit(plan.change(old, Change::Edited, Some(&why)), &new) {
                saved.memory.status = Status::Superseded;
            }
        }
        relation => {
            if is_arguable && !old.is_background() && *relation != Relation::Unrelated {
                let problem = match relation {
                    Relation::Repeats | Relation::Rewords => Problem::Duplicate,
                    _ => Problem::Conflict,
                };
                queue(plan, saved, old, problem);
            }
            let has_the_say = new.has_authority() && !near.has_last_word && !near.is_narrower;
            if has_the_say && share_scope(&new, old) {
                lift_rejections(plan, &new, old);
            }
        }
    }
}

/// Retires `old` if `writer` may; otherwise both stay, and the person is asked.
fn replace(plan: &mut WritePlan, saved: &mut Remembered, old: &Memory, writer: &Memory, why: &str) {
    if !may_change(writer, old) {
        if !saved.repeated && old.trust != Trust::Doubtful {
            saved.memory.trust = Trust::Doubtful;
        }
        let problem =
            if writer.origin == Origin::Agent { Problem::Replacement } else { Problem::Conflict };
        queue(plan, saved, old, problem);
    } else if take_place_of(plan, &mut saved.memory, old, why) {
        saved.replaced.push(old.clone());
    }
}

/// Puts `new` in the place of the stored `old`, and returns whether that retired it.
pub(super) fn take_place_of(
    plan: &mut WritePlan,
    new: &mut Memory,
    old: &Memory,
    why: &str,
) -> bool {
    let retires = inherit(new, old);
    if retires {
        plan.supersede(old, &new.id, why);
    }
    retires
}

/// Gives `new` what it inherits from `old`, and returns whether `old` is to retire. A global rule
/// only gives way inside the project.
fn inherit(new: &mut Memory, old: &Memory) -> bool {
    if new.origin == Origin::Auto {
        // Whatever clearly changes a memory was meant to last as long.
        new.trust = new.trust.min(old.trust.max(Trust::Likely));
    }
    if old.scope.is_global() && !new.scope.is_global() {
        link(&mut new.overrides, &old.id);
        return false;
    }
    link(&mut new.replaces, &old.id);
    old.overrides.iter().for_each(|id| link(&mut new.overrides, id));
    new.pinned |= old.pinned;
    extend(&mut new.topics, &old.topics);
    if may_inherit(new, old) {
        if new.files.is_empty() && share_scope(new, old) {
            new.files.extend(bound_apart(old).cloned());
        }
        // Moving from B to C does not make A acceptable again.
        if !stance(&new.text).chosen.is_empty() && !is_narrower(old, new) {
            let unnamed = old.rejects.iter().filter(|option| !mentions(&new.text, option));
            let still_rejected: Vec<_> = unnamed.cloned().collect();
            extend(&mut new.rejects, &still_rejected);
        }
    }
    true
}

fn link(ids: &mut Vec<MemoryId>, id: &MemoryId) {
    if !ids.contains(id) {
        ids.push(id.clone());
    }
}

fn queue(plan: &mut WritePlan, saved: &mut Remembered, old: &Memory, problem: Problem) {
    if saved.neighbours.len() < MAX_QUEUED || problem == Problem::Replacement {
        plan.flag(problem, vec![saved.memory.id.clone(), old.id.clone()], None);
        saved.neighbours.push(old.clone());
    }
}

/// Takes from `old` its rejection of the options that `chooser` picks.
pub(super) fn lift_rejections(plan: &mut WritePlan, chooser: &Memory, old: &Memory) {
    let chosen = stance(&chooser.text).chosen;
    let is_chosen = |option: &String| chosen.iter().any(|name| same_option(name, option));
    if old.rejects.iter().any(is_chosen) {
        let why = format!("{} chose a rejected option again", chooser.id);
        plan.change(old, Change::Edited, Some(&why)).rejects.retain(|option| !is_chosen(option));
    }
}
