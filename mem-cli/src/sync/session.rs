//! The rounds of one sync, under a lock that keeps the processes of a home in turn.

use std::fs::{DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use jiff::Timestamp;
use mem_core::store::KnownProject;
use mem_store::{Environment, platform};

use super::fetched::Fetched;
use super::git::Identity;
use super::snapshot::{FORMAT, Snapshot};
use super::team::Sharing;
use super::{
    Address, Audience, FETCHED, Options, Outcome, Remote, Remotes, Round, folder, personal,
};
use crate::app::App;
use crate::view;

/// Each round has a winner, so this many machines can sync at once.
const MAX_ROUNDS: usize = 32;

/// The right to sync and to change the remotes, which one process of a home has at a time.
pub(crate) struct Session {
    _lock: File,
    pub(crate) remotes: Remotes,
}

impl Session {
    pub(crate) fn begin(environment: &Environment) -> Result<Self> {
        let folder = folder(environment);
        let open = || {
            platform::create_private_dir(&folder)?;
            let lock = lock_file(&folder)?;
            if lock.try_lock().is_err() {
                view::notice("Waiting for another sync to end.");
                lock.lock()?;
            }
            io::Result::Ok(lock)
        };
        let lock = open().with_context(|| format!("cannot use {}", folder.display()))?;
        Ok(Self { _lock: lock, remotes: Remotes::load(environment)? })
    }

    pub(crate) fn forget(&mut self, app: &App, at: usize) -> Result<Address> {
        let url = self.remotes.forget(at);
        self.remotes.save(&app.home.environment).map(|()| url)
    }

    /// The remote at `url`, with what is remembered of it.
    pub(crate) fn remote(&self, app: &App, url: Address, audience: Audience) -> Result<Remote> {
        // A team's repository does not say what it is until its first push.
        let is_teams = |known: &Remote| known.team.is_some() && known.url.is_same(&url);
        ensure!(
            audience == Audience::Team || !self.remotes.current.iter().any(is_teams),
            "{url} is a team's, so nothing was sent; use `mem sync --team`"
        );
        let known = self.remotes.position(app, audience).map(|at| &self.remotes.current[at]);
        Ok(match known.filter(|known| known.url.is_same(&url)) {
            Some(known) => Remote { url, ..known.clone() },
            None => Remote::new(app, url, audience),
        })
    }

    /// Syncs with `remote`, which is remembered once it has proved to be the right sort.
    pub(crate) fn sync(
        &mut self,
        app: &mut App,
        mut remote: Remote,
        options: &Options,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let result = self.exchange(app, &mut remote, options, outcome);
        remote.failure = result.as_ref().err().map(view::explain);
        remote.synced_at = result.is_ok().then(Timestamp::now).or(remote.synced_at);
        let is_listed =
            |known: &Remote| known.url == remote.url && known.project(app) == remote.project(app);
        if self.remotes.current.iter().any(is_listed) {
            self.remember(app, &remote)?;
        }
        result
    }

    fn remember(&mut self, app: &App, remote: &Remote) -> Result<()> {
        if let Some(former) = self.remotes.put(app, remote) {
            view::notice(format!("{} takes the place of {former}.", remote.url));
        }
        self.remotes.save(&app.home.environment)
    }

    fn exchange(
        &mut self,
        app: &mut App,
        remote: &mut Remote,
        options: &Options,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (url, ours) = (remote.url.clone(), shared_project(app, remote)?);
        let checkout = checkout(app, ours.as_ref());
        let identity = Identity::at(&checkout);
        let sharing = ours.map(|ours| Sharing { ours, author: &identity.name, options });

        let mut rejected = None;
        for _ in 0..MAX_ROUNDS {
            let fetched = Fetched::new(&folder(&app.home.environment), &url)?;
            let mut snapshot = Snapshot::of(fetched, remote.audience(), remote.format, &checkout)?;
            remote.format = snapshot.format;
            if options.upgrade {
                snapshot.format = FORMAT;
            }
            // If the branch has not moved, it was not another machine that made the push fail.
            if let Some((_, cause)) = rejected.take_if(|(branch, _)| *branch == snapshot.branch) {
                bail!("cannot push to {url}: {cause}; check that you may write to it");
            }
            let Round { synced, changes, is_due, is_held, faults } =
                match sharing.as_ref().zip(remote.team.as_mut()) {
                    Some((sharing, team)) => sharing.round(app, &snapshot, team)?,
                    None => personal::round(app, &snapshot, options.consent)?,
                };
            outcome.received += synced.received;
            outcome.erased += synced.erased;
            outcome.queued += synced.queued;
            let refused = synced.refused.iter().map(|(id, cause)| format!("{id}: {cause}"));
            (outcome.is_held, outcome.faults) =
                (is_held, faults.into_iter().chain(refused).collect());
            if synced.is_partial && !std::mem::replace(&mut remote.is_move_offered, true) {
                outcome.offer = remote.offer();
            }
            self.remember(app, remote)?;
            if is_held || !(is_due || snapshot.is_moving()) {
                return Ok(());
            }
            let (sent, removed) = (synced.sent.len(), synced.removed.len());
            let message = format!("Write {}, remove {removed}", view::count(sent, "memory"));
            match snapshot.push(changes, &message, &identity) {
                Ok(()) => {
                    (outcome.sent, outcome.removed) = (sent, removed);
                    (outcome.has_moved, remote.format) = (snapshot.is_moving(), snapshot.format);
                    return Ok(());
                }
                Err(cause) => rejected = Some((snapshot.branch, cause)),
            }
        }
        bail!("other machines kept pushing to {url}; sync again")
    }
}

/// The project that is shared with `remote`; `None` only for the personal one.
fn shared_project(app: &App, remote: &Remote) -> Result<Option<KnownProject>> {
    let Some(id) = remote.project(app) else { return Ok(None) };
    let found = app.home.engine.projects()?.into_iter().find(|known| known.project.id == id);
    found.map(Some).with_context(|| {
        format!(
            "the project that is shared with {} is unknown here; give `mem sync --team` that \
             address in its folder",
            remote.url
        )
    })
}

/// Where to ask git who the person is, as they may have another name in the project than elsewhere.
fn checkout(app: &App, project: Option<&KnownProject>) -> PathBuf {
    let elsewhere = project.filter(|known| known.project.id != app.place.project.id);
    let mut paths = elsewhere.into_iter().flat_map(KnownProject::paths).map(PathBuf::from);
    paths.find(|path| path.is_dir()).unwrap_or_else(|| app.place.root.clone())
}

/// Removes what a sync that was killed has fetched, so that no erased text outlasts it.
pub(crate) fn sweep(environment: &Environment) {
    let folder = folder(environment);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let left: Vec<_> =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(FETCHED)).collect();
    let lock = left.first().and_then(|_| lock_file(&folder).ok());
    if lock.as_ref().is_some_and(|lock| lock.try_lock().is_ok()) {
        for path in left.iter().map(DirEntry::path) {
            // The next command tries again.
            let _ = std::fs::remove_dir_all(&path).or_else(|_| std::fs::remove_file(&path));
        }
    }
}

fn lock_file(folder: &Path) -> io::Result<File> {
    platform::append_private(&folder.join("lock"))
}
