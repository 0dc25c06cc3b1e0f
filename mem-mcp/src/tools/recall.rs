//! `recall`: the best matches for a query, or every memory that meets the other arguments.

use std::num::NonZeroUsize;

use mem_core::store::{Filter, Page};
use mem_core::{Memory, Search};

use super::arguments::{ToolArguments, wrong};
use crate::error::Reply;
use crate::notes::Notes;
use crate::request::McpRequest;

/// More than an answer has room for.
const MAX_MEMORIES: usize = 400;

pub(super) fn call(request: &mut McpRequest<'_>, mut arguments: ToolArguments) -> Reply {
    let query = arguments.optional::<String>("query")?;
    let mut filter = Filter::new(request.cx.scopes());
    filter.topic = arguments.optional("topic")?;
    filter.file = arguments.optional::<String>("file")?.map(|file| request.relative(&file));
    filter.kind = arguments.optional("kind")?;
    let since = arguments.optional::<String>("since")?;
    filter.since = since.map(|since| request.cx.parse_since(&since)).transpose()?;
    let limit = arguments.optional::<NonZeroUsize>("limit")?;
    let limit = limit.map(|limit| limit.get().min(MAX_MEMORIES));
    filter.retired = arguments.optional("history")?.unwrap_or_default();
    arguments.finish()?;
    // A listing would show what has ended since the last upkeep, and can do so if this fails.
    let _ = request.home.engine.archive_ended(&request.cx);
    match query {
        Some(query) => search(request, query, filter, limit),
        None if filter.is_narrow() => list(request, &filter, limit),
        None => Err(wrong("query", "missing or empty, and there is no `topic` or `file` either")),
    }
}

/// Every active memory of one topic.
pub(crate) fn topic(request: &McpRequest<'_>, name: String) -> Reply {
    let mut filter = Filter::new(request.cx.scopes());
    filter.topic = Some(name);
    list(request, &filter, None)
}

fn search(request: &McpRequest<'_>, query: String, filter: Filter, limit: Option<usize>) -> Reply {
    let mut search = Search::new(&request.cx, query);
    search.filter = filter;
    search.limit = limit.unwrap_or(search.limit);
    let found = request.home.engine.recall(&request.cx, &search)?;
    let memories: Vec<_> = found.hits.into_iter().map(|hit| hit.memory).collect();
    let mut text = answer(request, "Best match first.", &memories, memories.len())?;
    let unembedded = found.embed_error.map(|cause| cause.to_string());
    if let Some(cause) = request.home.model_problem().map(ToString::to_string).or(unembedded) {
        text += &format!("\nMatched by keywords only, so other words may find more: {cause}.");
    }
    Ok(text)
}

fn list(request: &McpRequest<'_>, filter: &Filter, limit: Option<usize>) -> Reply {
    let engine = &request.home.engine;
    let memories = engine.list(filter, Page::first(limit.unwrap_or(MAX_MEMORIES)))?;
    answer(request, "Newest first.", &memories, engine.count(filter)?)
}

fn answer(request: &McpRequest<'_>, order: &str, memories: &[Memory], total: usize) -> Reply {
    if memories.is_empty() {
        return Ok("No notes match. overview lists the topics.".to_owned());
    }
    let notes = Notes::of(order, request.home.engine.with_rivals(&request.cx, memories)?);
    // Use counts only delay expiry, so losing one is no reason to withhold the answer.
    let _ = request.home.state.mark_used(&notes.ids, request.cx.now);
    let shown = memories.iter().filter(|memory| notes.ids.contains(&memory.id)).count();
    Ok(match total.saturating_sub(shown) {
        0 => notes.text,
        more => format!("{}\n{more} more left out; narrow by query, kind or since.", notes.text),
    })
}
