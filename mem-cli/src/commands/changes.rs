//! Applying changes to settings files, and telling of them in a few lines.

use std::path::Path;

use anyhow::Result;
use console::style;
use mem_hooks::install::{Change, Plan};

use crate::app::Launch;
use crate::view;

pub(super) struct Changes<'a> {
    launch: &'a Launch,
    is_dry_run: bool,
    has_backups: bool,
}

impl<'a> Changes<'a> {
    pub(super) fn new(launch: &'a Launch, is_dry_run: bool) -> Self {
        Self { launch, is_dry_run, has_backups: false }
    }

    /// Applies `plan`, and names each of its edits.
    pub(super) fn apply(&mut self, plan: Plan) -> Result<()> {
        let verb = if self.is_dry_run { "Would change" } else { "Changed" };
        let lines = Vec::from_iter(plan.changes().iter().map(|Change { file, edits, .. }| {
            format!("{verb} {}: {}.", style(self.short(file)).bold(), edits.join(", "))
        }));
        self.write(plan)?;
        lines.iter().try_for_each(view::line)
    }

    /// Applies a client's `plan`, and says that it is `done` with the files alone, unless it is a dry run.
    pub(super) fn apply_briefly(&mut self, plan: Plan, done: &str) -> Result<()> {
        if self.is_dry_run || plan.changes().is_empty() {
            return self.apply(plan);
        }
        let folders = plan.changes().chunk_by(|one, next| one.file.parent() == next.file.parent());
        let places = Vec::from_iter(folders.flat_map(|changes| match changes {
            [first, _, _, ..] => Vec::from_iter(first.file.parent().map(|it| self.short(it))),
            few => few.iter().map(|change| self.short(&change.file)).collect(),
        }));
        self.write(plan)?;
        view::line(format!("{}: {}.", style(done).bold(), places.join(", ")))
    }

    /// Says where the old files are, if there were any.
    pub(super) fn finish(self) -> Result<()> {
        if self.has_backups {
            let backups = self.short(&self.launch.host.environment.backups());
            view::line(format!("The files as they were are in {backups}."))?;
        }
        Ok(())
    }

    fn write(&mut self, plan: Plan) -> Result<()> {
        let backups = self.launch.host.environment.backups();
        self.has_backups |= !self.is_dry_run && !plan.apply(&backups)?.is_empty();
        Ok(())
    }

    fn short(&self, path: &Path) -> String {
        let within = path.strip_prefix(&self.launch.host.environment.user_home);
        view::path(&within.map_or_else(|_| path.into(), |rest| Path::new("~").join(rest)))
    }
}
