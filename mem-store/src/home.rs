//! A home: the one place where settings, store, model and state become an engine.

use std::io::Write;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::{Context, Engine};

use crate::config::{Config, Loaded};
use crate::ignore::Ignore;
use crate::sqlite::Pace;
use crate::{
    Environment, Error, ModelProblem, Place, SqliteStore, State, embedder, mirror, partial,
    platform,
};

/// Memories indexed or embedded in one transaction.
const CATCH_UP_BATCH: usize = 128;

/// One person's memories on this machine.
#[derive(Debug)]
#[non_exhaustive]
pub struct Home {
    /// The engine over the home's store and model.
    pub engine: Engine,
    /// The settings.
    pub config: Config,
    /// What this machine has shown, used and read.
    pub state: State,
    /// Where everything is.
    pub environment: Environment,
    model_problem: Option<ModelProblem>,
    is_server_upgradable: bool,
    ignore: Ignore,
    pub(crate) pace: Pace,
}

impl Home {
    /// Opens the home, creating it if need be. Nothing is downloaded: without the model, recall is by keywords.
    pub fn open(environment: &Environment) -> Result<Self, Error> {
        Self::open_at(environment, Pace::Patient)
    }

    /// The same for a process that holds up a client: it waits only briefly for other writers, and
    /// leaves housekeeping to them.
    pub fn open_in_a_hurry(environment: &Environment) -> Result<Self, Error> {
        Self::open_at(environment, Pace::Hurried)
    }

    fn open_at(environment: &Environment, pace: Pace) -> Result<Self, Error> {
        let Loaded { config, redactor, ignore } = Config::load(environment)?;
        let database = config.database(environment);
        for folder in [Some(&*environment.home), database.parent()].into_iter().flatten() {
            platform::create_private_dir(folder).map_err(Error::io("create", folder))?;
        }
        let embedder = embedder::open(&config.embedding, environment, &redactor, pace);
        let (engine, is_server_upgradable) = match &config.storage.url {
            #[cfg(feature = "postgres")]
            Some(url) => {
                let store = crate::PostgresStore::open_at(&url.0, environment, pace)?;
                let is_upgradable = store.is_upgradable();
                (Engine::new(store), is_upgradable)
            }
            _ => (Engine::new(SqliteStore::open_at(&database, pace)?), false),
        };
        let engine = engine.with_redactor(redactor).with_settings(config.recall.clone());
        let (engine, model_problem) = match embedder {
            Ok(embedder) => (engine.with_embedder(embedder), None),
            Err(problem) => (engine, Some(problem)),
        };
        let state_file = environment.home.join("state.db");
        let state = State::open(&state_file, pace)?;
        let engine =
            engine.with_observer(move |batch| mirror::note_changes(&state_file, pace, batch));
        Ok(Self {
            engine,
            config,
            state,
            environment: environment.clone(),
            model_problem,
            is_server_upgradable,
            ignore,
            pace,
        })
    }

    /// Why recall is by keywords alone, if it is.
    pub fn model_problem(&self) -> Option<&ModelProblem> {
        self.model_problem.as_ref()
    }

    /// The path of `memories.db`.
    pub fn database(&self) -> PathBuf {
        self.config.database(&self.environment)
    }

    /// The server that holds the memories in place of that file, as its URL without the password.
    pub fn server(&self) -> Option<String> {
        self.config.server(&self.environment)
    }

    /// Whether that server has a format that an older mem can use too.
    #[doc(hidden)]
    pub fn is_server_upgradable(&self) -> bool {
        self.is_server_upgradable
    }

    /// Moves that server, if there is one, to this mem's format, and opens the home again.
    #[doc(hidden)]
    pub fn upgrade_server(&self) -> Result<Self, Error> {
        #[cfg(feature = "postgres")]
        if let Some(url) = &self.config.storage.url {
            crate::PostgresStore::open_at(&url.0, &self.environment, self.pace)?.upgrade()?;
        }
        Self::open_at(&self.environment, self.pace)
    }

    /// Whether `capture.ignore` covers this file or folder.
    pub fn ignores(&self, path: &Path) -> bool {
        self.ignore.covers(path)
    }

    /// The context of a call at `place`, or outside any project.
    pub fn context(&self, place: Option<&Place>, now: Timestamp) -> Context {
        let mut cx = Context::new(place.map(|place| place.project.clone()), now);
        cx.branch = place.and_then(|place| place.branch.clone());
        cx.zone = self.environment.zone.clone();
        cx
    }

    /// Indexes the rows that were edited by hand and embeds the memories that lack vectors, telling
    /// `progress` of each batch's size. If only the model fails, the rest is done.
    pub fn catch_up(
        &mut self,
        now: Timestamp,
        mut progress: impl FnMut(usize),
    ) -> Result<(), Error> {
        let cx = self.context(None, now);
        // Each batch of hand edits may end in a rewrite of the file, so they are large.
        while self.engine.absorb_edits(&cx, 32 * CATCH_UP_BATCH)? > 0 {}
        while let done @ 1.. = self.engine.embed_missing(&cx, CATCH_UP_BATCH)? {
            progress(done);
        }
        Ok(())
    }

    /// Drops the per-machine state that nothing can need any more, and files that were left half written.
    pub fn prune(&self, now: Timestamp) -> Result<(), Error> {
        for folder in [&self.environment.home, &self.environment.backups()] {
            partial::sweep(folder, now);
        }
        self.state.prune(now)?;
        self.prune_folders()
    }

    /// Writes `config.toml` with every key commented out, unless there is one.
    pub fn write_default_config(&self) -> Result<(), Error> {
        let path = self.environment.config_file();
        let write = || {
            let mut file = partial::create_in(&self.environment.home)?;
            file.write_all(Config::TEMPLATE.as_bytes())?;
            file.persist_noclobber(&path).map(drop).map_err(|failure| failure.error)
        };
        if path.exists() {
            Ok(())
        } else {
            write()
                .or_else(|error| if path.exists() { Ok(()) } else { Err(error) })
                .map_err(Error::io("write", &path))
        }
    }

    /// Fetches and prepares the built-in model unless it is ready, and opens the home again with it.
    /// With an endpoint in the settings there is nothing to fetch.
    #[cfg(feature = "model")]
    pub fn install_model(
        &self,
        progress: &mut dyn FnMut(crate::model::Progress),
    ) -> Result<Self, Error> {
        use crate::model::{DEFAULT_HUB, Source, prepare};
        if self.config.embedding.endpoint.is_some() {
            return Self::open_at(&self.environment, self.pace);
        }
        let environment = &self.environment;
        let source = match &self.config.embedding.path {
            Some(folder) => Source::Folder(environment.home.join(environment.expand(folder))),
            None => Source::Hub(environment.hub.clone().unwrap_or_else(|| DEFAULT_HUB.to_owned())),
        };
        prepare(&environment.cache, &source, progress)?;
        Self::open_at(environment, self.pace)
    }
}
