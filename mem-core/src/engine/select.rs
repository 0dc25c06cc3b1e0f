//! Choosing what to inject at one prompt, with the reason for each choice.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

use super::summarize::is_own_summary;
use super::{Engine, Remembered};
use crate::inject::InjectionBuilder;
use crate::language::words::recall::WANTS_NOTES;
use crate::rank::{Cutoff, asks_about_past, discount_crowd, query_parts};
use crate::stance::mentions;
use crate::store::{Filter, Key};
use crate::summary::first_goes_on;
use crate::{
    Breakdown, Context, EmbedError, Embedding, Error, Injection, Kind, Memory, MemoryId, Outcome,
    Timestamp, Trust,
};

const HEADING: &str =
    "Saved notes that may bear on this prompt. Origins direct and auto are the user's own words.";
const SAVED: &str =
    "mem has just saved this from the prompt, so the remember tool is not needed for it:";
/// Candidates fetched beyond `top_k`, since some are barred and the final score can reorder close ones.
const SLACK: usize = 24;
/// A shorter text may be in a prompt by chance, as "use pnpm" is in "should I use pnpm?".
const MIN_ECHO_BYTES: usize = 40;
/// The most decisions that come back because a prompt names what they rejected.
const MAX_REJECTIONS: usize = 3;
/// More than any budget holds; past it, the count of what was left out is a lower bound.
const MAX_FROM_TOPIC: usize = 200;
/// Kept free to say what of a topic was left out.
const REMARK_TOKENS: usize = 60;

/// A prompt, with what is known about the context into which it goes.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Prompt<'a> {
    /// What the person typed.
    pub text: &'a str,
    /// The memories that the context has already.
    pub seen: HashSet<MemoryId>,
    /// The time from which the context holds all that was said and saved in its session, if it
    /// holds any of that.
    pub held_since: Option<Timestamp>,
    /// What was saved from this prompt, of which the model is told.
    pub saved: &'a [Remembered],
    /// Whether a history of sessions answers it. That tells a weak match from a good one far
    /// better than summaries do, so they are left out.
    #[doc(hidden)]
    pub goes_to_history: bool,
    /// Whether it asks to go on with one client's session, which [`Engine::hand_over`] brings in
    /// place of any other.
    #[doc(hidden)]
    pub names_session: bool,
}

impl<'a> Prompt<'a> {
    /// The first prompt of a context that has been told nothing.
    pub fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    /// Whether the context has `memory`: it was given it, took part in saving it, or reads it here.
    fn holds(&self, cx: &Context, memory: &Memory) -> bool {
        let is_from_here = cx.session.is_some()
            && memory.session_id == cx.session
            && self.held_since.is_some_and(|since| memory.created_at >= since);
        let is_quoted = (MIN_ECHO_BYTES..self.text.len() / 2).contains(&memory.text.len())
            && self.text.contains(&memory.text);
        self.seen.contains(&memory.id) || is_from_here || is_quoted || is_own_summary(cx, memory)
    }
}

/// What a prompt brings to the model, and what it nearly brought.
#[derive(Debug)]
#[non_exhaustive]
pub struct Selection {
    /// What to inject.
    pub injection: Injection,
    /// The memories that were weighed, in the order of their claims.
    pub considered: Vec<Considered>,
    /// The score that a memory needed.
    pub threshold: f32,
    /// Why keywords alone were used although there is a model.
    pub embed_error: Option<EmbedError>,
    /// The prompt's vector, if it was embedded whole.
    #[doc(hidden)]
    pub meaning: Option<Embedding>,
}

/// One memory that was weighed for a prompt.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Considered {
    /// The memory.
    pub memory: Memory,
    /// Its score, if it was among the best matches.
    pub score: Option<f32>,
    /// What that score is made of.
    pub breakdown: Option<Breakdown>,
    /// What became of it.
    pub outcome: Outcome,
}

impl Engine {
    /// The few memories that bear on `prompt` and are new to its context.
    pub fn select(&self, cx: &Context, prompt: &Prompt<'_>) -> Result<Selection, Error> {
        let (filter, pool) = (Filter::new(cx.scopes()), self.settings.top_k.saturating_add(SLACK));
        let mut found = self.rank(cx, prompt.text, &[filter], pool, |part| Some(part.boost()))?;
        discount_crowd(&mut found.hits, cx.now);
        let cutoff =
            Cutoff::new(self.profile().filter(|_| found.embed_error.is_none()), &self.settings);
        let typed = query_parts(prompt.text).join("\n");
        let overridden = self.overridden(&cx.scopes())?;
        // A session that has a past of its own goes on from that.
        let is_fresh =
            || self.summary_of(cx.session.as_deref().unwrap_or_default()).map(|own| own.is_none());
        let takes_up = first_goes_on(prompt.text) && is_fresh()?;
        let looks_back = LazyCell::new(|| {
            !prompt.goes_to_history && (takes_up || asks_about_past(&typed, cx.date(cx.now)))
        });
        let exclusion = |memory: &Memory| match memory {
            _ if overridden.contains(&memory.id) => Some(Outcome::Overridden),
            _ if memory.trust == Trust::Doubtful && !memory.is_background() => {
                Some(Outcome::Doubtful)
            }
            _ if memory.is_obvious() => Some(Outcome::Obvious),
            _ => memory.is_over(cx.now).then_some(Outcome::Over),
        };
        let verdicts = cutoff.judge(&found.hits, |memory| {
            let is_unasked =
                || memory.kind == Kind::Summary && (prompt.names_session || !*looks_back);
            exclusion(memory).or_else(|| is_unasked().then_some(Outcome::NotAsked))
        });
        let matches = found.hits.iter().map(|hit| hit.memory.clone()).zip(verdicts);
        let (passing, refused): (Vec<_>, Vec<_>) = matches.partition(|(_, it)| it.is_injected());
        let topics = self.named_topics(cx, &typed)?;
        let remark_tokens = if topics.is_empty() { 0 } else { REMARK_TOKENS };
        let mut claims = self.rejections(cx, &typed)?;
        if !prompt.names_session
            && let Some(summary) = self.resumed(cx, prompt.text)?
            && is_fresh()?
        {
            claims.push((summary, Outcome::Resumed));
        }
        claims.extend(passing.into_iter().chain(topics.clone()));

        let saved = prompt.saved.iter().map(|saved| &saved.memory);
        let rivals = self.rivals(cx, claims.iter().map(|(memory, _)| memory).chain(saved))?;
        let mut builder =
            InjectionBuilder::new(cx, HEADING, self.settings.max_tokens, rivals.clone());
        announce(&mut builder, prompt);
        let told = builder.ids().to_vec();
        let is_held = |memory: &Memory| told.contains(&memory.id) || prompt.holds(cx, memory);
        let mut outcomes = Vec::new();
        builder.holding_back(remark_tokens, |builder| {
            for (memory, claim) in claims {
                let others = rivals.of(&memory);
                let outcome = exclusion(&memory).unwrap_or_else(|| match claim {
                    _ if is_held(&memory) && others.iter().all(|it| is_held(it)) => Outcome::Seen,
                    claim if builder.add(&memory) => claim,
                    _ => Outcome::OverBudget,
                });
                let others = others.into_iter().filter(|_| outcome.is_injected());
                let others = Vec::from_iter(others.map(|other| (other.clone(), Outcome::Rival)));
                outcomes.extend([(memory, outcome)].into_iter().chain(others));
            }
        });
        // A memory that came in as a rival may have been refused for itself.
        outcomes.sort_by_key(|(_, outcome)| !outcome.is_injected());
        let (mut considered, mut weighed) = (Vec::new(), HashSet::new());
        for (memory, outcome) in outcomes.into_iter().chain(refused) {
            if weighed.insert(memory.id.clone()) {
                let hit = found.hits.iter().find(|hit| hit.memory.id == memory.id);
                let (score, breakdown) = hit.map(|hit| (hit.score, hit.breakdown)).unzip();
                considered.push(Considered { memory, score, breakdown, outcome });
            }
        }
        let is_in_topic = |id: &MemoryId| topics.iter().any(|(memory, _)| memory.id == *id);
        let left_out = considered
            .iter()
            .filter(|one| one.outcome == Outcome::OverBudget && is_in_topic(&one.memory.id))
            .count();
        if left_out > 0 {
            let at_least = if topics.len() >= MAX_FROM_TOPIC { "At least " } else { "" };
            builder.remark(0, &format!("{at_least}{left_out} more on this topic were left out for space; the recall tool lists a topic whole."), "");
        }
        Ok(Selection {
            injection: builder.finish(),
            considered,
            threshold: cutoff.threshold,
            embed_error: found.embed_error,
            meaning: found.meaning,
        })
    }

    /// The decisions against an option that the prompt brings up.
    fn rejections(&self, cx: &Context, prompt: &str) -> Result<Vec<(Memory, Outcome)>, Error> {
        let keys: BTreeSet<Key> = Key::rejecting_any(prompt).collect();
        let rejecting =
            self.store.lookup(&cx.scopes(), &Vec::from_iter(keys), 8 * MAX_REJECTIONS)?;
        let claims = rejecting
            .into_iter()
            .filter(|memory| memory.trust != Trust::Doubtful)
            .filter_map(|memory| {
                let option = memory.rejects.iter().find(|option| mentions(prompt, option))?.clone();
                Some((memory, Outcome::Rejects(option)))
            });
        Ok(claims.take(MAX_REJECTIONS).collect())
    }

    /// The memories of each topic that the prompt names.
    fn named_topics(&self, cx: &Context, prompt: &str) -> Result<Vec<(Memory, Outcome)>, Error> {
        let mut claims = Vec::new();
        let mut topics = self.topics(&cx.scopes())?;
        topics.retain(|topic| names_topic(prompt, topic));
        for topic in topics {
            for memory in self.store.lookup(&cx.scopes(), &[Key::topic(&topic)], MAX_FROM_TOPIC)? {
                claims.push((memory, Outcome::InTopic(topic.clone())));
            }
        }
        Ok(claims)
    }
}

/// Tells the model what was saved, after the other notes. Each comes with what it may contradict.
fn announce(builder: &mut InjectionBuilder<'_>, prompt: &Prompt<'_>) {
    if !prompt.saved.is_empty() && builder.remark(1, SAVED, "") {
        for saved in prompt.saved {
            builder.add_to(1, &saved.memory);
        }
    }
}

/// A topic called `testing` is not meant by every prompt with that word in it, so a name that is
/// one plain word needs a sign that the notes themselves are wanted.
fn names_topic(prompt: &str, topic: &str) -> bool {
    if !mentions(prompt, topic) {
        return false;
    }
    let is_coined = topic.contains(['-', '_', '/', ' '])
        || topic.chars().filter(|c| !c.is_ascii()).count() >= 4;
    let lower = prompt.to_lowercase();
    let is_marked =
        ['#', '`', '"', '“', '「'].iter().any(|mark| lower.contains(&format!("{mark}{topic}")));
    is_coined || is_marked || lower.trim() == topic || WANTS_NOTES.found_in(prompt)
}
