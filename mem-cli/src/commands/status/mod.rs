//! `mem status`.

mod chain;

use anyhow::{Result, ensure};
use clap::Args;
use console::Style;
use serde::Serialize;

use crate::app::Invocation;
use crate::view::{self, Table};

/// Check every link from the client to the memories, and say how to mend a broken one
#[derive(Debug, Args)]
pub(crate) struct Status {
    /// Print a JSON object with `healthy` and the `checks`
    #[arg(long)]
    json: bool,
}

/// What was found about one link.
#[derive(Debug, Serialize)]
struct Check {
    name: &'static str,
    level: Level,
    /// How things are and, if they are not well, what to do.
    detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    /// Worth knowing, and may be the person's choice.
    Warning,
    Broken,
}

impl Check {
    fn new(name: &'static str, level: Level, detail: impl ToString) -> Self {
        Self { name, level, detail: detail.to_string() }
    }
}

impl Status {
    pub(crate) fn run(self, invocation: &Invocation) -> Result<()> {
        let checks = chain::check(invocation);
        let broken = checks.iter().filter(|check| check.level == Level::Broken).count();
        if self.json {
            view::json(&serde_json::json!({ "healthy": broken == 0, "checks": checks }))?;
        } else {
            let mut table = Table::new(vec![Style::new().bold(), Style::new().dim(), Style::new()]);
            for check in &checks {
                let mark = match check.level {
                    Level::Ok => "ok",
                    Level::Warning => "note",
                    Level::Broken => "BROKEN",
                };
                table.row([mark, check.name, &check.detail]);
            }
            table.print()?;
        }
        ensure!(broken == 0, "{} broken; each says how to mend it", view::count(broken, "link"));
        Ok(())
    }
}
