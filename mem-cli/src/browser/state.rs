//! All that the browser knows between two keys.

use anyhow::Result;
use mem_core::store::Filter;
use mem_core::{Memory, MemoryId};

use super::change::UndoStep;
use super::input::Input;
use super::picker::Picker;
use super::reader::SessionReader;
use super::review::ReviewQueue;
use super::rows::ListRows;
use super::sessions::SessionList;
use crate::app::App;
use crate::view;

pub(super) struct Browser {
    pub(super) app: App,
    pub(super) page: BrowserPage,
    pub(super) focus: Focus,
    pub(super) query: Input,
    pub(super) filter: Filter,
    /// What the project filter is called.
    pub(super) project: String,
    pub(super) rows: ListRows,
    pub(super) history: MemoryHistory,
    /// In the order of marking. Marks outlast searches and filters.
    pub(super) marked: Vec<MemoryId>,
    pub(super) undo_stack: Vec<UndoStep>,
    /// The first line in sight of a page that scrolls.
    pub(super) scroll: usize,
    pub(super) viewport: Viewport,
    /// What came of the last key.
    pub(super) message: Option<Message>,
    /// Why the search is by keywords, if it is.
    pub(super) caveat: Option<String>,
    pub(super) request: Option<TerminalRequest>,
}

pub(super) enum BrowserPage {
    List,
    Memory,
    Review(ReviewQueue),
    History(SessionList),
    Reader(SessionReader),
}

/// What gets the keys.
pub(super) enum Focus {
    Page,
    Search,
    Help,
    Edit(MemoryId, Input),
    Pick(Picker),
    /// With the number of turns of the history that go too.
    Erase(Vec<Memory>, usize),
}

pub(super) enum Message {
    Done(String),
    Failed(String),
}

/// What only the owner of the terminal can do.
#[derive(Debug, PartialEq)]
pub(super) enum TerminalRequest {
    Quit,
    Redraw,
    Editor(MemoryId),
}

/// What the store knows about the selected memory, besides its fields.
#[derive(Default)]
pub(super) struct MemoryHistory {
    pub(super) changes: Vec<(String, String)>,
    pub(super) chain: Vec<Memory>,
}

/// What fitted into the last frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Viewport {
    /// The first row of the list in sight.
    pub(super) top: usize,
    /// How far a page key moves.
    pub(super) rows: usize,
    /// The first line in sight of a page that scrolls, and the last that can be.
    pub(super) scroll: usize,
    pub(super) max_scroll: usize,
}

impl Viewport {
    /// That of a list of `total` rows, moved no further than it takes to show the `cursor`.
    pub(super) fn following(self, cursor: usize, total: usize, height: usize) -> Self {
        let rows = height.max(1);
        let top = self.top.min(total.saturating_sub(rows));
        Self { top: top.clamp((cursor + 1).saturating_sub(rows), cursor), rows, ..Self::default() }
    }
}

impl Browser {
    pub(super) fn new(app: App) -> Result<Self> {
        let mut browser = Self {
            page: BrowserPage::List,
            focus: Focus::Page,
            query: Input::default(),
            filter: Filter::new(app.cx.scopes()),
            project: app.place.project.name.clone(),
            rows: ListRows::default(),
            history: MemoryHistory::default(),
            marked: Vec::new(),
            undo_stack: Vec::new(),
            scroll: 0,
            viewport: Viewport::default(),
            message: None,
            caveat: None,
            request: None,
            app,
        };
        browser.load()?;
        Ok(browser)
    }

    pub(super) fn is_on_list(&self) -> bool {
        matches!(self.page, BrowserPage::List)
    }

    pub(super) fn is_on_review(&self) -> bool {
        matches!(self.page, BrowserPage::Review(_))
    }

    /// The history's list, if that is the page.
    pub(super) fn sessions(&self) -> Option<&SessionList> {
        if let BrowserPage::History(list) = &self.page { Some(list) } else { None }
    }

    /// Whether the list is that of an earlier query.
    pub(super) fn is_behind(&self) -> bool {
        let listed = self.sessions().map_or(&self.rows.query, |list| &list.query);
        !matches!(self.page, BrowserPage::Reader(_)) && self.query.text().trim() != listed
    }

    pub(super) fn catch_up(&mut self) {
        if self.is_behind() {
            self.attempt(Self::load);
        }
    }

    /// Lists what the query and the filter find, from the top.
    pub(super) fn load(&mut self) -> Result<()> {
        if self.sessions().is_some() {
            return self.load_sessions();
        }
        self.rows = ListRows::of(self.query.text().trim());
        self.reload()
    }

    /// Reads the list again, staying on the same memory if it is still there.
    pub(super) fn reload(&mut self) -> Result<()> {
        let selected = self.rows.selected().map(|memory| memory.id.clone());
        let embed_error = self.rows.read(&self.app, &self.filter)?;
        let home = &self.app.home;
        let cause = home.model_problem().map(ToString::to_string);
        self.caveat = match cause.or(embed_error.map(|cause| cause.to_string())) {
            Some(cause) => Some(format!("Keywords only: {cause}")),
            None => (home.engine.missing_vectors(1)? > 0).then(|| {
                "Some memories match by keywords only, until `mem init` indexes them".to_owned()
            }),
        };
        let position = selected.and_then(|id| self.rows.position(&id));
        if position.is_none() && matches!(self.page, BrowserPage::Memory) {
            self.page = BrowserPage::List;
        }
        self.select(position.unwrap_or(self.rows.cursor))
    }

    pub(super) fn select(&mut self, row: usize) -> Result<()> {
        self.history = MemoryHistory::default();
        self.rows.move_to(row, &self.app, &self.filter)?;
        if let Some(memory) = self.rows.selected() {
            let engine = &self.app.home.engine;
            self.history.changes = view::memory::changes(engine, &self.app.cx, memory)?;
            self.history.chain = engine.chain(memory)?;
        }
        Ok(())
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message::Done(text.into()));
    }

    /// A failure goes to the status line, and the browser stays open.
    pub(super) fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) {
        self.app.cx.now = jiff::Timestamp::now();
        if let Err(error) = action(self) {
            self.message = Some(Message::Failed(view::explain(&error)));
        }
    }
}
