//! What every command works with. This is where the environment and the clock are read.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use mem_core::{Context, Edit, Memory, MemoryId};
use mem_hooks::Host;
use mem_store::{Environment, Home, Place};

use crate::import::Destination;
use crate::{program, view};

/// Hand edits indexed in one transaction.
const EDITS_AT_ONCE: usize = 4_096;

pub(crate) fn host() -> Result<Host> {
    let variable = |name: &str| std::env::var_os(name);
    let environment = Environment::from_variables(variable, TimeZone::system())?;
    let binary = std::env::current_exe().context("cannot tell where the mem program is")?;
    Ok(Host::from_variables(environment, binary, variable))
}

/// Where claude-mem was told to keep its database.
pub(crate) fn claude_mem_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_MEM_DATA_DIR").filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Where a command was started. It needs no home that works.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) host: Host,
    /// The current folder, or that of `-C`.
    pub(crate) folder: PathBuf,
}

impl Launch {
    pub(crate) fn new(folder: Option<PathBuf>) -> Result<Self> {
        let mut host = host()?;
        host.binary = program::as_found(&host.binary).unwrap_or(host.binary);
        // An explicit folder wins over that of the session around this command.
        host.start = host.start.filter(|_| folder.is_none());
        let folder = std::path::absolute(folder.unwrap_or_else(|| ".".into()))
            .context("cannot tell the current folder; change to one that exists")?;
        ensure!(folder.is_dir(), "{} is not a folder; give -C one that exists", folder.display());
        Ok(Self { host, folder })
    }

    /// An editor with no folder open may pass `${workspaceFolder}` on as it was written. That
    /// becomes the file system's root, which the server takes for no project.
    pub(crate) fn of_server(folder: Option<PathBuf>) -> Result<Self> {
        let is_placeholder = |it: &Path| it.to_string_lossy().starts_with("${") && !it.is_dir();
        Self::new(folder.map(|it| if is_placeholder(&it) { "/".into() } else { it }))
    }

    /// Opens the home, finds the project, and takes in what was edited by hand.
    pub(crate) fn open(self) -> Result<App> {
        let mut home = Home::open(&self.host.environment)?;
        let place =
            home.locate_session(&self.folder, self.host.start.as_deref().unwrap_or(&self.folder))?;
        let cx = home.context(Some(&place), Timestamp::now());
        let mut absorbed = std::iter::repeat_with(|| home.engine.absorb_edits(&cx, EDITS_AT_ONCE));
        if let Some(Err(cause)) = absorbed.find(|count| !matches!(count, Ok(1..))) {
            view::notice(format!("Changes made by hand are not indexed yet: {cause}"));
        }
        if let Err(cause) = home.engine.archive_ended(&cx) {
            view::notice(format!("Memories past their end date are not archived yet: {cause}"));
        }
        let mut app =
            App { host: self.host, folder: self.folder, home, place, cx, mirror_failure: None };
        app.update_mirror();
        // It is only news, so a failure stops no command.
        let _ = app.tell_of_storage();
        Ok(app)
    }
}

/// An open home, and the project in which the command runs.
pub(crate) struct App {
    pub(crate) host: Host,
    pub(crate) folder: PathBuf,
    pub(crate) home: Home,
    pub(crate) place: Place,
    pub(crate) cx: Context,
    /// What the person was last told to be wrong with the mirror.
    mirror_failure: Option<String>,
}

impl App {
    /// The memories with these ids or prefixes. One that is unknown fails them all.
    pub(crate) fn find_all(&self, ids: &[String]) -> Result<Vec<Memory>> {
        let mut memories: Vec<Memory> = Vec::new();
        for id in ids {
            let memory = self.home.engine.find(id)?;
            if memories.iter().all(|found| found.id != memory.id) {
                memories.push(memory);
            }
        }
        Ok(memories)
    }

    /// Applies `edit` to `memories`, and returns them as they then are.
    pub(crate) fn revise(&mut self, memories: &[Memory], edit: &Edit) -> Result<Vec<Memory>> {
        Ok(self.home.engine.revise(&self.cx, &ids(memories), edit)?)
    }

    /// A file that the person named, as memories name it. It is taken from the current folder if it
    /// is there, and otherwise from the project's root.
    pub(crate) fn project_file(&self, given: &str) -> Result<String> {
        let here = self.folder.join(given);
        let is_explicit =
            Path::new(given).is_absolute() || given.starts_with("./") || given.starts_with("..");
        if !is_explicit && !here.exists() {
            return Ok(given.to_owned());
        }
        let root = self.place.root.display();
        let outside = || format!("{given} is outside the project at {root}; name a file inside it");
        let relative = self.place.relative(&here).with_context(outside)?;
        Ok(if given.ends_with('/') && !relative.is_empty() { relative + "/" } else { relative })
    }

    /// Where an import puts its memories.
    pub(crate) fn destination(&mut self) -> Destination<'_> {
        Destination { home: &mut self.home, host: &self.host, place: &self.place, cx: &self.cx }
    }

    /// Fails if nothing may be recorded about this project.
    pub(crate) fn ensure_not_ignored(&self) -> Result<()> {
        let (root, config) = (self.place.root.display(), self.home.environment.config_file());
        ensure!(
            !self.place.ignored,
            "{root} is covered by capture.ignore, so mem records nothing about it; change that in {}",
            config.display()
        );
        Ok(())
    }

    /// What a server's older format costs and how to leave it, if it has one.
    pub(crate) fn server_offer(&self) -> Option<&'static str> {
        self.home.is_server_upgradable().then_some(
            "The server has format 1, so hints, forbidden calls and end dates stay on this machine. \
             Once no older mem uses it, have its administrator run `mem init --upgrade`.",
        )
    }

    /// Gives vectors to the memories that lack them, with a progress bar.
    pub(crate) fn embed_missing(&mut self) -> Result<()> {
        let missing = self.home.engine.missing_vectors(usize::MAX)?;
        if missing > 0 {
            let bar = view::progress("Indexing by meaning", missing);
            self.home.catch_up(self.cx.now, |done| bar.inc(done as u64))?;
        }
        Ok(())
    }

    /// The same for a command that can do without them.
    pub(crate) fn try_embed_missing(&mut self) {
        if let Err(cause) = self.embed_missing() {
            view::notice(format!("Some memories are matched by keywords only: {cause}"));
        }
    }

    /// Says once that a change of the storage settings left memories behind. A session start does
    /// too, as this command may be an agent's.
    fn tell_of_storage(&self) -> Result<()> {
        const TOLD: &str = "told:storage:command";
        let news = self.home.left_behind()?;
        if self.home.state.note::<String>(TOLD)? != news {
            news.iter().for_each(|news| view::notice(format!("Note: {news}.")));
            self.home.state.set_note(TOLD, &news)?;
        }
        Ok(())
    }

    /// Takes in the edits to the mirror and writes what has changed. A failure stops no command.
    fn update_mirror(&mut self) {
        match self.home.update_mirror(Timestamp::now()).and_then(|()| self.home.take_mirror_news())
        {
            Ok(notices) => notices.iter().for_each(view::notice),
            Err(cause) => {
                let failure = format!("The Markdown mirror is not up to date: {cause}");
                if self.mirror_failure.as_ref() != Some(&failure) {
                    view::notice(self.mirror_failure.insert(failure));
                }
            }
        }
    }

    /// Readies recall by meaning, or says why recall is by keywords.
    pub(crate) fn prepare_recall(&mut self) {
        if let Some(problem) = self.home.model_problem() {
            view::keywords_only(problem);
        } else {
            self.try_embed_missing();
        }
    }
}

/// However a command ends, the mirror shows what it did.
impl Drop for App {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.update_mirror();
        }
    }
}

pub(crate) fn ids(memories: &[Memory]) -> Vec<MemoryId> {
    memories.iter().map(|memory| memory.id.clone()).collect()
}
