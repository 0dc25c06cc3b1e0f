//! `memory/`: the active memories as Markdown pages, which a person may edit.
//!
//! The store is the truth. A pass takes in the pages that changed (`ingest`), and then writes the
//! pages whose memories changed (`publish`). The `manifest` tells which those are, so a pass with
//! nothing to do opens no page.

mod aside;
mod block;
mod conditions;
mod disk;
mod edit;
mod escape;
mod formatting;
mod ingest;
mod lines;
mod load;
mod manifest;
mod midway;
mod names;
mod notice;
mod page;
mod parse;
mod publish;
mod removal;
mod rewrite;
mod sweep;
mod unsaved;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use mem_core::{Context, Engine, MemoryId, ProjectId, Scope};

use self::load::LoadedPage;
use self::manifest::{Manifest, PageRecord};
pub(crate) use self::manifest::{note_changes, note_new_store};
use self::names::PagePath;
pub use self::notice::{MirrorNotice, MirrorSeverity};
pub(crate) use self::notice::{problems, take_notices};
use crate::config::Config;
use crate::database::FormerDatabases;
use crate::{Environment, Error, State, platform};

/// How long a client is held up for edits. What is left waits for the next full update.
const HURRY: Duration = Duration::from_millis(300);
/// An edit that lands during a pass calls for another. One that keeps landing waits for the next update.
const MAX_PASSES: usize = 4;

/// The mirror of one home.
pub(crate) struct Mirror<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) state: &'a State,
    pub(crate) environment: &'a Environment,
    pub(crate) config: &'a Config,
}

impl Mirror<'_> {
    /// Takes in the edits to the pages in sight of `cx`, as far as [`HURRY`] allows.
    pub(crate) fn read(self, cx: &Context) -> Result<(), Error> {
        let records = Manifest(self.state).visible_pages(cx.project.as_ref())?;
        let mut folders = BTreeSet::from_iter(records.keys().map(|page| page.folder().to_owned()));
        folders.insert(names::GLOBAL.to_owned());
        folders.extend(cx.project.as_ref().map(names::folder));
        let prefixes = folders.iter().map(|folder| format!("{folder}/"));
        if disk::changed_pages(&root(self.environment), prefixes, &records)?.is_empty() {
            return Ok(());
        }
        self.run_passes(cx.now, Effort::Edits { until: Instant::now() + HURRY })
    }

    /// Takes in every edit, and writes the pages whose memories are noted as changed.
    pub(crate) fn update(self, now: Timestamp) -> Result<(), Error> {
        let manifest = Manifest(self.state);
        if !manifest.is_complete()? {
            return self.rebuild(now);
        }
        if manifest.changes()?.ids.is_empty()
            && disk::changed_pages(&root(self.environment), [""], &manifest.pages()?)?.is_empty()
        {
            return Ok(());
        }
        self.run_passes(now, Effort::Changes)
    }

    /// Takes in every edit, and compares every page with the store.
    pub(crate) fn rebuild(self, now: Timestamp) -> Result<(), Error> {
        self.run_passes(now, Effort::Everything)
    }

    fn run_passes(mut self, now: Timestamp, effort: Effort) -> Result<(), Error> {
        let path = self.environment.home.join("mirror.lock");
        let lock = platform::append_private(&path).map_err(Error::io("create", &path))?;
        if let Effort::Edits { .. } = effort {
            while lock.try_lock().is_err() {
                if effort.is_spent() {
                    return Ok(());
                }
                std::thread::sleep(Duration::from_millis(5));
            }
        } else {
            lock.lock().map_err(Error::io("lock", &path))?;
        }
        for _ in 0..MAX_PASSES {
            if Pass::new(&mut self, now, effort)?.run()? || effort.is_spent() {
                break;
            }
        }
        Ok(())
    }
}

/// The folder of the pages.
pub(crate) fn root(environment: &Environment) -> PathBuf {
    environment.home.join("memory")
}

/// How much a pass takes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// The edits to pages, until this time.
    Edits { until: Instant },
    /// Every edit, and the memories that are noted as changed.
    Changes,
    /// Every edit, and every memory.
    Everything,
}

impl Effort {
    fn is_spent(self) -> bool {
        matches!(self, Self::Edits { until } if Instant::now() > until)
    }
}

/// One pass from the pages to the store and back. Cut short anywhere, it can be done again.
struct Pass<'a> {
    engine: &'a mut Engine,
    state: &'a State,
    /// Whether the store is a server, which holds other people's projects too.
    is_on_server: bool,
    former: FormerDatabases,
    cx: Context,
    effort: Effort,
    root: PathBuf,
    records: BTreeMap<PagePath, PageRecord>,
    /// The memories that are, or were, on the pages that were taken in.
    seen: BTreeSet<MemoryId>,
}

impl<'a> Pass<'a> {
    fn new(mirror: &'a mut Mirror<'_>, now: Timestamp, effort: Effort) -> Result<Self, Error> {
        let Mirror { ref mut engine, state, environment, config } = *mirror;
        let is_on_server = config.storage.url.is_some();
        let former = FormerDatabases::open(state, config, environment)?;
        let mut cx = Context::new(None, now);
        cx.zone = environment.zone.clone();
        let (root, records) = (root(environment), Manifest(state).pages()?);
        Ok(Self {
            engine,
            state,
            is_on_server,
            former,
            cx,
            effort,
            root,
            records,
            seen: BTreeSet::new(),
        })
    }

    /// Returns whether it got to the end with no edit landing meanwhile.
    fn run(mut self) -> Result<bool, Error> {
        let mut paths = disk::changed_pages(&self.root, [""], &self.records)?;
        // What kept a page from being read may have ended without a change to the file.
        let blocked = self.records.iter().filter(|(_, record)| record.is_blocked());
        paths.extend(blocked.map(|(path, _)| path.clone()));
        let mut pages = Vec::new();
        for path in paths {
            if self.effort.is_spent() {
                return Ok(false);
            }
            pages.extend(self.load(&path)?);
        }
        if !self.are_at_rest(&pages) || !self.ingest(&mut pages)? {
            return Ok(false);
        }
        self.publish(pages)
    }

    /// An editor that is in the middle of saving leaves a page empty, short or missing for a moment.
    fn are_at_rest(&self, pages: &[LoadedPage]) -> bool {
        const SAVING: Duration = Duration::from_millis(50);
        if pages.iter().all(|page| page.parsed.edition.is_some()) {
            return true;
        }
        std::thread::sleep(SAVING);
        pages.iter().all(|page| disk::holds(&self.file(&page.path), page.bytes.as_deref()))
    }

    fn manifest(&self) -> Manifest<'_> {
        Manifest(self.state)
    }

    fn context_in(&self, scope: &Scope) -> Context {
        let mut cx = self.cx.clone();
        cx.project = scope.project().cloned();
        cx
    }

    /// A folder is its project's for as long as it has pages.
    fn owner_of(&self, folder: &str) -> Option<&ProjectId> {
        let mut pages = self.records.iter().filter(|(page, _)| page.folder() == folder);
        pages.find_map(|(_, record)| record.owner.as_ref())
    }

    fn file(&self, page: &PagePath) -> PathBuf {
        self.root.join(page.as_str())
    }
}
