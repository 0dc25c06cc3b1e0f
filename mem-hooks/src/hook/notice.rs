//! What a hook tells the person about mem's own state.

use mem_core::capture::{pointing, requested};
use mem_core::language::is_chinese;
use mem_core::{EmbedError, Memory, one_line};
use mem_store::{Error, Home, Log, MirrorNotice, ModelProblem, Place};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::receipt::not_saved;
use crate::event::{Event, EventKind, ToolUse};
use crate::host::Host;
use crate::worker::{auto_sync, llm, outbox};

/// What the clean-up after an upgrade did, in the language of `one` of the memories.
pub(super) fn set_aside((count, one): (usize, Memory)) -> String {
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

pub(super) fn mirrored(notices: &[MirrorNotice]) -> Option<String> {
    notices.iter().map(|notice| format!("mem: {notice}")).reduce(|lines, line| lines + "\n" + &line)
}

/// Says once that a change of the storage settings left memories behind.
pub(super) fn about_storage(home: &Home) -> Result<Option<String>, Error> {
    Ok(if_changed(home, "told:storage", home.left_behind()?)?.map(|news| format!("mem: {news}")))
}

/// Says once that the memories which the person may expect here are another project's.
pub(super) fn about_project(home: &Home, place: &Place) -> Result<Option<String>, Error> {
    let key = format!("told:project:{}", place.project.id);
    Ok(if_changed(home, &key, home.project_hint(place)?)?.map(|hint| format!("mem: {hint}")))
}

/// Says once that a scan failed, and again only if the cause changes.
pub(super) fn about_scan(home: &Home) -> Result<Option<String>, Error> {
    let cause = outbox::last_scan(&home.state)?.and_then(|(_, failure)| failure);
    let cause = if_changed(home, "told:scan", cause)?;
    Ok(cause.map(|cause| format!("mem's last scan failed, and `mem scan` tries again: {cause}")))
}

/// Says once that the automatic sync with a remote fails, and again only if the cause changes or
/// a sync has worked since.
pub(super) fn about_sync(home: &Home) -> Result<Option<String>, Error> {
    if !home.config.sync.auto {
        return Ok(None);
    }
    let (remotes, unreadable) = home
        .remotes()
        .map_or_else(|cause| (Vec::new(), Some(cause.to_string())), |all| (all, None));
    let mut causes = Vec::from_iter(if_changed(home, "told:sync", unreadable)?);
    for remote in &remotes {
        // Git's messages hold timings and addresses that differ at each try.
        let gist =
            remote.failure().map(|cause| (cause.replace(char::is_numeric, ""), remote.synced_at()));
        if if_changed(home, &format!("told:{}", auto_sync::key(remote)), gist)?.is_some() {
            causes.extend(remote.failure().map(one_line));
        }
    }
    let tell = |cause| format!("mem's last sync failed, and nothing is lost meanwhile: {cause}");
    Ok(causes.iter().map(tell).reduce(|lines, line| lines + "\n" + &line))
}

/// Says once that recall has fallen back to keywords, and again only if the cause changes.
pub(super) fn about_model(home: &Home) -> Result<Option<String>, Error> {
    let cause = if_changed(home, "told:model", home.model_problem().map(ModelProblem::to_string))?;
    Ok(cause.map(|cause| format!("mem is recalling by keywords only: {}", one_line(&cause))))
}

/// Asks once whether the model that the person opted in to may see more than they agreed to.
pub(super) fn about_tool_output(home: &Home) -> Result<Option<String>, Error> {
    let is_open = llm::is_on(home) && home.config.summary.tool_output.is_none();
    let question = "mem's session review can also learn from commands that failed and then worked. \
                    It sends no tool output unless you agree: run `mem install` to answer";
    Ok((is_open && if_changed(home, "told:tool-output", true)?).then(|| question.to_owned()))
}

/// Offers the history once to someone who has upgraded, and so was never asked.
pub(super) fn about_history(home: &Home, host: &Host) -> Result<Option<String>, Error> {
    let is_open = home.config.history.enabled.is_none() && !host.headless && home.was_upgraded();
    let offer = "mem can keep a history of your sessions on this machine, to answer \"how did we fix \
                 that?\". It stays off unless you run `mem history on`";
    Ok((is_open && if_changed(home, "told:history", true)?).then(|| offer.to_owned()))
}

/// Says once that prompts cannot be embedded, and again only after one could be.
pub(super) fn about_embedding(
    home: &Home,
    failure: Option<&EmbedError>,
) -> Result<Option<String>, Error> {
    let is_new = if_changed(home, "told:outage", failure.is_some())?;
    Ok(failure
        .filter(|_| is_new)
        .map(|cause| format!("mem is recalling by keywords only: {cause}")))
}

/// A failure that stopped a hook is told at the first session start that meets it, and at any
/// prompt whose request it lost.
pub(super) fn failure(event: &Event, host: &Host, cause: &str, log: &Log) -> Option<String> {
    match &event.kind {
        _ if host.environment.off => None,
        EventKind::SessionStart(_) => {
            let last_start = log.lines().into_iter().rfind(|line| line.what == event.name);
            let was_told =
                last_start.is_some_and(|line| line.failed && line.detail == Log::loggable(cause));
            (!was_told).then(|| format!("mem is not working: {}", one_line(cause)))
        }
        EventKind::Prompt { typed: Some(typed), .. } if !requested(typed).is_empty() => {
            Some(not_saved(typed, cause))
        }
        EventKind::Prompt { typed: Some(typed), .. } => pointing(typed).map(|_| {
            let opening = if is_chinese(typed) {
                "mem 没能处理这个请求："
            } else {
                "mem could not act on this: "
            };
            format!("{opening}{}", one_line(cause))
        }),
        _ => None,
    }
}

/// What the person is told if the hook meets its deadline before it has dealt with their request.
pub(super) fn unfinished(event: &Event) -> Option<String> {
    let line = match &event.kind {
        EventKind::Prompt { typed: Some(typed), .. } if !requested(typed).is_empty() => {
            match is_chinese(typed) {
                false => {
                    "mem did not finish saving this in time, and tries again when the turn ends"
                }
                true => "mem 没来得及保存完这条记忆，本轮结束后会再试",
            }
        }
        EventKind::Prompt { typed: Some(typed), .. } => {
            match pointing(typed).map(|_| is_chinese(typed))? {
                false => "mem did not get to this request in time (see: mem list)",
                true => "mem 没来得及处理这个请求（查看：mem list）",
            }
        }
        EventKind::AfterTool { tool: ToolUse::ChangeMemory { .. }, .. } => {
            "mem did not get to check in time what the model saved or archived (see: mem list)"
        }
        _ => return None,
    };
    Some(line.to_owned())
}

/// Keeps `value` in the state's note `key`, and returns it unless that held it already.
fn if_changed<T>(home: &Home, key: &str, value: T) -> Result<T, Error>
where
    T: Default + PartialEq + Serialize + DeserializeOwned,
{
    if home.state.note::<T>(key)?.unwrap_or_default() == value {
        return Ok(T::default());
    }
    home.state.set_note(key, &value).map(|()| value)
}
