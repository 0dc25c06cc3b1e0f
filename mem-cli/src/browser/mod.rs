//! The terminal browser: `update` turns keys into state, `draw` turns state into cells, and only
//! this file and `terminal` touch the real terminal.

mod change;
mod draw;
mod input;
mod keys;
mod picker;
mod reader;
mod review;
mod rows;
mod sessions;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod update;

use std::time::Duration;

use anyhow::Result;
use ratatui::crossterm::event;

use crate::app::App;
use crate::editor;
use state::{Browser, TerminalRequest};
use terminal::Screen;

/// A search waits for this long a gap in typing, so that the letters appear first.
const TYPING_GAP: Duration = Duration::from_millis(80);

pub(crate) fn run(app: App) -> Result<()> {
    let mut browser = Browser::new(app)?;
    let mut screen = Screen::open()?;
    let colours = console::colors_enabled();
    loop {
        screen.draw(|frame| browser.viewport = draw::draw(frame, &browser, colours))?;
        if browser.is_behind() && !event::poll(TYPING_GAP)? {
            browser.catch_up();
            continue;
        }
        browser.handle(event::read()?);
        while browser.request.is_none() && event::poll(Duration::ZERO)? {
            browser.handle(event::read()?);
        }
        while let Some(request) = browser.request.take() {
            match request {
                TerminalRequest::Quit => return Ok(()),
                TerminalRequest::Redraw => screen.wipe()?,
                TerminalRequest::Editor(id) => {
                    screen.lend(|| browser.attempt(|it| it.finish_edit(&id, editor::reword)))?;
                }
            }
        }
    }
}
