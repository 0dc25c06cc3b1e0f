//! Which session of each client last ran a hook. The MCP server is told neither that nor whether any does.

use jiff::{SignedDuration, Timestamp};
use mem_core::ProjectId;

use super::State;
use crate::Error;

const NOTE: &str = "at-work:";
const SWITCHED: &str = "switched:";
const KEEP: SignedDuration = SignedDuration::from_hours(48);
/// A note is renewed no more often than this, so that few hooks write.
const RENEWAL: SignedDuration = SignedDuration::from_secs(30);
/// Covers that, and a client that starts its server only after the first prompt's hook.
const SLACK: SignedDuration = SignedDuration::from_mins(1);

#[doc(hidden)]
impl State {
    /// Notes that a `session` of `client` runs a hook in `project`.
    pub fn mark_heard(
        &self,
        client: &str,
        project: &ProjectId,
        session: &str,
        now: Timestamp,
    ) -> Result<(), Error> {
        let key = key(NOTE, client, project);
        let last = self.note::<(String, Timestamp)>(&key)?;
        let is_noted =
            last.is_some_and(|(id, at)| id == session && now.duration_since(at) < RENEWAL);
        if is_noted { Ok(()) } else { self.set_note(&key, &(session, now)) }
    }

    /// The last session to do so, unless that was well before `start`.
    pub fn heard_since(
        &self,
        client: &str,
        project: &ProjectId,
        start: Timestamp,
    ) -> Result<Option<String>, Error> {
        let last = self.note::<(String, Timestamp)>(&key(NOTE, client, project))?;
        Ok(last.filter(|&(_, at)| start.duration_since(at) < SLACK).map(|(session, _)| session))
    }

    /// Notes that a window of `client` in `project` now shows another conversation, or less of the same one.
    pub fn mark_switched(
        &self,
        client: &str,
        project: &ProjectId,
        now: Timestamp,
    ) -> Result<(), Error> {
        self.set_note(&key(SWITCHED, client, project), &now)
    }

    /// Whether that may have happened since `start`, as it may have if the note would be gone by `now`.
    pub fn may_have_switched(
        &self,
        client: &str,
        project: &ProjectId,
        start: Timestamp,
        now: Timestamp,
    ) -> Result<bool, Error> {
        let last = self.note::<Timestamp>(&key(SWITCHED, client, project))?;
        Ok(last >= Some(start) || now.duration_since(start) > KEEP)
    }

    /// Drops the old notes, as a project may never be seen again. A session's next hook makes a new one.
    pub(crate) fn prune_heard(&self, now: Timestamp) -> Result<(), Error> {
        let heard = self.notes::<(String, Timestamp)>(NOTE)?.into_iter();
        let heard = heard.map(|(rest, (_, at))| (NOTE, rest, at));
        let switched = self.notes::<Timestamp>(SWITCHED)?.into_iter();
        let notes = heard.chain(switched.map(|(rest, at)| (SWITCHED, rest, at)));
        let mut old = notes.filter(|&(.., at)| now.duration_since(at) > KEEP);
        old.try_for_each(|(prefix, rest, _)| self.remove_note(&format!("{prefix}{rest}")))
    }
}

fn key(prefix: &str, client: &str, project: &ProjectId) -> String {
    format!("{prefix}{client}:{project}")
}
