//! One pass over the queue and the known transcripts.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use mem_core::{Memory, Project, ProjectId};
use mem_store::{Home, Log, Place, Queue};
use serde::Serialize;

use super::bookmark::Bookmark;
use super::forks::Forks;
use super::reading::{self, first_entry};
use super::{Clock, Error, Job, Progress, TASK, clean_up, llm, news, project_files, upkeep};
use crate::Host;

/// What a scan did.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many transcripts it read.
    pub transcripts: usize,
    /// The new memories, summaries aside.
    pub learned: Vec<Memory>,
    /// How many summaries it wrote or brought up to date.
    pub summaries: usize,
    /// How many sessions a model reviewed.
    pub reviewed: usize,
    /// Why a call to that model failed. What it was about is tried again later.
    pub unreviewed: Option<String>,
    /// How many facts from project files it added, updated or archived.
    pub file_facts: usize,
    /// How many memories it archived, as unused or rolled up.
    pub archived: usize,
    /// What it could not do, each with its cause. The next scan tries again.
    pub failures: Vec<String>,
}

/// Whether upkeep waits until it is due.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Thoroughness {
    Daily,
    Full,
}

pub(super) struct Pass<'a> {
    home: &'a mut Home,
    host: &'a Host,
    clock: Clock,
    thoroughness: Thoroughness,
    /// The checkouts in which a session started or went on, by their roots.
    places: BTreeMap<PathBuf, Place>,
    /// Their projects, and any others that are to be looked after.
    projects: BTreeMap<ProjectId, Project>,
    report: Report,
}

impl<'a> Pass<'a> {
    pub(super) fn new(
        home: &'a mut Home,
        host: &'a Host,
        clock: Clock,
        thoroughness: Thoroughness,
    ) -> Self {
        let (places, projects, report) = Default::default();
        Self { home, host, clock, thoroughness, places, projects, report }
    }

    /// Keeps only the `transcripts` of the project at `place`.
    pub(super) fn confine(
        &mut self,
        transcripts: &mut Vec<PathBuf>,
        place: &Place,
    ) -> Result<(), Error> {
        self.visit(place.clone());
        for path in std::mem::take(transcripts) {
            if let Ok(Some(first)) = first_entry(&path)
                && self.home.locate(&first.cwd)?.project.id == place.project.id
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

    /// Reads the known transcripts and `history`. Only a failure of the queue or the state ends it early.
    pub(super) fn run(
        mut self,
        history: Vec<PathBuf>,
        mut progress: impl FnMut(Progress),
    ) -> Result<Report, Error> {
        for folder in self.take_jobs()? {
            let place = self.home.locate(&folder).map_err(Error::from);
            self.attempt("cannot tell a project", place)
                .into_iter()
                .for_each(|place| self.visit(place));
        }
        // Captures are compared with the memories that exist, so those get their vectors first.
        let caught_up = self.home.catch_up((self.clock)(), |_| {});
        self.attempt("cannot index", caught_up.map_err(Error::from));
        let cleaned = clean_up::run_once(self.home, (self.clock)());
        self.attempt("cannot clean up after the upgrade", cleaned.map_err(Error::from));

        let unread = self.unread(history)?;
        let mut forks = Forks::default();
        for (done, path) in unread.iter().enumerate() {
            progress(Progress::Reading { done, total: unread.len() });
            let read = || reading::read(self.home, path, &mut forks, &mut self.report);
            let read = catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(Error::Panicked));
            if let Some(place) = self.attempt(&format!("cannot read {}", path.display()), read) {
                self.report.transcripts += 1;
                llm::note_read(self.home, path, (self.clock)())?;
                place.into_iter().for_each(|place| self.visit(place));
            }
        }
        let followed = self.follow_files();
        self.attempt("cannot save facts from project files", followed);
        let consulted = self.consult();
        self.attempt("cannot review sessions", consulted);
        let tended = self.tend();
        self.attempt("cannot tidy up", tended);
        let mirrored = self.home.update_mirror((self.clock)());
        self.attempt("cannot update the Markdown mirror", mirrored.map_err(Error::from));
        self.conclude()
    }

    /// Makes the queued transcripts known, and returns the folders of their sessions.
    fn take_jobs(&mut self) -> Result<BTreeSet<PathBuf>, Error> {
        let mut folders = BTreeSet::new();
        let mut closing = Vec::new();
        Queue::new(&self.home.environment).drain(|job: Job| {
            if let Some(session) = &job.excluded {
                let cx = self.home.context(None, (self.clock)());
                return Ok(self.home.engine.exclude_session(&cx, session)?);
            }
            let state = &self.home.state;
            if let Some(path) = job.transcript.filter(|_| !self.home.ignores(&job.folder)) {
                if Bookmark::load(state, &path)?.is_none() {
                    Bookmark { named: (self.clock)(), ..Bookmark::default() }.save(state, &path)?;
                }
                closing.extend(job.is_closing.then_some(path));
            }
            folders.insert(job.folder);
            Ok(())
        })?;
        closing.iter().try_for_each(|path| llm::note_closing(self.home, path))?;
        Ok(folders)
    }

    /// Oldest first, so that a later statement meets the one that it replaces.
    fn unread(&self, history: Vec<PathBuf>) -> Result<Vec<PathBuf>, Error> {
        let known = Bookmark::all(&self.home.state)?.into_iter();
        let known = known.filter(|(path, bookmark)| bookmark.is_behind(path)).map(|(path, _)| path);
        let mut unread = Vec::from_iter(known.chain(history).collect::<BTreeSet<_>>());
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

    fn consult(&mut self) -> Result<(), Error> {
        let Self { home, host, projects, thoroughness, clock, report, .. } = self;
        llm::consult(home, host, projects.values(), *thoroughness, *clock, report)
    }

    /// What is done for the visited projects, beside reading their transcripts.
    fn tend(&mut self) -> Result<(), Error> {
        let now = (self.clock)();
        for project in self.projects.values().map(Some).chain([None]) {
            if self.thoroughness == Thoroughness::Full || upkeep::is_due(self.home, project, now)? {
                self.report.archived += upkeep::run(self.home, project, now)?;
            }
        }
        Ok(())
    }

    fn attempt<T>(&mut self, failure: &str, result: Result<T, Error>) -> Option<T> {
        result.map_err(|cause| self.report.failures.push(format!("{failure}: {cause}"))).ok()
    }

    fn conclude(self) -> Result<Report, Error> {
        let (now, log) = ((self.clock)(), Log::new(&self.home.environment));
        let Report { transcripts, learned, summaries, file_facts, archived, failures, .. } =
            &self.report;
        if transcripts + file_facts + archived > 0 || self.thoroughness == Thoroughness::Full {
            let learned = learned.len();
            let outcome = format!(
                "read {transcripts}, learned {learned}, summarised {summaries}, file facts {file_facts}, archived {archived}"
            );
            log.record(now, TASK, Ok(&outcome));
        }
        failures.iter().for_each(|failure| log.record(now, TASK, Err(failure)));
        news::note_scan(&self.home.state, now, failures.first().map(|cause| Log::loggable(cause)))?;
        Ok(self.report)
    }
}
