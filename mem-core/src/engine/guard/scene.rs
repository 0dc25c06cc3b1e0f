//! What a call does and where in the project, and which bans that breaks.

use super::{MAX_READ, ToolCall};
use crate::action::{Effects, effects};
use crate::ban::{Ban, Deed};
use crate::binding::{covers, is_inside, territory};
use crate::{Action, Context, Memory};

/// What a call does, with its paths relative to the project.
pub(super) struct Scene {
    pub(super) effects: Effects,
    written: Vec<String>,
    /// Every file that it reads or writes.
    pub(super) files: Vec<String>,
    /// Where in the project it acts; nowhere, if it left the project.
    places: Vec<String>,
}

impl Scene {
    pub(super) fn of(cx: &Context, call: &ToolCall<'_>) -> Self {
        let mut effects = effects(&call.action);
        // A folder further in may be another repository, or a worktree on another branch.
        effects.follow_branch(cx.branch.as_deref(), |folder| {
            let place = (call.locate)(folder);
            place.is_some_and(|place| Some(place) == (call.locate)(""))
        });
        let located = |paths: &[String]| {
            paths.iter().take(MAX_READ).filter_map(|path| (call.locate)(path)).collect::<Vec<_>>()
        };
        let written = located(effects.written());
        let files = match call.action {
            Action::Read { path } => (call.locate)(path).into_iter().collect(),
            _ => written.clone(),
        };
        let places = if matches!(call.action, Action::Run { .. }) {
            located(effects.folders())
        } else {
            files.clone()
        };
        Self { effects, written, files, places }
    }

    /// The command, package or file by which the call breaks one of `memory`'s bans.
    pub(super) fn breach(&self, memory: &Memory, ban: &Ban) -> Option<String> {
        let mut commands = self.effects.invocations().iter();
        let part = match &ban.deed {
            Deed::Edit(binding) => {
                return self.written.iter().find(|path| covers(binding, path)).cloned();
            }
            Deed::Use(option) => self.effects.use_of(option),
            Deed::Run(pattern) => {
                commands.find(|call| pattern.matches(call)).map(ToString::to_string)
            }
            Deed::CommitOn(branch) => {
                commands.find(|call| call.commits_on(branch)).map(ToString::to_string)
            }
        };
        // The folders of "never run prisma migrate reset" are what it is about, not where it holds.
        part.filter(|_| {
            if ban.option.is_some() {
                self.is_governed_by(memory)
            } else {
                self.is_in_scope_of(memory)
            }
        })
    }

    /// Whether the call acts in the folders to which `memory` is confined, if it is.
    pub(super) fn is_governed_by(&self, memory: &Memory) -> bool {
        match &territory(memory)[..] {
            [] => self.is_in_scope_of(memory),
            folders => folders
                .iter()
                .any(|folder| self.places.iter().any(|place| is_inside(place, folder))),
        }
    }

    fn is_in_scope_of(&self, memory: &Memory) -> bool {
        memory.scope.is_global() || !self.places.is_empty()
    }
}
