//! Working through the review queue.

use anyhow::{Context, Result};
use mem_core::{Concern, Resolution};
use ratatui::crossterm::event::KeyCode;

use super::change::name;
use super::keys::{self, Command};
use super::picker::Subject;
use super::state::{Browser, Focus, Page};
use crate::app::{App, ids};
use crate::concern::{self, Answer};

pub(super) struct Queue {
    pub(super) concerns: Vec<Concern>,
    pub(super) at: usize,
}

impl Queue {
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
        (self.page, self.scroll) = (Page::Review(Queue { concerns, at: at.unwrap_or(0) }), 0);
        Ok(())
    }

    pub(super) fn press_in_review(&mut self, key: KeyCode) -> Result<()> {
        let Page::Review(queue) = &mut self.page else { return Ok(()) };
        let choices = queue.current().map(concern::choices).unwrap_or_default();
        if let Some(choice) = choices.iter().find(|choice| key == KeyCode::Char(choice.key)) {
            return match choice.answer {
                Answer::Edit => self.begin_edit(),
                Answer::Topic => self.open_picker(Subject::NewTopic),
                answer => self.settle(answer, |_| Ok(())),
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
            (_, Some(Command::Move(motion))) => self.scroll(motion),
            (_, Some(Command::Undo)) => self.undo()?,
            (_, Some(Command::Help)) => (self.focus, self.scroll) = (Focus::Help, 0),
            (_, Some(Command::Back | Command::Quit | Command::Review)) => {
                self.page = Page::List;
                self.reload()?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Settles the concern in view. `revise` first makes the change that the answer stands for.
    pub(super) fn settle(
        &mut self,
        answer: Answer,
        revise: impl FnOnce(&mut App) -> Result<()>,
    ) -> Result<()> {
        let Page::Review(queue) = &self.page else { return Ok(()) };
        let concern = queue.current().and_then(|concern| concern::refreshed(&self.app, concern));
        let concern = concern.context("that was settled elsewhere; s skips it")?;
        let verb = match answer {
            Answer::Resolve(Resolution::Archive) => "Archived",
            Answer::Resolve(Resolution::Merge) => "Merged into",
            Answer::Resolve(_) => "Kept",
            Answer::Pin => "Pinned",
            Answer::Edit => "Edited and kept",
            Answer::Topic => "Moved and kept",
        };
        let label = format!("{verb} {}", name(&concern.memories[..1]));
        self.record(label, &concern.memories, Some(concern.clone()), |app| {
            revise(app)?;
            concern::settle(app, &concern, answer, "")
        })?;
        if let Page::Review(queue) = &mut self.page {
            queue.concerns.remove(queue.at);
            queue.show(queue.at, &self.app);
        }
        self.scroll = 0;
        Ok(())
    }
}
