//! A prompt: saves what the person asks to have remembered, and brings what is relevant.

use mem_core::capture::{RequestKind, Statement, pointing};
use mem_core::{Draft, Origin, Prompt, Remembered, one_line};
use mem_store::{Channel, Error};

use super::{HookRun, hand_over, history, notice, overdue, queued, receipt};
use crate::answer::Answer;
use crate::request::{omissions, requests};
use crate::worker::requests::{OpenRequest, Wish};

const SAVE: &str = "mem: the user asks you to save something from this conversation. Call its remember tool once in this turn, with the point and its reason in one or two sentences that stand alone";
const FORGET: &str = "mem: if the user means something that mem has noted, find its id (recall, if it is not above) and call its forget tool.";

pub(super) fn submit(run: &mut HookRun, sent: &str, typed: Option<&str>) -> Result<Answer, Error> {
    let mut answer = super::start::catch_up(run);
    // If the session is killed before it stops, the next worker still knows of it.
    answer.note_failure(queued(run.event, run.host).push(run.host));
    let Some(typed) = typed else { return Ok(answer) };
    if !run.event.delivery.cannot_tell {
        let told = overdue::tell(run, &mut answer);
        answer.note_failure(told);
    }
    let saved = serve_requests(run, sent, typed, &mut answer);
    // The person must hear what was saved, and what was not, whatever becomes of the rest.
    run.outlet.offer(&answer);
    if run.home.config.recall.inject {
        let brought = bring_notes(run, typed, &saved, &mut answer);
        answer.note_failure(brought);
    }
    let HookRun { home, place, cx, .. } = &*run;
    answer.note_failure(home.state.mark_workday(&place.project.id, cx.date(cx.now)));
    Ok(answer)
}

fn bring_notes(
    run: &HookRun,
    typed: &str,
    saved: &[Remembered],
    answer: &mut Answer,
) -> Result<(), Error> {
    let HookRun { event, home, cx, .. } = run;
    let mut prompt = Prompt::new(typed);
    prompt.seen = home.state.in_context(&event.session_id, run.subagent(), Channel::ALL)?;
    if event.subagent.is_none() {
        prompt.held_since = Some(home.state.held_since(&event.session_id)?);
    }
    prompt.saved = saved;
    let named = hand_over::asked_for(run, typed);
    let inquiry = named.is_none().then(|| answer.note_failure(home.inquiry(cx, typed))?).flatten();
    (prompt.names_session, prompt.goes_to_history) = (named.is_some(), inquiry.is_some());
    let selection = home.engine.select(cx, &prompt)?;
    if !event.delivery.cannot_tell {
        answer.tell(notice::about_embedding(home, run.language, selection.embed_error.as_ref()));
    }
    answer.note_failure(selection.embed_error.map_or(Ok(()), Err));
    run.give(answer, Channel::Prompt, selection.injection);
    // The person has just been shown those.
    answer.context.notes.retain(|(_, text)| saved.iter().all(|new| new.memory.text != *text));
    if let Some(inquiry) = inquiry {
        history::at_prompt(run, inquiry, selection.meaning, answer);
    }
    named.map_or(Ok(()), |client| hand_over::give(run, client, answer))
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
    if let Some(act) = act {
        let wish = if act == RequestKind::Forget { Wish::Forget } else { Wish::Save };
        // The same words again are a new request, which the notice of the old one must not close.
        answer.note_failure(open_request(run, wish, &format!("{typed}{}", run.cx.now)));
    }
    let saved = save(run, typed, statements, answer);
    answer.messages.extend(receipt::left_out(
        run.language,
        &left_out,
        receipt::max_lines(run.event),
    ));
    saved
}

fn save(
    run: &mut HookRun,
    typed: &str,
    statements: Vec<Statement>,
    answer: &mut Answer,
) -> Vec<Remembered> {
    if statements.is_empty() {
        return Vec::new();
    }
    let request = answer.note_failure(open_request(run, Wish::Stated, typed));
    let (mut saved, earlier) = (Vec::new(), answer.messages.len());
    for statement in statements {
        let draft = Draft::from_statement(statement, Origin::Direct);
        let captured = run.home.engine.capture(&run.cx, &draft);
        if let Err(cause) = &captured {
            answer.messages.push(receipt::not_saved(run.language, &cause.to_string()));
        }
        if let (Err(mem_core::Error::Invalid(_)), Some(request)) = (&captured, &request) {
            answer.note_failure(request.refuse(&run.home.state));
        }
        saved.extend(answer.note_failure(captured).flatten());
    }
    answer.messages.dedup();
    let is_told = answer.messages.len() > earlier || !saved.is_empty();
    run.report(answer, receipt::saved(run.language, &saved, receipt::max_lines(run.event)));
    run.report(answer, receipt::ends(run.language, &run.cx, saved.iter().map(|it| &it.memory)));
    answer.settled.extend(request.filter(|_| is_told).map(|request| request.key));
    saved
}

fn open_request(run: &HookRun, wish: Wish, typed: &str) -> Result<OpenRequest, Error> {
    let mut request = OpenRequest::of(&run.home.state, &run.cx, wish, typed)?;
    request.transcript = run.event.transcript.clone().filter(|_| wish != Wish::Forget);
    request.keep(&run.home.state).map(|()| request)
}
