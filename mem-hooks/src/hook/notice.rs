//! What a hook tells the person about mem's own state.

use mem_core::capture::requested;
use mem_core::{EmbedError, Memory, one_line};
use mem_store::{Error, Home, Log, MirrorNotice, ModelProblem};

use super::event::{Event, Name};
use super::receipt::{is_chinese, not_saved};
use super::reply::Reply;
use crate::Host;
use crate::transcript::typed_text;
use crate::worker::llm;

/// The state's note of the last problem with the model that the person was told of.
const TOLD_NOTE: &str = "told:model";
/// Its note of whether they were told that prompts cannot be embedded.
const OUTAGE_NOTE: &str = "told:outage";
const ASKED_NOTE: &str = "told:tool-output";

/// What the clean-up after an upgrade did, in the language of `one` of the memories.
pub(super) fn set_aside(count: usize, one: &Memory) -> String {
    let memories = if count == 1 { "memory" } else { "memories" };
    match is_chinese(&one.text) {
        false => format!(
            "mem was upgraded, and marked as doubtful {count} {memories} that it had learned unasked \
             and would not keep today. Doubtful ones are not given to the model unasked; nothing \
             was erased (see: mem review --all-projects; undo: mem restore --cleanup)"
        ),
        true => format!(
            "mem 已升级：以前自动记下的 {count} 条记忆按现在的标准不会保留，已标为存疑，不再主动提供给模型。\
             没有删除任何内容（查看：mem review --all-projects；撤销：mem restore --cleanup）"
        ),
    }
}

pub(super) fn scan_failed(cause: &str) -> String {
    format!("mem's last scan failed, and `mem scan` tries again: {cause}")
}

pub(super) fn mirrored(news: &[MirrorNotice]) -> Option<String> {
    news.iter().map(|notice| format!("mem: {notice}")).reduce(|lines, line| lines + "\n" + &line)
}

/// Says once that recall has fallen back to keywords, and again only if the cause changes.
pub(super) fn about_model(home: &Home) -> Result<Option<String>, Error> {
    let cause = home.model_problem().map(ModelProblem::to_string);
    if home.state.note::<Option<String>>(TOLD_NOTE)?.flatten() == cause {
        return Ok(None);
    }
    home.state.set_note(TOLD_NOTE, &cause)?;
    Ok(cause.map(|cause| format!("mem is recalling by keywords only: {}", one_line(&cause))))
}

/// Asks once whether the model that the person opted in to may see more than they agreed to.
pub(super) fn about_tool_output(home: &Home) -> Result<Option<String>, Error> {
    let is_open = llm::is_on(home) && home.config.summary.tool_output.is_none();
    if !is_open || home.state.note(ASKED_NOTE)?.unwrap_or(false) {
        return Ok(None);
    }
    home.state.set_note(ASKED_NOTE, &true)?;
    let question = "mem's session review can also learn from commands that failed and then worked. \
                    It sends no tool output unless you agree: run `mem install` to answer";
    Ok(Some(question.to_owned()))
}

/// Says once that prompts cannot be embedded, and again only after one could be.
pub(super) fn about_embedding(
    home: &Home,
    failure: Option<&EmbedError>,
) -> Result<Option<String>, Error> {
    if home.state.note(OUTAGE_NOTE)?.unwrap_or(false) == failure.is_some() {
        return Ok(None);
    }
    home.state.set_note(OUTAGE_NOTE, &failure.is_some())?;
    Ok(failure.map(|cause| format!("mem is recalling by keywords only: {cause}")))
}

/// A failure that stopped a hook is told at the first session start that meets it, and at any
/// prompt whose request it lost.
pub(super) fn failure(event: &Event, host: &Host, cause: &str, log: &Log) -> Reply {
    let message = match event.name {
        _ if host.environment.off => None,
        Name::SessionStart => {
            let last_start = log
                .lines()
                .into_iter()
                .rfind(|line| Some(line.what.as_str()) == event.name.as_str());
            let was_told =
                last_start.is_some_and(|line| line.failed && line.detail == Log::loggable(cause));
            (!was_told).then(|| format!("mem is not working: {}", one_line(cause)))
        }
        Name::UserPromptSubmit => {
            let typed = event.prompt.as_deref().and_then(typed_text);
            typed.filter(|typed| !requested(typed).is_empty()).map(|typed| not_saved(&typed, cause))
        }
        _ => None,
    };
    Reply { messages: Vec::from_iter(message), ..Reply::default() }
}
