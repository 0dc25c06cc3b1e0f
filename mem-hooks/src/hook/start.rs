//! SessionStart and SubagentStart: the briefing.

use mem_store::{Channel, Error};

use super::{Call, Reply, job, notice};
use crate::worker;

pub(super) fn session(call: &mut Call<'_>) -> Result<Reply, Error> {
    // A resumed session still has all that it was given; after any other start, none of it is left.
    let cleared = match call.event.source.as_deref() {
        Some("resume") => Ok(()),
        _ => call.home.state.clear_context(&call.event.session_id),
    };
    let mirrored = call.home.read_mirror(&call.cx);
    let mut reply = subagent(call)?;
    reply.note_failure(cleared);
    reply.note_failure(mirrored);
    let learned = worker::take_learned(&call.home, &call.place.project.id);
    let notices = [
        learned.map(|memories| notice::learned(&memories)),
        worker::take_failure(&call.home.state)
            .map(|cause| cause.as_deref().map(notice::scan_failed)),
        notice::about_model(&call.home),
        call.home.take_mirror_news().map(|news| notice::mirrored(&news)),
    ];
    for notice in notices {
        match notice {
            Ok(message) => reply.messages.extend(message),
            failed => reply.note_failure(failed),
        }
    }
    // It picks up whatever a killed session or worker left unread.
    reply.note_failure(worker::wake(call.host, &job(call.event, call.host)));
    Ok(reply)
}

/// A subagent does not inherit the briefing of its session.
pub(super) fn subagent(call: &mut Call<'_>) -> Result<Reply, Error> {
    let mut reply = Reply::new(call.home.engine.brief(&call.cx)?);
    reply.note_failure(call.home.state.record(
        &call.cx,
        call.agent(),
        Channel::Briefing,
        &reply.context,
    ));
    Ok(reply)
}
