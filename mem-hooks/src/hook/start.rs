//! SessionStart and SubagentStart: the briefing.

use jiff::SignedDuration;
use mem_core::{MemoryId, Opening};
use mem_store::{Channel, Error};

use super::{Call, Reply, job, notice, receipt};
use crate::worker;

/// For how long a use counts towards a memory's place in the briefing.
const LATELY: SignedDuration = SignedDuration::from_hours(30 * 24);

pub(super) fn session(call: &mut Call<'_>) -> Result<Reply, Error> {
    let (source, state) = (call.event.source.as_deref(), &call.home.state);
    let clear = || state.clear_context(&call.event.session_id);
    // A resumed session still has all that it was given; after any other start, none of it is left.
    let cleared = match source {
        Some("resume") => Ok(()),
        Some("compact" | "clear") => clear().and_then(|()| state.mark_compacted(&call.cx)),
        _ => clear(),
    };
    let mirrored = call.home.read_mirror(&call.cx);
    let mut reply = brief(call, matches!(source, Some("resume" | "compact")))?;
    reply.note_failure(cleared);
    reply.note_failure(mirrored);
    let learned = worker::take_learned(&call.home, &call.place.project.id);
    let notices = [
        learned.map(|memories| receipt::learned(&call.home.engine, &memories)),
        worker::take_guarded(&call.home, &call.place.project.id)
            .map(|memories| receipt::guarded(&memories)),
        notice::about_tool_output(&call.home),
        worker::take_failure(&call.home.state)
            .map(|cause| cause.as_deref().map(notice::scan_failed)),
        worker::take_set_aside(&call.home)
            .map(|aside| aside.map(|(count, one)| notice::set_aside(count, &one))),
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
    brief(call, true)
}

fn brief(call: &Call<'_>, is_under_way: bool) -> Result<Reply, Error> {
    let since = call.cx.now.saturating_sub(LATELY).unwrap_or_default();
    // Uses only order the briefing, so it goes out without them too.
    let used =
        |ids: &[&MemoryId]| call.home.state.used_since(ids, since).into_iter().flatten().collect();
    let opening = Opening { is_under_way, used: &used };
    let mut reply = Reply::new(call.home.engine.brief_at(&call.cx, opening)?);
    reply.note_failure(call.home.state.record(
        &call.cx,
        call.agent(),
        Channel::Briefing,
        &reply.context,
    ));
    Ok(reply)
}
