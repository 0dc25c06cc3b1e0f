//! What the worker leaves for the next session start to tell the person.

use jiff::Timestamp;
use mem_core::{Memory, MemoryId, ProjectId, Trust};
use mem_store::{Error, Home, State};

const SCAN_NOTE: &str = "scan";
pub(super) const SET_ASIDE_NOTE: &str = "clean-up:news";

/// A list of a project's memories that the person has yet to hear of.
#[derive(Clone, Copy)]
pub(crate) enum Unannounced {
    Learned,
    /// The person's own, to which a model has given calls to pause.
    Guarded,
}

impl Unannounced {
    /// Each has a note of its own, with its place in the list, so that telling of one loses no other.
    pub(super) fn add(self, home: &Home, project: &ProjectId, id: &MemoryId) -> Result<(), Error> {
        let place = home.state.notes::<usize>(&self.prefix(project))?.len();
        home.state.set_note(&format!("{}{id}", self.prefix(project)), &place)
    }

    /// Those on the list that are still active, newest first. Adds the keys of all to `settled`.
    pub(crate) fn read(
        self,
        home: &Home,
        project: &ProjectId,
        settled: &mut Vec<String>,
    ) -> Result<Vec<Memory>, Error> {
        let prefix = self.prefix(project);
        let mut notes = home.state.notes::<usize>(&prefix)?;
        notes.sort_by_key(|&(_, place)| place);
        settled.extend(notes.iter().map(|(id, _)| format!("{prefix}{id}")));
        let kept = notes.iter().rev().filter_map(|(id, _)| home.engine.find(id).ok());
        Ok(kept.filter(Memory::is_active).collect())
    }

    fn prefix(self, project: &ProjectId) -> String {
        match self {
            Self::Learned => format!("learned:{project}:"),
            Self::Guarded => format!("guarded:{project}:"),
        }
    }
}

/// How many memories the clean-up set aside, if any still is, unless this has said so before.
pub(crate) fn take_set_aside(home: &Home) -> Result<Option<usize>, Error> {
    let ids = take_ids(&home.state, SET_ASIDE_NOTE)?;
    let mut stored = ids.iter().filter_map(|id| home.engine.get(id).ok());
    Ok(stored.any(|memory| memory.trust == Trust::Doubtful).then_some(ids.len()))
}

pub(super) fn note_scan(state: &State, at: Timestamp, cause: Option<String>) -> Result<(), Error> {
    state.set_note(SCAN_NOTE, &(at, cause))
}

/// When the last scan was, and its first failure.
pub(crate) fn last_scan(state: &State) -> Result<Option<(Timestamp, Option<String>)>, Error> {
    state.note(SCAN_NOTE)
}

fn take_ids(state: &State, key: &str) -> Result<Vec<MemoryId>, Error> {
    let Some(ids) = state.note(key)? else { return Ok(Vec::new()) };
    state.remove_note(key).map(|()| ids)
}
