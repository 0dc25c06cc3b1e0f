//! The start of a session or a subagent: the briefing.

use jiff::{SignedDuration, Timestamp};
use mem_core::{BriefingOptions, Kind, Memory, MemoryId};
use mem_store::{Channel, Error};

use super::{HookRun, history, notice, queued, receipt};
use crate::answer::Answer;
use crate::event::{EventKind, Reach, StartReason};
use crate::instructions::LoadedFiles;

/// For how long a use counts towards a memory's place in the briefing.
const LATELY: SignedDuration = SignedDuration::from_hours(30 * 24);

pub(super) fn session(run: &mut HookRun, reason: StartReason) -> Result<Answer, Error> {
    let clear = || run.home.state.clear_context(&run.event.session_id);
    let is_dropped = run.event.delivery.context == Reach::Dropped;
    // A resumed session still has all that it was given; after any other start, none of it is left.
    let cleared = match reason {
        StartReason::Resumed if !is_dropped => Ok(()),
        // That also has the next prompt bring the briefing.
        StartReason::New | StartReason::Resumed => clear(),
        StartReason::Compacted | StartReason::Cleared => {
            clear().and_then(|()| run.home.state.mark_compacted(&run.cx))
        }
    };
    let mirrored = run.home.read_mirror(&run.cx);
    let mut answer = brief(run, matches!(reason, StartReason::Resumed | StartReason::Compacted))?;
    answer.note_failure(cleared);
    answer.note_failure(mirrored);
    // The news waits for a client that shows it.
    if !run.event.delivery.cannot_tell {
        notice::at_start(run, &mut answer);
    }
    run.outlet.offer(&answer);
    // It picks up whatever a killed session or worker left unread.
    answer.note_failure(queued(run.event, run.host).wake_worker(run.host));
    if matches!(reason, StartReason::Compacted) {
        history::after_compaction(run, &mut answer);
    }
    Ok(answer)
}

/// The beginning of the answer to a prompt: the briefing, if it falls to prompts and the model lacks it.
pub(super) fn catch_up(run: &HookRun) -> Answer {
    let mut answer = Answer::default();
    if let Reach::CatchingUp { cut_at } = run.event.delivery.context
        && let Some(Some(briefed)) = answer.note_failure(brief_once(run, cut_at))
    {
        let line = receipt::injection(run.language, &run.cx, &run.event.kind, &briefed);
        run.report(&mut answer, line);
        (answer.late_briefing, answer.failure) = (briefed.context, briefed.failure);
    }
    answer
}

fn brief_once(run: &HookRun, cut_at: Option<Timestamp>) -> Result<Option<Answer>, Error> {
    let (state, session) = (&run.home.state, &run.event.session_id);
    if cut_at.is_some() && cut_at > Some(state.held_since(session)?) {
        state.clear_context(session)?;
        state.mark_compacted(&run.cx)?;
    }
    if !state.is_news(&run.cx, None, Channel::Briefing.as_str(), 0)? {
        return Ok(None);
    }
    brief(run, run.home.engine.summary_of(session)?.is_some()).map(Some)
}

pub(super) fn brief(run: &HookRun, is_under_way: bool) -> Result<Answer, Error> {
    if !run.home.config.recall.inject || run.event.delivery.context == Reach::Dropped {
        return Ok(Answer::default());
    }
    let since = run.cx.now.saturating_sub(LATELY).unwrap_or_default();
    // Uses only order the briefing, so it goes out without them too.
    let used =
        |ids: &[&MemoryId]| run.home.state.used_since(ids, since).into_iter().flatten().collect();
    let loaded = LoadedFiles::default();
    let is_resumed = matches!(run.event.kind, EventKind::SessionStart(StartReason::Resumed));
    let is_loaded = |memory: &Memory| {
        // A resumed session has all that its summary sums up.
        if is_resumed && memory.kind == Kind::Summary {
            return true;
        }
        let files =
            |source| run.outlet.protocol.loaded_files(&run.host.places, &run.place.root, source);
        memory.source.as_deref().is_some_and(|source| loaded.say(&files(source), &memory.text))
    };
    let options = BriefingOptions { is_under_way, used: &used, is_loaded: &is_loaded };
    let briefing = run.home.engine.brief_at(&run.cx, options)?;
    let mut answer = Answer::default();
    run.give(&mut answer, Channel::Briefing, briefing);
    Ok(answer)
}
