//! A home's history of sessions, and how erasures reach it.

use std::path::Path;

use mem_core::Context;
use mem_core::history::{Erasures, Inquiry};
use mem_core::store::Batch;

use super::Home;
use crate::pace::Pace;
use crate::{Error, History};

#[doc(hidden)]
impl Home {
    /// Opens the history to be read, unless it is off. Ignored projects are hidden in it.
    pub fn history(&self) -> Result<Option<History>, Error> {
        self.visible_history(|file| History::open(file, self.pace).map(Some))
    }

    /// The same for a hook, which neither creates it, upgrades it nor waits for it.
    pub fn history_to_read(&self) -> Result<Option<History>, Error> {
        self.visible_history(History::open_to_read)
    }

    /// Opens all of it, to be kept up, erased or copied. One that is off opens if it is there.
    pub fn stored_history(&self) -> Result<Option<History>, Error> {
        let file = History::file(&self.environment);
        (self.is_history_on() || file.exists()).then(|| History::open(&file, self.pace)).transpose()
    }

    /// Whether the person has said yes to it.
    pub fn is_history_on(&self) -> bool {
        self.config.history.is_on()
    }

    /// What `prompt` asks about the past, with the history, if there is one that a hook can read.
    pub fn inquiry(&self, cx: &Context, prompt: &str) -> Result<Option<(Inquiry, History)>, Error> {
        match self.is_history_on().then(|| Inquiry::in_prompt(cx, prompt)).flatten() {
            Some(inquiry) => Ok(self.history_to_read()?.map(|history| (inquiry, history))),
            None => Ok(None),
        }
    }

    fn visible_history(
        &self,
        open: impl FnOnce(&Path) -> Result<Option<History>, Error>,
    ) -> Result<Option<History>, Error> {
        if !self.is_history_on() {
            return Ok(None);
        }
        let history = open(&History::file(&self.environment))?;
        if let Some(history) = &history
            && !self.config.capture.ignore.is_empty()
        {
            history.hide(&self.engine, &self.ignore)?;
        }
        Ok(history)
    }
}

/// Takes out of the history at `file` what `batch` erases, whoever made the batch. If that fails,
/// the next scan does it from the tombstones.
pub(super) fn follow_erasures(file: &Path, pace: Pace, batch: &Batch) {
    let erasures = Erasures::of(&batch.tombstones);
    if !erasures.is_empty() && file.exists() {
        let _ = History::open(file, pace).and_then(|mut history| history.erase(&erasures));
    }
}
