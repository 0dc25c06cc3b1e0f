//! What a hook tells the person about mem's own state.

use mem_core::capture::{pointing, requested};
use mem_core::{EmbedError, one_line};
use mem_store::{Error, Home, Log, MirrorNotice, ModelProblem, Place};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Language::{self, Chinese, English};
use super::{HookRun, off, overdue, receipt};
use crate::answer::Answer;
use crate::event::{Event, EventKind, ToolUse};
use crate::host::Host;
use crate::worker::outbox::{self, Unannounced};
use crate::worker::{auto_sync, llm};

/// Adds all that has happened since the person last heard from mem.
pub(super) fn at_start(run: &HookRun, answer: &mut Answer) {
    let (home, project, language) = (&run.home, &run.place.project.id, run.language);
    let lines = receipt::max_lines(run.event);
    let told = overdue::tell(run, answer);
    answer.note_failure(told);
    let learned = Unannounced::Learned.read(home, project, &mut answer.settled);
    let learned = answer.note_failure(learned).unwrap_or_default();
    run.report(answer, receipt::learned(language, &home.engine, &learned, lines));
    run.report(answer, receipt::ends(language, &run.cx, &learned));
    let guarded = Unannounced::Guarded.read(home, project, &mut answer.settled);
    let guarded = answer.note_failure(guarded).unwrap_or_default();
    run.report(answer, receipt::guarded(language, &guarded, lines));
    answer.tell(about_tool_output(home, language));
    answer.tell(about_history(home, language, run.host));
    answer.tell(about_scan(home, language));
    answer.tell(about_sync(home, language));
    answer.tell(outbox::take_set_aside(home).map(|count| count.map(|it| set_aside(language, it))));
    answer.tell(about_model(home, language));
    answer.tell(about_storage(home));
    answer.tell(about_project(home, &run.place));
    answer.tell(home.take_mirror_news().map(|notices| mirrored(&notices)));
}

/// What the clean-up after an upgrade did to `count` memories.
pub(super) fn set_aside(language: Language, count: usize) -> String {
    let memories = if count == 1 { "memory" } else { "memories" };
    match language {
        English => format!(
            "mem was upgraded, and marked as doubtful {count} {memories} that it had learned unasked \
             and would not keep today. Doubtful ones are not given to the model unasked; nothing \
             was erased (see: mem review --all-projects; undo: mem restore --cleanup)"
        ),
        Chinese => format!(
            "mem 已升级：以前自动记下的 {count} 条记忆按现在的标准不会保留，已标为存疑，不再主动提供给模型。\
             没有删除任何内容（查看：mem review --all-projects；撤销：mem restore --cleanup）"
        ),
    }
}

fn mirrored(notices: &[MirrorNotice]) -> Option<String> {
    notices.iter().map(|notice| format!("mem: {notice}")).reduce(|lines, line| lines + "\n" + &line)
}

/// Says once that a change of the storage settings left memories behind.
fn about_storage(home: &Home) -> Result<Option<String>, Error> {
    Ok(if_changed(home, "told:storage", home.left_behind()?)?.map(|news| format!("mem: {news}")))
}

/// Says once that the memories which the person may expect here are another project's.
fn about_project(home: &Home, place: &Place) -> Result<Option<String>, Error> {
    let key = format!("told:project:{}", place.project.id);
    Ok(if_changed(home, &key, home.project_hint(place)?)?.map(|hint| format!("mem: {hint}")))
}

/// Says once that a scan failed, and again only if the cause changes.
fn about_scan(home: &Home, language: Language) -> Result<Option<String>, Error> {
    let cause = outbox::last_scan(&home.state)?.and_then(|(_, failure)| failure);
    let cause = if_changed(home, "told:scan", cause)?;
    let opening = language.pick(
        "mem's last scan failed, and `mem scan` tries again: ",
        "mem 上次扫描失败，可用 `mem scan` 重试：",
    );
    Ok(cause.map(|cause| format!("{opening}{cause}")))
}

/// Says once that the automatic sync with a remote fails, and again only if the cause changes or
/// a sync has worked since.
fn about_sync(home: &Home, language: Language) -> Result<Option<String>, Error> {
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
    let opening = language.pick(
        "mem's last sync failed, and nothing is lost meanwhile: ",
        "mem 上次同步失败，数据没有丢失：",
    );
    let tell = |cause| format!("{opening}{cause}");
    Ok(causes.iter().map(tell).reduce(|lines, line| lines + "\n" + &line))
}

/// Says once that recall has fallen back to keywords, and again only if the cause changes.
fn about_model(home: &Home, language: Language) -> Result<Option<String>, Error> {
    let cause = if_changed(home, "told:model", home.model_problem().map(ModelProblem::to_string))?;
    Ok(cause.map(|cause| keywords_only(language, &cause)))
}

/// Asks once whether the model that the person opted in to may see more than they agreed to.
fn about_tool_output(home: &Home, language: Language) -> Result<Option<String>, Error> {
    let is_open = llm::is_on(home) && home.config.summary.tool_output.is_none();
    let question = language.pick(
        "mem's session review can also learn from commands that failed and then worked. \
         It sends no tool output unless you agree: run `mem install` to answer",
        "mem 的会话复盘还能从先失败后成功的命令中学习。未经你同意不会发送工具输出：运行 `mem install` 作答",
    );
    Ok((is_open && if_changed(home, "told:tool-output", true)?).then(|| question.to_owned()))
}

/// Offers the history once to someone who has upgraded, and so was never asked.
fn about_history(home: &Home, language: Language, host: &Host) -> Result<Option<String>, Error> {
    let is_open = home.config.history.enabled.is_none() && !host.headless && home.was_upgraded();
    let offer = language.pick(
        "mem can keep a history of your sessions on this machine, to answer \"how did we fix \
         that?\". It stays off unless you run `mem history on`",
        "mem 可以在本机保存会话历史，用来回答“上次是怎么修好的？”。运行 `mem history on` 才会开启",
    );
    Ok((is_open && if_changed(home, "told:history", true)?).then(|| offer.to_owned()))
}

/// Says once that prompts cannot be embedded, and again only after one could be.
pub(super) fn about_embedding(
    home: &Home,
    language: Language,
    failure: Option<&EmbedError>,
) -> Result<Option<String>, Error> {
    let is_new = if_changed(home, "told:outage", failure.is_some())?;
    Ok(failure.filter(|_| is_new).map(|cause| keywords_only(language, &cause.to_string())))
}

fn keywords_only(language: Language, cause: &str) -> String {
    let opening = language.pick("mem is recalling by keywords only: ", "mem 目前只按关键词检索：");
    format!("{opening}{}", one_line(cause))
}

/// A failure that stopped a hook is told at the first session start that meets it, and at any
/// prompt whose request it lost.
pub(super) fn failure(event: &Event, host: &Host, cause: &str, log: &Log) -> Option<String> {
    let language = || Language::without_home(event, host);
    let (english, chinese) = match &event.kind {
        _ if host.environment.off => return None,
        _ if off::is_asked(event) => (
            "mem could not switch itself off, so say it again once this is mended: ",
            "mem 没能关闭，请在问题解决后再说一次：",
        ),
        EventKind::SessionStart(_) => {
            let last_start = log.lines().into_iter().rfind(|line| line.what == event.name);
            let was_told =
                last_start.is_some_and(|line| line.failed && line.detail == Log::loggable(cause));
            (!was_told).then_some(("mem is not working: ", "mem 无法工作："))?
        }
        EventKind::Prompt { typed: Some(typed), .. } if !requested(typed).is_empty() => {
            return Some(receipt::not_saved(language(), cause));
        }
        EventKind::Prompt { typed: Some(typed), .. } if pointing(typed).is_some() => {
            ("mem could not act on this: ", "mem 没能处理这个请求：")
        }
        _ => return None,
    };
    Some(format!("{}{}", language().pick(english, chinese), one_line(cause)))
}

/// What the person is told if the hook meets its deadline before it has dealt with their request.
pub(super) fn unfinished(event: &Event, host: &Host) -> Option<String> {
    let (english, chinese) = match &event.kind {
        _ if off::is_asked(event) => (
            "mem did not get to switch itself off in time, so say it again",
            "mem 没来得及关闭，请再说一次",
        ),
        EventKind::Prompt { typed: Some(typed), .. } if !requested(typed).is_empty() => (
            "mem did not finish saving this in time, and tries again when the turn ends",
            "mem 没来得及保存完这条记忆，本轮结束后会再试",
        ),
        EventKind::Prompt { typed: Some(typed), .. } if pointing(typed).is_some() => (
            "mem did not get to this request in time (see: mem list)",
            "mem 没来得及处理这个请求（查看：mem list）",
        ),
        EventKind::AfterTool { tool: ToolUse::ChangeMemory { .. }, .. } => (
            "mem did not get to check in time what the model saved or archived (see: mem list)",
            "mem 没来得及核对模型保存或归档的内容（查看：mem list）",
        ),
        _ => return None,
    };
    Some(Language::without_home(event, host).pick(english, chinese).to_owned())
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
