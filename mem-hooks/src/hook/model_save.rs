//! After a tool: checking the person's words behind what the model saved, and showing both the result.

use std::time::Duration;

use mem_core::{Backing, Memory, Trust, Unbacked};
use mem_store::{Channel, Error};

use super::{HookRun, receipt};
use crate::answer::Answer;
use crate::event::ToolUse;
use crate::transcript::UserMessages;

/// A client may write its transcript late: 100 ms is the most that was measured.
const WRITE_LAG: Duration = Duration::from_millis(150);

pub(super) fn after(run: &mut HookRun, tool: &ToolUse, output: &str) -> Result<Answer, Error> {
    let ToolUse::ChangeMemory { quote } = tool else { return Ok(Answer::default()) };
    let Some(memory) = subject(run, output) else { return Ok(Answer::default()) };
    let mut answer = if memory.is_active() {
        check(run, &memory, quote.as_deref().filter(|quote| !quote.trim().is_empty()))?
    } else {
        Answer { messages: vec![receipt::archived(&memory)], ..Answer::default() }
    };
    let (state, ids) = (&run.home.state, [memory.id]);
    answer.note_failure(state.record_ids(&run.cx, run.subagent(), Channel::Prompt, &ids, 0));
    Ok(answer)
}

/// The output of `remember` and `forget` names their memory before any other.
fn subject(run: &HookRun, output: &str) -> Option<Memory> {
    let mut words = output.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    words.find_map(|word| run.home.engine.find(word).ok().filter(|found| found.id.as_str() == word))
}

fn check(run: &mut HookRun, memory: &Memory, quote: Option<&str>) -> Result<Answer, Error> {
    let (mut answer, has_end) = (Answer::default(), memory.expires_at.is_some());
    let mut look = || {
        let messages = quotable(run, &mut answer);
        let grounds = |quote| run.home.engine.grounds(&memory.text, has_end, quote, &messages.said);
        (quote.map(grounds), messages)
    };
    let (found, messages) = match look() {
        (Some(Err(Unbacked::NotSaid)), _) => {
            std::thread::sleep(WRITE_LAG);
            look()
        }
        looked => looked,
    };
    run.cx.turn = Some(messages.turn()).filter(|&turn| turn > 0);
    let grounds = match found.clone() {
        Some(Ok(grounds)) => Some(grounds),
        _ => invitation(run, &messages)?,
    };
    // The person hears of the save even if the store cannot be written now.
    let backed = run.home.engine.back(&run.cx, &memory.id, grounds.as_ref());
    let (memory, replaced) = backed.as_ref().map_or((memory, &[][..]), |(new, old)| (new, old));
    answer.messages = receipt::by_model(memory, replaced, receipt::max_lines(run.event));
    answer.messages.extend(receipt::ends(&run.cx, [memory]));
    answer.advice = match found {
        Some(Err(cause)) if grounds.is_none() => format!(
            "mem: the quote does not back {}: {cause}. It is kept as your own note, and guards and replaces nothing of theirs.",
            memory.id
        ),
        _ if grounds.is_some() && backed.is_ok() => verdict(memory, replaced),
        _ => String::new(),
    };
    answer.note_failure(backed);
    Ok(answer)
}

/// A script's prompt may quote anything, so only its first line counts.
fn quotable(run: &HookRun, answer: &mut Answer) -> UserMessages {
    let read = run.user_messages().map_err(|cause| format!("cannot read the transcript: {cause}"));
    let mut messages = answer.note_failure(read).unwrap_or_default();
    for (_, words) in messages.said.iter_mut().filter(|_| run.is_scripted()) {
        words.truncate(words.find('\n').unwrap_or(words.len()));
    }
    messages
}

fn invitation(run: &HookRun, messages: &UserMessages) -> Result<Option<Backing>, Error> {
    let mut this_turn = messages.in_turn(messages.turn());
    let found = this_turn.find_map(|words| run.home.engine.invitation(&run.cx, words).transpose());
    Ok(found.transpose()?)
}

/// What the model is told of a save that has grounds.
fn verdict(memory: &Memory, replaced: &[Memory]) -> String {
    let id = &memory.id;
    if memory.trust == Trust::Doubtful {
        return format!(
            "mem: the user did not say that {id} holds in every project, so it waits for `mem review`."
        );
    }
    let retired = replaced.iter().map(|old| &old.id).chain(&memory.overrides);
    match Vec::from_iter(retired.map(|id| id.as_str())).join(", ") {
        retired if retired.is_empty() => {
            format!("mem: {id} is in the briefing from now on. It retired nothing of the user's.")
        }
        retired => format!("mem: {id} is in the briefing from now on, in place of {retired}."),
    }
}
