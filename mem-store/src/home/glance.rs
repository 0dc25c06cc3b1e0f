//! A home that is only looked at.

use mem_core::Engine;

use super::Home;
use crate::config::{CompiledConfig, Config};
use crate::pace::Pace;
use crate::{Environment, Error, SqliteStore, State};

impl Home {
    /// Opens the home with no model, and with its files read-only. `None` if its store has yet to be
    /// created or upgraded.
    #[doc(hidden)]
    pub fn open_to_read(environment: &Environment) -> Result<Option<Self>, Error> {
        let (CompiledConfig { config, ignore, .. }, pace) =
            (Config::load(environment)?, Pace::Hurried);
        let engine = match &config.storage.url {
            #[cfg(feature = "postgres")]
            Some(url) => {
                Some(Engine::new(crate::PostgresStore::open_at(&url.0, environment, pace)?))
            }
            _ => SqliteStore::open_to_read(&config.database(environment))?.map(Engine::new),
        };
        let Some(engine) = engine else { return Ok(None) };
        Ok(Some(Self {
            engine,
            config,
            state: State::open_to_read(&State::file(environment))?,
            environment: environment.clone(),
            model_problem: None,
            is_server_upgradable: false,
            ignore,
            pace,
        }))
    }
}
