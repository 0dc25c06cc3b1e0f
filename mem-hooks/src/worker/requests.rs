//! The requests to remember or forget whose outcome the person has yet to hear.
//!
//! The prompt hook opens one before it saves, and it stays until a notice of it goes to the client.
//! Whoever acts on it meanwhile, the worker or the model, adds the memories that came of it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use jiff::Timestamp;
use mem_core::{Context, Memory, MemoryId, ProjectId, Remembered};
use mem_store::{Error, Home, State};
use serde::{Deserialize, Serialize};

use super::outbox;
use crate::clients;

const NOTE: &str = "request:";
const REFUSAL_NOTE: &str = "refused:";

/// What was asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Wish {
    /// To save the words of the prompt, which mem does itself.
    Stated,
    /// To save what the prompt points at, which the model does.
    Save,
    Forget,
}

/// It holds none of the person's words.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct OpenRequest {
    /// Its note in the state. The hook and the worker derive the same one.
    pub(crate) key: String,
    pub(crate) wish: Wish,
    pub(crate) at: Timestamp,
    pub(crate) session: String,
    /// Where the worker will find it again.
    pub(crate) transcript: Option<PathBuf>,
    project: Option<ProjectId>,
    outcome: Vec<MemoryId>,
}

impl OpenRequest {
    /// The request that `words` make in `cx`, with what is known of it already.
    pub(crate) fn of(state: &State, cx: &Context, wish: Wish, words: &str) -> Result<Self, Error> {
        let session = cx.session.clone().unwrap_or_default();
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((&session, words));
        let key = format!("{NOTE}{wish:?}:{hash:016x}");
        Ok(state.note(&key)?.unwrap_or_else(|| Self {
            key,
            wish,
            at: cx.now,
            session,
            transcript: None,
            project: cx.project.as_ref().map(|project| project.id.clone()),
            outcome: Vec::new(),
        }))
    }

    /// Those of the project in `cx`, newest first.
    pub(crate) fn all(state: &State, cx: &Context) -> Result<Vec<Self>, Error> {
        let mut all = Vec::from_iter(state.notes::<Self>(NOTE)?.into_iter().map(|(_, open)| open));
        all.retain(|open| open.project.as_ref() == cx.project.as_ref().map(|project| &project.id));
        all.sort_by_key(|open| std::cmp::Reverse(open.at));
        Ok(all)
    }

    /// The latest in the session of `cx` that has this `wish`, and of which nothing has come.
    pub(crate) fn unserved(state: &State, cx: &Context, wish: Wish) -> Result<Option<Self>, Error> {
        let is_own = |open: &Self| open.wish == wish && Some(&open.session) == cx.session.as_ref();
        Ok(Self::all(state, cx)?.into_iter().find(|open| is_own(open) && !open.has_outcome()))
    }

    pub(crate) fn keep(&self, state: &State) -> Result<(), Error> {
        state.set_note(&self.key, self)
    }

    pub(crate) fn add(&mut self, state: &State, id: &MemoryId) -> Result<(), Error> {
        self.outcome.extend((!self.outcome.contains(id)).then(|| id.clone()));
        self.keep(state)
    }

    /// Notes what the worker saved of it. A repeat is news only if the hook did not get to say so.
    pub(super) fn add_late(&mut self, state: &State, saved: &Remembered) -> Result<(), Error> {
        let is_news = !saved.repeated || state.note::<Self>(&self.key)?.is_some();
        if is_news { self.add(state, &saved.memory.id) } else { Ok(()) }
    }

    /// Notes that the engine refuses it, and opens it unless that is known. A transcript may be read many times.
    pub(crate) fn refuse(&self, state: &State) -> Result<(), Error> {
        let mark = format!("{REFUSAL_NOTE}{}", self.key);
        if state.note::<bool>(&mark)?.is_none() {
            self.keep(state)?;
            state.set_note(&mark, &true)?;
        }
        Ok(())
    }

    pub(crate) fn has_outcome(&self) -> bool {
        !self.outcome.is_empty()
    }

    /// The memories that came of it and still exist. A hook may have died before it could add its own.
    pub(crate) fn memories(&self, home: &Home) -> Result<Vec<Memory>, Error> {
        let mut memories = home.engine.from_session(&self.session)?;
        memories.retain(|memory| {
            let is_of_prompt = memory.created_at.as_millisecond() == self.at.as_millisecond();
            self.wish == Wish::Stated && is_of_prompt && !self.outcome.contains(&memory.id)
        });
        memories.extend(self.outcome.iter().filter_map(|id| home.engine.get(id).ok()));
        Ok(memories)
    }

    /// Whether the worker has yet to try it.
    pub(crate) fn awaits_worker(&self, state: &State) -> Result<bool, Error> {
        let is_written = self.transcript.as_deref().is_some_and(clients::exists);
        Ok(is_written && outbox::last_scan(state)?.is_none_or(|(at, _)| at < self.at))
    }
}
