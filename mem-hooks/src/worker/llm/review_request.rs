//! The request about one part of a session: its turns, and what is known that bears on them.

use std::collections::HashSet;

use jiff::Timestamp;
use mem_core::store::Page;
use mem_core::{Kind, Memory, Search, Trust, count_tokens};
use mem_store::Home;
use serde_json::json;

use super::conversation::Conversation;
use super::corrections;
use super::excerpt::{Excerpt, ends, excerpts, section};
use crate::chat::ChatRequest;
use crate::transcript::Turn;
use crate::worker::Error;
use crate::worker::redaction::redacted;

const PROMPT: &str = include_str!("review.txt");
/// The most tokens in a request. With its answer, a call stays under 8,000.
const MAX_TOKENS: usize = 6_500;
/// The tokens that each section beside the turns may take, and those of the headings.
const MEMORY_TOKENS: usize = 1_100;
const CORRECTION_TOKENS: usize = 300;
const SUMMARY_TOKENS: usize = 350;
const HEADING_TOKENS: usize = 60;
const MEMORY_BYTES: usize = 400;
/// How many memories are looked up for each message, and how many recent ones fill the rest.
const NEAREST: usize = 4;
const RECENT: usize = 40;

/// The parts of `session`, each of which takes one call.
pub(super) fn parts(session: &Conversation) -> Vec<Excerpt> {
    let beside =
        count_tokens(PROMPT) + MEMORY_TOKENS + CORRECTION_TOKENS + SUMMARY_TOKENS + HEADING_TOKENS;
    excerpts(session, MAX_TOKENS - beside)
}

/// About what the call for `part` will cost, with its answer.
pub(super) fn cost(part: &Excerpt) -> usize {
    count_tokens(PROMPT) + MEMORY_TOKENS + part.tokens + 2 * SUMMARY_TOKENS
}

/// The session has been reviewed `through` this time.
pub(super) fn request(
    home: &Home,
    session: &Conversation,
    part: &Excerpt,
    through: Timestamp,
) -> Result<ChatRequest, Error> {
    let (cx, turns) = (&session.cx, &session.turns[part.turns.clone()]);
    let known = known(home, session, turns)?.into_iter().map(|memory| {
        // The person may have added a pattern since it was saved.
        let text = ends(&redacted(home, &memory.text), MEMORY_BYTES);
        json!({"id": memory.id, "date": cx.date(memory.created_at), "text": text}).to_string()
    });
    let summary = home.engine.summary_of(cx.session.as_deref().unwrap_or_default())?;
    let summary = summary.filter(|_| through > cx.now).map(|summary| redacted(home, &summary.text));
    let summary = summary.iter().flat_map(|text| text.lines()).map(|line| json!(line).to_string());
    let corrections = corrections::recent(home, session)?;
    let input = [
        format!("Session of {}.\n", cx.date(turns[0].began)),
        section("Known memories:", known, MEMORY_TOKENS),
        section("Corrections in earlier sessions:", corrections, CORRECTION_TOKENS),
        section("Summary of its earlier turns:", summary, SUMMARY_TOKENS),
        format!("\nTurns:\n{}", part.text),
    ];
    Ok(ChatRequest { system: PROMPT, input: input.concat() })
}

/// The memories that the model might repeat or replace, the likeliest first.
fn known(home: &Home, session: &Conversation, turns: &[Turn]) -> Result<Vec<Memory>, Error> {
    let (engine, cx) = (&home.engine, &session.cx);
    let mut hits = Vec::new();
    for (_, words) in turns.iter().flat_map(Turn::said) {
        let mut search = Search::new(cx, words);
        search.limit = NEAREST;
        hits.extend(engine.recall(cx, &search)?.hits);
    }
    hits.sort_by(|one, other| other.score.total_cmp(&one.score));
    let mut known = engine.from_session(cx.session.as_deref().unwrap_or_default())?;
    known.extend(hits.into_iter().map(|hit| hit.memory));
    known.extend(engine.list(&Search::new(cx, "").filter, Page::first(RECENT))?);
    let mut met = HashSet::new();
    known.retain(|memory| {
        memory.is_active()
            && memory.kind != Kind::Summary
            && memory.trust != Trust::Doubtful
            && cx.scopes().contains(memory.scope.project_id())
            && met.insert(memory.id.clone())
    });
    Ok(known)
}
