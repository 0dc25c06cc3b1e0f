//! One memory as the model reads it: a dated statement with its id and origin.

use jiff::civil::Date;

use super::FENCE;
use crate::text::{clip, printable, sentences};
use crate::{Kind, Memory, Origin, Status};

/// The size of the first sentence that stands for a memory too long to inject.
const STUB_SIZE: usize = 160;

pub(super) fn whole(memory: &Memory, date: Date) -> String {
    let mut body = memory.text.clone();
    let lists = [("Rejected", &memory.rejects[..]), ("Files", bindings(memory))];
    let lists = lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| format!("{name}: {}", list.join(", ")));
    for detail in memory.reason.iter().map(|reason| format!("Reason: {reason}")).chain(lists) {
        body = format!("{body} ({detail})");
    }
    format!("- [{}] {}\n", label(memory, date), defuse(&body))
}

pub(super) fn stub(memory: &Memory, date: Date) -> String {
    let first = sentences(&memory.text).next().unwrap_or_default().trim_end();
    format!(
        "- [{}, first sentence only] {}\n",
        label(memory, date),
        defuse(&clip(first, STUB_SIZE))
    )
}

/// A summary names its files in its text, and so may any other memory.
fn bindings(memory: &Memory) -> &[String] {
    let named =
        memory.kind == Kind::Summary || memory.files.iter().all(|file| memory.text.contains(file));
    if named { &[] } else { &memory.files }
}

fn label(memory: &Memory, date: Date) -> String {
    let global = if memory.scope.is_global() { "global " } else { "" };
    let mut label = format!("{}, {date}, {global}{}, {}", memory.id, memory.kind, memory.origin);
    let marks = [
        memory.author.as_ref().map(|author| format!("by {author}")),
        memory
            .branch
            .as_ref()
            .filter(|_| memory.kind == Kind::Summary)
            .map(|branch| format!("branch {branch}")),
        // What is left to do comes from the model, which may have read it on a poisoned page.
        (memory.kind == Kind::Summary && memory.origin == Origin::Auto)
            .then(|| "partly the model's words".to_owned()),
        memory.is_unconfirmed().then(|| "unconfirmed".to_owned()),
        (memory.status != Status::Active).then(|| memory.status.to_string()),
    ];
    for mark in marks.into_iter().flatten() {
        label = format!("{label}, {}", defuse(&mark.replace(['[', ']', ','], "")));
    }
    label
}

/// `text` made unable to close the fence or to pass for another entry.
pub(super) fn defuse(text: &str) -> String {
    let text = printable(text).replace('\n', "\n  ");
    let mut pieces = text.split('<');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |safe, piece| {
        let name = piece.trim_start_matches(|c: char| c == '/' || c.is_whitespace());
        let is_fence = name.get(..FENCE.len()).is_some_and(|name| name.eq_ignore_ascii_case(FENCE));
        safe + if is_fence { "&lt;" } else { "<" } + piece
    })
}
