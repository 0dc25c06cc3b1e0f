//! What the worker leaves for the next session start to tell the person.

use jiff::Timestamp;
use mem_core::{Memory, MemoryId, ProjectId};
use mem_store::{Error, Home, State};

const LEARNED_NOTE: &str = "learned:";
const GUARDED_NOTE: &str = "guarded:";
const SCAN_NOTE: &str = "scan";
const TOLD_NOTE: &str = "told:scan";

pub(super) fn note_learned(state: &State, project: &ProjectId, id: &MemoryId) -> Result<(), Error> {
    note(state, &format!("{LEARNED_NOTE}{project}"), id)
}

/// The active memories that were learned in `project` since this was last called, newest first.
pub(crate) fn take_learned(home: &Home, project: &ProjectId) -> Result<Vec<Memory>, Error> {
    take(home, &format!("{LEARNED_NOTE}{project}"))
}

pub(super) fn note_guarded(state: &State, project: &ProjectId, id: &MemoryId) -> Result<(), Error> {
    note(state, &format!("{GUARDED_NOTE}{project}"), id)
}

/// The same for the person's memories to which a model has given calls to pause.
pub(crate) fn take_guarded(home: &Home, project: &ProjectId) -> Result<Vec<Memory>, Error> {
    take(home, &format!("{GUARDED_NOTE}{project}"))
}

fn note(state: &State, key: &str, id: &MemoryId) -> Result<(), Error> {
    let mut ids: Vec<MemoryId> = state.note(key)?.unwrap_or_default();
    ids.push(id.clone());
    state.set_note(key, &ids)
}

fn take(home: &Home, key: &str) -> Result<Vec<Memory>, Error> {
    let Some(ids) = home.state.note::<Vec<MemoryId>>(key)? else { return Ok(Vec::new()) };
    home.state.remove_note(key)?;
    let kept = ids.iter().rev().filter_map(|id| home.engine.find(id.as_str()).ok());
    Ok(kept.filter(Memory::is_active).collect())
}

pub(super) fn note_scan(
    state: &State,
    at: Timestamp,
    failure: Option<String>,
) -> Result<(), Error> {
    state.set_note(SCAN_NOTE, &(at, failure))
}

/// When the last scan was, and its first failure.
pub(super) fn last_scan(state: &State) -> Result<Option<(Timestamp, Option<String>)>, Error> {
    state.note(SCAN_NOTE)
}

/// Why the last scan failed, unless this has said so before.
pub(crate) fn take_failure(state: &State) -> Result<Option<String>, Error> {
    let failure = last_scan(state)?.and_then(|(_, failure)| failure);
    if state.note::<Option<String>>(TOLD_NOTE)?.flatten() == failure {
        return Ok(None);
    }
    state.set_note(TOLD_NOTE, &failure)?;
    Ok(failure)
}
