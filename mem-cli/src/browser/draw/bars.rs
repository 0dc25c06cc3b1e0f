//! The lines above and below the panes: the search, the filters, the status and the keys.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::text::{self, BOLD, DANGER, DIM, KEY, PLAIN, span};
use super::{WIDE, inset};
use crate::browser::keys;
use crate::browser::state::{Browser, Focus, Message};

const GAP: &str = "  ";
const PROMPT: &str = "mem › ";
const MAX_STATUS_LINES: usize = 3;
/// From this height, the keys may take two lines on a narrow screen.
const ROOMY: u16 = 16;
/// A long name of a project or a topic must leave room for the other filters.
const MAX_VALUE_WIDTH: usize = 20;

pub(super) fn header(frame: &mut Frame, area: Rect, browser: &Browser) {
    let [search, filter_area] = Layout::vertical([Length(1); 2]).areas(inset(area));
    let [prompt, query] =
        Layout::horizontal([Length(PROMPT.width() as u16), Fill(1)]).areas(search);
    frame.render_widget(span(PROMPT, KEY), prompt);
    if matches!(browser.focus, Focus::Search) {
        text::line_field(frame, query, &browser.query, "Type in any language");
    } else if browser.query.text().is_empty() {
        frame.render_widget(span("Press / to search", DIM), query);
    } else {
        let shown = text::fit(vec![span(browser.query.text(), PLAIN)], query.width.into());
        frame.render_widget(Line::from(shown), query);
    }
    frame.render_widget(filters(browser, filter_area.width.into()), filter_area);
}

/// Each name starts with its key. Where not all fit, those that are set come first.
fn filters(browser: &Browser, width: usize) -> Line<'static> {
    let filter = &browser.filter;
    let mut filters = [
        ("Project", Some(browser.project.as_str()), ""),
        ("Kind", filter.kind.map(|kind| kind.as_str()), "any"),
        ("Topic", filter.topic.as_deref(), "any"),
        ("Origin", filter.origin.map(|origin| origin.as_str()), "any"),
        ("Retired", filter.retired.then_some("shown"), "hidden"),
    ];
    let line = |filters: &[(&str, Option<&str>, &str)]| -> Line<'static> {
        let spans = filters.iter().flat_map(|&(name, value, unset)| {
            let value = value.map(|value| console::truncate_str(value, MAX_VALUE_WIDTH, "…"));
            let value = value.map_or_else(|| span(unset, DIM), |value| span(value, BOLD));
            let name = [span(&name[..1], KEY.underlined()), span(format!("{}: ", &name[1..]), DIM)];
            name.into_iter().chain([value, GAP.into()])
        });
        spans.collect()
    };
    if browser.sessions().is_some() {
        return line(&filters[..1]);
    }
    if line(&filters).width() > width + GAP.len() {
        filters.sort_by_key(|(_, value, _)| value.is_none());
    }
    line(&filters)
}

/// Always at least one line, so that the panes keep their size as messages come and go.
pub(super) fn status(browser: &Browser, screen: Rect) -> Vec<Line<'static>> {
    let width = inset(screen).width.into();
    let mut lines = match &browser.message {
        Some(Message::Done(text)) => text::wrap(text, width, BOLD),
        Some(Message::Failed(text)) => text::wrap(&format!("Error: {text}"), width, DANGER),
        None => {
            let caveat = span(browser.caveat.as_deref().unwrap_or_default(), DIM);
            vec![text::fit(vec![caveat], width).into()]
        }
    };
    lines.truncate(MAX_STATUS_LINES);
    lines
}

pub(super) fn keys(browser: &Browser, screen: Rect) -> Vec<Line<'static>> {
    let width = usize::from(inset(screen).width);
    let max_lines = if screen.height >= ROOMY && screen.width < WIDE { 2 } else { 1 };
    let mut hints = keys::hints(browser);
    loop {
        let mut lines = vec![Line::default()];
        for (key, label) in &hints {
            let hint = [span(key, KEY), span(format!(" {label}"), PLAIN), Span::raw(GAP)];
            let needed = key.width() + 1 + label.width();
            match lines.last_mut().filter(|line| line.width() + needed <= width) {
                Some(line) => line.extend(hint),
                None => lines.push(Line::from_iter(hint)),
            }
        }
        if lines.len() <= max_lines || hints.len() <= 2 {
            lines.truncate(max_lines);
            return lines;
        }
        hints.remove(hints.len() - 3);
    }
}
