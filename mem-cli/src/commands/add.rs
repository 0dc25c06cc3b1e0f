//! `mem add`.

use anyhow::Result;
use clap::Args;
use mem_core::{Draft, Kind, Memory, Origin};

use super::options::one_of;
use crate::app::App;
use crate::view;

/// Save one memory
#[derive(Debug, Args)]
pub(super) struct AddArgs {
    /// A statement that stands alone; secrets in it are redacted
    text: String,
    /// What it is; by default, read from the text
    #[arg(long, value_parser = one_of(Kind::ALL))]
    kind: Option<Kind>,
    /// For every project, not only this one
    #[arg(long)]
    global: bool,
    /// Why it is so
    #[arg(long)]
    reason: Option<String>,
    /// A topic to file it under; repeatable
    #[arg(long = "topic", value_name = "TOPIC")]
    topics: Vec<String>,
    /// A file, folder or glob that it is about; repeatable
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// An option that it turns down; repeatable
    #[arg(long, value_name = "OPTION")]
    rejects: Vec<String>,
    /// A situation in which it applies, in a few words; repeatable
    #[arg(long, value_name = "HINT")]
    when: Vec<String>,
    /// A call to pause, such as "Bash(git push --force)" or "Edit(db/migrations/**)"; repeatable
    #[arg(long, value_name = "CALL")]
    forbids: Vec<String>,
    /// When it is archived: a span (12h, 3d, 2w), a weekday or a date
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// A memory that it retires; repeatable
    #[arg(long, value_name = "ID")]
    replaces: Vec<String>,
    /// Print the memory as JSON
    #[arg(long)]
    json: bool,
}

impl AddArgs {
    pub(super) fn run(self, mut app: App) -> Result<()> {
        if !self.global {
            app.ensure_not_ignored()?;
        }
        let mut draft = Draft::new(self.text, Origin::Direct);
        draft.kind = self.kind;
        draft.global = self.global;
        draft.reason = self.reason;
        draft.topics = self.topics;
        draft.files =
            self.files.iter().map(|file| app.project_file(file)).collect::<Result<_>>()?;
        draft.rejects = self.rejects;
        draft.when = self.when;
        draft.forbids = self.forbids;
        draft.expires_at = self.until.map(|until| app.cx.parse_until(&until)).transpose()?;
        draft.replaces = self.replaces;
        let saved = app.home.engine.remember(&app.cx, &draft)?;
        let memory = &saved.memory;
        if self.json {
            view::json(memory)?;
        } else {
            let verb = if saved.repeated { "Already saved as" } else { "Saved" };
            let outcome = format!("{verb} {} {}", memory.scope.as_str(), memory.kind);
            view::memory::outcome(&outcome, memory)?;
        }

        for Memory { id, text, .. } in &saved.replaced {
            view::notice(format!(
                "It replaces {id}: {text}\n  If both still hold: mem restore {id}"
            ));
        }
        for id in &memory.overrides {
            view::notice(format!("In this project it overrides the global memory {id}."));
        }
        for near in &saved.neighbours {
            view::notice(format!(
                "It is close to {0}: {1}\n  Both stay until you settle it: mem review",
                near.id, near.text
            ));
        }
        if !memory.rejects.is_empty() {
            view::notice(format!("It rejects: {}", memory.rejects.join(", ")));
        }
        view::memory::pauses(memory);
        if let Some(end) = memory.expires_at {
            view::notice(format!("It holds until {}.", view::memory::time(&app.cx, end)));
        }
        if !memory.fits_format_1() {
            app.server_offer().into_iter().for_each(view::notice);
        }
        if saved.redacted {
            view::notice("Something secret or private was taken out.");
        }
        if memory.is_overlong() {
            view::notice(format!(
                "It has over {} characters; shorter memories are recalled better. To shorten it: mem edit {}",
                Memory::ADVISED_CHARS,
                memory.id
            ));
        }
        Ok(())
    }
}
