//! `mem init`.

use anyhow::{Context, Result, ensure};
use clap::Args;
use mem_hooks::install::record_program;
use mem_store::model::Progress;

use crate::app::{App, Launch};
use crate::view;

/// The state's note of whether the last `mem init` left a model in use.
pub(super) const MODEL_NOTE: &str = "model:in-use";
const KEYWORDS_FOR_NOW: &str = "mem works by keywords for now, as the model is not ready";

/// Create the home and fetch the model
#[derive(Debug, Args)]
pub(super) struct InitArgs {
    #[command(flatten)]
    set_up: SetUpArgs,
    /// Move the server in storage.url to the newest format, which an older mem refuses, and index its vectors
    #[arg(long)]
    upgrade: bool,
}

impl InitArgs {
    pub(super) fn run(self, launch: Launch) -> Result<()> {
        if self.upgrade {
            let mut app = launch.clone().open()?;
            ensure!(
                app.home.server().is_some(),
                "no server is set in storage.url; `mem sync --upgrade` moves a git remote"
            );
            let is_moving = app.home.is_server_upgradable();
            app.home = app.home.upgrade_server()?;
            if is_moving {
                view::line(
                    "The server has moved to the newest format, which an older mem refuses.",
                )?;
            }
        }
        self.set_up.run(launch).map(drop)
    }
}

// What `mem install` does too.
#[derive(Debug, Args)]
pub(super) struct SetUpArgs {
    /// Skip the model (a 223 MB download); recall is then by keywords only
    #[arg(long)]
    no_model: bool,
}

impl SetUpArgs {
    pub(super) fn run(self, launch: Launch) -> Result<App> {
        let mut app = launch.open()?;
        app.home.write_default_config()?;
        record_program(&app.host).context("cannot note in mem's home where the program is")?;
        if !self.no_model {
            fetch_model(&mut app)?;
        }
        app.home.state.set_note(MODEL_NOTE, &app.home.model_problem().is_none())?;
        let embedding = &app.home.config.embedding;
        if embedding.endpoint.is_some() && !self.no_model {
            embedding.verify(&app.home.environment).context(KEYWORDS_FOR_NOW)?;
        }
        app.embed_missing()?;
        let recall = match app.home.model_problem() {
            None => "by meaning and by keywords".to_owned(),
            Some(problem) => format!("by keywords only ({problem})"),
        };
        let file = app.home.database();
        let place = app.home.server().unwrap_or_else(|| view::path(&file));
        view::line(format!("Memories are kept in {place}, and recalled {recall}."))?;
        app.server_offer().into_iter().for_each(view::notice);
        if app.home.server().is_some() && file.exists() {
            view::notice(format!(
                "Those in {} are not used. To move them, run `mem export --all-projects` without \
                 storage.url, and `mem import --mine` with it.",
                file.display()
            ));
        }
        Ok(app)
    }
}

/// Fetches the built-in model unless it is intact, with a progress bar.
pub(super) fn fetch_model(app: &mut App) -> Result<()> {
    let mut bar = None;
    let mut show = |progress| match progress {
        Progress::Downloading { done, total } => {
            let bar = bar.get_or_insert_with(|| {
                let megabytes = total / 1_000_000;
                view::notice(format!("Fetching the embedding model ({megabytes} MB), once."));
                view::byte_progress("Downloading")
            });
            bar.set_length(total);
            bar.set_position(done);
        }
        _ => {
            bar = None;
            view::notice("Preparing the model.");
        }
    };
    app.home = app.home.install_model(&mut show).context(KEYWORDS_FOR_NOW)?;
    Ok(())
}
