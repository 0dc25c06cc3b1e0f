//! `mem status`.

mod activity;
mod check;
mod clients;
mod contents;
mod diagnosis;
mod handshake;
mod history;
mod llm;
mod mirror;
mod model;
mod permissions;
mod remotes;
mod repair;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use self::check::{Check, Level};
use self::diagnosis::Diagnosis;
use crate::app::Launch;
use crate::view::{self, PLAIN, TextTable};

/// Check every link from the client to the memories, and say how to mend a broken one
#[derive(Debug, Args)]
pub(super) struct StatusArgs {
    /// Do the safe repairs first; your own settings are never changed
    #[arg(long)]
    fix: bool,
    /// Print one JSON object, with `healthy` and the `checks`
    #[arg(long)]
    json: bool,
}

impl StatusArgs {
    pub(super) fn run(self, launch: &Launch) -> Result<()> {
        let (diagnosis, fixed) =
            if self.fix { repair::mend(launch) } else { (diagnosis::examine(launch), Vec::new()) };
        let Diagnosis { checks, contents } = &diagnosis;
        let broken = checks.iter().filter(|check| check.level == Level::Broken).count();
        if self.json {
            let healthy = broken == 0;
            view::json(
                &json!({ "healthy": healthy, "checks": checks, "contents": contents, "fixed": fixed }),
            )?;
        } else {
            self.print(checks, &fixed)?;
        }
        ensure!(broken == 0, "{} broken; each says how to mend it", view::count(broken, "link"));
        Ok(())
    }

    fn print(&self, checks: &[Check], fixed: &[String]) -> Result<()> {
        let mut table = TextTable::new(&[PLAIN, PLAIN.bold(), PLAIN]);
        for check in checks {
            let (mark, colour) = match check.level {
                Level::Ok => ("ok", PLAIN.green()),
                Level::Note => ("note", PLAIN.yellow()),
                Level::Broken => ("BROKEN", PLAIN.red().bold()),
            };
            table.marked_row(colour, [mark, &check.name, &check.detail]);
            if let Some(remedy) = &check.remedy {
                let offer = check.repair.is_some() && !self.fix && !remedy.contains("--fix");
                let offer = if offer { ", or run `mem status --fix`" } else { "" };
                table.row(["", "", &format!("→ {remedy}{offer}")]);
            }
        }
        for done in fixed {
            table.marked_row(PLAIN.cyan(), ["fixed", "", done]);
        }
        table.print()
    }
}
