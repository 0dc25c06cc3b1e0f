//! `mem status`.

mod activity;
mod chain;
mod check;
mod clients;
mod contents;
mod handshake;
mod mirror;
mod model;
mod permissions;
mod remotes;
mod repair;
mod review;

use anyhow::{Result, ensure};
use clap::Args;
use console::Style;
use serde_json::json;

use self::chain::Findings;
use self::check::{Check, Level};
use crate::app::Invocation;
use crate::view::{self, Table};

/// Check every link from the client to the memories, and say how to mend a broken one
#[derive(Debug, Args)]
pub(crate) struct Status {
    /// Do the safe repairs first; your own settings are never changed
    #[arg(long)]
    fix: bool,
    /// Print one JSON object, with `healthy` and the `checks`
    #[arg(long)]
    json: bool,
}

impl Status {
    pub(crate) fn run(self, invocation: &Invocation) -> Result<()> {
        let (findings, fixed) = if self.fix {
            repair::mend(invocation)
        } else {
            (chain::examine(invocation), Vec::new())
        };
        let Findings { checks, contents } = &findings;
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
        let mut table = Table::new(vec![Style::new(), Style::new().bold(), Style::new()]);
        for check in checks {
            let (mark, colour) = match check.level {
                Level::Ok => ("ok", Style::new().green()),
                Level::Note => ("note", Style::new().yellow()),
                Level::Broken => ("BROKEN", Style::new().red().bold()),
            };
            table.marked_row(colour, [mark, &check.name, &check.detail]);
            if let Some(remedy) = &check.remedy {
                let offer = check.repair.is_some() && !self.fix && !remedy.contains("--fix");
                let offer = if offer { ", or run `mem status --fix`" } else { "" };
                table.row(["", "", &format!("→ {remedy}{offer}")]);
            }
        }
        for done in fixed {
            table.marked_row(Style::new().cyan(), ["fixed", "", done]);
        }
        Ok(table.print()?)
    }
}
