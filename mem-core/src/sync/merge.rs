//! How two machines' versions of one memory become one. Ancestry decides which is newer, and the
//! outcome is the same whichever machine merges.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Lineage;
use crate::store::revision_of;
use crate::{Change, Kind, Memory, Origin, Past, Status, Trust};

/// What takes the place of our version.
#[derive(Debug, PartialEq)]
pub(crate) struct Merged {
    pub(crate) memory: Memory,
    /// The versions that our history lacks.
    pub(crate) pasts: Vec<Past>,
    /// The other wording, if both sides changed it.
    pub(crate) fork: Option<Memory>,
}

/// `None` if ours has all that theirs has.
pub(crate) fn merge(mut ours: Lineage, mut theirs: Lineage) -> Option<Merged> {
    let stored = ours.memory.clone();
    ours.level(&mut theirs);
    let merged = merge_levelled(&ours, theirs);
    let is_refilled = !ours.memory.is_copy_of(&stored);
    merged.or(is_refilled.then_some(Merged { memory: ours.memory, pasts: Vec::new(), fork: None }))
}

fn merge_levelled(ours: &Lineage, mut theirs: Lineage) -> Option<Merged> {
    let known = ours.versions().find(|version| version.revision == theirs.memory.revision);
    if let Some(known) =
        known.filter(|known| !known.is_blank() && !known.reads_like(&theirs.memory))
    {
        theirs.history.push(ended(known, Change::Edited, "by hand in the remote", &theirs.memory));
        if !theirs.memory.may_have_quote_of(known) {
            theirs.memory.quote = None;
        }
        theirs.memory.parents = vec![known.revision.clone()];
        theirs.memory.revision = revision_of(&theirs.memory);
    }
    if ours.memory.revision == theirs.memory.revision {
        // Two machines made the same change, and the dates are those of the first to send it.
        let differs = !ours.memory.is_copy_of(&theirs.memory);
        return differs.then(|| Merged { memory: theirs.memory, pasts: Vec::new(), fork: None });
    }
    if ours.ancestry().contains(&theirs.memory.revision) {
        return None;
    }
    let (memory, fork, replaced) = if theirs.ancestry().contains(&ours.memory.revision) {
        (theirs.memory, None, Vec::new())
    } else {
        let mut sides = [&ours.memory, &theirs.memory];
        sides.sort_by_key(|side| precedence(side));
        let [second, first] = sides;
        let (memory, fork) = combine(ours.base(&theirs), first, second);
        // A wording that moves to a fork stays out of this history, so that erasing the fork ends it.
        let kept = sides.into_iter().skip(usize::from(fork.is_some()));
        let why = "it was changed on two machines";
        let replaced = kept.map(|side| ended(side, Change::Merged, why, &memory)).collect();
        (memory, fork, replaced)
    };
    let mut met: HashSet<_> =
        ours.history.iter().map(|past| past.memory.revision.clone()).collect();
    let mut pasts = [theirs.history, replaced].concat();
    pasts.retain(|past| met.insert(past.memory.revision.clone()));
    Some(Merged { memory, pasts, fork })
}

fn ended(version: &Memory, change: Change, why: &str, next: &Memory) -> Past {
    Past { change, why: Some(why.to_owned()), at: next.updated_at, memory: version.clone() }
}

/// Decides only which side has its way where both changed one thing. Of two summaries of one
/// moment, the shorter has lost a quotation of something erased.
fn precedence(side: &Memory) -> impl Ord + use<> {
    let is_confirmed = side.trust == Trust::Confirmed;
    (is_confirmed, side.updated_at, Reverse(side.text.len()), side.revision.clone())
}

/// Takes each field from the side that changed it, and from `first` where both did.
fn combine(base: Option<&Memory>, first: &Memory, second: &Memory) -> (Memory, Option<Memory>) {
    let sides = Sides { base, first, second };
    let clashes = sides.clash(|side| &side.text) || sides.clash(|side| &side.reason);
    let mut memory = Memory {
        kind: sides.pick(|side| &side.kind),
        scope: sides.pick(|side| &side.scope),
        topics: sides.list(|side| &side.topics),
        when: sides.list(|side| &side.when),
        forbids: sides.list(|side| &side.forbids),
        source: sides.optional(|side| &side.source),
        expires_at: sides.optional(|side| &side.expires_at),
        status: sides.pick(|side| &side.status),
        replaces: sides.list(|side| &side.replaces),
        overrides: sides.list(|side| &side.overrides),
        pinned: sides.pick(|side| &side.pinned),
        repeats: first.repeats.max(second.repeats),
        created_at: first.created_at.min(second.created_at),
        updated_at: first.updated_at.max(second.updated_at),
        parents: vec![first.revision.clone(), second.revision.clone()],
        ..first.clone()
    };
    if !clashes {
        memory.text = sides.pick(|side| &side.text);
        memory.reason = sides.pick(|side| &side.reason);
        memory.files = sides.list(|side| &side.files);
        memory.rejects = sides.list(|side| &side.rejects);
        memory.origin = sides.pick(|side| &side.origin);
        memory.confidence = sides.pick(|side| &side.confidence);
        memory.trust = sides.pick(|side| &side.trust);
        memory.author = sides.pick(|side| &side.author);
    }
    // A quote means what the confidence beside it says, and backs only what it was checked against.
    let quote = sides.optional(|side| &side.quote);
    let quoted = [first, second]
        .into_iter()
        .find(|side| quote.is_some() && side.quote == quote && memory.may_have_quote_of(side));
    memory.quote = quoted.and(quote);
    if let Some(side) = quoted {
        memory.confidence = side.confidence;
        (memory.session_id, memory.turn) = (side.session_id.clone(), side.turn);
    }
    // Whoever retired it had not read the new words, or heard that it took another's place or was
    // given more time.
    let is_renewed = |side: &Memory| {
        let differs = |base: &Memory| {
            base.text != side.text
                || base
                    .expires_at
                    .is_some_and(|end| side.expires_at.is_none_or(|later| later > end))
                || side.replaces.iter().any(|id| !base.replaces.contains(id))
        };
        side.is_active() && !is_mems_own(side) && base.is_some_and(differs)
    };
    if is_renewed(first) || is_renewed(second) {
        memory.status = Status::Active;
    }
    // Nor had whoever accepted a teammate's.
    let vouches = |side: &Memory| side.has_authority() && side.is_worded_like(&memory);
    if memory.author.is_some() && !vouches(first) && !vouches(second) {
        (memory.origin, memory.trust) = (Origin::Import, memory.trust.max(Trust::Likely));
    }
    let fork = (clashes && !is_mems_own(second)).then(|| second.forked());
    // A merge that leaves the history may be the only one to name a version that left it before.
    if fork.is_some() && second.parents.len() > 1 {
        memory.parents.extend_from_slice(&second.parents);
    }
    memory.revision = revision_of(&memory);
    (memory, fork)
}

/// Whether mem wrote it and keeps rewriting it, so that an older wording is worth nobody's review.
fn is_mems_own(memory: &Memory) -> bool {
    (memory.kind == Kind::Summary || memory.origin == Origin::File)
        && memory.trust != Trust::Confirmed
}

struct Sides<'a> {
    base: Option<&'a Memory>,
    first: &'a Memory,
    second: &'a Memory,
}

impl Sides<'_> {
    fn pick<T: PartialEq + Clone>(&self, field: impl Fn(&Memory) -> &T) -> T {
        let is_unchanged = self.base.map(&field) == Some(field(self.first));
        field(if is_unchanged { self.second } else { self.first }).clone()
    }

    /// With no common version, a side that lacks a value has not removed it.
    fn optional<T: PartialEq + Clone>(&self, field: impl Fn(&Memory) -> &Option<T>) -> Option<T> {
        self.pick(&field).or_else(|| field(self.second).clone().filter(|_| self.base.is_none()))
    }

    fn clash<T: PartialEq>(&self, field: impl Fn(&Memory) -> &T) -> bool {
        let values = [field(self.first), field(self.second)];
        values[0] != values[1] && self.base.is_none_or(|base| !values.contains(&field(base)))
    }

    /// The entries of either side, less those that one of them removed.
    fn list<T: PartialEq + Clone>(&self, field: impl Fn(&Memory) -> &Vec<T>) -> Vec<T> {
        let (first, second) = (field(self.first), field(self.second));
        let is_new = |entry: &T| self.base.is_none_or(|base| !field(base).contains(entry));
        let kept = first.iter().filter(|entry| second.contains(entry) || is_new(entry));
        let added = second.iter().filter(|entry| !first.contains(entry) && is_new(entry));
        kept.chain(added).take(crate::memory::write_gate::MAX_ENTRIES).cloned().collect()
    }
}
