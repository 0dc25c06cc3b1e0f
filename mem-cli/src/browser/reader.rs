//! Reading a session, a turn at a time.

use anyhow::{Context, Result, ensure};
use mem_core::history::{Passage, Session};
use ratatui::crossterm::event::KeyCode;

use super::keys::{self, KeyCommand};
use super::state::{Browser, BrowserPage, Focus};

pub(super) struct SessionReader {
    pub(super) session: Session,
    /// The passages of each turn. None is empty.
    pub(super) turns: Vec<Vec<Passage>>,
    pub(super) at: usize,
    /// The passage of that turn that is kept in sight until the person scrolls.
    pub(super) sought: Option<usize>,
    /// The page that it was opened from.
    back: Box<BrowserPage>,
}

impl Browser {
    /// Opens a session at the passage `sought`, or else at its start.
    pub(super) fn read_session(
        &mut self,
        session: Session,
        sought: Option<&Passage>,
    ) -> Result<()> {
        let passages = self.open_history()?.passages(&session.id, 0..=u32::MAX)?;
        let turns = passages.chunk_by(|one, next| one.turn == next.turn);
        let turns = Vec::from_iter(turns.map(<[Passage]>::to_vec));
        ensure!(!turns.is_empty(), "that session is no longer in the history");
        let at = sought.and_then(|sought| turns.iter().position(|it| it[0].turn == sought.turn));
        let at = at.unwrap_or(0);
        // A search may have cut the passage's text.
        let sought = sought.and_then(|sought| {
            let mut alike = turns[at].iter().map(|it| (it.at, it.kind) == (sought.at, sought.kind));
            turns[at].iter().position(|it| it == sought).or_else(|| alike.position(|is_it| is_it))
        });
        let back = Box::new(std::mem::replace(&mut self.page, BrowserPage::List));
        self.page = BrowserPage::Reader(SessionReader { session, turns, at, sought, back });
        self.scroll = 0;
        Ok(())
    }

    /// Opens the turn that the selected memory came from.
    pub(super) fn read_source(&mut self) -> Result<()> {
        let memory = self.rows.selected().context("no memory is selected")?;
        let id = memory.session_id.as_deref().context("that memory is from no session")?;
        let history = self.open_history()?;
        let session = history.session(id)?.context("its session is not in the history")?;
        let opening = history.source_of(&self.app.home.engine, memory)?;
        ensure!(opening.is_some() || memory.turn.is_none(), "its turn is not in the history");
        self.read_session(session, opening.as_ref())
    }

    pub(super) fn press_in_reader(&mut self, key: KeyCode) {
        let BrowserPage::Reader(reader) = &mut self.page else { return };
        let turn = match (key, keys::command(key)) {
            (KeyCode::Right | KeyCode::Char('n'), _) => reader.at + 1,
            (KeyCode::Left | KeyCode::Char('p'), _) => reader.at.saturating_sub(1),
            (_, Some(KeyCommand::Move(motion))) => {
                if reader.sought.take().is_some() {
                    self.scroll = self.viewport.scroll;
                }
                return self.scroll(motion);
            }
            (_, Some(KeyCommand::Open | KeyCommand::Back | KeyCommand::Quit)) => {
                self.page = std::mem::replace(&mut *reader.back, BrowserPage::List);
                self.scroll = 0;
                return;
            }
            (_, Some(KeyCommand::Help)) => {
                (self.focus, self.scroll) = (Focus::Help, 0);
                return;
            }
            _ => return,
        };
        if turn != reader.at && turn < reader.turns.len() {
            (reader.at, reader.sought, self.scroll) = (turn, None, 0);
        }
    }
}
