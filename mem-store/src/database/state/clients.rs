//! Which session of each client last ran a hook. The MCP server is told neither that nor whether any does.

use jiff::Timestamp;
use mem_core::ProjectId;
use serde::{Deserialize, Serialize};

use super::State;
use crate::Error;

/// A hook that a client ran.
#[derive(Debug, Serialize, Deserialize)]
pub struct Heard {
    /// In which session.
    pub session: String,
    /// When.
    pub at: Timestamp,
}

#[doc(hidden)]
impl State {
    /// Notes a hook that `client` ran in `project`.
    pub fn mark_heard(
        &self,
        client: &str,
        project: &ProjectId,
        heard: &Heard,
    ) -> Result<(), Error> {
        self.set_note(&key(client, project), heard)
    }

    /// The last one that was noted.
    pub fn last_heard(&self, client: &str, project: &ProjectId) -> Result<Option<Heard>, Error> {
        self.note(&key(client, project))
    }
}

fn key(client: &str, project: &ProjectId) -> String {
    format!("at-work:{client}:{project}")
}
