//! The list of memories, or why it is empty.

use mem_core::{Memory, Scopes, one_line};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};

use super::pane;
use super::text::{self, ACCENT, BOLD, DIM, MARK, PLAIN, fit, span};
use crate::browser::rows::MAX_MATCHES;
use crate::browser::state::{Browser, Viewport};
use crate::view;

/// Other columns are shown only while the text keeps this width.
const MIN_TEXT_WIDTH: usize = 44;
const COLUMN_WIDTH: usize = 10;
const GUTTER: usize = 2;

pub(super) fn draw(frame: &mut Frame, area: Rect, browser: &Browser) -> Viewport {
    let listed = &browser.rows;
    let area = pane(frame, area, &title(browser));
    let viewport = browser.viewport.following(listed.cursor, listed.total, area.height.into());
    let (width, Viewport { top, rows, .. }) = (usize::from(area.width), viewport);
    let lines: Vec<_> = if listed.total == 0 {
        let (what, next) = why_empty(browser);
        [vec![Line::default()], text::wrap(what, width, BOLD), text::wrap(&next, width, PLAIN)]
            .concat()
    } else {
        let line = |at| Some(text::row(row(browser, listed.get(at)?, width), at == listed.cursor));
        (top..top + rows).map_while(line).collect()
    };
    frame.render_widget(Text::from(lines), area);
    viewport
}

fn title(browser: &Browser) -> String {
    let (at, total) = (browser.rows.cursor + 1, browser.rows.total);
    let title = match (browser.rows.query.is_empty(), total) {
        (true, 0) => "Memories".to_owned(),
        (true, _) => format!("{at} of {}", view::count(total, "memory")),
        (false, 0) => "Matches".to_owned(),
        (false, MAX_MATCHES..) => format!("{at} of the best {total} matches"),
        (false, _) => format!("Match {at} of {total}"),
    };
    match browser.marked.len() {
        0 => title,
        marked => format!("{title}, {marked} marked"),
    }
}

fn row(browser: &Browser, memory: &Memory, width: usize) -> Vec<Span<'static>> {
    let scope = memory.scope.project().map_or("global", |project| &project.name);
    let date = browser.app.cx.date(memory.created_at).to_string();
    let mut columns = vec![memory.kind.as_str(), scope, &date];
    if browser.filter.scopes == Scopes::All {
        columns.swap(0, 1);
    }
    columns.truncate(width.saturating_sub(GUTTER + MIN_TEXT_WIDTH) / (COLUMN_WIDTH + 1));

    let marks =
        view::memory::marks(memory).into_iter().map(|mark| span(format!("[{mark}] "), MARK));
    let statement = span(one_line(&memory.text), if memory.is_active() { PLAIN } else { DIM });
    let topics = memory.topics.iter().map(|topic| span(format!(" #{topic}"), ACCENT));
    let text_width = width.saturating_sub(GUTTER + columns.len() * (COLUMN_WIDTH + 1));

    let mut spans = vec![span(if browser.marked.contains(&memory.id) { "* " } else { "  " }, MARK)];
    spans.extend(fit(marks.chain([statement]).chain(topics).collect(), text_width));
    for column in columns {
        spans.extend(fit(vec![span(format!(" {column}"), DIM)], COLUMN_WIDTH + 1));
    }
    spans
}

/// What is the matter, and what to try.
fn why_empty(browser: &Browser) -> (&'static str, String) {
    let (filter, is_search) = (&browser.filter, !browser.rows.query.is_empty());
    let is_by_keywords = browser.app.home.model_problem().is_some();
    let is_bare = !is_search && !filter.is_narrow();
    let advice = [
        (is_bare, "Run `mem install`, and mem learns from your sessions."),
        (is_bare, "`mem add \"Use pnpm, not npm\"` saves one now, and `mem import PATH` many.\n"),
        (is_search && is_by_keywords, "Without the model, only whole words match."),
        (is_search, "Esc clears the search."),
        (!is_search && filter.is_narrow(), "Esc clears the filters."),
        (is_search && filter.is_narrow(), "A filter is set, and may hide what you look for."),
        (filter.scopes != Scopes::All, "P in the list shows other projects."),
        (!filter.retired, "R in the list shows archived and superseded memories."),
    ];
    let advice: Vec<_> = advice.iter().filter(|(applies, _)| *applies).map(|(_, it)| *it).collect();
    let what = if is_bare { "No memories here yet.\n" } else { "Nothing matches.\n" };
    (what, advice.join("\n"))
}
