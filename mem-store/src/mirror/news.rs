//! What the person is told about the mirror. A notice names files and ids, and quotes no text.

use std::fmt::{self, Display};

use jiff::{SignedDuration, Timestamp};
use mem_core::one_line;
use serde::{Deserialize, Serialize};

use super::Round;
use super::ledger::Ledger;
use super::names::PagePath;
use crate::{Error, Home};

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
struct Event {
    at: Timestamp,
    is_told: bool,
    notice: MirrorNotice,
}

impl Home {
    /// What has happened in the mirror since this was last called.
    pub fn take_mirror_news(&self) -> Result<Vec<MirrorNotice>, Error> {
        let mut events = self.mirror_events()?;
        let untold = events.iter().filter(|event| !event.is_told);
        let news: Vec<_> = untold.map(|event| event.notice.clone()).collect();
        if !news.is_empty() {
            events.retain(|event| event.notice.severity == MirrorSeverity::Mended);
            events.iter_mut().for_each(|event| event.is_told = true);
            self.state.set_note(NOTE, &events)?;
        }
        Ok(news)
    }

    /// What is wrong with the mirror's pages, and what was mended in the last seven days.
    pub fn mirror_problems(&self, now: Timestamp) -> Result<Vec<MirrorNotice>, Error> {
        let mut problems = Vec::new();
        for (page, known) in Ledger(&self.state).pages()? {
            // A file at the top, such as a person's own README, stands in no memory's way.
            let level = if page.folder().is_empty() {
                MirrorSeverity::Unsaved
            } else {
                MirrorSeverity::Blocked
            };
            let obstacle = known.obstacle.map(|cause| (level, cause));
            let problem = obstacle.or(known.refusal.map(|cause| (MirrorSeverity::Unsaved, cause)));
            problems.extend(problem.map(|(level, cause)| MirrorNotice::new(&page, level, &cause)));
        }
        let recent = self.mirror_events()?.into_iter().filter(|event| {
            event.notice.severity == MirrorSeverity::Mended && now.duration_since(event.at) < RECENT
        });
        problems.extend(recent.map(|event| event.notice));
        Ok(problems)
    }

    fn mirror_events(&self) -> Result<Vec<Event>, Error> {
        Ok(self.state.note(NOTE)?.unwrap_or_default())
    }
}

impl Round<'_> {
    pub(super) fn tell(
        &self,
        page: &PagePath,
        severity: MirrorSeverity,
        message: &str,
    ) -> Result<(), Error> {
        let notice = MirrorNotice::new(page, severity, message);
        let mut events = self.home.mirror_events()?;
        events.retain(|event| event.notice != notice);
        events.push(Event { at: self.cx.now, is_told: false, notice });
        if events.len() > MAX_NOTICES {
            let worth = |at: &usize| (!events[*at].is_told, events[*at].notice.severity);
            let least = (0..events.len()).min_by_key(worth).unwrap_or_default();
            events.remove(least);
        }
        self.home.state.set_note(NOTE, &events)
    }
}
