//! The browser over a real store, fed with keys and drawn into memory.

mod changes;
mod history;
mod screens;

use mem_core::store::{Filter, Page};
use mem_core::{ImportOptions, Memory, Record, Scopes};
use mem_hooks::Host;
use mem_store::Environment;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode};
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

use super::draw::draw;
use super::state::Browser;
use crate::app::Launch;

struct Harness {
    browser: Browser,
    terminal: Terminal<TestBackend>,
    frame: Buffer,
    _home: TempDir,
}

impl Harness {
    fn new() -> Self {
        let lines = include_str!("memories.jsonl").lines();
        Self::with(lines.map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    fn with(records: Vec<Record>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("shop");
        std::fs::create_dir(&folder).unwrap();
        let host = Host::from_variables(Environment::new(home.path()), "mem".into(), |_| None);
        let mut app = Launch { host, folder }.open().unwrap();
        let mut options = ImportOptions::default();
        options.mine = true;
        app.home.engine.import(&app.cx, records, options, |_| {}).unwrap();
        let terminal = Terminal::new(TestBackend::new(80, 24)).unwrap();
        Self {
            browser: Browser::new(app).unwrap(),
            terminal,
            frame: Buffer::default(),
            _home: home,
        }
    }

    /// Types `keys` all at once. `\n` is Enter, `⎋` Escape, `⌫` Backspace, and arrows are themselves.
    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '⎋' => KeyCode::Esc,
                '⌫' => KeyCode::Backspace,
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '↓' => KeyCode::Down,
                '⇟' => KeyCode::PageDown,
                typed => KeyCode::Char(typed),
            };
            self.browser.handle(Event::Key(code.into()));
        }
        self.browser.catch_up();
        self.draw(true)
    }

    fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.terminal.backend_mut().resize(width, height);
        self.draw(true)
    }

    fn draw(&mut self, colours: bool) -> &mut Self {
        let browser = &mut self.browser;
        let drawn = self.terminal.draw(|frame| browser.viewport = draw(frame, browser, colours));
        self.frame = drawn.unwrap().buffer.clone();
        self
    }

    /// What a person sees: a wide character hides the cell after it.
    fn screen(&self) -> String {
        let rows = self.frame.content.chunks(self.frame.area.width.into()).map(|cells| {
            let mut row = String::new();
            while let Some(cell) = cells.get(row.width()) {
                row += cell.symbol();
            }
            row.trim_end().to_owned()
        });
        rows.collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "{text:?} is not in\n{}", self.screen());
        self
    }

    fn listed(&self) -> Vec<&str> {
        (0..).map_while(|row| self.browser.rows.get(row)).map(|it| it.id.as_str()).collect()
    }

    fn memory(&self, id: &str) -> Memory {
        self.browser.app.home.engine.find(id).unwrap()
    }

    /// Every memory, without the fields that any change moves on.
    fn contents(&self) -> Vec<Memory> {
        let all = self.browser.app.home.engine.list(&Filter::with_retired(Scopes::All), Page::ALL);
        let mut all = all.unwrap();
        for memory in &mut all {
            (memory.revision, memory.parents, memory.updated_at) = Default::default();
        }
        all
    }
}
