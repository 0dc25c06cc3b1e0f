//! `memory/`: the active memories as Markdown pages, which a person may edit.
//!
//! The store is the truth. A round takes in the pages that changed (`intake`), and then writes the
//! pages whose memories changed (`publish`). The `ledger` tells which those are, so a round with
//! nothing to do opens no page.

mod conditions;
mod disk;
mod escape;
mod intake;
mod ledger;
mod names;
mod news;
mod page;
mod parse;
mod publish;
mod rewrite;
mod sheet;
mod sweep;
mod unsaved;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use mem_core::{Context, MemoryId, ProjectId, Scope};

use self::disk::Listing;
pub(crate) use self::ledger::note_changes;
use self::ledger::{Known, Ledger};
use self::names::PagePath;
pub use self::news::{MirrorNotice, MirrorSeverity};
use self::sheet::Sheet;
use crate::{Error, Home, platform};

/// How long a client is held up for edits. What is left waits for the next full update.
const HURRY: Duration = Duration::from_millis(300);
/// An edit that lands during a round calls for another. One that keeps landing waits for the next update.
const MAX_ROUNDS: usize = 4;

impl Home {
    /// The folder of the Markdown mirror.
    pub fn mirror(&self) -> PathBuf {
        self.environment.home.join("memory")
    }

    /// Takes in the edits to the pages in sight of `cx`, for a caller that holds up a client. It
    /// leaves all other work, and edits that take too long, to [`Home::update_mirror`].
    pub fn read_mirror(&mut self, cx: &Context) -> Result<(), Error> {
        let known = Ledger(&self.state).pages_in_sight(cx.project.as_ref())?;
        let mut folders: BTreeSet<_> = known.keys().map(|page| page.folder().to_owned()).collect();
        folders.insert(names::GLOBAL.to_owned());
        folders.extend(cx.project.as_ref().map(names::folder));
        if Listing::of_folders(&self.mirror(), &folders)?.changed(&known).is_empty() {
            return Ok(());
        }
        self.run_rounds(cx.now, Effort::Edits { until: Instant::now() + HURRY })
    }

    /// Takes in the edits to every page, and writes the pages whose memories were changed through
    /// this home. Call it after erasing, as until then a page holds the text.
    pub fn update_mirror(&mut self, now: Timestamp) -> Result<(), Error> {
        let ledger = Ledger(&self.state);
        if !ledger.is_complete()? {
            return self.rebuild_mirror(now);
        }
        if !ledger.has_changes()?
            && Listing::of(&self.mirror())?.changed(&ledger.pages()?).is_empty()
        {
            return Ok(());
        }
        self.run_rounds(now, Effort::Changes)
    }

    /// The same, but it compares every page with the store. So it also finds what changed behind
    /// this home's back, as on a shared server or by restoring a backup.
    pub fn rebuild_mirror(&mut self, now: Timestamp) -> Result<(), Error> {
        self.run_rounds(now, Effort::Everything)
    }

    fn run_rounds(&mut self, now: Timestamp, effort: Effort) -> Result<(), Error> {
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
        for _ in 0..MAX_ROUNDS {
            if Round::new(self, now, effort)?.run()? || effort.is_spent() {
                break;
            }
        }
        Ok(())
    }
}

/// How much a round takes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Effort {
    Edits { until: Instant },
    Changes,
    Everything,
}

impl Effort {
    fn is_spent(self) -> bool {
        matches!(self, Self::Edits { until } if Instant::now() > until)
    }
}

/// One pass from the pages to the store and back. Cut short anywhere, it can be done again.
struct Round<'a> {
    home: &'a mut Home,
    cx: Context,
    effort: Effort,
    root: PathBuf,
    known: BTreeMap<PagePath, Known>,
    /// The memories that are, or were, on the pages that were taken in.
    met: BTreeSet<MemoryId>,
}

impl<'a> Round<'a> {
    fn new(home: &'a mut Home, now: Timestamp, effort: Effort) -> Result<Self, Error> {
        let (cx, root) = (home.context(None, now), home.mirror());
        let known = Ledger(&home.state).pages()?;
        Ok(Self { home, cx, effort, root, known, met: BTreeSet::new() })
    }

    /// Returns whether it got to the end with no edit landing meanwhile.
    fn run(mut self) -> Result<bool, Error> {
        let mut paths = Listing::of(&self.root)?.changed(&self.known);
        // What kept a page from being read may have ended without a change to the file.
        let blocked = self.known.iter().filter(|(_, known)| known.is_blocked());
        paths.extend(blocked.map(|(path, _)| path.clone()));
        let mut sheets = Vec::new();
        for path in paths {
            if self.effort.is_spent() {
                return Ok(false);
            }
            sheets.extend(self.open(&path)?);
        }
        if !self.are_at_rest(&sheets) || !self.take_in(&mut sheets)? {
            return Ok(false);
        }
        self.publish(sheets)
    }

    /// An editor that is in the middle of saving leaves a page empty, short or missing for a moment.
    fn are_at_rest(&self, sheets: &[Sheet]) -> bool {
        const SAVING: Duration = Duration::from_millis(50);
        if sheets.iter().all(|sheet| sheet.page.edition.is_some()) {
            return true;
        }
        std::thread::sleep(SAVING);
        sheets.iter().all(|sheet| disk::holds(&self.file(&sheet.path), sheet.bytes.as_deref()))
    }

    fn ledger(&self) -> Ledger<'_> {
        Ledger(&self.home.state)
    }

    fn context_in(&self, scope: &Scope) -> Context {
        let mut cx = self.cx.clone();
        cx.project = scope.project().cloned();
        cx
    }

    /// A folder is its project's for as long as it has pages.
    fn owner_of(&self, folder: &str) -> Option<&ProjectId> {
        let mut pages = self.known.iter().filter(|(page, _)| page.folder() == folder);
        pages.find_map(|(_, known)| known.owner.as_ref())
    }

    fn file(&self, page: &PagePath) -> PathBuf {
        self.root.join(page.as_str())
    }
}
