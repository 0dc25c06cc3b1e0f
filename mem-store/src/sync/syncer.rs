//! One sync: fetch, merge and push, until a push is accepted.

use std::fs::File;
use std::path::{Path, PathBuf};

use mem_core::store::KnownProject;
use mem_core::{Context, Engine, ProjectId, printable};

use super::git::{Address, Attendance, BareClone, Identity};
use super::layout::FORMAT;
use super::merge::Merger;
use super::remote::RemoteRecord;
use super::remote_list::{self, RemoteList};
use super::snapshot::Snapshot;
use super::unsent::Sent;
use super::{Audience, Error, Outgoing, Remote, SyncFailure, SyncOptions, SyncReport};
use crate::{Environment, Place};

/// One machine wins each race to push, so this many can sync at once.
const MAX_ATTEMPTS: usize = 32;

/// The right to sync a home, which one process has at a time, until it drops this.
#[derive(Debug)]
pub struct Syncer<'a> {
    engine: &'a mut Engine,
    environment: &'a Environment,
    /// `None` for the worker, which syncs only remembered remotes.
    place: Option<&'a Place>,
    cx: Context,
    list: RemoteList,
    _lock: File,
}

impl<'a> Syncer<'a> {
    pub(crate) fn new(
        engine: &'a mut Engine,
        environment: &'a Environment,
        place: Option<&'a Place>,
        cx: Context,
        _lock: File,
    ) -> Result<Self, Error> {
        Ok(Self { engine, environment, place, cx, list: RemoteList::load(environment)?, _lock })
    }

    /// Every remembered remote, the personal one first.
    pub fn remotes(&self) -> Vec<Remote> {
        self.list.current(self.engine)
    }

    /// The remembered personal remote, or that of the current project's team.
    pub fn remote(&self, audience: Audience) -> Option<Remote> {
        let at = self.list.position(self.engine, audience.project(self.place))?;
        Some(self.list.current[at].to_remote(self.engine))
    }

    /// The remote at `url`, which is anything that `git clone` takes. A relative path starts at `folder`.
    pub fn remote_at(&self, url: &str, folder: &Path, audience: Audience) -> Result<Remote, Error> {
        let url = Address::parse(url, folder)?;
        // A team's repository does not say what it is until its first push.
        let is_teams = |known: &RemoteRecord| known.team.is_some() && known.url.is_same(&url);
        if audience == Audience::Personal && self.list.current.iter().any(is_teams) {
            return Err(Error::unsuitable(&url, "is a team's", "use `mem sync --team`"));
        }
        let record = match self.remote(audience).filter(|known| known.record.url.is_same(&url)) {
            Some(known) => RemoteRecord { url, ..known.record },
            None => RemoteRecord::new(url, audience.project(self.place).cloned()),
        };
        Ok(record.to_remote(self.engine))
    }

    /// Exchanges memories with `remote`. Once it has proved to be the right sort of repository, it is
    /// remembered in place of any other that had its part.
    ///
    /// `consent` is shown what would leave for the first time, and says whether it may. Without it, a
    /// team's memories are only received, and a personal sync fails with [`Error::Declined`].
    ///
    /// What arrives gets its vectors from [`Home::catch_up`](crate::Home::catch_up).
    pub fn sync(
        &mut self,
        remote: &Remote,
        options: &SyncOptions,
        mut consent: impl FnMut(Outgoing<'_>) -> bool,
    ) -> Result<SyncReport, SyncFailure> {
        let (mut record, mut report) = (self.list.latest(&remote.record), SyncReport::default());
        let mut result = self.exchange(&mut record, options, &mut consent, &mut report);
        record.failure = result.as_ref().err().map(|cause| printable(&cause.to_string()));
        record.synced_at = result.is_ok().then_some(self.cx.now).or(record.synced_at);
        let project = record.project_id(self.engine);
        let is_it =
            |it: &RemoteRecord| it.url == record.url && it.project_id(self.engine) == project;
        if self.list.current.iter().any(is_it) {
            result = self.remember(&record, &mut report).and(result);
        }
        match result {
            Ok(()) => Ok(report),
            Err(cause) => Err(SyncFailure { cause, report: Box::new(report) }),
        }
    }

    fn exchange(
        &mut self,
        record: &mut RemoteRecord,
        options: &SyncOptions,
        consent: &mut dyn FnMut(Outgoing<'_>) -> bool,
        report: &mut SyncReport,
    ) -> Result<(), Error> {
        let ours = record.project_id(self.engine).map(|id| self.shared_project(&id, record));
        let ours = ours.transpose()?;
        let checkout = self.checkout(ours.as_ref());
        let identity = Identity::at(&checkout, self.environment);
        let (folder, url) = (remote_list::folder(self.environment), record.url.to_string());

        let (attendance, mut rejected) = (Attendance::of(options), None);
        for _ in 0..MAX_ATTEMPTS {
            let clone = BareClone::fetch(&folder, &record.url, attendance)?;
            let mut snapshot = Snapshot::of(clone, record.audience(), record.format, &checkout)?;
            record.format = snapshot.format;
            if options.upgrade {
                snapshot.format = FORMAT;
            }
            // If the branch has not moved, it was not another machine that made the push fail.
            if let Some((_, cause)) = rejected.take_if(|(branch, _)| *branch == snapshot.branch) {
                return Err(Error::Push { url, cause });
            }
            let (engine, cx) = (&mut *self.engine, &self.cx);
            let merger = Merger { engine, cx, snapshot: &snapshot, options, consent, report };
            let (synced, changes) = match ours.as_ref().zip(record.team.as_mut()) {
                Some((ours, team)) => merger.team(ours, &identity.name, team)?,
                None => merger.personal()?,
            };
            // A personal remote is marked as such at once, and a team's only by what is shared there.
            let is_due = !changes.is_empty() || (snapshot.is_new() && ours.is_none());
            report.held_back |= is_due && options.receive_only;
            report.received += synced.received;
            report.erased += synced.erased;
            report.queued += synced.queued;
            report.skipped.extend(synced.refused.iter().map(|(id, why)| format!("{id}: {why}")));
            if synced.is_partial && !record.is_move_offered {
                (record.is_move_offered, report.outdated_format) = (true, Some(record.format));
            }
            self.remember(record, report)?;
            if report.held_back {
                return Sent::so_far(self.environment, record).save(self.environment, record);
            }
            // Read before the push, during which more may be saved.
            let everything = Sent::everything(self.engine, record)?;
            if options.receive_only || !(is_due || snapshot.is_upgrading()) {
                return everything.save(self.environment, record);
            }
            let (sent, removed) = (synced.sent.len(), synced.removed.len());
            let noun = if sent == 1 { "memory" } else { "memories" };
            let message = format!("Write {sent} {noun}, remove {removed}");
            match snapshot.push(changes, &message, &identity, self.cx.now) {
                Ok(()) => {
                    (report.sent, report.removed) = (sent, removed);
                    (report.upgraded, record.format) = (snapshot.is_upgrading(), snapshot.format);
                    return everything.save(self.environment, record);
                }
                Err(cause) => rejected = Some((snapshot.branch, cause.to_string())),
            }
        }
        Err(Error::Contended { url })
    }

    fn remember(&mut self, record: &RemoteRecord, report: &mut SyncReport) -> Result<(), Error> {
        if let Some(replaced) = self.list.put(self.engine, record) {
            report.replaced = Some(replaced.url.to_string());
        }
        self.list.save(self.environment)
    }

    fn shared_project(&self, id: &ProjectId, with: &RemoteRecord) -> Result<KnownProject, Error> {
        let found = self.engine.projects()?.into_iter().find(|known| known.project.id == *id);
        found.ok_or_else(|| Error::UnknownProject { url: with.url.to_string() })
    }

    /// Where to ask git who the person is, as they may have another name in the project than elsewhere.
    fn checkout(&self, project: Option<&KnownProject>) -> PathBuf {
        let here = self.place.map(|place| &place.project.id);
        let elsewhere = project.filter(|known| Some(&known.project.id) != here);
        let mut paths = elsewhere.into_iter().flat_map(KnownProject::paths).map(PathBuf::from);
        let root = self.place.map_or(&self.environment.home, |place| &place.root);
        paths.find(|path| path.is_dir()).unwrap_or_else(|| root.clone())
    }
}
