//! `mem edit`.

use anyhow::{Result, ensure};
use clap::Args;
use mem_core::{Edit, Kind, Scope};

use super::options::one_of;
use crate::app::App;
use crate::{editor, view};

/// Change memories; with no option, edit the text in $EDITOR
#[derive(Debug, Args)]
pub(super) struct EditArgs {
    /// Their ids, or the starts of them
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// The new text, for one memory
    #[arg(long)]
    text: Option<String>,
    /// The new reason; "" removes it
    #[arg(long)]
    reason: Option<String>,
    /// The new kind
    #[arg(long, value_parser = one_of(Kind::ALL))]
    kind: Option<Kind>,
    /// The topics, in place of the old ones; repeatable, and "" removes them
    #[arg(long = "topic", value_name = "TOPIC")]
    topics: Option<Vec<String>>,
    /// The files, in the same way
    #[arg(long = "file", value_name = "PATH")]
    files: Option<Vec<String>>,
    /// The rejected options, in the same way
    #[arg(long, value_name = "OPTION")]
    rejects: Option<Vec<String>>,
    /// The situations in which they apply, in the same way
    #[arg(long, value_name = "HINT")]
    when: Option<Vec<String>>,
    /// The calls to pause, in the same way
    #[arg(long, value_name = "CALL")]
    forbids: Option<Vec<String>>,
    /// When they are archived: a span (12h, 3d, 2w), a weekday or a date; "" removes it
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Make them hold in every project
    #[arg(long, conflicts_with = "project")]
    global: bool,
    /// Move them to the current project
    #[arg(long)]
    project: bool,
    /// Put them first in the briefing
    #[arg(long, conflicts_with = "unpin")]
    pin: bool,
    /// Stop putting them first
    #[arg(long)]
    unpin: bool,
    /// Print a JSON array of the changed memories
    #[arg(long)]
    json: bool,
}

impl EditArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        let before = app.find_all(&self.ids)?;
        ensure!(
            self.text.is_none() || before.len() == 1,
            "--text would give several memories the same text; give one id"
        );
        let mut edit = Edit::default();
        edit.text = self.text;
        edit.reason = self.reason;
        edit.kind = self.kind;
        edit.topics = self.topics;
        edit.rejects = self.rejects;
        edit.when = self.when;
        edit.forbids = self.forbids;
        let end =
            |until: String| (!until.is_empty()).then(|| app.cx.parse_until(&until)).transpose();
        edit.expires_at = self.until.map(end).transpose()?;
        if let Some(files) = self.files {
            let named = files.iter().filter(|file| !file.is_empty());
            edit.files = Some(named.map(|file| app.project_file(file)).collect::<Result<_>>()?);
        }
        edit.pinned = (self.pin || self.unpin).then_some(self.pin);
        edit.scope = self.global.then_some(Scope::Global);
        if self.project {
            app.ensure_not_ignored()?;
            edit.scope = Some(Scope::Project(app.place.project.clone()));
        }
        let after = if edit == Edit::default() {
            before.iter().map(|memory| editor::reword(&mut app, memory)).collect::<Result<_>>()?
        } else {
            app.revise(&before, &edit)?
        };
        if self.json {
            return view::json(&after);
        }
        for (before, after) in before.iter().zip(&after) {
            let verb = if before.revision == after.revision { "No change to" } else { "Changed" };
            view::memory::outcome(verb, after)?;
            // Patterns outlast a rewording, which may have changed what the rule forbids.
            if (&before.text, &before.forbids) != (&after.text, &after.forbids) {
                view::memory::pauses(after);
            }
        }
        Ok(())
    }
}
