//! The stored memories that are closest to a new statement, and what they say about its place.

use super::Engine;
use super::reconcile::Incoming;
use crate::language::Keywords;
use crate::memory::files::{bound_apart, confining_folders, is_inside, is_narrower};
use crate::relation::{ALL_BUT_EQUAL, Relation, relate};
use crate::stance::{mentions, same_option, stance};
use crate::store::{Candidate, Filter, Key};
use crate::{Error, Kind, Memory, Origin, Scopes, Status, Trust, Verdict};

/// How many of the closest memories are compared with a new statement.
const CLOSEST: usize = 8;
/// How many more are compared because they choose or reject one of its options.
const SAME_OPTION: usize = 16;
/// A memory this close that has a topic gives it to the new one; two that agree may be less close.
const TOPIC_COSINE: f32 = 0.85;
const SHARED_TOPIC_COSINE: f32 = 0.75;
/// A capture this close to one that the person discarded stays doubtful.
const DISCARDED_COSINE: f32 = 0.88;
/// A longer text makes several claims, in either language.
const ONE_CLAIM_BYTES: usize = 90;

pub(super) struct Neighbour {
    pub(super) memory: Memory,
    pub(super) cosine: Option<f32>,
    /// Whether it counts as the later of the two.
    pub(super) has_last_word: bool,
    /// Whether it holds in one part of the project, and the new one in all of it.
    pub(super) is_narrower: bool,
    /// What the later of the two does to the earlier.
    pub(super) relation: Relation,
}

impl Engine {
    /// The active memories that `incoming` may repeat, replace or override, closest first.
    pub(super) fn neighbours(&self, incoming: &Incoming) -> Result<Vec<Neighbour>, Error> {
        let new = &incoming.memory;
        let scopes = match new.scope.project_id() {
            Some(id) => Scopes::Only(vec![Some(id.clone()), None]),
            None => self.store.own_scopes()?,
        };
        let mut found = self.closest(incoming, &Filter::new(scopes.clone()))?;
        let chosen = stance(&new.text).chosen;
        let rejecting = chosen.iter().flat_map(|option| Key::rejecting(option));
        let options: Vec<Key> =
            new.rejects.iter().flat_map(|option| Key::choosing(option)).chain(rejecting).collect();
        for memory in self.store.lookup(&scopes, &options, SAME_OPTION)? {
            if found.iter().all(|near| near.memory.id != memory.id) {
                found.push(Candidate::new(memory, None, 0.0));
            }
        }
        let comparable = found.into_iter().filter(|near| {
            near.memory.kind != Kind::Summary && overlap_in_folders(new, &near.memory)
        });
        let neighbours = comparable.map(|Candidate { memory, cosine, .. }| {
            let cosine = cosine.filter(|_| self.vectorizer.is_tuned());
            // A project's rule has the last word over a global one, whichever was said first.
            let order = |memory: &Memory| (!memory.scope.is_global(), memory.created_at);
            let has_last_word = order(&memory) > order(new);
            let (earlier, later) = if has_last_word { (new, &memory) } else { (&memory, new) };
            let is_narrower = is_narrower(&memory, new);
            let relation = match relate(&earlier.text, &later.text, cosine) {
                _ if are_siblings(&memory, new) => Relation::Unrelated,
                Relation::Rewords | Relation::Unrelated if turns_down(later, earlier) => {
                    Relation::Conflicts
                }
                Relation::Conflicts if only_share_a_subject(&memory, new, cosine) => {
                    Relation::Unrelated
                }
                // The earlier one holds again when the later has ended.
                Relation::Replaces(_)
                    if later.expires_at.is_some() && earlier.expires_at.is_none() =>
                {
                    Relation::Conflicts
                }
                // The texts alone do not show that one of the two is confined.
                Relation::Repeats | Relation::Replaces(_)
                    if is_narrower && bound_apart(&memory).next().is_some() =>
                {
                    Relation::Conflicts
                }
                relation => relation,
            };
            Neighbour { memory, cosine, has_last_word, is_narrower, relation }
        });
        Ok(neighbours.collect())
    }

    /// Gives a new memory the topic to which it clearly belongs, and the doubt that its like earned.
    pub(super) fn assign_topic_and_trust(
        &self,
        new: &mut Memory,
        incoming: &Incoming,
        neighbours: &[Neighbour],
    ) -> Result<(), Error> {
        if new.topics.is_empty() && new.kind != Kind::Summary {
            let topics = self.topics(&Scopes::of(&new.scope))?;
            let named = topics.into_iter().find(|topic| mentions(&new.text, topic));
            new.topics.extend(named.or_else(|| shared_topic(new, neighbours)));
        }
        if new.origin == Origin::Auto
            && new.replaces.is_empty()
            && self.resembles_discarded(incoming)?
        {
            new.trust = Trust::Doubtful;
        }
        Ok(())
    }

    fn resembles_discarded(&self, incoming: &Incoming) -> Result<bool, Error> {
        let flags =
            self.store.flags()?.into_iter().filter(|flag| flag.verdict == Some(Verdict::Discarded));
        let discarded: Vec<_> =
            flags.filter(|flag| flag.ids.len() == 1).flat_map(|flag| flag.ids).collect();
        if discarded.is_empty() {
            return Ok(false);
        }
        let new = &incoming.memory;
        let closest = self.closest(incoming, &Filter::with_retired(Scopes::of(&new.scope)))?;
        Ok(closest.iter().any(|Candidate { memory, cosine, .. }| {
            let is_alike = memory.fingerprint() == new.fingerprint()
                || (self.vectorizer.is_tuned()
                    && cosine.is_some_and(|cosine| cosine >= DISCARDED_COSINE));
            is_alike && memory.status == Status::Archived && discarded.contains(&memory.id)
        }))
    }

    fn closest(&self, incoming: &Incoming, filter: &Filter) -> Result<Vec<Candidate>, Error> {
        let meaning = incoming.vectors.as_ref().and_then(|vectors| vectors.passages.first());
        let mut found =
            self.candidates(&Keywords::of(&incoming.memory.text), meaning, filter, CLOSEST)?;
        let estimate = |near: &Candidate| Candidate::estimate(near.cosine, near.lexical);
        found.sort_by(|a, b| estimate(b).total_cmp(&estimate(a)));
        Ok(found)
    }
}

/// Rules for different parts of a monorepo, or for one part and the whole, can both be true. A fact
/// that names a folder is about it, and may be about another one tomorrow.
fn overlap_in_folders(new: &Memory, old: &Memory) -> bool {
    let names_folders =
        |memory: &Memory| !memory.files.is_empty() && bound_apart(memory).next().is_none();
    let (ours, theirs) = (confining_folders(new), confining_folders(old));
    ours.is_empty()
        || ours.iter().any(|folder| theirs.iter().any(|other| is_inside(other, folder)))
        || (old.kind == Kind::Fact && names_folders(old) && names_folders(new))
}

/// The rules of one message were meant to hold together.
fn are_siblings(one: &Memory, other: &Memory) -> bool {
    let said = |memory: &Memory| (memory.origin, memory.created_at);
    one.origin <= Origin::Auto
        && one.session_id.is_some()
        && one.session_id == other.session_id
        && said(one) == said(other)
}

/// A model's fuller notes on one subject all resemble each other: 108 real ones made 36 such pairs,
/// hardly any of them at odds. Where one is, its writer can name it in `replaces`.
fn only_share_a_subject(one: &Memory, other: &Memory, cosine: Option<f32>) -> bool {
    [one, other].iter().all(|memory| memory.origin == Origin::Agent)
        && one.text.len().max(other.text.len()) > ONE_CLAIM_BYTES
        && cosine.is_none_or(|cosine| cosine < ALL_BUT_EQUAL)
}

/// Whether `later` was saved with a rejection of what `earlier` chose, which its text need not show.
fn turns_down(later: &Memory, earlier: &Memory) -> bool {
    let unsaid: Vec<_> =
        later.rejects.iter().filter(|option| !mentions(&later.text, option)).collect();
    let is_turned_down = |name: &String| unsaid.iter().any(|option| same_option(option, name));
    !unsaid.is_empty() && stance(&earlier.text).chosen.iter().any(is_turned_down)
}

fn shared_topic(new: &Memory, neighbours: &[Neighbour]) -> Option<String> {
    let mut close =
        neighbours.iter().filter(|near| near.memory.scope.project_id() == new.scope.project_id());
    let (first, second) = (close.next()?, close.next());
    let is_within =
        |near: &Neighbour, least: f32| near.cosine.is_some_and(|cosine| cosine >= least);
    let is_seconded = |topic: &String| {
        second.is_some_and(|near| {
            is_within(near, SHARED_TOPIC_COSINE) && near.memory.topics.contains(topic)
        })
    };
    let mut topics = first.memory.topics.iter();
    topics.find(|topic| is_within(first, TOPIC_COSINE) || is_seconded(topic)).cloned()
}
