//! What the person is told about the mirror. A notice names files and ids, and quotes no text.

use std::fmt::{self, Display};

use jiff::{SignedDuration, Timestamp};
use mem_core::one_line;
use serde::{Deserialize, Serialize};

use self::MirrorSeverity::{Blocked, Mended, Unsaved};
use super::Pass;
use super::manifest::Manifest;
use super::names::PagePath;
use crate::{Error, State};

const NOTE: &str = "mirror:news";
const MAX_NOTICES: usize = 10;
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Something that happened to a page of the mirror, or that is wrong with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MirrorNotice {
    /// The file, relative to the mirror.
    pub page: String,
    /// How much it matters.
    pub severity: MirrorSeverity,
    /// What it is, and after a semicolon any next step.
    pub message: String,
}

/// How much a [`MirrorNotice`] matters, from the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MirrorSeverity {
    /// An edit was taken in.
    Saved,
    /// Something was amiss, and mem has dealt with it.
    Mended,
    /// Some of the page is not saved, and stays there.
    Unsaved,
    /// The page is neither read nor written.
    Blocked,
}

impl MirrorNotice {
    fn new(page: &PagePath, severity: MirrorSeverity, message: &str) -> Self {
        Self { page: one_line(page.as_str()), severity, message: one_line(message) }
    }
}

impl Display for MirrorNotice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "memory/{}: {}", self.page, self.message)
    }
}

/// A notice is kept, as the process that has it may have nobody to tell.
#[derive(Serialize, Deserialize)]
struct StoredNotice {
    at: Timestamp,
    is_told: bool,
    notice: MirrorNotice,
}

/// What has happened since this was last called.
pub(crate) fn take_notices(state: &State) -> Result<Vec<MirrorNotice>, Error> {
    let mut all = stored(state)?;
    let untold = Vec::from_iter(all.iter().filter(|it| !it.is_told).map(|it| it.notice.clone()));
    if !untold.is_empty() {
        all.retain(|it| it.notice.severity == Mended);
        all.iter_mut().for_each(|it| it.is_told = true);
        state.set_note(NOTE, &all)?;
    }
    Ok(untold)
}

/// What is wrong with the pages, and what was mended recently.
pub(crate) fn problems(state: &State, now: Timestamp) -> Result<Vec<MirrorNotice>, Error> {
    let mut problems = Vec::new();
    for (page, record) in Manifest(state).pages()? {
        // A file at the top, such as a person's own README, stands in no memory's way.
        let level = if page.folder().is_empty() { Unsaved } else { Blocked };
        let obstacle = record.obstacle.map(|cause| (level, cause));
        let problem = obstacle.or(record.refusal.map(|cause| (Unsaved, cause)));
        problems.extend(problem.map(|(level, cause)| MirrorNotice::new(&page, level, &cause)));
    }
    let mut mended = stored(state)?;
    mended.retain(|it| it.notice.severity == Mended && now.duration_since(it.at) < RECENT);
    problems.extend(mended.into_iter().map(|it| it.notice));
    Ok(problems)
}

impl Pass<'_> {
    pub(super) fn notify(
        &self,
        page: &PagePath,
        severity: MirrorSeverity,
        message: &str,
    ) -> Result<(), Error> {
        let notice = MirrorNotice::new(page, severity, message);
        let mut all = stored(self.state)?;
        all.retain(|it| it.notice != notice);
        all.push(StoredNotice { at: self.cx.now, is_told: false, notice });
        if all.len() > MAX_NOTICES {
            let worth = |at: &usize| (!all[*at].is_told, all[*at].notice.severity);
            let least = (0..all.len()).min_by_key(worth).unwrap_or_default();
            all.remove(least);
        }
        self.state.set_note(NOTE, &all)
    }
}

fn stored(state: &State) -> Result<Vec<StoredNotice>, Error> {
    Ok(state.note(NOTE)?.unwrap_or_default())
}
