//! PreToolUse: the guard and its notes.

use std::borrow::Cow;
use std::path::Path;

use mem_core::{Action, Caution, GuardMode, ToolCall};
use mem_store::{Channel, Error};

use super::event::ToolInput;
use super::reply::Objection;
use super::{Call, Reply};

/// No manifest is larger, and only a manifest's old content matters.
const MAX_READ_BYTES: u64 = 1 << 20;

pub(super) fn before(call: &mut Call<'_>) -> Result<Reply, Error> {
    let Call { event, home, place, cx, .. } = &*call;
    let (Some(tool), Some(input)) = (event.tool_name.as_deref(), &event.tool_input) else {
        return Ok(Reply::default());
    };
    let texts;
    let action = match (tool, input.command.as_deref(), input.file_path.as_deref()) {
        ("Bash", Some(command), _) => Action::Run { command },
        (_, _, Some(path)) if home.ignores(&event.cwd.join(path)) => return Ok(Reply::default()),
        ("Read", _, Some(path)) => Action::Read { path },
        ("Edit" | "MultiEdit" | "Write" | "NotebookEdit", _, Some(path)) => {
            texts = before_and_after(tool, input, &event.cwd.join(path));
            Action::Edit { path, before: &texts.0, after: &texts.1 }
        }
        _ => return Ok(Reply::default()),
    };
    let locate = |path: &str| place.relative(&event.cwd.join(path));
    let mut tool_call = ToolCall::new(action, &locate);
    let mode = home.config.guard.mode;
    // A rule comes back at the action that it governs, even if the briefing had it.
    tool_call.noted =
        home.state.in_context(&event.session_id, call.agent(), &[Channel::Note, Channel::Pause])?;
    let digest = tool_call.digest(&event.session_id);
    // The person is asked each time, or a call that they refused would run when repeated.
    if mode != GuardMode::Ask {
        tool_call.paused = home.state.paused_call(&digest)?;
    }
    match home.engine.guard(cx, &tool_call, mode)? {
        Caution::Objection(reason) => {
            // A pause that cannot be recorded would stop the call for ever, so it is not made.
            home.state.record_pause(cx, call.agent(), &reason, &digest)?;
            let objection = if mode == GuardMode::Ask { Objection::Ask } else { Objection::Deny };
            Ok(Reply { objection: Some(objection), ..Reply::new(reason) })
        }
        Caution::Note(note) => {
            let mut reply = Reply::new(note);
            reply.note_failure(home.state.record(cx, call.agent(), Channel::Note, &reply.context));
            Ok(reply)
        }
        _ => Ok(Reply::default()),
    }
}

fn before_and_after<'a>(
    tool: &str,
    input: &'a ToolInput,
    file: &Path,
) -> (Cow<'a, str>, Cow<'a, str>) {
    let joined = |side: fn(&ToolInput) -> &str| {
        input.edits.iter().map(side).collect::<Vec<_>>().join("\n").into()
    };
    match tool {
        "MultiEdit" => (joined(|edit| &edit.old_string), joined(|edit| &edit.new_string)),
        "Write"
            if file.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_READ_BYTES) =>
        {
            let present = std::fs::read(file).unwrap_or_default();
            (
                String::from_utf8_lossy(&present).into_owned().into(),
                input.new_string.as_str().into(),
            )
        }
        _ => (input.old_string.as_str().into(), input.new_string.as_str().into()),
    }
}
