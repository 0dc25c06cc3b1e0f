//! The clean-up after an upgrade, which runs once in a home and is told of once.

use jiff::Timestamp;
use mem_core::{Memory, MemoryId, Trust};
use mem_store::{Error, Home};

const DONE_NOTE: &str = "clean-up:done";
const NEWS_NOTE: &str = "clean-up:news";

pub(super) fn run_once(home: &mut Home, now: Timestamp) -> Result<(), Error> {
    if home.state.note::<Timestamp>(DONE_NOTE)?.is_some() {
        return Ok(());
    }
    let cx = home.context(None, now);
    let ids = Vec::from_iter(home.engine.set_aside(&cx)?.into_iter().map(|memory| memory.id));
    if !ids.is_empty() {
        home.state.set_note(NEWS_NOTE, &ids)?;
    }
    home.state.set_note(DONE_NOTE, &now)
}

/// How many memories were set aside, and one that still is, unless this has said so before.
pub(crate) fn take_set_aside(home: &Home) -> Result<Option<(usize, Memory)>, Error> {
    let Some(ids) = home.state.note::<Vec<MemoryId>>(NEWS_NOTE)? else { return Ok(None) };
    home.state.remove_note(NEWS_NOTE)?;
    let mut stored = ids.iter().filter_map(|id| home.engine.get(id).ok());
    Ok(stored.find(|memory| memory.trust == Trust::Doubtful).map(|memory| (ids.len(), memory)))
}
