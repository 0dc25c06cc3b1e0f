//! The history's page: the latest sessions, or those that a search finds.

use anyhow::{Context, Result};
use mem_core::history::{HistoryFilter, Inquiry, Passage, Session};
use mem_store::History;

use super::input::Input;
use super::keys::{KeyCommand, Motion};
use super::picker::PickerKind;
use super::state::{Browser, BrowserPage, Focus};

const MAX_MATCHES: usize = 30;
const MAX_LISTED: usize = 500;
/// So many passages of a listed session's first turn are kept for its preview.
const PREVIEWED: usize = 12;

#[derive(Default)]
pub(super) struct SessionList {
    pub(super) query: String,
    pub(super) rows: Vec<SessionRow>,
    pub(super) cursor: usize,
}

pub(super) struct SessionRow {
    pub(super) session: Session,
    /// Those that answer the query, or else the opening ones.
    pub(super) passages: Vec<Passage>,
    pub(super) is_weak: bool,
}

impl SessionList {
    pub(super) fn selected(&self) -> Option<&SessionRow> {
        self.rows.get(self.cursor)
    }

    pub(super) fn go(&mut self, motion: Motion, page: usize) {
        self.cursor = motion.apply(self.cursor, self.rows.len().saturating_sub(1), page);
    }
}

impl Browser {
    pub(super) fn open_history(&self) -> Result<History> {
        self.app.home.history()?.context("the history is off; `mem history on` turns it on")
    }

    /// Shows the sessions that the query and the project filter find, from the top.
    pub(super) fn load_sessions(&mut self) -> Result<()> {
        let (history, query) = (self.open_history(), self.query.text().trim().to_owned());
        // A search that fails is not tried again until the query changes.
        if let BrowserPage::History(list) = &mut self.page {
            *list = SessionList { query: query.clone(), ..SessionList::default() };
        }
        let rows = self.find_sessions(&history?, &query)?;
        self.page = BrowserPage::History(SessionList { query, rows, cursor: 0 });
        Ok(())
    }

    fn find_sessions(&self, history: &History, query: &str) -> Result<Vec<SessionRow>> {
        let scope = HistoryFilter::new(self.filter.scopes.clone());
        let inquiry = Inquiry::new(&self.app.cx, query, &scope);
        let (engine, filter) = (&self.app.home.engine, inquiry.narrow(&scope));
        if inquiry.subject.as_ref().is_some_and(|it| it.contains(char::is_alphanumeric)) {
            let (hits, _) = history.find(engine, &inquiry, None, &scope, MAX_MATCHES)?;
            let rows = hits.into_iter().map(|hit| SessionRow {
                is_weak: hit.is_weak(),
                session: hit.session,
                passages: hit.passages,
            });
            return Ok(rows.collect());
        }
        let latest = history.sessions(engine, &filter)?.into_iter().take(MAX_LISTED);
        let rows = latest.map(|(session, turns)| {
            let first = turns.first().copied().unwrap_or_default();
            let mut passages = history.passages(&session.id, first..=first)?;
            passages.truncate(PREVIEWED);
            Ok(SessionRow { session, passages, is_weak: false })
        });
        rows.collect()
    }

    pub(super) fn run_in_history(&mut self, command: KeyCommand) -> Result<()> {
        let BrowserPage::History(list) = &mut self.page else { return Ok(()) };
        match command {
            KeyCommand::Move(motion) => list.go(motion, self.viewport.rows),
            KeyCommand::Open => {
                let row = list.selected().context("no session is selected")?;
                let (session, first) = (row.session.clone(), row.passages.first().cloned());
                self.read_session(session, first.as_ref())?;
            }
            KeyCommand::Search => self.focus = Focus::Search,
            KeyCommand::Pick(PickerKind::Project) => self.open_picker(PickerKind::Project)?,
            KeyCommand::Back if !self.query.text().is_empty() => self.query = Input::default(),
            KeyCommand::Back | KeyCommand::Quit | KeyCommand::History => {
                self.page = BrowserPage::List;
                self.load()?;
            }
            KeyCommand::Help => (self.focus, self.scroll) = (Focus::Help, 0),
            _ => self.say("That key is for memories, and H goes back to them."),
        }
        Ok(())
    }
}
