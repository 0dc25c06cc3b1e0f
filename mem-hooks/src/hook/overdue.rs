//! The outcomes of earlier requests, which a hook that was late, killed or broken did not get to tell.

use mem_core::{Memory, Origin};
use mem_store::Error;

use super::{HookRun, receipt};
use crate::answer::Answer;
use crate::event::EventKind;
use crate::worker::requests::{OpenRequest, Wish};

/// Adds a notice for each request that has come to an end. A scan of old sessions may leave
/// hundreds, so those that do not fit are only counted.
pub(super) fn tell(run: &HookRun, answer: &mut Answer) -> Result<(), Error> {
    let (home, max_lines) = (&run.home, receipt::max_lines(run.event) / 2);
    let is_start = matches!(run.event.kind, EventKind::SessionStart(_));
    let (mut lines, mut more) = (Vec::new(), 0);
    for request in OpenRequest::all(&home.state, &run.cx)? {
        let is_own = request.session == run.event.session_id;
        // Nobody reads a script's notices, and a session beside this one may be at work on its request.
        if !is_own && (run.is_scripted() || !(is_start || request.has_outcome())) {
            continue;
        }
        if lines.len() >= max_lines {
            // One with no outcome would be in no list, so it waits for the next hook.
            more += usize::from(request.has_outcome());
            answer.settled.extend(request.has_outcome().then_some(request.key));
            continue;
        }
        let memories = request.memories(home)?;
        if memories.is_empty() && !request.has_outcome() {
            if request.awaits_worker(&home.state)? {
                continue;
            }
            lines.push(receipt::unserved(run.language, &request, &run.cx.zone));
        }
        lines.extend(memories.iter().flat_map(|memory| outcome(run, &request, memory)));
        answer.settled.push(request.key);
    }
    answer.messages.extend(receipt::at_most(run.language, lines, 2 * max_lines, more));
    Ok(())
}

fn outcome(run: &HookRun, request: &OpenRequest, memory: &Memory) -> Vec<String> {
    let (language, replaced) = (run.language, receipt::replaced_by(&run.home.engine, memory));
    match request.wish {
        Wish::Forget if !memory.is_active() => vec![receipt::archived(language, memory)],
        _ if run.home.config.notices.quiet => Vec::new(),
        _ if memory.origin == Origin::Agent => {
            receipt::by_model(language, memory, &replaced, usize::MAX)
        }
        _ => {
            let is_repeat = memory.session_id.as_ref() != Some(&request.session);
            receipt::of_request(language, memory, is_repeat, &replaced)
        }
    }
}
