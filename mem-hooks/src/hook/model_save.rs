//! After a tool: checking the person's words behind what the model saved, and showing both the result.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mem_core::{Backing, Memory, Origin, Trust, Unbacked};
use mem_store::{Channel, Error};

use super::{HookRun, receipt};
use crate::answer::Answer;
use crate::event::ToolUse;
use crate::transcript::{Privacy, UserMessages};
use crate::worker::requests::{OpenRequest, Wish};

/// A client may write its transcript late: 100 ms is the most that was measured.
const WRITE_LAG: Duration = Duration::from_millis(150);
/// A memory that is older than this was not made by the call before this hook.
const JUST_SAVED: SignedDuration = SignedDuration::from_mins(1);

pub(super) fn after(run: &mut HookRun, tool: &ToolUse, output: &str) -> Result<Answer, Error> {
    let ToolUse::ChangeMemory { quote } = tool else { return Ok(Answer::default()) };
    let Some(memory) = subject(run, output) else { return Ok(Answer::default()) };
    let request = request_for(run, &memory);
    let mut answer = if memory.is_active() {
        check(run, &memory, quote.as_deref().filter(|quote| !quote.trim().is_empty()))?
    } else {
        Answer { messages: vec![receipt::archived(run.language, &memory)], ..Answer::default() }
    };
    let key = answer.note_failure(request);
    answer.settled.extend(key);
    run.outlet.offer(&answer);
    let (state, ids) = (&run.home.state, [memory.id]);
    answer.note_failure(state.record_ids(&run.cx, run.subagent(), Channel::Prompt, &ids, 0));
    Ok(answer)
}

/// The server cannot always tell which session calls it, and may have served one in which mem is off.
pub(super) fn while_off(run: &mut HookRun, output: &str) -> Result<Answer, Error> {
    match subject(run, output) {
        Some(memory) if !memory.is_active() => Ok(Answer {
            messages: vec![receipt::archived(run.language, &memory)],
            ..Answer::default()
        }),
        Some(memory) if is_just_saved(&memory, run.cx.now) => {
            let line = run.language.pick(
                "mem: erased the model's note, as mem is off in this session.",
                "mem：本次会话已关闭 mem，模型刚保存的笔记已删除。",
            );
            let advice = format!("mem: {} was erased, as mem is off in this session.", memory.id);
            erase(run, &memory, line, Answer { advice, ..Answer::default() })
        }
        _ => Ok(Answer::default()),
    }
}

/// Adds `memory` to the request that the model has served, or to one of its own, and returns its key.
fn request_for(run: &HookRun, memory: &Memory) -> Result<String, Error> {
    let (state, wish) =
        (&run.home.state, if memory.is_active() { Wish::Save } else { Wish::Forget });
    let asked = OpenRequest::unserved(state, &run.cx, wish)?;
    let own = || OpenRequest::of(state, &run.cx, wish, memory.id.as_str());
    let mut request = asked.map_or_else(own, Ok)?;
    request.add(state, &memory.id).map(|()| request.key)
}

/// The output of `remember` and `forget` names their memory before any other.
fn subject(run: &HookRun, output: &str) -> Option<Memory> {
    let mut words = output.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    words.find_map(|word| run.home.engine.find(word).ok().filter(|found| found.id.as_str() == word))
}

fn check(run: &mut HookRun, memory: &Memory, quote: Option<&str>) -> Result<Answer, Error> {
    let (mut answer, has_end) = (Answer::default(), memory.expires_at.is_some());
    let mut look = || {
        let (messages, privacy) = quotable(run, &mut answer);
        let grounds = |quote| run.home.engine.grounds(&memory.text, has_end, quote, &messages.said);
        (quote.map(grounds), messages, privacy)
    };
    let (found, messages, privacy) = match look() {
        (Some(Err(Unbacked::NotSaid)), ..) => {
            std::thread::sleep(WRITE_LAG);
            look()
        }
        looked => looked,
    };
    if is_just_saved(memory, run.cx.now) && repeats_private_words(memory, &privacy) {
        let line = run.language.pick(
            "mem: erased the model's note, as it repeated what you kept private.",
            "mem：模型的笔记复述了你不想留下的内容，已删除。",
        );
        answer.advice = format!(
            "mem: {} repeated words that the user kept private, and was erased. Save it again only if it makes sense without them.",
            memory.id
        );
        return erase(run, memory, line, answer);
    }
    run.cx.turn = Some(messages.turn()).filter(|&turn| turn > 0);
    let grounds = match found.clone() {
        Some(Ok(grounds)) => Some(grounds),
        _ => invitation(run, &messages)?,
    };
    // The person hears of the save even if the store cannot be written now.
    let backed = run.home.engine.back(&run.cx, &memory.id, grounds.as_ref());
    let (memory, replaced) = backed.as_ref().map_or((memory, &[][..]), |(new, old)| (new, old));
    let lines = receipt::by_model(run.language, memory, replaced, receipt::max_lines(run.event));
    run.report(
        &mut answer,
        lines.into_iter().chain(receipt::ends(run.language, &run.cx, [memory])),
    );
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

/// The call may as well have named a memory that was there before.
fn is_just_saved(memory: &Memory, now: Timestamp) -> bool {
    memory.origin == Origin::Agent
        && memory.session_id.is_none()
        && now.duration_since(memory.created_at) < JUST_SAVED
}

fn repeats_private_words(memory: &Memory, privacy: &Privacy) -> bool {
    let Memory { text, reason, topics, files, rejects, when, forbids, .. } = memory;
    let lists = [topics, files, rejects, when, forbids].into_iter().flatten();
    lists.chain(reason).chain([text]).any(|text| privacy.is_repeated_in(text))
}

/// The server cannot see the conversation, so a save that it should not have made is taken back here.
fn erase(
    run: &mut HookRun,
    memory: &Memory,
    line: &str,
    mut answer: Answer,
) -> Result<Answer, Error> {
    run.home.engine.erase(&run.cx, std::slice::from_ref(&memory.id))?;
    answer.note_failure(run.home.update_mirror(run.cx.now));
    answer.messages.push(line.to_owned());
    Ok(answer)
}

/// A script's prompt may quote anything, so only its first line counts. Any line may be private.
fn quotable(run: &HookRun, answer: &mut Answer) -> (UserMessages, Privacy) {
    let read = run.user_messages().map_err(|cause| format!("cannot read the transcript: {cause}"));
    let mut messages = answer.note_failure(read).unwrap_or_default();
    let privacy = Privacy::after(messages.said.iter().map(|(_, words)| words.as_str()));
    for (_, words) in messages.said.iter_mut().filter(|_| run.is_scripted()) {
        words.truncate(words.find('\n').unwrap_or(words.len()));
    }
    (messages, privacy)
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
