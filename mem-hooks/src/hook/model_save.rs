//! PostToolUse: checking the person's words behind what the model saved, and showing both the result.

use std::time::Duration;

use mem_core::{Groundless, Grounds, Memory, Trust};
use mem_store::{Channel, Error};

use super::{Call, Reply, receipt};
use crate::transcript::Voice;

/// The client writes its transcript up to 100 ms late.
const WRITE_LAG: Duration = Duration::from_millis(150);

pub(super) fn after(call: &mut Call<'_>) -> Result<Reply, Error> {
    let tool = call.event.tool_name.as_deref().and_then(|name| name.strip_prefix("mcp__mem__"));
    let (Some("remember" | "forget"), Some(memory)) = (tool, subject(call)) else {
        return Ok(Reply::default());
    };
    let id = memory.id.clone();
    let mut reply = if memory.is_active() {
        check(call, &memory)?
    } else {
        Reply { messages: vec![receipt::archived(&memory)], ..Reply::default() }
    };
    reply.note_failure(call.home.state.record_ids(
        &call.cx,
        call.agent(),
        Channel::Prompt,
        &[id],
        0,
    ));
    Ok(reply)
}

/// The answers of `remember` and `forget` name their memory before any other.
fn subject(call: &Call<'_>) -> Option<Memory> {
    let response = call.event.tool_response.as_ref()?.to_string();
    let mut words = response.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    words.find_map(|word| {
        call.home.engine.find(word).ok().filter(|memory| memory.id.as_str() == word)
    })
}

fn check(call: &mut Call<'_>, memory: &Memory) -> Result<Reply, Error> {
    let mut reply = Reply::default();
    let quote = call.event.tool_input.as_ref().and_then(|input| input.quote.as_str());
    let quote = quote.filter(|quote| !quote.trim().is_empty());
    let mut look = || {
        let voice = listen(call, &mut reply);
        let found = quote.map(|quote| {
            call.home.engine.grounds(&memory.text, memory.expires_at.is_some(), quote, &voice.said)
        });
        (voice, found)
    };
    let (voice, found) = match look() {
        (_, Some(Err(Groundless::NotSaid))) => {
            std::thread::sleep(WRITE_LAG);
            look()
        }
        looked => looked,
    };
    call.cx.turn = Some(voice.turn()).filter(|&turn| turn > 0);
    let grounds = match found.clone() {
        Some(Ok(grounds)) => Some(grounds),
        _ => invitation(call, &voice)?,
    };
    // The person hears of the save even if the store cannot be written now.
    let backed = call.home.engine.back(&call.cx, &memory.id, grounds.as_ref());
    let (memory, replaced) = backed.as_ref().map_or((memory, &[][..]), |(new, old)| (new, old));
    reply.messages = receipt::by_model(memory, replaced);
    reply.advice = match found {
        Some(Err(cause)) if grounds.is_none() => format!(
            "mem: the quote does not back {}: {cause}. It is kept as your own note, and guards and replaces nothing of theirs.",
            memory.id
        ),
        _ if grounds.is_some() && backed.is_ok() => verdict(memory, replaced),
        _ => String::new(),
    };
    reply.note_failure(backed);
    Ok(reply)
}

/// A script's prompt may quote anything, so only its first line counts.
fn listen(call: &Call<'_>, reply: &mut Reply) -> Voice {
    let mut voice = call.voice().unwrap_or_else(|cause| {
        reply.note_failure(Err::<(), _>(format!("cannot read the transcript: {cause}")));
        Voice::default()
    });
    for (_, words) in voice.said.iter_mut().filter(|_| call.is_scripted()) {
        words.truncate(words.find('\n').unwrap_or(words.len()));
    }
    voice
}

fn invitation(call: &Call<'_>, voice: &Voice) -> Result<Option<Grounds>, Error> {
    let this_turn = voice.said.iter().filter(|(turn, _)| *turn == voice.turn());
    let mut invitations = this_turn.map(|(_, words)| call.home.engine.invitation(&call.cx, words));
    Ok(invitations.find_map(Result::transpose).transpose()?)
}

/// What the model is told of a save that has grounds.
fn verdict(memory: &Memory, replaced: &[Memory]) -> String {
    let id = &memory.id;
    if memory.trust == Trust::Doubtful {
        return format!(
            "mem: the user did not say that {id} holds in every project, so it waits for `mem review`."
        );
    }
    let retired = replaced
        .iter()
        .map(|old| old.id.as_str())
        .chain(memory.overrides.iter().map(|id| id.as_str()));
    match retired.collect::<Vec<_>>().join(", ") {
        retired if retired.is_empty() => {
            format!("mem: {id} is in the briefing from now on. It retired nothing of the user's.")
        }
        retired => format!("mem: {id} is in the briefing from now on, in place of {retired}."),
    }
}
