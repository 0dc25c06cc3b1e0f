//! The one line on what an answer puts before the model, or on why it pauses a call.

use mem_core::language::clip;
use mem_core::{Context, Kind, one_line};

use crate::answer::{Answer, Objection};
use crate::clients::descriptors;
use crate::event::EventKind;
use crate::hook::Language::{self, Chinese, English};

/// The size of the one memory that is quoted, in Latin letters.
const GIST: usize = 72;

/// A client words every refusal as a hook's error, so this says that it was meant.
pub(in crate::hook) fn pause(language: Language, answer: &Answer) -> Option<String> {
    let objection = answer.objection?;
    let (rule, id) = (gist(&answer.context.notes.first()?.1), answer.context.ids.first()?);
    Some(match (objection, language) {
        (Objection::Ask, _) => return None,
        (Objection::Pause, English) => format!(
            "mem paused this call on purpose, for your rule: {rule} (it runs if repeated; see: mem show {id})"
        ),
        (Objection::Pause, Chinese) => format!(
            "mem 按你的规则拦下了这次调用，并非出错：{rule}（再次调用即放行；查看：mem show {id}）"
        ),
        (Objection::Refuse, English) => format!(
            "mem stopped this call, as it cannot ask you here, for your rule: {rule} (if you want it, do it yourself; see: mem show {id})"
        ),
        (Objection::Refuse, Chinese) => format!(
            "这里无法向你确认，mem 已按你的规则拦下这次调用：{rule}（如确实需要，请自行执行；查看：mem show {id}）"
        ),
    })
}

/// `None` if the model is given nothing, or the person sees it in the client's own words.
pub(in crate::hook) fn injection(
    language: Language,
    cx: &Context,
    event: &EventKind,
    answer: &Answer,
) -> Option<String> {
    if answer.objection.is_some() || matches!(event, EventKind::SubagentStart) {
        return None;
    }
    let notes = match answer.is_briefing {
        true => briefing(language, &answer.context.notes),
        false => notes(language, event, &answer.context.notes),
    };
    let past = past(language, cx, event, answer);
    let command = match answer.quoted.first().filter(|_| notes.is_none()) {
        Some(session) => format!("mem history show {}", session.id),
        None => "mem why".to_owned(),
    };
    let line = notes
        .into_iter()
        .chain(past)
        .reduce(|first, next| first + language.pick("; ", "；") + &next)?;
    Some(
        language
            .pick(format!("mem {line} (see: {command})"), format!("mem {line}（查看：{command}）")),
    )
}

fn briefing(language: Language, notes: &[(Kind, String)]) -> Option<String> {
    let kinds = [Kind::Preference, Kind::Decision, Kind::Fact, Kind::Summary];
    let counts = kinds.into_iter().filter_map(|kind| {
        let count = notes.iter().filter(|(own, _)| *own == kind).count();
        (count > 0).then(|| match (language, kind) {
            (English, Kind::Summary) if count == 1 => "where work stopped".to_owned(),
            (English, Kind::Summary) => format!("{count} summaries"),
            (English, _) => format!("{count} {kind}{}", if count == 1 { "" } else { "s" }),
            (Chinese, _) => format!("{count} 条{}", super::kind_in_chinese(kind)),
        })
    });
    let counts = counts.reduce(|all, next| all + language.pick(", ", "、") + &next)?;
    Some(language.pick(format!("briefed the model: {counts}"), format!("已告知模型：{counts}")))
}

fn notes(language: Language, event: &EventKind, notes: &[(Kind, String)]) -> Option<String> {
    let (first, count) = (gist(&notes.first()?.1), notes.len());
    let is_prompt = matches!(event, EventKind::Prompt { .. });
    let occasion = if is_prompt { "" } else { language.pick(" for this call", "为这次调用") };
    Some(match (language, count) {
        (English, 1) => format!("recalled{occasion}: {first}"),
        (English, _) => format!("recalled {count} notes{occasion}, among them: {first}"),
        (Chinese, 1) => format!("{occasion}想起了：{first}"),
        (Chinese, _) => format!("{occasion}想起了 {count} 条记忆，其中有：{first}"),
    })
}

fn past(language: Language, cx: &Context, event: &EventKind, answer: &Answer) -> Option<String> {
    let session = answer.quoted.first()?;
    let known = descriptors().find(|client| client.name == session.client);
    let (client, day) =
        (known.map_or(&*session.client, |it| it.title), cx.date(session.started_at));
    let others = if answer.quoted.len() > 1 { language.pick(" and others", "等") } else { "" };
    Some(match event {
        EventKind::SessionStart(_) => language
            .pick("brought back this session's commands", "找回了本次会话运行过的命令")
            .to_owned(),
        EventKind::Prompt { .. } => language.pick(
            format!("quoted the {client} session of {day}{others}"),
            format!("引用了 {day} 的 {client} 会话{others}"),
        ),
        _ => language.pick(
            format!(
                "knows this error, and gave the model its fix from the {client} session of {day}"
            ),
            format!("见过这个错误，已把 {day} 的 {client} 会话里的解决办法告诉模型"),
        ),
    })
}

fn gist(text: &str) -> String {
    clip(&one_line(text), GIST)
}
