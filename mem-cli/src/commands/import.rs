//! `mem import`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use mem_core::ImportOptions;
use mem_hooks::worker::llm;

use crate::app::App;
use crate::import::{self, ImportReport};
use crate::view;

/// Take in rules, decision records, an export, or another tool's memories
#[derive(Debug, Args)]
pub(super) struct ImportArgs {
    /// Rules or decision records in Markdown, or a folder of them; JSON Lines, each with at least
    /// "text"; a claude-mem database or its folder; the MCP memory server's file; or Claude Code's
    /// memory folder. - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// It is your own export or your own rules, so its memories have your authority
    #[arg(long)]
    mine: bool,
    /// The memories hold in every project
    #[arg(long)]
    global: bool,
    /// Show what would be imported, and import nothing
    #[arg(long)]
    dry_run: bool,
}

impl ImportArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        app.ensure_not_ignored()?;
        let absolute =
            |path: PathBuf| if import::is_stdin(&path) { path } else { app.folder.join(path) };
        let paths = Vec::from_iter(self.paths.into_iter().map(absolute));
        let mut options = ImportOptions::default();
        (options.mine, options.dry_run) = (self.mine, self.dry_run);
        let report = import::import(&paths, app.destination(), options, self.global)?;

        if !report.preview.is_empty() {
            view::memory::list(&app.cx, &report.preview)?;
            if report.added > report.preview.len() {
                view::line(format!("… and {} more.", report.added - report.preview.len()))?;
            }
        }
        let verb = if self.dry_run { "Would import" } else { "Imported" };
        view::line(format!("{verb} {}{}.", view::count(report.added, "memory"), details(&report)))?;
        for (reason, number) in &report.skipped {
            view::line(format!("Skipped {number}: {reason}."))?;
        }
        if report.added > 0 {
            report.notes.iter().for_each(view::notice);
        }
        if !self.dry_run && report.added + report.updated > 0 && llm::is_on(&app.home) {
            llm::hint_imported(&app.home, &app.host, &app.place)?;
            view::notice(
                "The model that reviews your sessions will add when each of them applies.",
            );
        }
        if !report.unplaced.is_empty() {
            view::notice(
                "These projects have only a name, so no session sees their memories yet. \
                 In the folder of each, run:",
            );
        }
        for project in &report.unplaced {
            view::notice(format!("  mem project merge {}  # {}", project.id, project.name));
        }
        Ok(())
    }
}

fn details(report: &ImportReport) -> String {
    let counts = [
        (report.repeated, "already here"),
        (report.updated, "updated"),
        (report.retired, "retired, as the source no longer says so"),
        (report.kept, "left as you changed them"),
        (report.erased, "erased earlier, and left out"),
        (report.split, "too long, and split"),
        (if report.redacted_uncut { 0 } else { report.redacted }, "with a secret redacted"),
    ];
    let counts = counts.iter().filter(|(number, _)| *number > 0);
    let mut details: String = counts.map(|(number, what)| format!("; {number} {what}")).collect();
    if report.redacted_uncut {
        details += "; secrets redacted";
    }
    if report.files_dropped > 0 {
        let paths = view::count(report.files_dropped, "file path");
        details += &format!("; {paths} dropped, as outside the project or too many");
    }
    details
}
