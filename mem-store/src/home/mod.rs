//! A home: the one place where settings, store, model and state become an engine.

mod glance;
mod history;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_core::{Context, Engine, ProjectId};

use crate::config::{CompiledConfig, Config, Ignore};
use crate::database::{FormerDatabases, note_store};
use crate::mirror::{self, Mirror, MirrorNotice};
use crate::model::{self, ModelProblem};
use crate::pace::Pace;
use crate::project::{self, Locator, Place};
use crate::sync::{self, Audience, Remote, RemoteList, Syncer, Unsent};
use crate::{Environment, Error, History, JournalEntry, SqliteStore, State, partial, platform};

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
    pace: Pace,
}

impl Home {
    /// Opens the home, creating it if need be. Nothing is downloaded: without the model, recall is by keywords.
    /// What a killed sync left behind is removed.
    pub fn open(environment: &Environment) -> Result<Self, Error> {
        Self::open_at(environment, Pace::Patient).inspect(|_| sync::sweep(environment))
    }

    /// The same for a process that holds up a client: it waits only briefly for other writers, and
    /// leaves housekeeping to them.
    pub fn open_in_a_hurry(environment: &Environment) -> Result<Self, Error> {
        Self::open_at(environment, Pace::Hurried)
    }

    fn open_at(environment: &Environment, pace: Pace) -> Result<Self, Error> {
        let CompiledConfig { config, redactor, ignore } = Config::load(environment)?;
        let database = config.database(environment);
        for folder in [Some(&*environment.home), database.parent()].into_iter().flatten() {
            platform::create_private_dir(folder).map_err(Error::io("create", folder))?;
        }
        let embedder = model::open(&config.embedding, environment, &redactor, pace);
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
        let state_file = State::file(environment);
        let state = State::open(&state_file, pace)?;
        // A state that cannot be written stops nothing, and the next process tries again.
        if note_store(&state, &config, environment).unwrap_or(false) {
            let _ = mirror::note_new_store(&state);
        }
        let history_file = History::file(environment);
        let engine = engine.with_observer(move |batch| {
            history::follow_erasures(&history_file, pace, batch);
            mirror::note_changes(&state_file, pace, batch);
            // The save has landed, and must not fail for want of a note.
            if batch.act.is_some() {
                let _ = State::open(&state_file, pace).and_then(|state| state.record_act(batch));
            }
        });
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

    /// Whether its memories were once kept by a release of format 1.
    #[doc(hidden)]
    pub fn was_upgraded(&self) -> bool {
        let backup = self.database().with_file_name("backups").join("memories-format-1.db");
        self.is_server_upgradable || backup.exists()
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

    /// Names a database that a change of the storage settings left behind with its memories, and
    /// after a semicolon, says how to bring them over.
    #[doc(hidden)]
    pub fn left_behind(&self) -> Result<Option<String>, Error> {
        FormerDatabases::open(&self.state, &self.config, &self.environment)?
            .left_behind(&self.engine)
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

    /// The git repository around `folder`, or else the folder itself, which need not exist any more.
    pub fn locate(&mut self, folder: &Path) -> Result<Place, Error> {
        self.locate_session(folder, folder)
    }

    /// The project of a session that started in `start` and now works in `folder`: the repository
    /// around `folder`, or else that around `start`, or else `start` itself. A repository that lies
    /// inside the one around `start`, such as a submodule, is part of it.
    pub fn locate_session(&mut self, folder: &Path, start: &Path) -> Result<Place, Error> {
        let Self { engine, state, ignore, environment, pace, .. } = self;
        let user_home = &environment.user_home;
        Locator { engine, state, ignore, user_home, pace: *pace }.locate(folder, start)
    }

    /// Names another project whose memories a person may expect at `place`, and after a semicolon,
    /// says how to join the two.
    #[doc(hidden)]
    pub fn project_hint(&self, place: &Place) -> Result<Option<String>, Error> {
        project::hint(&self.engine, &self.ignore, &self.environment.user_home, place)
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

    /// The latest save or import made on this machine in `project`, or in one that was merged into it.
    #[doc(hidden)]
    pub fn latest_act(&self, project: &ProjectId) -> Result<Option<JournalEntry>, Error> {
        let mut own = Vec::new();
        for id in self.state.projects_with_acts()? {
            if self.engine.project_by_id(&id)?.map_or(id.clone(), |now| now.id) == *project {
                own.push(id);
            }
        }
        self.state.latest_act(&own)
    }

    /// Drops the per-machine state that nothing can need any more, and files that were left half written.
    pub fn prune(&self, now: Timestamp) -> Result<(), Error> {
        for folder in [&self.environment.home, &self.environment.backups()] {
            partial::sweep(folder, now);
        }
        self.state.prune(now)?;
        self.state.prune_acts()?;
        self.state.prune_heard(now)?;
        project::prune_notes(&self.state)
    }

    /// Writes `config.toml` with every key commented out, unless there is one.
    pub fn write_default_config(&self) -> Result<(), Error> {
        Config::write_default(&self.environment)
    }

    /// Fetches and prepares the built-in model unless it is ready, and opens the home again with it.
    /// With an endpoint in the settings there is nothing to fetch.
    #[cfg(feature = "model")]
    pub fn install_model(&self, progress: &mut dyn FnMut(model::Progress)) -> Result<Self, Error> {
        model::install(&self.config.embedding, &self.environment, progress)?;
        Self::open_at(&self.environment, self.pace)
    }
}

/// The Markdown mirror.
impl Home {
    /// The folder of the Markdown mirror.
    pub fn mirror(&self) -> PathBuf {
        mirror::root(&self.environment)
    }

    /// Takes in the edits to the pages in sight of `cx`, for a caller that holds up a client. It
    /// leaves all other work, and edits that take too long, to [`Home::update_mirror`].
    pub fn read_mirror(&mut self, cx: &Context) -> Result<(), Error> {
        self.as_mirror().read(cx)
    }

    /// Takes in the edits to every page, and writes the pages whose memories were changed through
    /// this home. Call it after erasing, as until then a page holds the text.
    pub fn update_mirror(&mut self, now: Timestamp) -> Result<(), Error> {
        self.as_mirror().update(now)
    }

    /// The same, but it compares every page with the store. So it also finds what changed behind
    /// this home's back, as on a shared server or by restoring a backup.
    pub fn rebuild_mirror(&mut self, now: Timestamp) -> Result<(), Error> {
        self.as_mirror().rebuild(now)
    }

    /// What has happened in the mirror since this was last called.
    pub fn take_mirror_news(&self) -> Result<Vec<MirrorNotice>, Error> {
        mirror::take_notices(&self.state)
    }

    /// What is wrong with the mirror's pages, and what was mended in the last seven days.
    pub fn mirror_problems(&self, now: Timestamp) -> Result<Vec<MirrorNotice>, Error> {
        mirror::problems(&self.state, now)
    }

    fn as_mirror(&mut self) -> Mirror<'_> {
        let Self { engine, state, environment, config, .. } = self;
        Mirror { engine, state, environment, config }
    }
}

/// Sync through git.
impl Home {
    /// Begins to sync from `place`, whose [`ignored`](Place::ignored) is the caller's to honour. If
    /// another process is syncing this home, this calls `on_wait` and waits for it.
    pub fn syncer<'a>(
        &'a mut self,
        place: &'a Place,
        now: Timestamp,
        on_wait: impl FnOnce(),
    ) -> Result<Syncer<'a>, sync::Error> {
        self.ensure_local()?;
        let (cx, lock) = (self.context(Some(place), now), sync::lock(&self.environment, on_wait)?);
        Syncer::new(&mut self.engine, &self.environment, Some(place), cx, lock)
    }

    /// Begins to sync from no project's folder, unless another process is syncing this home.
    #[doc(hidden)]
    pub fn idle_syncer(&mut self, now: Timestamp) -> Result<Option<Syncer<'_>>, sync::Error> {
        self.ensure_local()?;
        let (cx, lock) = (self.context(None, now), sync::try_lock(&self.environment)?);
        lock.map(|lock| Syncer::new(&mut self.engine, &self.environment, None, cx, lock))
            .transpose()
    }

    /// A sync would carry other people's memories off a server, and erase for all of them.
    fn ensure_local(&self) -> Result<(), sync::Error> {
        self.server().map_or(Ok(()), |server| Err(sync::Error::OnServer { server }))
    }

    /// What `remote` has yet to get, without contacting it. `None` if an older mem last synced it.
    pub fn unsent(&self, remote: &Remote) -> Result<Option<Unsent>, sync::Error> {
        Unsent::of(&self.environment, &self.engine, remote)
    }

    /// The remembered remotes, the personal one first. It contacts none, and waits for no sync.
    pub fn remotes(&self) -> Result<Vec<Remote>, sync::Error> {
        Ok(RemoteList::load(&self.environment)?.current(&self.engine))
    }

    /// Those that were forgotten or replaced, whose git history still holds what they were sent.
    pub fn former_remotes(&self) -> Result<Vec<Remote>, sync::Error> {
        Ok(RemoteList::load(&self.environment)?.former(&self.engine))
    }

    /// Stops using the personal remote, or that of the team of `place`, and returns it if there was
    /// one. The memories stay. It waits as [`Home::syncer`] does.
    pub fn forget_remote(
        &self,
        place: &Place,
        audience: Audience,
        on_wait: impl FnOnce(),
    ) -> Result<Option<Remote>, sync::Error> {
        sync::forget(&self.environment, &self.engine, place, audience, on_wait)
    }
}
