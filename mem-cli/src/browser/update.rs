//! What a key or a paste does to the state.

use anyhow::{Result, bail};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::input::Input;
use super::keys::{self, Command, Motion};
use super::picker::Subject;
use super::state::{Browser, Focus, Page, Request};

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
            (Focus::Page, Page::List) => {
                (self.focus, self.query) = (Focus::Search, Input::new(text))
            }
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) -> Result<()> {
        use KeyCode::{Char, Enter, Esc};
        let is_plain = !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT);
        if key.modifiers == KeyModifiers::CONTROL && key.code == Char('c') {
            self.request = Some(Request::Quit);
            return Ok(());
        }
        if key.modifiers == KeyModifiers::CONTROL && key.code == Char('l') {
            self.request = Some(Request::Redraw);
            return self.reload();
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
                Some(Command::Move(motion)) => self.scroll(motion),
                _ => (self.focus, self.scroll) = (Focus::Page, 0),
            },
            (Focus::Erase(doomed), Char('y' | 'Y')) if is_plain => {
                let doomed = std::mem::take(doomed);
                self.focus = Focus::Page;
                self.erase(&doomed)?;
            }
            (Focus::Erase(_), _) => {
                self.focus = Focus::Page;
                self.say("Nothing was erased.");
            }
            (Focus::Edit(..) | Focus::Pick(_), Esc) => self.focus = Focus::Page,
            (Focus::Edit(id, input), Enter) => {
                let (id, text) = (id.clone(), input.text().to_owned());
                self.reword(&id, text)?;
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
        if matches!(self.page, Page::Review(_)) {
            return self.press_in_review(key);
        }
        match (keys::command(key), key) {
            (Some(command), _) => self.run(command)?,
            // No command is a Chinese character, so one starts a search.
            (None, KeyCode::Char(typed)) if !typed.is_ascii() => self.paste(&typed.to_string()),
            (None, KeyCode::Char(_)) => self.say("Press / to search, or ? for the keys."),
            (None, _) => {}
        }
        Ok(())
    }

    fn run(&mut self, command: Command) -> Result<()> {
        let is_list = matches!(self.page, Page::List);
        match command {
            Command::Move(motion) if is_list => self.go(motion)?,
            Command::Move(motion) => self.scroll(motion),
            Command::Open | Command::Back | Command::Quit if !is_list => self.page = Page::List,
            Command::Open => {
                self.targets()?;
                (self.page, self.scroll) = (Page::Memory, 0);
            }
            Command::Back => self.clear()?,
            Command::Quit => self.request = Some(Request::Quit),
            Command::Search => (self.page, self.focus) = (Page::List, Focus::Search),
            Command::Pick(subject) => {
                if subject == Subject::NewTopic {
                    self.targets()?;
                }
                self.open_picker(subject)?;
            }
            Command::Retired => {
                self.filter.retired = !self.filter.retired;
                self.reload()?;
            }
            Command::Mark | Command::MarkAll if !is_list => {}
            Command::Mark => self.mark()?,
            Command::MarkAll => self.mark_all()?,
            Command::Edit => self.begin_edit()?,
            Command::Editor => {
                self.request = Some(Request::Editor(self.targets()?.remove(0).id));
            }
            Command::Pin => self.pin()?,
            Command::Archive => self.archive()?,
            Command::Restore => self.restore()?,
            Command::Delete => self.focus = Focus::Erase(self.targets()?),
            Command::Undo => self.undo()?,
            Command::Review => self.open_review(None)?,
            Command::Help => (self.focus, self.scroll) = (Focus::Help, 0),
        }
        Ok(())
    }

    fn go(&mut self, motion: Motion) -> Result<()> {
        let last = self.listing.total.saturating_sub(1);
        self.select(motion.apply(self.listing.cursor, last, self.viewport.rows))
    }

    pub(super) fn scroll(&mut self, motion: Motion) {
        self.scroll = motion.apply(self.scroll, self.viewport.max_scroll, self.viewport.rows);
    }

    fn mark(&mut self) -> Result<()> {
        let Some(memory) = self.listing.selected() else { bail!("there is nothing to mark") };
        match self.marked.iter().position(|id| *id == memory.id) {
            Some(at) => drop(self.marked.remove(at)),
            None => self.marked.push(memory.id.clone()),
        }
        self.go(Motion::Down)
    }

    fn mark_all(&mut self) -> Result<()> {
        self.marked = self.listing.ids(MAX_MARKED_AT_ONCE, &self.app, &self.filter)?;
        if self.marked.len() < self.listing.total {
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
        (_, Some(Command::Move(motion))) => Some(motion),
        _ => None,
    }
}
