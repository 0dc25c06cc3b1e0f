//! Around a tool: the guard and its notes.

use std::fs::File;
use std::path::Path;

use mem_core::{Action, Caution, GuardMode, ToolCall};
use mem_store::{Channel, Error, text};

use super::{HookRun, history, model_save};
use crate::answer::{Answer, Objection};
use crate::event::{EventKind, FileEdit, Reach, ToolUse};

/// No manifest is larger, and only a manifest's old content matters.
const MAX_READ_BYTES: u64 = 1 << 20;
const UNCHECKED: &str = "mem did not get to check this call against your rules in time";
const UNCHECKED_IN_CHINESE: &str = "mem 没来得及按你的规则检查这次调用";
const NOT_ASKED: &str = "mem stopped this call, and will each time: it needs the user's consent, which cannot be asked for here. Do not look for another way to do the same. Tell the user, who can do it themselves.";

pub(super) fn before(run: &HookRun, tool: &ToolUse) -> Result<Answer, Error> {
    let present;
    let action = match tool {
        ToolUse::Run { command } => Action::Run { command },
        ToolUse::RunPowerShell { command } => Action::RunPowerShell { command },
        ToolUse::Read { path } => Action::Read { path },
        ToolUse::Edit { path, before, after } => Action::Edit { path, before, after },
        ToolUse::Write { path, content } => {
            present = present_content(&run.event.cwd.join(path)).unwrap_or_default();
            Action::Edit { path, before: &present, after: content }
        }
        ToolUse::Patch(edits) => return before_patch(run, edits),
        ToolUse::ChangeMemory { .. } | ToolUse::Other => return Ok(Answer::default()),
    };
    check(run, action)
}

pub(super) fn after(run: &mut HookRun, tool: &ToolUse, output: &str) -> Result<Answer, Error> {
    match tool {
        ToolUse::ChangeMemory { .. } => model_save::after(run, tool, output),
        _ => late_notes(run, tool),
    }
}

pub(super) fn after_failure(run: &HookRun, command: &str, output: &str) -> Answer {
    let mut answer = history::after_failure(run, command, output);
    let notes = late_notes(run, &ToolUse::in_system_shell(command.to_owned()));
    if let Some(notes) = answer.note_failure(notes) {
        answer.context.append(notes.context);
        answer.failure = answer.failure.or(notes.failure);
    }
    answer
}

/// The notes on a call that has run, if they could not be given before it.
fn late_notes(run: &HookRun, tool: &ToolUse) -> Result<Answer, Error> {
    let (config, reach) = (&run.home.config, run.event.delivery.context);
    let wants_notes = config.recall.inject || config.guard.mode == GuardMode::Note;
    let is_due = wants_notes && matches!(reach, Reach::CatchingUp { .. });
    if is_due { before(run, tool) } else { Ok(Answer::default()) }
}

/// The guard's mode as far as it can work at this event.
fn mode(run: &HookRun) -> GuardMode {
    match run.home.config.guard.mode {
        GuardMode::Off => GuardMode::Off,
        _ if !matches!(run.event.kind, EventKind::BeforeTool(_)) => GuardMode::Note,
        mode => mode,
    }
}

/// Gives every objection at once, so that the patch passes when it is repeated.
fn before_patch(run: &HookRun, edits: &[FileEdit]) -> Result<Answer, Error> {
    let mut answer = Answer::default();
    for FileEdit { path, before, after } in edits {
        let next = check(run, Action::Edit { path, before, after })?;
        answer.objection = answer.objection.or(next.objection);
        answer.failure = answer.failure.or(next.failure);
        answer.advice = answer.advice.max(next.advice);
        let length = [&answer.context, &next.context].map(|it| run.cx.length_of(&it.text));
        if !answer.context.text.contains(&next.context.text)
            && length[0] + length[1] <= run.cx.max_length
        {
            answer.context.append(next.context);
        }
    }
    Ok(answer)
}

fn check(run: &HookRun, action: Action) -> Result<Answer, Error> {
    let HookRun { event, home, place, cx, .. } = run;
    let mut answer = Answer::default();
    if let Action::Read { path } | Action::Edit { path, .. } = action
        && home.ignores(&event.cwd.join(path))
    {
        return Ok(answer);
    }
    let locate = |path: &str| place.relative(&event.cwd.join(path));
    let mut call = ToolCall::new(action, &locate);
    let (mode, is_ahead) = (mode(run), matches!(event.kind, EventKind::BeforeTool(_)));
    if is_ahead && mode != GuardMode::Off && !matches!(action, Action::Read { .. }) {
        run.outlet
            .offer_with(&answer, run.language.pick(UNCHECKED, UNCHECKED_IN_CHINESE).to_owned());
    }
    // A rule comes back at the action that it governs, even if the briefing had it.
    call.noted = home.state.in_context(
        &event.session_id,
        run.subagent(),
        &[Channel::Note, Channel::Pause],
    )?;
    let digest = call.digest(&event.session_id);
    // The person is asked each time, or a call that they refused would run when repeated.
    if mode != GuardMode::Ask {
        call.paused = home.state.paused_call(&digest)?;
    }
    match home.engine.guard(cx, &call, mode)? {
        Caution::Objection(reason) => {
            // A pause that cannot be recorded would stop the call for ever, so it is not made.
            home.state.record_pause(cx, run.subagent(), &reason, &digest)?;
            let objection = match mode {
                GuardMode::Ask if event.delivery.cannot_ask => {
                    NOT_ASKED.clone_into(&mut answer.advice);
                    Objection::Refuse
                }
                GuardMode::Ask => Objection::Ask,
                _ => Objection::Pause,
            };
            (answer.objection, answer.context) = (Some(objection), reason);
        }
        Caution::Note(note) if event.delivery.context != Reach::Dropped => {
            run.give(&mut answer, Channel::Note, note);
        }
        _ => {}
    }
    Ok(answer)
}

fn present_content(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_READ_BYTES)?;
    File::open(path).and_then(text::read_lossy).ok()
}
