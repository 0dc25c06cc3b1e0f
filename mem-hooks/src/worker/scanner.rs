//! One scan of the queue and the known transcripts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use mem_core::{Project, ProjectId};
use mem_store::{Home, Log, Place, Queue};

use super::checkpoint::Checkpoint;
use super::forks::Forks;
use super::{
    Clock, Error, Progress, QueuedSession, Report, ScanMode, TASK, history, ingest, llm, outbox,
    project_files, upkeep,
};
use crate::clients::{first_entry, session_folder};
use crate::host::Host;

pub(super) struct Scanner<'a> {
    home: &'a mut Home,
    host: &'a Host,
    clock: Clock,
    mode: ScanMode,
    /// The checkouts in which a session started or went on, by their roots.
    places: BTreeMap<PathBuf, Place>,
    /// Their projects, and any others that are to be looked after.
    projects: BTreeMap<ProjectId, Project>,
    report: Report,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(home: &'a mut Home, host: &'a Host, clock: Clock, mode: ScanMode) -> Self {
        let (places, projects, report) = Default::default();
        Self { home, host, clock, mode, places, projects, report }
    }

    /// Keeps only the `transcripts` of the project at `place`.
    pub(super) fn confine(
        &mut self,
        transcripts: &mut Vec<PathBuf>,
        place: &Place,
    ) -> Result<(), Error> {
        self.visit(place.clone());
        for path in std::mem::take(transcripts) {
            if let Some(start) = session_folder(&path)
                && self.home.locate(&start)?.project.id == place.project.id
            {
                transcripts.push(path);
            }
        }
        Ok(())
    }

    pub(super) fn visit_every_project(&mut self) -> Result<(), Error> {
        for known in self.home.engine.projects()? {
            if let Some(folder) = known.paths().map(Path::new).find(|folder| folder.is_dir()) {
                let place = self.home.locate(folder)?;
                self.visit(place);
            }
            self.projects.insert(known.project.id.clone(), known.project);
        }
        Ok(())
    }

    /// Reads the known transcripts and the `earlier` ones. Only a failure of the queue or the state ends it early.
    pub(super) fn run(
        mut self,
        earlier: Vec<PathBuf>,
        mut progress: impl FnMut(Progress),
    ) -> Result<Report, Error> {
        for folder in self.drain_queue()? {
            let place = self.home.locate(&folder);
            if let Some(place) = self.attempt("cannot tell a project", place) {
                self.visit(place);
            }
        }
        // Captures are compared with the memories that exist, so those get their vectors first.
        let caught_up = self.home.catch_up((self.clock)(), |_| {});
        self.attempt("cannot index", caught_up);
        let cleaned = upkeep::clean_up_once(self.home, (self.clock)());
        self.attempt("cannot clean up after the upgrade", cleaned);

        let unread = self.unread(earlier)?;
        let mut forks = Forks::default();
        for (done, path) in unread.iter().enumerate() {
            progress(Progress::Reading { done, total: unread.len() });
            let read = || ingest::transcript(self.home, path, &mut forks, &mut self.report);
            let read = catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(Error::Panicked));
            if let Some(place) = self.attempt(&format!("cannot read {}", path.display()), read) {
                self.report.transcripts += 1;
                llm::note_read(self.home, path, (self.clock)())?;
                place.into_iter().for_each(|place| self.visit(place));
            }
        }
        let indexed = history::index(self.home, self.host, (self.clock)(), progress);
        let failures = self.attempt("cannot keep the history", history::unless_damaged(indexed));
        self.report.failures.extend(failures.into_iter().flatten());
        let followed = self.follow_files();
        self.attempt("cannot save facts from project files", followed);
        let Self { home, host, projects, mode, clock, report, .. } = &mut self;
        let reviewed = llm::run(home, host, projects.values(), *mode, *clock, report);
        self.attempt("cannot review sessions", reviewed);
        let tidied = self.upkeep();
        self.attempt("cannot tidy up", tidied);
        let mirrored = self.home.update_mirror((self.clock)());
        self.attempt("cannot update the Markdown mirror", mirrored);
        self.finish()
    }

    /// Makes the queued transcripts known, and returns the folders of their sessions.
    fn drain_queue(&mut self) -> Result<BTreeSet<PathBuf>, Error> {
        let mut folders = BTreeSet::new();
        let mut closing = Vec::new();
        Queue::new(&self.home.environment).drain(|queued: QueuedSession| {
            if let Some(session) = &queued.excluded {
                let cx = self.home.context(None, (self.clock)());
                return Ok(self.home.engine.exclude_session(&cx, session)?);
            }
            if queued.is_closing {
                super::auto_sync::note_closing(self.home)?;
            }
            let state = &self.home.state;
            if let Some(path) = queued.transcript.filter(|_| !self.home.ignores(&queued.folder)) {
                if Checkpoint::load(state, &path)?.is_none() {
                    Checkpoint { named: (self.clock)(), ..Checkpoint::default() }
                        .save(state, &path)?;
                }
                closing.extend(queued.is_closing.then_some(path));
            }
            folders.insert(queued.folder);
            Ok(())
        })?;
        closing.iter().try_for_each(|path| llm::note_closing(self.home, path))?;
        Ok(folders)
    }

    /// Oldest first, so that a later statement meets the one that it replaces.
    fn unread(&self, earlier: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
        let known = Checkpoint::behind(&self.home.state)?;
        let mut unread = Vec::from_iter(known.chain(earlier).collect::<BTreeSet<_>>());
        unread.sort_by_cached_key(|path| first_entry(path).ok().flatten().map(|first| first.at));
        Ok(unread)
    }

    fn visit(&mut self, place: Place) {
        if !place.ignored {
            self.projects.insert(place.project.id.clone(), place.project.clone());
            self.places.insert(place.root.clone(), place);
        }
    }

    /// Reads one checkout of each project, as two would undo each other's facts.
    fn follow_files(&mut self) -> Result<(), Error> {
        let mut followed = BTreeSet::new();
        for place in self.places.values().filter(|place| followed.insert(&place.project.id)) {
            self.report.file_facts += project_files::follow(self.home, place, (self.clock)())?;
        }
        Ok(())
    }

    fn upkeep(&mut self) -> Result<(), Error> {
        let now = (self.clock)();
        for project in self.projects.values().map(Some).chain([None]) {
            self.report.archived += upkeep::run(self.home, project, self.mode, now)?;
        }
        Ok(())
    }

    fn attempt<T>(&mut self, failure: &str, result: Result<T, impl Display>) -> Option<T> {
        result.map_err(|cause| self.report.failures.push(format!("{failure}: {cause}"))).ok()
    }

    fn finish(self) -> Result<Report, Error> {
        let (now, log) = ((self.clock)(), Log::new(&self.home.environment));
        let Report { transcripts, learned, summaries, file_facts, archived, failures, .. } =
            &self.report;
        if transcripts + file_facts + archived > 0 || self.mode == ScanMode::Requested {
            let learned = learned.len();
            let outcome = format!(
                "read {transcripts}, learned {learned}, summarised {summaries}, file facts {file_facts}, archived {archived}"
            );
            log.record(now, TASK, Ok(&outcome));
        }
        failures.iter().for_each(|failure| log.record(now, TASK, Err(failure)));
        let first = failures.first().map(|cause| Log::loggable(cause));
        outbox::note_scan(&self.home.state, now, first)?;
        Ok(self.report)
    }
}
