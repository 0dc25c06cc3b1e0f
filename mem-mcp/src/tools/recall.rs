//! `recall`: the best matches for a query, or every memory that meets the other arguments.

use std::num::NonZeroUsize;

use mem_core::store::{Filter, Page};
use mem_core::{Memory, Search};

use super::arguments::{Arguments, wrong};
use crate::error::Failure;
use crate::notes::Notes;
use crate::visit::Visit;

/// More than an answer has room for.
const MAX_MEMORIES: usize = 400;

pub(super) fn call(visit: &mut Visit<'_>, mut arguments: Arguments) -> Result<String, Failure> {
    let query = arguments.optional::<String>("query")?;
    let mut filter = Filter::new(visit.cx.scopes());
    filter.topic = arguments.optional("topic")?;
    filter.file = arguments.optional::<String>("file")?.map(|file| visit.relative(&file));
    filter.kind = arguments.optional("kind")?;
    let since = arguments.optional::<String>("since")?;
    filter.since = since.map(|since| visit.cx.parse_since(&since)).transpose()?;
    let limit = arguments.optional::<NonZeroUsize>("limit")?;
    let limit = limit.map(|limit| limit.get().min(MAX_MEMORIES));
    filter.retired = arguments.optional("history")?.unwrap_or_default();
    arguments.finish()?;
    match query {
        Some(query) => search(visit, query, filter, limit),
        None if filter.is_narrow() => list(visit, &filter, limit),
        None => Err(wrong("query", "missing or empty, and there is no `topic` or `file` either")),
    }
}

/// Every active memory of one topic.
pub(crate) fn topic(visit: &Visit<'_>, name: String) -> Result<String, Failure> {
    let mut filter = Filter::new(visit.cx.scopes());
    filter.topic = Some(name);
    list(visit, &filter, None)
}

fn search(
    visit: &Visit<'_>,
    query: String,
    filter: Filter,
    limit: Option<usize>,
) -> Result<String, Failure> {
    let mut search = Search::new(&visit.cx, query);
    search.filter = filter;
    search.limit = limit.unwrap_or(search.limit);
    let found = visit.home.engine.recall(&visit.cx, &search)?;
    let memories: Vec<_> = found.hits.into_iter().map(|hit| hit.memory).collect();
    let mut text = answer(visit, "Best match first.", &memories, memories.len())?;
    let unembedded = found.embed_error.map(|cause| cause.to_string());
    if let Some(cause) = visit.home.model_problem().map(ToString::to_string).or(unembedded) {
        text += &format!("\nMatched by keywords only, so other words may find more: {cause}.");
    }
    Ok(text)
}

fn list(visit: &Visit<'_>, filter: &Filter, limit: Option<usize>) -> Result<String, Failure> {
    let engine = &visit.home.engine;
    let memories = engine.list(filter, Page::first(limit.unwrap_or(MAX_MEMORIES)))?;
    answer(visit, "Newest first.", &memories, engine.count(filter)?)
}

fn answer(
    visit: &Visit<'_>,
    order: &str,
    memories: &[Memory],
    total: usize,
) -> Result<String, Failure> {
    if memories.is_empty() {
        return Ok("No notes match. overview lists the topics.".to_owned());
    }
    let notes = Notes::of(order, visit.home.engine.with_rivals(&visit.cx, memories)?);
    // Use counts only delay expiry, so losing one is no reason to withhold the answer.
    let _ = visit.home.state.mark_used(&notes.ids, visit.cx.now);
    let shown = memories.iter().filter(|memory| notes.ids.contains(&memory.id)).count();
    Ok(match total.saturating_sub(shown) {
        0 => notes.text,
        more => format!("{}\n{more} more left out; narrow by query, kind or since.", notes.text),
    })
}
