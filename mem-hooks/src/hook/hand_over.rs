//! "Continue what I was doing in Codex": the tasks, outcome and open ends of that client's last session.

use mem_core::Engine;
use mem_core::history::{HistoryFilter, Session};
use mem_store::{Channel, Error, History};

use super::{HookRun, history};
use crate::answer::Answer;
use crate::clients::{self, Descriptor};
use crate::worker::known_sessions;

/// The client whose session `typed` asks to go on with.
pub(super) fn asked_for(run: &HookRun, typed: &str) -> Option<&'static Descriptor> {
    let named = clients::descriptors().filter(|client| client.transcripts.is_some());
    let named = named.filter(|client| Engine::takes_up_work_of(typed, client.title));
    // In "continue in Gemini what I began in Codex", the other one is meant.
    named.min_by_key(|client| client.name == run.event.client)
}

pub(super) fn give(run: &HookRun, client: &Descriptor, answer: &mut Answer) -> Result<(), Error> {
    let recorded = answer.note_failure(latest_in_history(run, client)).flatten();
    let mut sessions = match &recorded {
        Some((_, session)) => vec![session.id.clone()],
        None => known_sessions(&run.home.state, client)?,
    };
    sessions.retain(|session| *session != run.event.session_id);
    let heading = format!("The user's last session in {}.", client.title);
    let summary = run.home.engine.hand_over(&run.cx, &sessions, &heading)?;
    let has_summary = summary.is_some();
    if let Some(summary) = summary {
        answer.note_failure(run.home.state.record(
            &run.cx,
            run.subagent(),
            Channel::Prompt,
            &summary,
        ));
        answer.context.append(summary);
    }
    match recorded {
        Some((past, session)) => history::hand_over(run, &past, session, has_summary, answer),
        None if has_summary => {}
        None => {
            let title = client.title;
            answer.advice +=
                &format!("\nmem has no record of a session in {title} in this project.");
        }
    }
    Ok(())
}

fn latest_in_history(
    run: &HookRun,
    client: &Descriptor,
) -> Result<Option<(History, Session)>, Error> {
    let Some(past) = run.home.history_to_read()? else { return Ok(None) };
    let filter = HistoryFilter { client: Some(client.name.to_owned()), ..history::others(run) };
    let latest = past.sessions(&run.home.engine, &filter)?.into_iter().next();
    Ok(latest.map(|(session, _)| (past, session)))
}
