//! `mem off`, typed as a prompt, and the rest of that session.
//!
//! It cannot be taken back: the model still holds what was said meanwhile, and may repeat it.

use mem_core::capture::{Switch, pointing, requested, switch};
use mem_store::Error;

use super::{HookRun, model_save};
use crate::answer::Answer;
use crate::event::{Event, EventKind, ToolUse};

const ADVICE: &str = "mem: the user has switched off mem, their memory tool, for the rest of this session. \
                      Nothing is saved or recalled, and there is nothing for you to do about it. Do not call its tools.";

pub(super) fn is_asked(event: &Event) -> bool {
    matches!(&event.kind, EventKind::Prompt { typed: Some(typed), .. } if switch(typed) == Some(Switch::Off))
}

/// The whole answer, if mem is off in the event's session or the event is about that.
pub(super) fn answer(run: &mut HookRun) -> Result<Option<Answer>, Error> {
    let event = run.event;
    if run.home.engine.is_switched_off(&event.session_id)? {
        return while_off(run).map(Some);
    }
    let EventKind::Prompt { sent, typed: Some(typed) } = &event.kind else { return Ok(None) };
    match switch(typed) {
        None => Ok(None),
        Some(Switch::On) => {
            let line = run.language.pick("mem is on in this session", "mem 在本次会话中是开启的");
            Ok(Some(Answer { messages: vec![line.to_owned()], ..Answer::default() }))
        }
        // A model must not get rid of the guard by scheduling the words.
        Some(Switch::Off) if run.user_messages().is_ok_and(|it| it.is_scheduled(sent)) => Ok(None),
        Some(Switch::Off) => switch_off(run).map(Some),
    }
}

fn switch_off(run: &mut HookRun) -> Result<Answer, Error> {
    let id = &run.event.session_id;
    run.home.engine.switch_off(&run.cx, id)?;
    Ok(told(run.language.pick(
        format!(
            "mem is off for the rest of this session: it saves, recalls and pauses nothing. \
             What it has kept so far stays (erase that: mem delete --session {id})"
        ),
        format!(
            "mem 已在本次会话中关闭：不再保存、附带记忆或拦截调用。此前记下的内容仍保留（删除：mem delete --session {id}）"
        ),
    )))
}

fn while_off(run: &mut HookRun) -> Result<Answer, Error> {
    let (event, language) = (run.event, run.language);
    let still_off = language.pick(
        "mem stays off in this session. It is on in any new one",
        "mem 在本次会话中保持关闭，新会话中会照常开启",
    );
    Ok(match &event.kind {
        EventKind::SessionStart(_) => told(still_off),
        EventKind::Prompt { typed: Some(typed), .. } if switch(typed).is_some() => told(still_off),
        EventKind::Prompt { typed: Some(typed), .. }
            if !requested(typed).is_empty() || pointing(typed).is_some() =>
        {
            told(language.pick(
                "mem is off in this session, so it saved and archived nothing (do it: mem add, mem archive)",
                "mem 在本次会话中已关闭，没有保存或归档任何内容（手动操作：mem add、mem archive）",
            ))
        }
        EventKind::AfterTool { tool: ToolUse::ChangeMemory { .. }, output } => {
            model_save::while_off(run, output)?
        }
        _ => Answer::default(),
    })
}

fn told(line: impl Into<String>) -> Answer {
    Answer { messages: vec![line.into()], advice: ADVICE.to_owned(), ..Answer::default() }
}
