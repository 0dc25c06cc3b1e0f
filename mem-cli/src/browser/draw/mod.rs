//! Laying out a frame. The terminal keeps its own foreground and background, and colour is never
//! the only sign of anything, so the frame reads in a light theme, a dark one, or none.

mod bars;
mod dialog;
mod history;
mod list;
mod pages;
mod text;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::symbols::border;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Borders, Padding};

use super::state::{Browser, BrowserPage, Focus, Viewport};
use text::{BOLD, DIM};

/// From this width, the second pane is beside the first.
const WIDE: u16 = 100;
/// With less height than this for both, there is one pane.
const TALL: u16 = 12;

pub(super) fn draw(frame: &mut Frame, browser: &Browser, colours: bool) -> Viewport {
    let area = frame.area();
    let (status, keys) = (bars::status(browser, area), bars::keys(browser, area));
    let has_header = (browser.is_on_list() || browser.sessions().is_some())
        && !matches!(browser.focus, Focus::Help);
    let header = if has_header { 2 } else { 0 };
    let heights = [Length(header), Fill(1), Length(status.len() as u16), Length(keys.len() as u16)];
    let [header, body, status_area, keys_area] = Layout::vertical(heights).areas(area);
    if has_header {
        bars::header(frame, header, browser);
    }
    let viewport = draw_body(frame, body, browser);
    frame.render_widget(Text::from(status), inset(status_area));
    frame.render_widget(Text::from(keys), inset(keys_area));
    if !colours {
        // Under NO_COLOR crossterm sends a full reset for each colour, which would end reverse video.
        frame.buffer_mut().set_style(area, Style::new().fg(Color::Reset));
    }
    viewport
}

/// A dialog takes the place of the detail pane: laid over the list, its edge would cut wide characters.
fn draw_body(frame: &mut Frame, body: Rect, browser: &Browser) -> Viewport {
    let has_dialog = matches!(browser.focus, Focus::Edit(..) | Focus::Pick(_) | Focus::Erase(..));
    let selected = browser.rows.selected().filter(|_| browser.is_on_list());
    let session = browser.sessions().and_then(|list| list.selected());
    let [first, second] = match browser.focus {
        Focus::Help => return pages::help(frame, body, browser),
        _ if !has_dialog && selected.is_none() && session.is_none() => [body, Rect::ZERO],
        _ if body.width >= WIDE => Layout::horizontal([Fill(1), Percentage(40)]).areas(body),
        _ if body.height >= TALL => Layout::vertical([Fill(1), Percentage(45)]).areas(body),
        _ if has_dialog => [Rect::ZERO, body],
        _ => [body, Rect::ZERO],
    };
    let viewport = match &browser.page {
        BrowserPage::List => list::draw(frame, first, browser),
        BrowserPage::Memory => pages::memory(frame, first, browser),
        BrowserPage::Review(queue) => pages::review(frame, first, browser, queue),
        BrowserPage::History(list) => history::list(frame, first, browser, list),
        BrowserPage::Reader(reader) => history::reader(frame, first, browser, reader),
    };
    if has_dialog {
        dialog::draw(frame, second, browser);
    } else if let Some(memory) = selected {
        pages::preview(frame, second, browser, memory);
    } else if let Some(session) = session {
        history::preview(frame, second, session);
    }
    viewport
}

/// Draws a pane's rule and title, and returns the room inside it.
fn pane(frame: &mut Frame, area: Rect, title: &str) -> Rect {
    let title = Line::from(vec![Span::styled("─", DIM), text::span(format!(" {title} "), BOLD)]);
    let block = Block::new()
        .borders(if area.x > 0 { Borders::TOP | Borders::LEFT } else { Borders::TOP })
        .border_set(border::Set { top_left: "┬", ..border::PLAIN })
        .border_style(DIM)
        .title(title)
        .title_style(Style::new().not_dim())
        .padding(Padding::horizontal(1));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    inner
}

fn inset(area: Rect) -> Rect {
    Block::new().padding(Padding::horizontal(1)).inner(area)
}
