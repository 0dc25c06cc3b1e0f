//! A prompt: saves what the person asks to have remembered, and brings what is relevant.

use mem_core::capture::{RequestKind, pointing};
use mem_core::{Draft, Origin, Prompt, Remembered, one_line};
use mem_store::{Channel, Error};

use super::{HookRun, notice, queued, receipt};
use crate::answer::Answer;
use crate::request::{omissions, requests};

const SAVE: &str = "mem: the user asks you to save something from this conversation. Call its remember tool once in this turn, with the point and its reason in one or two sentences that stand alone";
const FORGET: &str = "mem: if the user means something that mem has noted, find its id (recall, if it is not above) and call its forget tool.";

pub(super) fn submit(run: &mut HookRun, sent: &str, typed: Option<&str>) -> Result<Answer, Error> {
    let mut answer = Answer::default();
    // If the session is killed before it stops, the next worker still knows of it.
    answer.note_failure(queued(run.event, run.host).push(run.host));
    let Some(typed) = typed else { return Ok(answer) };
    let saved = serve_requests(run, sent, typed, &mut answer);
    let HookRun { event, home, place, cx, .. } = &*run;

    let mut prompt = Prompt::new(typed);
    prompt.seen = home.state.in_context(&event.session_id, run.subagent(), Channel::ALL)?;
    if event.subagent.is_none() {
        prompt.held_since = Some(home.state.held_since(&event.session_id)?);
    }
    prompt.saved = &saved;
    let selection = match home.engine.select(cx, &prompt) {
        // The person must still hear what was saved, and what was not.
        failed @ Err(_) if !answer.messages.is_empty() => {
            answer.note_failure(failed);
            return Ok(answer);
        }
        selection => selection?,
    };
    answer.tell(notice::about_embedding(home, selection.embed_error.as_ref()));
    answer.note_failure(selection.embed_error.map_or(Ok(()), Err));
    run.give(&mut answer, Channel::Prompt, selection.injection);
    answer.note_failure(home.state.mark_workday(&place.project.id, cx.date(cx.now)));
    Ok(answer)
}

/// Saves what the prompt states, and leaves to the model what it only points at.
fn serve_requests(
    run: &mut HookRun,
    sent: &str,
    typed: &str,
    answer: &mut Answer,
) -> Vec<Remembered> {
    let (redactor, is_scripted) = (run.home.engine.redactor(), run.is_scripted());
    let statements = requests(typed, redactor, is_scripted);
    let left_out = omissions(typed, redactor, is_scripted);
    let act = pointing(typed).map(|request| request.act);
    // Nearly every prompt asks for nothing, and is spared the reading of the transcript.
    if statements.is_empty() && left_out.is_empty() && act.is_none() {
        return Vec::new();
    }
    if let Some(earlier) = answer.note_failure(run.user_messages()) {
        if earlier.is_scheduled(sent) {
            return Vec::new();
        }
        run.cx.turn = Some(earlier.turn() + 1);
    }
    answer.advice = match act {
        None => String::new(),
        Some(RequestKind::Save) => format!("{SAVE}."),
        Some(RequestKind::Forget) => FORGET.to_owned(),
        Some(RequestKind::File(topic)) => {
            format!("{SAVE}, and with topics [{:?}].", one_line(topic))
        }
    };
    let mut saved = Vec::new();
    for statement in statements {
        let draft = Draft::from_statement(statement, Origin::Direct);
        let captured = run.home.engine.capture(&run.cx, &draft);
        if let Err(cause) = &captured {
            answer.messages.push(receipt::not_saved(typed, &cause.to_string()));
        }
        saved.extend(answer.note_failure(captured).flatten());
    }
    answer.messages.dedup();
    let lines = receipt::max_lines(run.event);
    answer.messages.extend(receipt::saved(&saved, lines));
    answer.messages.extend(receipt::ends(&run.cx, saved.iter().map(|saved| &saved.memory)));
    answer.messages.extend(receipt::left_out(&left_out, lines));
    saved
}
