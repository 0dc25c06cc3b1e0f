//! What the person is told of each save: what it guards and replaces, and how to undo it.

mod background;
mod given;

use jiff::SignedDuration;
use jiff::tz::TimeZone;
use mem_core::capture::{Omission, OmissionReason};
use mem_core::language::clip_chars;
use mem_core::{Context, Engine, Guarded, Kind, Memory, Origin, Remembered, Trust, one_line};

pub(super) use self::background::{guarded, learned};
pub(super) use self::given::{injection, pause};
use super::Language::{self, Chinese, English};
use crate::event::Event;
use crate::worker::requests::{OpenRequest, Wish};

const QUOTE_CHARS: usize = 160;
/// How many new memories are quoted in the one line about them, and at what length.
const LEARNED_QUOTES: usize = 3;
const LEARNED_CHARS: usize = 60;
/// The UTF-16 units that are allowed for a line with a quote, and one about an omission.
const LINE_UNITS: usize = 625;
const MAX_GUARDED: usize = 6;

/// So many lines of quotes, and as many omissions, fit in a message to the event's client.
pub(super) fn max_lines(event: &Event) -> usize {
    event.max_units / LINE_UNITS
}

/// What one prompt saved.
pub(super) fn saved(language: Language, saved: &[Remembered], max_lines: usize) -> Vec<String> {
    let mut lines = Vec::from_iter(saved.iter().flat_map(|it| one_saved(language, it)));
    if lines.len() > max_lines {
        lines.truncate(max_lines);
        lines.push(match language {
            English => format!("… {} memories in all (see: mem list)", saved.len()),
            Chinese => format!("……共 {} 条（查看：mem list）", saved.len()),
        });
    }
    lines
}

/// The first `max_lines` of `lines`, and where to find the rest and the outcome of `more` requests.
pub(super) fn at_most(
    language: Language,
    mut lines: Vec<String>,
    max_lines: usize,
    more: usize,
) -> Vec<String> {
    if lines.len() > max_lines || more > 0 {
        lines.truncate(max_lines);
        lines.push(match (more, language) {
            (0, English) => "… (see: mem list)".to_owned(),
            (0, Chinese) => "……（查看：mem list）".to_owned(),
            (_, English) => format!("… and {more} more of your requests (see: mem list)"),
            (_, Chinese) => format!("……另有 {more} 个请求已处理（查看：mem list）"),
        });
    }
    lines
}

/// One memory that the person asked for.
pub(super) fn of_request(
    language: Language,
    memory: &Memory,
    is_repeat: bool,
    replaced: &[Memory],
) -> Vec<String> {
    let (id, text, what) = (&memory.id, quote(memory), what(language, memory));
    let first = match language {
        _ if is_repeat => already_has(language, memory),
        English => format!("mem saved a {what}: {text} (undo: mem delete {id})"),
        Chinese => format!("mem 已记住{what}：{text}（撤销：mem delete {id}）"),
    };
    std::iter::once(first).chain(effects(language, memory, replaced)).collect()
}

/// A request of which nothing is known to have come.
pub(super) fn unserved(language: Language, request: &OpenRequest, zone: &TimeZone) -> String {
    let at = zone.to_datetime(request.at).strftime("%F %R");
    match (request.wish, language) {
        (Wish::Forget, English) => {
            format!("mem archived nothing for your request of {at} (do it: mem archive ID)")
        }
        (Wish::Forget, Chinese) => {
            format!("mem 没有为你 {at} 的请求归档任何记忆（要归档：mem archive ID）")
        }
        (_, English) => {
            format!("mem saved nothing new for your request of {at} (keep it: mem add)")
        }
        (_, Chinese) => format!("mem 没有为你 {at} 的请求保存新的记忆（要保存：mem add）"),
    }
}

pub(super) fn replaced_by(engine: &Engine, memory: &Memory) -> Vec<Memory> {
    memory.replaces.iter().filter_map(|id| engine.get(id).ok()).collect()
}

fn one_saved(language: Language, saved: &Remembered) -> Vec<String> {
    let mut lines = of_request(language, &saved.memory, saved.repeated, &saved.replaced);
    lines.extend(saved.neighbours.iter().map(|near| match language {
        English => format!("It is close to: {} (settle it: mem review)", quote(near)),
        Chinese => format!("它和这条很接近：{}（处理：mem review）", quote(near)),
    }));
    lines
}

fn already_has(language: Language, memory: &Memory) -> String {
    let (id, text, what) = (&memory.id, quote(memory), what(language, memory));
    match language {
        English => format!("mem already has this {what}: {text} ({id})"),
        Chinese => format!("mem 已经记着这条{what}：{text}（{id}）"),
    }
}

/// What the model saved in the session.
pub(super) fn by_model(
    language: Language,
    memory: &Memory,
    replaced: &[Memory],
    max_lines: usize,
) -> Vec<String> {
    let (id, text, what) = (&memory.id, quote(memory), what(language, memory));
    let waits =
        memory.trust == Trust::Doubtful || (memory.is_unconfirmed() && memory.quote.is_none());
    let first = match language {
        _ if memory.origin != Origin::Agent => already_has(language, memory),
        English => format!("mem: the model saved a {what}: {text} (undo: mem delete {id})"),
        Chinese => format!("mem：模型保存了{what}：{text}（撤销：mem delete {id}）"),
    };
    let waiting = waits.then_some(match language {
        English => {
            "As the model's own note, it is neither briefed nor guarded (keep it: mem review)"
        }
        Chinese => "这只是模型的笔记，不进入会话简报，也不拦截调用（处理：mem review）",
    });
    std::iter::once(first)
        .chain(waiting.map(str::to_owned))
        .chain(effects(language, memory, replaced))
        .take(max_lines)
        .collect()
}

/// What the model archived.
pub(super) fn archived(language: Language, memory: &Memory) -> String {
    let (id, text, what) = (&memory.id, quote(memory), what(language, memory));
    match language {
        English => format!("mem: the model archived a {what}: {text} (undo: mem restore {id})"),
        Chinese => format!("mem：模型归档了{what}：{text}（恢复：mem restore {id}）"),
    }
}

/// When each of `memories` ends, if it does.
pub(super) fn ends<'a>(
    language: Language,
    cx: &Context,
    memories: impl IntoIterator<Item = &'a Memory>,
) -> impl Iterator<Item = String> {
    let line = move |memory: &Memory| {
        let last = cx.zone.to_datetime(memory.expires_at? - SignedDuration::from_millis(1));
        let (id, day) = (&memory.id, last.date());
        Some(match language {
            English => format!(
                "mem keeps {id} until {} {day} (for good: mem edit {id} --until \"\")",
                last.strftime("%A")
            ),
            Chinese => {
                format!("mem 会把 {id} 保留到 {day}（长期保留：mem edit {id} --until \"\"）")
            }
        })
    };
    memories.into_iter().filter_map(line).take(LEARNED_QUOTES)
}

/// The parts of a request that were not saved.
pub(super) fn left_out(
    language: Language,
    omissions: &[Omission],
    max_lines: usize,
) -> impl Iterator<Item = String> {
    omissions.iter().take(max_lines).map(move |Omission { text, why }| {
        let (english, chinese) = match why {
            OmissionReason::Passing => ("it holds only for now", "它只在眼下有效"),
            OmissionReason::Task => ("it reads as a task or a question", "它像是任务或问题"),
            OmissionReason::TooShort => ("it says too little alone", "它单独看说得太少"),
            OmissionReason::TooMany => ("there are too many at once", "一次的条目太多"),
            OmissionReason::Pasted => ("it is in pasted or quoted text", "它在粘贴或引用的文字里"),
        };
        let words = shorten(text, LEARNED_CHARS);
        match language {
            English => format!("mem left out, as {english}: {words} (keep it: mem add)"),
            Chinese => format!("mem 没有记下（{chinese}）：{words}（要保存：mem add）"),
        }
    })
}

pub(super) fn not_saved(language: Language, cause: &str) -> String {
    language.pick("mem could not save this: ", "mem 没能保存这条记忆：").to_owned()
        + &one_line(cause)
}

/// What a save does beside being recalled.
fn effects(language: Language, memory: &Memory, replaced: &[Memory]) -> Vec<String> {
    let replaces = replaced.iter().map(|old| match language {
        English => format!("It replaces: {} (bring it back: mem restore {})", quote(old), old.id),
        Chinese => format!("它取代了：{}（恢复：mem restore {}）", quote(old), old.id),
    });
    let pauses = paused(language, memory).map(|calls| match language {
        English => format!("It pauses {calls}"),
        Chinese => format!("它会拦下：{calls}"),
    });
    replaces.chain(pauses).collect()
}

fn paused(language: Language, memory: &Memory) -> Option<String> {
    let name = if language == Chinese { in_chinese } else { Guarded::to_string };
    let (calls, comma) =
        (Vec::from_iter(memory.guarded().iter().map(name)), language.pick(", ", "、"));
    let more = (calls.len() > MAX_GUARDED).then(|| "…".to_owned());
    let named = calls.iter().take(MAX_GUARDED).map(|call| shorten(call, LEARNED_CHARS));
    named.chain(more).reduce(|all, call| all + comma + &call)
}

fn in_chinese(guarded: &Guarded) -> String {
    match guarded {
        Guarded::Command(_) => guarded.to_string(),
        Guarded::Use(tool) => format!("使用 {tool}"),
        Guarded::Edit(files) => format!("修改 {files}"),
        Guarded::Push(branch) => format!("推送到 {branch}"),
        Guarded::Commit(branch) => format!("提交到 {branch}"),
        Guarded::ForcePush(None) => "强制推送".to_owned(),
        Guarded::ForcePush(Some(branch)) => format!("强制推送到 {branch}"),
        Guarded::SkipHooks => "跳过 git 钩子".to_owned(),
    }
}

fn what(language: Language, memory: &Memory) -> String {
    match language {
        English => format!("{} {}", memory.scope.as_str(), memory.kind),
        Chinese if memory.scope.is_global() => format!("全局{}", kind_in_chinese(memory.kind)),
        Chinese => format!("本项目的{}", kind_in_chinese(memory.kind)),
    }
}

fn kind_in_chinese(kind: Kind) -> &'static str {
    match kind {
        Kind::Preference => "偏好",
        Kind::Decision => "决定",
        Kind::Summary => "总结",
        _ => "事实",
    }
}

fn quote(memory: &Memory) -> String {
    shorten(&memory.text, QUOTE_CHARS)
}

fn shorten(text: &str, chars: usize) -> String {
    clip_chars(&one_line(text), chars)
}

#[cfg(test)]
mod tests;
