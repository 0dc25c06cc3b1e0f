//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, Stdout, stdout};

use anyhow::{Context, Result};
use mem_store::platform;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::execute;
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
    is_raw_mode_enabled,
};
use ratatui::{Frame, Terminal};

/// The terminal, for as long as the browser has it.
pub(super) struct Screen(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Screen {
    pub(super) fn open() -> Result<Self> {
        // Unwinding would give the terminal back too late: the message would vanish with the screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        // This needs a thread, because crossterm never returns from reading a terminal that has hung up.
        // Each change to the store is one transaction, so the process may end at any point.
        platform::before_fatal_signal(|| {
            let no_more_frames = stdout().lock();
            give_back();
            no_more_frames
        })?;
        let screen = Self(Terminal::new(CrosstermBackend::new(BufWriter::new(stdout())))?);
        take().context("cannot use this terminal; `mem list` and `mem search` need none")?;
        Ok(screen)
    }

    pub(super) fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> io::Result<()> {
        // A signal waits for the end of the frame.
        let _frame = stdout().lock();
        self.0.draw(render).map(drop)
    }

    /// Makes the next frame draw every cell. `Terminal::clear` would wait for the terminal to answer.
    pub(super) fn wipe(&mut self) -> io::Result<()> {
        self.0.resize(self.0.size()?.into())
    }

    /// Lets another program have the terminal for a while.
    pub(super) fn lend(&mut self, borrower: impl FnOnce()) -> io::Result<()> {
        give_back();
        borrower();
        take()?;
        self.wipe()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableBracketedPaste)
}

/// Failures are ignored, as the terminal may be gone.
fn give_back() {
    // Leaving the alternate screen twice would move the cursor back over a panic's message.
    if is_raw_mode_enabled().unwrap_or(true) {
        let _ = disable_raw_mode();
        let _ = execute!(stdout(), DisableBracketedPaste, LeaveAlternateScreen, Show);
    }
}
