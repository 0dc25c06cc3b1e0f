//! One memory as the model reads it: a dated statement with its id and origin.

use jiff::SignedDuration;

use super::FENCE;
use crate::language::{clip, one_line, printable, sentences};
use crate::{Context, Kind, Memory, Origin, SessionSummary, Status, Trust};

/// The size of the first sentence that stands for a memory too long to inject.
const STUB_SIZE: usize = 160;
/// The size to which a quote is cut.
const QUOTE_SIZE: usize = 300;

/// `mark` is put at the end of the label.
pub(super) fn whole(memory: &Memory, cx: &Context, mark: &str) -> String {
    with_details(memory.text.clone(), memory, cx, mark)
}

/// What the model is given unasked, where a long session's summary would crowd out the rules.
pub(super) fn unasked(memory: &Memory, cx: &Context, mark: &str) -> String {
    let abridged = SessionSummary::of(memory).and_then(SessionSummary::abridged);
    let text = abridged.map_or_else(|| memory.text.clone(), |short| short.to_string());
    with_details(text, memory, cx, mark)
}

fn with_details(mut body: String, memory: &Memory, cx: &Context, mark: &str) -> String {
    let lists = [("Rejected", &memory.rejects[..]), ("Files", bindings(memory))];
    let lists = lists
        .iter()
        .filter(|(_, list)| !list.is_empty())
        .map(|(name, list)| format!("{name}: {}", list.join(", ")));
    for detail in memory.reason.iter().map(|reason| format!("Reason: {reason}")).chain(lists) {
        body = format!("{body} ({detail})");
    }
    format!("- [{}{mark}] {}\n", label(memory, cx), defuse(&body))
}

pub(super) fn stub(memory: &Memory, cx: &Context, mark: &str) -> String {
    let first = sentences(&memory.text).next().unwrap_or_default().trim_end();
    let text = defuse(&clip(first, STUB_SIZE));
    format!("- [{}{mark}, first sentence only] {text}\n", label(memory, cx))
}

/// A summary names its files in its text, and so may any other memory.
fn bindings(memory: &Memory) -> &[String] {
    let named =
        memory.kind == Kind::Summary || memory.files.iter().all(|file| memory.text.contains(file));
    if named { &[] } else { &memory.files }
}

/// All that bears on a memory's authority is in its label, where no model's words can come before it.
fn label(memory: &Memory, cx: &Context) -> String {
    let date = cx.date(memory.created_at);
    let is_confirmed = memory.trust == Trust::Confirmed;
    let is_summary = memory.kind == Kind::Summary;
    let is_the_models = memory.origin == Origin::Agent && memory.author.is_none();
    let last_moment = |end| end - SignedDuration::from_millis(1);
    let global = if memory.scope.is_global() { "global " } else { "" };
    let mut label = format!("{}, {date}, {global}{}, {}", memory.id, memory.kind, memory.origin);
    let marks = [
        memory.author.as_ref().map(|author| format!("by {author}")),
        memory.source.as_ref().map(|source| format!("from {source}")),
        memory.branch.as_ref().filter(|_| is_summary).map(|branch| format!("branch {branch}")),
        // What is left to do comes from the model, which may have read it on a poisoned page.
        (is_summary && memory.origin == Origin::Auto)
            .then(|| "partly the model's words".to_owned()),
        (is_the_models && !memory.has_authority()).then(|| "the model's words".to_owned()),
        (is_the_models && is_confirmed).then(|| "confirmed by the user".to_owned()),
        (memory.is_unconfirmed() && !memory.is_backed()).then(|| {
            if memory.is_asked_for() { "saved on request" } else { "unconfirmed" }.to_owned()
        }),
        memory.expires_at.map(|end| format!("until {}", cx.date(last_moment(end)))),
        (memory.status != Status::Active).then(|| memory.status.to_string()),
    ];
    for mark in marks.into_iter().flatten() {
        label = format!("{label}, {}", defuse(&mark.replace(['[', ']', ','], "")));
    }
    if let Some(quote) = memory.backing_quote() {
        label += &format!(", the user said \"{}\"", defuse(&clip(&one_line(quote), QUOTE_SIZE)));
    }
    label
}

/// `text` made unable to close the fence or to pass for another entry.
pub(crate) fn defuse(text: &str) -> String {
    let text = printable(text).replace('\n', "\n  ");
    let mut pieces = text.split('<');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |safe, piece| {
        let name = piece.trim_start_matches(|c: char| c == '/' || c.is_whitespace());
        let is_fence = name.get(..FENCE.len()).is_some_and(|name| name.eq_ignore_ascii_case(FENCE));
        safe + if is_fence { "&lt;" } else { "<" } + piece
    })
}
