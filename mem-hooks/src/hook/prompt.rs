//! UserPromptSubmit: saves what the person asks to have remembered, and brings what is relevant.

use mem_core::capture::{Act, pointing};
use mem_core::{Draft, Origin, Prompt, Remembered, one_line};
use mem_store::{Channel, Error};

use super::{Call, Reply, job, notice, receipt};
use crate::request::{omissions, requests};
use crate::transcript::typed_text;

const SAVE: &str = "mem: the user asks you to save something from this conversation. Call its remember tool once in this turn, with the point and its reason in one or two sentences that stand alone";
const FORGET: &str = "mem: if the user means something that mem has noted, find its id (recall, if it is not above) and call its forget tool.";

pub(super) fn submit(call: &mut Call<'_>) -> Result<Reply, Error> {
    let mut reply = Reply::default();
    // If the session is killed before it stops, the next worker still knows of it.
    reply.note_failure(job(call.event, call.host).queue(call.host));
    let Some(typed) = call.event.prompt.as_deref().and_then(typed_text) else { return Ok(reply) };
    let saved = serve_requests(call, &typed, &mut reply);
    let Call { event, home, cx, .. } = call;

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

/// Saves what the prompt states, and leaves to the model what it only points at.
fn serve_requests(call: &mut Call<'_>, typed: &str, reply: &mut Reply) -> Vec<Remembered> {
    let (redactor, is_scripted) = (call.home.engine.redactor(), call.is_scripted());
    let statements = requests(typed, redactor, is_scripted);
    let left_out = omissions(typed, redactor, is_scripted);
    let act = pointing(typed).map(|request| request.act);
    // Nearly every prompt asks for nothing, and is spared the reading of the transcript.
    if statements.is_empty() && left_out.is_empty() && act.is_none() {
        return Vec::new();
    }
    match call.voice() {
        Ok(voice) if voice.is_scheduled(call.event.prompt.as_deref().unwrap_or_default()) => {
            return Vec::new();
        }
        Ok(voice) => call.cx.turn = Some(voice.turn() + 1),
        failed => reply.note_failure(failed),
    }
    reply.advice = match act {
        None => String::new(),
        Some(Act::Save) => format!("{SAVE}."),
        Some(Act::Forget) => FORGET.to_owned(),
        Some(Act::File(topic)) => format!("{SAVE}, and with topics [{:?}].", one_line(topic)),
    };
    let mut saved = Vec::new();
    for statement in statements {
        match call.home.engine.capture(&call.cx, &Draft::from_statement(statement, Origin::Direct))
        {
            Ok(remembered) => saved.extend(remembered),
            Err(cause) => {
                reply.messages.push(receipt::not_saved(typed, &cause.to_string()));
                reply.note_failure(Err::<(), _>(cause));
            }
        }
    }
    reply.messages.dedup();
    reply.messages.extend(receipt::saved(&saved).into_iter().chain(receipt::left_out(&left_out)));
    saved
}
