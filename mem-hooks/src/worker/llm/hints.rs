//! The call that sees only memories: it gives them hints and forbidden calls, and names paraphrases.

use std::collections::HashSet;

use mem_core::store::{Filter, Page};
use mem_core::{Context, Memory, MemoryId, count_tokens};
use mem_store::Home;
use serde::Deserialize;
use serde_json::json;

use super::excerpt::{ends, section};
use super::review_output::Labels;
use crate::chat::ChatRequest;
use crate::worker::outbox::Unannounced;
use crate::worker::redaction::redacted;
use crate::worker::{Error, unless_refused};

const PROMPT: &str = include_str!("hints.txt");
/// The state's note of the memories that a model has read, whatever it made of them.
const NOTE: &str = "hinted:";
/// The answer is as long as the request, so both are kept to half a call.
const MAX_NEW: usize = 30;
const NEW_TOKENS: usize = 2_400;
const OTHER_TOKENS: usize = 1_600;
const MEMORY_BYTES: usize = 600;
/// So many memories that lack nothing are worth a call, for the paraphrases among them.
const MIN_COMPLETE: usize = 10;

/// The memories of one call.
pub(super) struct HintBatch {
    new: Vec<Memory>,
    /// Those that a new one may be a paraphrase of.
    others: Vec<Memory>,
}

#[derive(Deserialize)]
pub(super) struct Hints {
    memories: Vec<Hinted>,
    #[serde(default)]
    same: Vec<Vec<MemoryId>>,
}

#[derive(Deserialize)]
struct Hinted {
    id: MemoryId,
    #[serde(flatten)]
    labels: Labels,
}

impl HintBatch {
    /// The calls that the memories in sight of `cx` are waiting for, newest first.
    pub(super) fn all(home: &Home, cx: &Context) -> Result<Vec<Self>, Error> {
        let mut memories = home.engine.list(&Filter::new(cx.scopes()), Page::ALL)?;
        memories.retain(Memory::is_annotatable);
        let read: HashSet<String> =
            home.state.notes::<()>(NOTE)?.into_iter().map(|(id, ())| id).collect();
        let (old, new): (Vec<_>, Vec<_>) =
            memories.into_iter().partition(|memory| read.contains(memory.id.as_str()));
        if new.len() < MIN_COMPLETE && new.iter().all(|memory| lacks(memory).is_empty()) {
            return Ok(Vec::new());
        }
        let (mut batches, mut used) = (Vec::<Self>::new(), 0);
        for memory in new {
            let tokens = count_tokens(&line(home, &memory, &lacks(&memory))) + 1;
            used += tokens;
            match batches.last_mut().filter(|last| last.new.len() < MAX_NEW && used <= NEW_TOKENS) {
                Some(last) => last.new.push(memory),
                None => {
                    let before = batches.last().map_or(&[][..], |last| &last.new);
                    let others = before.iter().chain(&old).take(2 * MAX_NEW).cloned().collect();
                    batches.push(Self { new: vec![memory], others });
                    used = tokens;
                }
            }
        }
        Ok(batches)
    }

    pub(super) fn request(&self, home: &Home) -> ChatRequest {
        let new = self.new.iter().map(|memory| line(home, memory, &lacks(memory)));
        let others = self.others.iter().map(|memory| line(home, memory, &[]));
        let input = section("Memories:", new, NEW_TOKENS)
            + &section("Indexed before:", others, OTHER_TOKENS);
        ChatRequest { system: PROMPT, input: input.trim_start().to_owned() }
    }

    pub(super) fn keep(&self, home: &mut Home, cx: &Context, hints: Hints) -> Result<(), Error> {
        for Hinted { id, labels } in hints.memories {
            let Some(read) = self.new.iter().find(|memory| memory.id == id) else { continue };
            let (when, forbids) = labels.usable();
            unless_refused(home.engine.annotate(cx, read, &when, &forbids))?;
            if let Some(project) =
                cx.project.as_ref().filter(|_| read.lacks_forbids() && !forbids.is_empty())
            {
                Unannounced::Guarded.add(home, &project.id, &id)?;
            }
        }
        let shown = |id| self.new.iter().chain(&self.others).find(|memory| memory.id == id);
        for ids in hints.same {
            if let [one, other] = ids.into_iter().filter_map(shown).collect::<Vec<_>>()[..] {
                unless_refused(home.engine.merge_paraphrases(cx, [one, other]))?;
            }
        }
        for memory in &self.new {
            home.state.set_note(&format!("{NOTE}{}", memory.id), &())?;
        }
        Ok(())
    }
}

fn lacks(memory: &Memory) -> Vec<&'static str> {
    let fields = [("when", memory.when.is_empty()), ("forbids", memory.lacks_forbids())];
    fields.into_iter().filter_map(|(name, is_lacking)| is_lacking.then_some(name)).collect()
}

fn line(home: &Home, memory: &Memory, lacks: &[&str]) -> String {
    let text =
        memory.reason.iter().fold(memory.text.clone(), |text, reason| format!("{text} ({reason})"));
    let mut line = json!({"id": memory.id, "text": ends(&redacted(home, &text), MEMORY_BYTES)});
    if !lacks.is_empty() {
        line["lacks"] = json!(lacks);
    }
    line.to_string()
}
