//! Passages of past sessions, each after a word for who or what it came from.

use anyhow::Result;
use console::{Style, Term};
use jiff::Timestamp;
use mem_core::history::{Passage, PassageKind};
use mem_core::{Context, printable};

use super::{DIM, PLAIN, line, wrap};

/// The column at which the text starts on a terminal.
pub(crate) const GUTTER: usize = 8;
/// Longer lines are hard to read, however wide the terminal.
const MAX_WIDTH: usize = 120;
const MIN_WIDTH: usize = 24;

/// Prints `passages` in order. Pieces of one message share a label.
pub(crate) fn print(passages: &[Passage]) -> Result<()> {
    let is_one = |one: &Passage, next: &Passage| {
        one.is_of_same_message(next) || [one.kind, next.kind] == [PassageKind::File; 2]
    };
    for pieces in passages.chunk_by(is_one) {
        let mut texts = Vec::new();
        for text in pieces.iter().map(|piece| &*piece.text) {
            texts.extend((!texts.contains(&text)).then_some(text));
        }
        let Passage { kind, exit, .. } = pieces[0];
        let mut text = texts.join(if kind == PassageKind::File { ", " } else { "\n" });
        text.extend(exit.filter(|&exit| exit != 0).map(|exit| format!("  [exit {exit}]")));
        let style = match kind {
            PassageKind::Typed => PLAIN.bold(),
            PassageKind::Command => PLAIN.yellow(),
            PassageKind::Error => PLAIN.red(),
            PassageKind::File => DIM,
            _ => PLAIN,
        };
        labelled(label(kind), &style, &text)?;
    }
    Ok(())
}

/// The word that stands before a passage of this kind.
pub(crate) fn label(kind: PassageKind) -> &'static str {
    match kind {
        PassageKind::Typed => "you",
        PassageKind::Command => "ran",
        PassageKind::File => "edited",
        _ => kind.as_str(),
    }
}

/// Every line but the first is indented, so that old text cannot pass for a line of mem's.
fn labelled(label: &str, style: &Style, text: &str) -> Result<()> {
    let label = format!("{label}:");
    match Term::stdout().is_term() {
        true => hanging(&DIM.apply_to(format!("{label:GUTTER$}")).to_string(), GUTTER, style, text),
        false => hanging(&format!("{label} "), 2, style, text),
    }
}

/// Prints `text` after `lead`, with its other lines at `indent`. Only a terminal has them wrapped.
pub(crate) fn hanging(lead: &str, indent: usize, style: &Style, text: &str) -> Result<()> {
    let columns = Term::stdout().size_checked().map(|(_, columns)| MAX_WIDTH.min(columns.into()));
    let room = columns.map(|columns| columns.saturating_sub(indent + 1).max(MIN_WIDTH));
    let text = printable(text);
    let lines = text.lines().flat_map(|line| match room {
        Some(room) => wrap(&line.replace('\t', "    "), room),
        None => vec![line.to_owned()],
    });
    let lines = Vec::from_iter(lines.map(|line| style.apply_to(line).to_string()));
    line(format!("{lead}{}", lines.join(&format!("\n{:indent$}", ""))))
}

/// `Tue 2026-03-03`.
pub(crate) fn day(cx: &Context, time: Timestamp) -> String {
    cx.date(time).strftime("%a %Y-%m-%d").to_string()
}
