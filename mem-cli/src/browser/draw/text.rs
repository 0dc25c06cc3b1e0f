//! Fitting text into columns. Whatever a person or a model wrote is made printable here.

use mem_core::printable;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::browser::input::Input;
use crate::view;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dim();
const SELECTED: Style = Style::new().reversed();
pub(super) const ACCENT: Style = Style::new().cyan();
pub(super) const KEY: Style = Style::new().cyan().bold();
pub(super) const MARK: Style = Style::new().magenta();
pub(super) const DANGER: Style = Style::new().red().bold();

pub(super) fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(printable(text.as_ref()).replace(['\n', '\t'], " "), style)
}

/// The spans in exactly `width` columns: padded, or cut with an ellipsis.
pub(super) fn fit(mut spans: Vec<Span<'static>>, width: usize) -> Vec<Span<'static>> {
    let is_cut = spans.iter().map(Span::width).sum::<usize>() > width && width > 0;
    let mut room = width - usize::from(is_cut);
    for at in 0..spans.len() {
        let kept = start(&spans[at].content, room).to_owned();
        room -= kept.width().min(room);
        if kept != spans[at].content {
            spans[at].content = kept.into();
            spans.truncate(at + 1);
            break;
        }
    }
    spans.push(Span::raw(format!("{}{:room$}", if is_cut { "…" } else { "" }, "")));
    spans
}

/// As much of the start of `text` as fits.
fn start(text: &str, width: usize) -> &str {
    let mut used = 0;
    let overflow = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += grapheme.width();
        used > width
    });
    overflow.map_or(text, |(at, _)| &text[..at])
}

pub(super) fn wrap(text: &str, width: usize, style: Style) -> Vec<Line<'static>> {
    let lines = view::wrap(&printable(text).replace('\t', "    "), width.max(2));
    lines.into_iter().map(|line| Span::styled(line, style).into()).collect()
}

/// `text` wrapped beside a label that is `indent` wide.
pub(super) fn labelled(label: &str, indent: usize, text: &str, width: usize) -> Vec<Line<'static>> {
    let mut lines = wrap(text, width.saturating_sub(indent), PLAIN);
    for (at, line) in lines.iter_mut().enumerate() {
        line.spans.splice(..0, fit(vec![span(if at == 0 { label } else { "" }, DIM)], indent));
    }
    lines
}

/// A selected row has reverse video alone, as dim or coloured text would patch it.
pub(super) fn row(spans: Vec<Span<'static>>, is_selected: bool) -> Line<'static> {
    spans.into_iter().map(|span| if is_selected { span.style(SELECTED) } else { span }).collect()
}

/// Draws what is being typed, wrapped, and puts the terminal's own cursor in it, where an input
/// method shows its candidates.
pub(super) fn field(frame: &mut Frame, area: Rect, input: &Input) {
    if area.is_empty() {
        return;
    }
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    let (mut lines, mut column, mut cursor) = (vec![String::new()], 0, (0, 0));
    // The cursor needs a cell after the last character.
    let end = (input.text().len(), " ");
    for (at, grapheme) in input.text().grapheme_indices(true).chain([end]) {
        if column + grapheme.width() > width {
            lines.push(String::new());
            column = 0;
        }
        let row = lines.len() - 1;
        if at <= input.halves().0.len() {
            cursor = (column, row);
        }
        lines[row].push_str(grapheme);
        column += grapheme.width();
    }
    let top = (cursor.1 + 1).saturating_sub(height);
    frame.render_widget(Text::from_iter(lines.drain(top..).take(height)), area);
    frame.set_cursor_position((area.x + cursor.0 as u16, area.y + (cursor.1 - top) as u16));
}

/// The same on one line, which slides to keep the cursor in sight.
pub(super) fn line_field(frame: &mut Frame, area: Rect, input: &Input, placeholder: &str) {
    if area.is_empty() {
        return;
    }
    let (before, after) = input.halves();
    let mut used = 0;
    let fitting = before.grapheme_indices(true).rev().take_while(|(_, grapheme)| {
        used += grapheme.width();
        used < usize::from(area.width)
    });
    let before = &before[fitting.last().map_or(before.len(), |(at, _)| at)..];
    let hint = span(if input.text().is_empty() { placeholder } else { "" }, DIM);
    let after = start(after, area.width.into());
    frame.render_widget(Line::from(vec![before.into(), after.into(), hint]), area);
    frame.set_cursor_position((area.x + before.width() as u16, area.y));
}
