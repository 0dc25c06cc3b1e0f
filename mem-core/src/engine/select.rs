//! Choosing what to inject at one prompt, with the reason for each choice.

use std::collections::{BTreeSet, HashSet};

use super::summarize::is_own_summary;
use super::{Engine, Remembered};
use crate::inject::Builder;
use crate::rank::{Ask, Gate};
use crate::stance::mentions;
use crate::store::{Filter, Key};
use crate::text::query_parts;
use crate::{Breakdown, Context, EmbedError, Error, Hit, Injection, Memory, MemoryId, Trust};

const HEADING: &str =
    "Saved notes that may bear on this prompt. Origins direct and auto are the user's own words.";
const SAVED: &str =
    "mem has just saved this from the prompt, so the remember tool is not needed for it:";
const NEIGHBOURS: &str = "These earlier notes are close to it and remain active:";
/// Candidates fetched beyond `top_k`, since the final score can reorder close ones.
const SLACK: usize = 12;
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
    /// What was saved from this prompt, of which the model is told.
    pub saved: &'a [Remembered],
}

impl<'a> Prompt<'a> {
    /// The first prompt of a context that has been told nothing.
    pub fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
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

/// Why a memory was injected, or was not.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Injected for its score.
    Relevant,
    /// Injected because the prompt names this option, which it rejects.
    Rejects(String),
    /// Injected because the prompt names this topic.
    InTopic(String),
    /// Injected because the prompt asks to go on, and it says where the last session stopped.
    Resumed,
    /// Its score is under the threshold.
    BelowThreshold,
    /// Another memory fits much better.
    FarFromBest,
    /// Enough others fit better.
    PastTopK,
    /// The context has it already.
    Seen,
    /// It is global, and a rule of this project overrides it.
    Overridden,
    /// The budget had no room for it.
    OverBudget,
}

impl Outcome {
    /// Whether the memory reached the model.
    pub fn is_injected(&self) -> bool {
        matches!(self, Self::Relevant | Self::Rejects(_) | Self::InTopic(_) | Self::Resumed)
    }
}

impl Engine {
    /// The few memories that bear on `prompt` and are new to its context.
    pub fn select(&self, cx: &Context, prompt: &Prompt<'_>) -> Result<Selection, Error> {
        let (filter, pool) = (Filter::new(cx.scopes()), self.settings.top_k.saturating_add(SLACK));
        let found = self.rank(cx, prompt.text, &[filter], pool, Ask::need)?;
        let gate =
            Gate::new(self.profile().filter(|_| found.embed_error.is_none()), &self.settings);
        let typed = query_parts(prompt.text).join("\n");
        let matches = |passing: bool| {
            let judged = found
                .hits
                .iter()
                .enumerate()
                .map(|(place, hit)| (hit, gate.refusal(&found.hits, place)));
            let wanted = judged.filter(move |(_, refusal)| refusal.is_none() == passing);
            wanted.map(|(hit, refusal)| (hit.memory.clone(), refusal.unwrap_or(Outcome::Relevant)))
        };
        let topics = self.named_topics(cx, &typed)?;
        let remark_tokens = if topics.is_empty() { 0 } else { REMARK_TOKENS };
        let claims = self
            .rejections(cx, &typed)?
            .into_iter()
            .chain(self.resumed(cx, prompt.text)?.map(|summary| (summary, Outcome::Resumed)))
            .chain(matches(true))
            .chain(topics.clone())
            .chain(matches(false));

        let overridden = self.overridden(&cx.scopes())?;
        let mut considered: Vec<Considered> = Vec::new();
        let mut builder = Builder::new(cx, HEADING, self.settings.max_tokens);
        let told = announce(&mut builder, prompt);
        builder.holding_back(remark_tokens, |builder| {
            let mut weighed = HashSet::new();
            for (memory, claim) in claims.filter(|(memory, _)| weighed.insert(memory.id.clone())) {
                let outcome = match claim {
                    refusal if !refusal.is_injected() => refusal,
                    _ if overridden.contains(&memory.id) => Outcome::Overridden,
                    _ if prompt.seen.contains(&memory.id) || told.contains(&memory.id) => {
                        Outcome::Seen
                    }
                    _ if is_own_summary(cx, &memory) => Outcome::Seen,
                    claim if builder.add(&memory) => claim,
                    _ => Outcome::OverBudget,
                };
                let hit: Option<&Hit> = found.hits.iter().find(|hit| hit.memory.id == memory.id);
                considered.push(Considered {
                    score: hit.map(|hit| hit.score),
                    breakdown: hit.map(|hit| hit.breakdown),
                    memory,
                    outcome,
                });
            }
        });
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
            threshold: gate.threshold,
            embed_error: found.embed_error,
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
        for topic in
            self.topics(&cx.scopes())?.into_iter().filter(|topic| names_topic(prompt, topic))
        {
            let members = self.store.lookup(&cx.scopes(), &[Key::topic(&topic)], MAX_FROM_TOPIC)?;
            claims.extend(
                members.into_iter().map(|memory| (memory, Outcome::InTopic(topic.clone()))),
            );
        }
        Ok(claims)
    }
}

/// Tells the model what was saved, after the other notes, and returns the ids that this covers.
fn announce(builder: &mut Builder<'_>, prompt: &Prompt<'_>) -> HashSet<MemoryId> {
    let mut told = HashSet::new();
    let saved: Vec<&Memory> = prompt.saved.iter().map(|saved| &saved.memory).collect();
    let neighbours = prompt
        .saved
        .iter()
        .flat_map(|saved| &saved.neighbours)
        .filter(|near| !prompt.seen.contains(&near.id));
    for (words, memories) in [(SAVED, saved), (NEIGHBOURS, neighbours.collect())] {
        if !memories.is_empty() && builder.remark(1, words, "") {
            for memory in memories.into_iter().filter(|memory| told.insert(memory.id.clone())) {
                builder.add_to(1, memory);
            }
        }
    }
    told
}

/// A topic called `testing` is not meant by every prompt with that word in it, so a name that is
/// one plain word needs a sign that the notes themselves are wanted.
fn names_topic(prompt: &str, topic: &str) -> bool {
    const SIGNS: &[&str] = &[
        "topic",
        "notes",
        "rules",
        "conventions",
        "guidelines",
        "runbook",
        "checklist",
        "follow",
        "following",
        "according to",
        "as per",
        "load",
        "主题",
        "话题",
        "笔记",
        "规则",
        "规范",
        "约定",
        "按",
        "根据",
        "遵循",
        "参考",
        "加载",
    ];
    if !mentions(prompt, topic) {
        return false;
    }
    let is_coined = topic.contains(['-', '_', '/', ' '])
        || topic.chars().filter(|c| !c.is_ascii()).count() >= 4;
    let lower = prompt.to_lowercase();
    let is_marked =
        ['#', '`', '"', '“', '「'].iter().any(|mark| lower.contains(&format!("{mark}{topic}")));
    is_coined
        || is_marked
        || lower.trim() == topic
        || SIGNS.iter().any(|sign| mentions(prompt, sign))
}
