//! What a key or a paste does to the state.

use anyhow::{Result, bail};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::input::Input;
use super::keys::{self, KeyCommand, Motion};
use super::picker::PickerKind;
use super::state::{Browser, BrowserPage, Focus, TerminalRequest};
use crate::editor;

/// Every marked memory is held twice for undoing, so `*` stops here.
const MAX_MARKED_AT_ONCE: usize = 1_000;

impl Browser {
    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.message = None;
                self.attempt(|browser| browser.press(key));
            }
            Event::Paste(text) => self.paste(&text),
            _ => {}
        }
    }

    /// Text is never taken for commands.
    fn paste(&mut self, text: &str) {
        match (&mut self.focus, &self.page) {
            (Focus::Edit(_, input), _) => input.insert(text),
            (Focus::Pick(picker), _) => {
                picker.input.insert(text);
                picker.cursor = 0;
            }
            (Focus::Search, _) => self.query.insert(text),
            (Focus::Page, BrowserPage::List | BrowserPage::History(_)) => {
                (self.focus, self.query) = (Focus::Search, Input::new(text))
            }
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) -> Result<()> {
        use KeyCode::{Char, Enter, Esc};
        let is_plain = !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT);
        if key.modifiers == KeyModifiers::CONTROL && key.code == Char('c') {
            self.request = Some(TerminalRequest::Quit);
            return Ok(());
        }
        if key.modifiers == KeyModifiers::CONTROL && key.code == Char('l') {
            self.request = Some(TerminalRequest::Redraw);
            return if self.sessions().is_some() { self.load() } else { self.reload() };
        }
        match (&mut self.focus, key.code) {
            (Focus::Page, _) if !is_plain => {}
            (Focus::Page, _) => self.press_on_page(key.code)?,
            (Focus::Search, Enter | KeyCode::Tab) => self.focus = Focus::Page,
            (Focus::Search, Esc) => (self.focus, self.query) = (Focus::Page, Input::default()),
            (Focus::Search, code) => match motion_while_typing(code) {
                Some(motion) => {
                    self.catch_up();
                    self.go(motion)?;
                }
                None => self.query.press(key),
            },
            (Focus::Help, code) => match keys::command(code) {
                Some(KeyCommand::Move(motion)) => self.scroll(motion),
                _ => (self.focus, self.scroll) = (Focus::Page, 0),
            },
            (Focus::Erase(targets, _), Char('y' | 'Y')) if is_plain => {
                let targets = std::mem::take(targets);
                self.focus = Focus::Page;
                self.erase(&targets)?;
            }
            (Focus::Erase(..), _) => {
                self.focus = Focus::Page;
                self.say("Nothing was erased.");
            }
            (Focus::Edit(..) | Focus::Pick(_), Esc) => self.focus = Focus::Page,
            (Focus::Edit(id, input), Enter) => {
                let (id, text) = (id.clone(), input.text().to_owned());
                self.finish_edit(&id, |app, old| editor::save(app, old, &text))?;
            }
            (Focus::Edit(_, input), _) => input.press(key),
            (Focus::Pick(picker), Enter) => {
                if let Some(item) = picker.matches().into_iter().nth(picker.cursor) {
                    self.focus = Focus::Page;
                    self.choose(item)?;
                }
            }
            (Focus::Pick(picker), code) => match motion_while_typing(code) {
                Some(motion) => {
                    let last = picker.matches().len().saturating_sub(1);
                    picker.cursor = motion.apply(picker.cursor, last, self.viewport.rows);
                }
                None => {
                    picker.input.press(key);
                    picker.cursor = 0;
                }
            },
        }
        Ok(())
    }

    fn press_on_page(&mut self, key: KeyCode) -> Result<()> {
        // A key that was typed ahead acts on what the search finds, and not on the list before it.
        self.catch_up();
        if self.is_on_review() {
            return self.press_in_review(key);
        }
        if matches!(self.page, BrowserPage::Reader(_)) {
            self.press_in_reader(key);
            return Ok(());
        }
        match (keys::command(key), key) {
            (Some(command), _) if self.sessions().is_some() => self.run_in_history(command)?,
            (Some(command), _) => self.run(command)?,
            // No command is a Chinese character, so one starts a search.
            (None, KeyCode::Char(typed)) if !typed.is_ascii() => self.paste(&typed.to_string()),
            (None, KeyCode::Char(_)) => self.say("Press / to search, or ? for the keys."),
            (None, _) => {}
        }
        Ok(())
    }

    fn run(&mut self, command: KeyCommand) -> Result<()> {
        let is_list = self.is_on_list();
        match command {
            KeyCommand::Move(motion) if is_list => self.go(motion)?,
            KeyCommand::Move(motion) => self.scroll(motion),
            KeyCommand::Open | KeyCommand::Back | KeyCommand::Quit if !is_list => {
                self.page = BrowserPage::List
            }
            KeyCommand::Open => {
                self.targets()?;
                (self.page, self.scroll) = (BrowserPage::Memory, 0);
            }
            KeyCommand::Back => self.clear()?,
            KeyCommand::Quit => self.request = Some(TerminalRequest::Quit),
            KeyCommand::Search => (self.page, self.focus) = (BrowserPage::List, Focus::Search),
            KeyCommand::Pick(kind) => {
                if kind == PickerKind::NewTopic {
                    self.targets()?;
                }
                self.open_picker(kind)?;
            }
            KeyCommand::Retired => {
                self.filter.retired = !self.filter.retired;
                self.reload()?;
            }
            KeyCommand::Mark | KeyCommand::MarkAll if !is_list => {}
            KeyCommand::Mark => self.mark()?,
            KeyCommand::MarkAll => self.mark_all()?,
            KeyCommand::Edit => self.begin_edit()?,
            KeyCommand::Editor => {
                self.request = Some(TerminalRequest::Editor(self.targets()?.remove(0).id));
            }
            KeyCommand::Pin => self.pin()?,
            KeyCommand::Archive => self.archive()?,
            KeyCommand::Restore => self.restore()?,
            KeyCommand::Delete => self.ask_to_erase()?,
            KeyCommand::Undo => self.undo()?,
            KeyCommand::Review => self.open_review(None)?,
            KeyCommand::History => self.load_sessions()?,
            KeyCommand::Source => self.read_source()?,
            KeyCommand::Help => (self.focus, self.scroll) = (Focus::Help, 0),
        }
        Ok(())
    }

    fn go(&mut self, motion: Motion) -> Result<()> {
        if let BrowserPage::History(list) = &mut self.page {
            list.go(motion, self.viewport.rows);
            return Ok(());
        }
        let last = self.rows.total.saturating_sub(1);
        self.select(motion.apply(self.rows.cursor, last, self.viewport.rows))
    }

    pub(super) fn scroll(&mut self, motion: Motion) {
        self.scroll = motion.apply(self.scroll, self.viewport.max_scroll, self.viewport.rows);
    }

    fn mark(&mut self) -> Result<()> {
        let Some(memory) = self.rows.selected() else { bail!("there is nothing to mark") };
        match self.marked.iter().position(|id| *id == memory.id) {
            Some(at) => drop(self.marked.remove(at)),
            None => self.marked.push(memory.id.clone()),
        }
        self.go(Motion::Down)
    }

    fn mark_all(&mut self) -> Result<()> {
        self.marked = self.rows.ids(MAX_MARKED_AT_ONCE, &self.app, &self.filter)?;
        if self.marked.len() < self.rows.total {
            self.say(format!("Marked the first {MAX_MARKED_AT_ONCE}, which is the most at once."));
        }
        Ok(())
    }

    /// One layer at a time: the marks, the search, then the filters.
    fn clear(&mut self) -> Result<()> {
        if !self.marked.is_empty() {
            self.marked.clear();
        } else if !self.query.text().is_empty() {
            self.query = Input::default();
        } else if self.filter.is_narrow() {
            (self.filter.kind, self.filter.topic, self.filter.origin) = (None, None, None);
            self.load()?;
        } else {
            self.say("Press q to quit.");
        }
        Ok(())
    }
}

/// Letters, Home and End belong to the text.
fn motion_while_typing(key: KeyCode) -> Option<Motion> {
    match (key, keys::command(key)) {
        (KeyCode::Char(_) | KeyCode::Home | KeyCode::End, _) => None,
        (_, Some(KeyCommand::Move(motion))) => Some(motion),
        _ => None,
    }
}
