//! What the worker did since the person last heard from mem.

use mem_core::{Engine, Memory};

use super::{LEARNED_CHARS, LEARNED_QUOTES, effects, paused, quote, replaced_by, shorten};
use crate::hook::Language::{self, Chinese, English};

/// What the worker learned, newest first: one line on all, and more on each that guards or replaces.
pub(in crate::hook) fn learned(
    language: Language,
    engine: &Engine,
    memories: &[Memory],
    max_lines: usize,
) -> Option<String> {
    let mut lines = vec![learned_line(language, memories)?];
    for memory in memories {
        let effects = effects(language, memory, &replaced_by(engine, memory));
        let (text, id) = (shorten(&memory.text, LEARNED_CHARS), &memory.id);
        let name = match language {
            English => format!("{text} (undo: mem delete {id})"),
            Chinese => format!("{text}（撤销：mem delete {id}）"),
        };
        lines.extend((memories.len() > 1 && !effects.is_empty()).then_some(name));
        lines.extend(effects);
    }
    lines.truncate(max_lines);
    Some(lines.join("\n"))
}

fn learned_line(language: Language, memories: &[Memory]) -> Option<String> {
    let undo = match memories {
        [] => return None,
        [only] => only.id.as_str(),
        _ => "ID",
    };
    let quotes = memories.iter().take(LEARNED_QUOTES).map(|memory| {
        let (text, id) = (shorten(&memory.text, LEARNED_CHARS), &memory.id);
        match (memories.len(), language) {
            (1, _) => quote(memory),
            (_, English) => format!("{text} [{id}]"),
            (_, Chinese) => format!("{text}［{id}］"),
        }
    });
    let quotes = quotes.collect::<Vec<_>>().join(language.pick("; ", "；"));
    Some(match (language, memories.len().saturating_sub(LEARNED_QUOTES)) {
        (English, 0) => format!("mem learned: {quotes} (undo: mem delete {undo})"),
        (English, more) => {
            format!("mem learned: {quotes}; and {more} more (see: mem list; undo: mem delete ID)")
        }
        (Chinese, 0) => format!("mem 新记住了：{quotes}（撤销：mem delete {undo}）"),
        (Chinese, more) => {
            format!("mem 新记住了：{quotes}；另有 {more} 条（查看：mem list；撤销：mem delete ID）")
        }
    })
}

/// The person's memories in which a model has found calls to pause.
pub(in crate::hook) fn guarded(
    language: Language,
    memories: &[Memory],
    max_lines: usize,
) -> Option<String> {
    let lines = memories.iter().filter_map(|memory| {
        let (id, calls, text) =
            (&memory.id, paused(language, memory)?, shorten(&memory.text, LEARNED_CHARS));
        Some(match language {
            English => {
                format!("mem pauses {calls}, for: {text} (undo: mem edit {id} --forbids \"\")")
            }
            Chinese => {
                format!("mem 会拦下 {calls}，依据：{text}（撤销：mem edit {id} --forbids \"\"）")
            }
        })
    });
    lines.take(max_lines / 2).reduce(|lines, line| lines + "\n" + &line)
}
