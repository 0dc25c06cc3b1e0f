//! The pane that asks something: a new text, a choice, or leave to erase.

use mem_core::{Memory, one_line};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Text};

use super::text::{self, DANGER, DIM, PLAIN, fit, span};
use super::{pages, pane};
use crate::browser::picker::{Picker, PickerKind};
use crate::browser::state::{Browser, Focus};
use crate::{erasure, view};

pub(super) fn draw(frame: &mut Frame, area: Rect, browser: &Browser) {
    match &browser.focus {
        Focus::Edit(id, input) => {
            let area = pane(frame, area, &format!("Edit {id}"));
            text::field(frame, area, input);
        }
        Focus::Pick(picker) => pick(frame, area, picker),
        Focus::Erase(targets, turns) => erase(frame, area, targets, *turns),
        Focus::Page | Focus::Search | Focus::Help => {}
    }
}

fn pick(frame: &mut Frame, area: Rect, picker: &Picker) {
    let narrow = "Type to narrow the list";
    let (title, placeholder) = match picker.kind {
        PickerKind::Project => ("Filter by project", narrow),
        PickerKind::Kind => ("Filter by kind", narrow),
        PickerKind::Topic => ("Filter by topic", narrow),
        PickerKind::Origin => ("Filter by origin", narrow),
        PickerKind::NewTopic => ("Move to a topic", "Choose one, or type a new one"),
    };
    let [field, list] = Layout::vertical([Length(1), Fill(1)]).areas(pane(frame, area, title));
    text::line_field(frame, field, &picker.input, placeholder);
    let (items, rows) = (picker.matches(), usize::from(list.height));
    if items.is_empty() {
        return frame.render_widget(span("Nothing matches.", DIM), list);
    }
    // The cursor stays off the last row while there is more below.
    let top = (picker.cursor + 2).saturating_sub(rows).min(items.len().saturating_sub(rows));
    let shown = items.iter().enumerate().skip(top.min(picker.cursor)).take(rows);
    let lines = shown.map(|(at, item)| {
        let spans = vec![span(&item.name, PLAIN), span(format!("  {}", item.note), DIM)];
        text::row(fit(spans, list.width.into()), at == picker.cursor)
    });
    frame.render_widget(Text::from_iter(lines), list);
}

fn erase(frame: &mut Frame, area: Rect, targets: &[Memory], turns: usize) {
    let turns = erasure::name_turns(turns).map_or(String::new(), |turns| format!(" and {turns}"));
    let title = format!("Erase {}{turns} for good?", view::count(targets.len(), "memory"));
    let area = pane(frame, area, &title);
    let width = area.width.into();
    let mut lines = text::wrap("This cannot be undone. Archiving can.\n", width, DANGER);
    let line = |memory: &Memory| Line::from(fit(vec![span(one_line(&memory.text), PLAIN)], width));
    lines.extend(targets.iter().take(area.height.into()).map(line));
    pages::clipped(frame, area, lines, "… and more");
}
