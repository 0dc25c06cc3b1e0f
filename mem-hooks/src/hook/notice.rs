//! What a hook tells the person, in the language in which they wrote.

use mem_core::capture::requested;
use mem_core::{EmbedError, Kind, Memory, Remembered, Trust, one_line};
use mem_store::{Error, Home, Log, MirrorNotice, ModelProblem};

use super::event::{Event, Name};
use super::reply::Reply;
use crate::Host;
use crate::transcript::typed_text;

const QUOTE_CHARS: usize = 160;
/// How many new memories are quoted in the one line about them, and at what length.
const LEARNED_QUOTES: usize = 3;
const LEARNED_CHARS: usize = 60;
/// So many lines of quotes stay under the client's 10,000 UTF-16 units.
const MAX_LINES: usize = 16;
/// The state's note of the last problem with the model that the person was told of.
const TOLD_NOTE: &str = "told:model";
/// Its note of whether they were told that prompts cannot be embedded.
const OUTAGE_NOTE: &str = "told:outage";

/// What one prompt saved.
pub(super) fn saved(saved: &[Remembered]) -> Vec<String> {
    let mut lines = Vec::from_iter(saved.iter().flat_map(one_saved));
    if lines.len() > MAX_LINES {
        lines.truncate(MAX_LINES);
        lines.push(match is_chinese(&saved[0].memory.text) {
            false => format!("… {} memories in all (see: mem list)", saved.len()),
            true => format!("……共 {} 条（查看：mem list）", saved.len()),
        });
    }
    lines
}

fn one_saved(saved: &Remembered) -> Vec<String> {
    let Remembered { memory, .. } = saved;
    let (id, text, what, chinese) =
        (&memory.id, quote(memory), what(memory), is_chinese(&memory.text));
    let mut lines = vec![match (chinese, saved.repeated) {
        (false, false) => format!("mem saved a {what}: {text} (undo: mem delete {id})"),
        (false, true) => format!("mem already has this {what}: {text} ({id})"),
        (true, false) => format!("mem 已记住{what}：{text}（撤销：mem delete {id}）"),
        (true, true) => format!("mem 已经记着这条{what}：{text}（{id}）"),
    }];
    lines.extend(saved.replaced.iter().map(|old| match chinese {
        false => format!("It replaces: {} (undo: mem restore {})", quote(old), old.id),
        true => format!("它取代了：{}（恢复：mem restore {}）", quote(old), old.id),
    }));
    lines.extend(saved.neighbours.iter().map(|near| match chinese {
        false => format!("It is close to: {} (settle it: mem review)", quote(near)),
        true => format!("它和这条很接近：{}（处理：mem review）", quote(near)),
    }));
    lines
}

/// One line on what the worker learned, newest first.
pub(super) fn learned(memories: &[Memory]) -> Option<String> {
    let undo = if let [only] = memories { only.id.as_str() } else { "ID" };
    let chinese = is_chinese(&memories.first()?.text);
    let quotes = memories.iter().take(LEARNED_QUOTES).map(|memory| {
        let (text, id) = (shorten(&memory.text, LEARNED_CHARS), &memory.id);
        match (memories.len(), chinese) {
            (1, _) => quote(memory),
            (_, false) => format!("{text} [{id}]"),
            (_, true) => format!("{text}［{id}］"),
        }
    });
    let quotes = quotes.collect::<Vec<_>>().join(if chinese { "；" } else { "; " });
    Some(match (chinese, memories.len().saturating_sub(LEARNED_QUOTES)) {
        (false, 0) => format!("mem learned: {quotes} (undo: mem delete {undo})"),
        (false, more) => {
            format!("mem learned: {quotes}; and {more} more (see: mem list; undo: mem delete ID)")
        }
        (true, 0) => format!("mem 新记住了：{quotes}（撤销：mem delete {undo}）"),
        (true, more) => {
            format!("mem 新记住了：{quotes}；另有 {more} 条（查看：mem list；撤销：mem delete ID）")
        }
    })
}

pub(super) fn scan_failed(cause: &str) -> String {
    format!("mem's last scan failed, and `mem scan` tries again: {cause}")
}

pub(super) fn mirrored(news: &[MirrorNotice]) -> Option<String> {
    news.iter().map(|notice| format!("mem: {notice}")).reduce(|lines, line| lines + "\n" + &line)
}

pub(super) fn by_model(memory: &Memory) -> String {
    let (id, text, what) = (&memory.id, quote(memory), what(memory));
    match (is_chinese(&memory.text), memory.is_active(), memory.trust == Trust::Doubtful) {
        (false, false, _) => {
            format!("mem: the model archived a {what}: {text} (undo: mem restore {id})")
        }
        (false, true, false) => {
            format!("mem: the model saved a {what}: {text} (undo: mem delete {id})")
        }
        (false, true, true) => format!(
            "mem: the model saved a {what}: {text} (it joins the briefing once you keep it in mem review)"
        ),
        (true, false, _) => format!("mem：模型归档了{what}：{text}（恢复：mem restore {id}）"),
        (true, true, false) => format!("mem：模型保存了{what}：{text}（撤销：mem delete {id}）"),
        (true, true, true) => {
            format!("mem：模型保存了{what}：{text}（在 mem review 里确认后才会进入会话简报）")
        }
    }
}

pub(super) fn not_saved(prompt: &str, cause: &str) -> String {
    let words = if is_chinese(prompt) {
        "mem 没能保存这条记忆："
    } else {
        "mem could not save this: "
    };
    format!("{words}{}", one_line(cause))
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

fn what(memory: &Memory) -> String {
    if !is_chinese(&memory.text) {
        return format!("{} {}", memory.scope.as_str(), memory.kind);
    }
    let kind = match memory.kind {
        Kind::Preference => "偏好",
        Kind::Decision => "决定",
        Kind::Summary => "总结",
        _ => "事实",
    };
    format!("{}{kind}", if memory.scope.is_global() { "全局" } else { "本项目的" })
}

fn quote(memory: &Memory) -> String {
    shorten(&memory.text, QUOTE_CHARS)
}

fn shorten(text: &str, chars: usize) -> String {
    let text = one_line(text);
    text.char_indices()
        .nth(chars)
        .map_or_else(|| text.clone(), |(at, _)| format!("{}…", &text[..at]))
}

/// Chinese characters, and none of the kana that would make it Japanese.
fn is_chinese(text: &str) -> bool {
    text.contains(|c| ('\u{4E00}'..='\u{9FFF}').contains(&c))
        && !text.contains(|c| ('\u{3041}'..='\u{30FA}').contains(&c))
}
