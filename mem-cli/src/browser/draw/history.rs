//! The history: its list of sessions, and one turn of a session.

use mem_core::history::{Passage, PassageKind};
use mem_core::{Scopes, one_line};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};

use super::text::{self, BOLD, DIM, MARK, PLAIN, fit, labelled, span};
use super::{pages, pane};
use crate::browser::reader::SessionReader;
use crate::browser::sessions::{SessionList, SessionRow};
use crate::browser::state::{Browser, Viewport};
use crate::view;

const LABEL_WIDTH: usize = 9;
const PROJECT_WIDTH: usize = 12;

pub(super) fn list(
    frame: &mut Frame,
    area: Rect,
    browser: &Browser,
    list: &SessionList,
) -> Viewport {
    let (at, total) = (list.cursor + 1, list.rows.len());
    let title = match total {
        0 => "History".to_owned(),
        _ => format!("History: {at} of {}", view::count(total, "session")),
    };
    let area = pane(frame, area, &title);
    let width = usize::from(area.width);
    let viewport = browser.viewport.following(list.cursor, total, area.height.into());
    let shown = list.rows.iter().enumerate().skip(viewport.top).take(viewport.rows);
    let mut lines =
        Vec::from_iter(shown.map(|(at, it)| text::row(row(browser, it, width), at == list.cursor)));
    if total == 0 {
        let what = if list.query.is_empty() { "No sessions here yet." } else { "Nothing matches." };
        lines = text::wrap(&format!("\n{what}\n"), width, BOLD);
        lines.extend(text::wrap("P in the list shows other projects.", width, PLAIN));
    }
    frame.render_widget(Text::from(lines), area);
    viewport
}

fn row(browser: &Browser, row: &SessionRow, width: usize) -> Vec<Span<'static>> {
    let first = row.passages.first();
    let date = browser.app.cx.date(first.map_or(row.session.started_at, |first| first.at));
    let mut spans = vec![span(format!("{date}  "), DIM)];
    if browser.filter.scopes == Scopes::All {
        spans.extend(fit(vec![span(&row.session.project.name, DIM)], PROJECT_WIDTH));
        spans.push(span(" ", PLAIN));
    }
    spans.extend(row.is_weak.then(|| span("[weak] ", MARK)));
    spans.extend(first.map(|first| span(one_line(&first.text), PLAIN)));
    fit(spans, width)
}

/// The passages of the selected session, beside or below the list.
pub(super) fn preview(frame: &mut Frame, area: Rect, row: &SessionRow) {
    let area = pane(frame, area, &row.session.id);
    let lines = row.passages.iter().flat_map(|it| passage(it, area.width.into())).collect();
    pages::clipped(frame, area, lines, "… Enter shows the rest");
}

pub(super) fn reader(
    frame: &mut Frame,
    area: Rect,
    browser: &Browser,
    reader: &SessionReader,
) -> Viewport {
    let (session, turn) = (&reader.session, &reader.turns[reader.at]);
    let title = format!("Turn {} of {} in {}", turn[0].turn, session.turns, session.id);
    let area = pane(frame, area, &title);
    let (width, time) = (area.width.into(), view::memory::time(&browser.app.cx, turn[0].at));
    let about =
        [Some(&time), Some(&session.project.name), session.branch.as_ref(), Some(&session.client)];
    let about = Vec::from_iter(about.into_iter().flatten().map(String::as_str)).join("  ");
    let (mut lines, mut scroll) = (text::wrap(&about, width, DIM), browser.scroll);
    let is_work = |it: &Passage| {
        matches!(it.kind, PassageKind::Command | PassageKind::Error | PassageKind::File)
    };
    for (at, it) in turn.iter().enumerate() {
        if at == 0 || !is_work(it) || !is_work(&turn[at - 1]) {
            lines.push(Line::default());
        }
        if at > 0 && reader.sought == Some(at) {
            scroll = lines.len();
        }
        lines.extend(passage(it, width));
    }
    pages::scrolled_to(frame, area, browser, lines, scroll)
}

fn passage(passage: &Passage, width: usize) -> Vec<Line<'static>> {
    let label = match passage.exit {
        Some(exit) if exit != 0 => format!("exit {exit}"),
        _ => view::passages::label(passage.kind).to_owned(),
    };
    let style = if passage.kind == PassageKind::Typed { BOLD } else { PLAIN };
    let lines = labelled(&label, LABEL_WIDTH, &passage.text, width);
    lines.into_iter().map(|line| line.style(style)).collect()
}
