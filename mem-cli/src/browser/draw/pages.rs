//! What is read from top to bottom: one memory, an item of the review, and the help.

use mem_core::{Memory, one_line};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Text};

use super::pane;
use super::text::{self, ACCENT, BOLD, DIM, KEY, PLAIN, fit, labelled, span};
use crate::browser::keys;
use crate::browser::review::ReviewQueue;
use crate::browser::state::{Browser, Viewport};
use crate::{concern, view};

const NAME_WIDTH: usize = 10;
const DATE_WIDTH: usize = 11;
const HELP_KEY_WIDTH: usize = 8;
const HELP_COLUMN_WIDTH: usize = 39;
/// The fields that help to judge a memory in the review.
const REVIEWED: [&str; 11] = [
    "Reason", "Quote", "Kind", "Topics", "Files", "Rejects", "When", "Forbids", "Until", "Source",
    "Created",
];

/// The selected memory beside or below the list.
pub(super) fn preview(frame: &mut Frame, area: Rect, browser: &Browser, memory: &Memory) {
    let area = pane(frame, area, memory.id.as_str());
    clipped(frame, area, detail(browser, memory, area.width.into()), "… Enter shows the rest");
}

pub(super) fn memory(frame: &mut Frame, area: Rect, browser: &Browser) -> Viewport {
    let Some(memory) = browser.rows.selected() else { return browser.viewport };
    let area = pane(frame, area, memory.id.as_str());
    scrolled(frame, area, browser, detail(browser, memory, area.width.into()))
}

fn detail(browser: &Browser, memory: &Memory, width: usize) -> Vec<Line<'static>> {
    let cx = &browser.app.cx;
    let mut lines = text::wrap(&memory.text, width, BOLD);
    lines.push(Line::default());
    // The id is the pane's title.
    for (name, value) in view::memory::fields(cx, memory).iter().filter(|(name, _)| *name != "Id") {
        lines.extend(labelled(name, NAME_WIDTH, value, width));
    }
    let heading = |text| [Line::default(), span(text, ACCENT).into()];
    if !browser.history.changes.is_empty() {
        lines.extend(heading("History"));
        for (date, change) in &browser.history.changes {
            lines.extend(labelled(date, DATE_WIDTH, &one_line(change), width));
        }
    }
    if browser.history.chain.len() > 1 {
        lines.extend(heading("Chain, oldest first"));
        for link in &browser.history.chain {
            let text = match link.id == memory.id {
                true => "this memory".to_owned(),
                false => format!("[{}] {}", link.status, one_line(&link.text)),
            };
            lines.extend(labelled(&cx.date(link.created_at).to_string(), DATE_WIDTH, &text, width));
        }
    }
    lines
}

pub(super) fn review(
    frame: &mut Frame,
    area: Rect,
    browser: &Browser,
    queue: &ReviewQueue,
) -> Viewport {
    let Some(concern) = queue.current() else {
        let area = pane(frame, area, "Review");
        let lines = text::wrap("\nNothing needs review.", area.width.into(), BOLD);
        return scrolled(frame, area, browser, lines);
    };
    let area = pane(frame, area, &format!("Review {} of {}", queue.at + 1, queue.concerns.len()));
    let width = area.width.into();
    let mut lines = text::wrap(concern::question(concern.problem), width, KEY);
    let labels: &[&str] = if concern.memories.len() > 1 { &["New: ", "Old: "] } else { &[""] };
    for (label, memory) in labels.iter().zip(&concern.memories) {
        lines.push(Line::default());
        lines.extend(text::wrap(&format!("{label}{}", memory.text), width, BOLD));
        let fields = view::memory::fields(&browser.app.cx, memory);
        for (name, value) in fields.iter().filter(|(name, _)| REVIEWED.contains(name)) {
            lines.extend(labelled(name, NAME_WIDTH, value, width));
        }
    }
    scrolled(frame, area, browser, lines)
}

pub(super) fn help(frame: &mut Frame, area: Rect, browser: &Browser) -> Viewport {
    let area = pane(frame, area, "Keys");
    let keys = keys::help();
    let columns = (usize::from(area.width) / HELP_COLUMN_WIDTH).clamp(1, 2);
    let mut lines = vec![Line::default(); keys.len().div_ceil(columns)];
    let rows = lines.len();
    for (at, (key, what)) in keys.into_iter().enumerate() {
        lines[at % rows].extend(fit(vec![span(key, KEY)], HELP_KEY_WIDTH));
        lines[at % rows].extend(fit(vec![span(what, PLAIN)], HELP_COLUMN_WIDTH - HELP_KEY_WIDTH));
    }
    let note = "\nA change applies to the marked memories, or else to the selected one.";
    lines.extend(text::wrap(note, area.width.into(), PLAIN));
    scrolled(frame, area, browser, lines)
}

fn scrolled(frame: &mut Frame, area: Rect, browser: &Browser, lines: Vec<Line>) -> Viewport {
    scrolled_to(frame, area, browser, lines, browser.scroll)
}

pub(super) fn scrolled_to(
    frame: &mut Frame,
    area: Rect,
    browser: &Browser,
    mut lines: Vec<Line>,
    scroll: usize,
) -> Viewport {
    let height = usize::from(area.height);
    let max_scroll = lines.len().saturating_sub(height);
    let scroll = scroll.min(max_scroll);
    lines.drain(..scroll);
    clipped(frame, area, lines, "… ↓ shows more");
    Viewport {
        top: browser.viewport.top,
        rows: height.saturating_sub(1).max(1),
        scroll,
        max_scroll,
    }
}

/// Draws `lines`. If there are too many, the last one that fits is `note`.
pub(super) fn clipped(frame: &mut Frame, area: Rect, mut lines: Vec<Line>, note: &str) {
    let height = usize::from(area.height);
    if lines.len() > height && height > 1 {
        lines.truncate(height - 1);
        lines.push(span(note, DIM).into());
    }
    frame.render_widget(Text::from(lines), area);
}
