//! UserPromptSubmit: saves what the person asks to have remembered, and brings what is relevant.

use mem_core::{Draft, Origin, Prompt};
use mem_store::{Channel, Error};

use super::{Call, Reply, job, notice};
use crate::request::requests;
use crate::transcript::typed_text;

pub(super) fn submit(call: &mut Call<'_>) -> Result<Reply, Error> {
    let mut reply = Reply::default();
    // If the session is killed before it stops, the next worker still knows of it.
    reply.note_failure(job(call.event, call.host).queue(call.host));
    let Some(typed) = call.event.prompt.as_deref().and_then(typed_text) else { return Ok(reply) };
    let Call { event, home, cx, .. } = call;

    let mut saved = Vec::new();
    let is_scripted = call.host.headless && !home.config.capture.headless;
    for statement in requests(&typed, home.engine.redactor(), is_scripted) {
        match home.engine.capture(cx, &Draft::from_statement(statement, Origin::Direct)) {
            Ok(remembered) => saved.extend(remembered),
            Err(cause) => {
                reply.messages.push(notice::not_saved(&typed, &cause.to_string()));
                reply.note_failure(Err::<(), _>(cause));
            }
        }
    }
    reply.messages.dedup();
    reply.messages.extend(notice::saved(&saved));

    let mut prompt = Prompt::new(&typed);
    prompt.seen =
        home.state.in_context(&event.session_id, event.agent_id.as_deref(), Channel::ALL)?;
    if event.agent_id.is_none() {
        prompt.held_since = Some(home.state.held_since(&event.session_id)?);
    }
    prompt.saved = &saved;
    let selection = match home.engine.select(cx, &prompt) {
        // The person must still hear what was saved, and what was not.
        failed @ Err(_) if !reply.messages.is_empty() => {
            reply.note_failure(failed);
            return Ok(reply);
        }
        selection => selection?,
    };
    reply.context = selection.injection;
    match notice::about_embedding(home, selection.embed_error.as_ref()) {
        Ok(message) => reply.messages.extend(message),
        failed => reply.note_failure(failed),
    }
    reply.note_failure(selection.embed_error.map_or(Ok(()), Err));
    reply.note_failure(home.state.record(
        cx,
        event.agent_id.as_deref(),
        Channel::Prompt,
        &reply.context,
    ));
    reply.note_failure(home.state.mark_workday(&call.place.project.id, cx.date(cx.now)));
    Ok(reply)
}
