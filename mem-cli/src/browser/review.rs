//! Working through the review queue.

use anyhow::{Context, Result};
use mem_core::{Concern, Resolution};
use ratatui::crossterm::event::KeyCode;

use super::change::name;
use super::keys::{self, KeyCommand};
use super::picker::PickerKind;
use super::state::{Browser, BrowserPage, Focus};
use crate::app::{App, ids};
use crate::concern::{self, ReviewAction};

pub(super) struct ReviewQueue {
    pub(super) concerns: Vec<Concern>,
    pub(super) at: usize,
}

impl ReviewQueue {
    pub(super) fn current(&self) -> Option<&Concern> {
        self.concerns.get(self.at)
    }

    /// Goes round to the first concern from `at` that is still open: an earlier answer may have
    /// retired one of its memories.
    fn show(&mut self, at: usize, app: &App) {
        self.at = at;
        while !self.concerns.is_empty() {
            self.at %= self.concerns.len();
            if let Some(concern) = concern::refreshed(app, &self.concerns[self.at]) {
                self.concerns[self.at] = concern;
                return;
            }
            self.concerns.remove(self.at);
        }
    }
}

impl Browser {
    /// Opens the review of the projects in the filter, at `first` or else at the most pressing concern.
    pub(super) fn open_review(&mut self, first: Option<&Concern>) -> Result<()> {
        let scopes = &self.filter.scopes;
        let mut concerns = concern::pending(&self.app, *scopes != self.app.cx.scopes())?;
        concerns.retain(|concern| scopes.contains(concern.memories[0].scope.project_id()));
        let first = first.map(|concern| ids(&concern.memories));
        let at = concerns.iter().position(|concern| Some(ids(&concern.memories)) == first);
        self.page = BrowserPage::Review(ReviewQueue { concerns, at: at.unwrap_or(0) });
        self.scroll = 0;
        Ok(())
    }

    pub(super) fn press_in_review(&mut self, key: KeyCode) -> Result<()> {
        let BrowserPage::Review(queue) = &mut self.page else { return Ok(()) };
        let choices = queue.current().map(concern::choices).unwrap_or_default();
        if let Some(choice) = choices.iter().find(|choice| key == KeyCode::Char(choice.key)) {
            return match choice.action {
                ReviewAction::Edit => self.begin_edit(),
                ReviewAction::Topic => self.open_picker(PickerKind::NewTopic),
                action => self.settle(action, |_| Ok(())),
            };
        }
        match (key, keys::command(key)) {
            (KeyCode::Char('s' | ' ') | KeyCode::Right, _) => {
                queue.show(queue.at + 1, &self.app);
                self.scroll = 0;
            }
            (KeyCode::Left, _) => {
                queue.show((queue.at + queue.concerns.len()).saturating_sub(1), &self.app);
                self.scroll = 0;
            }
            (_, Some(KeyCommand::Move(motion))) => self.scroll(motion),
            (_, Some(KeyCommand::Undo)) => self.undo()?,
            (_, Some(KeyCommand::Help)) => (self.focus, self.scroll) = (Focus::Help, 0),
            (_, Some(KeyCommand::Back | KeyCommand::Quit | KeyCommand::Review)) => {
                self.page = BrowserPage::List;
                self.reload()?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Settles the concern in view. `revise` first makes the change that the answer stands for.
    pub(super) fn settle<T>(
        &mut self,
        action: ReviewAction,
        revise: impl FnOnce(&mut App) -> Result<T>,
    ) -> Result<()> {
        let BrowserPage::Review(queue) = &self.page else { return Ok(()) };
        let concern = queue.current().and_then(|concern| concern::refreshed(&self.app, concern));
        let concern = concern.context("that was settled elsewhere; s skips it")?;
        let verb = match action {
            ReviewAction::Resolve(Resolution::Archive) => "Archived",
            ReviewAction::Resolve(Resolution::Merge) => "Merged into",
            ReviewAction::Resolve(_) => "Kept",
            ReviewAction::Pin => "Pinned",
            ReviewAction::Edit => "Edited and kept",
            ReviewAction::Topic => "Moved and kept",
        };
        let label = format!("{verb} {}", name(&concern.memories[..1]));
        self.record(label, &concern.memories, Some(concern.clone()), |app| {
            revise(app)?;
            concern::settle(app, &concern, action, "")
        })?;
        if let BrowserPage::Review(queue) = &mut self.page {
            queue.concerns.remove(queue.at);
            queue.show(queue.at, &self.app);
        }
        self.scroll = 0;
        Ok(())
    }
}
