//! What a hook or a command learns from its environment.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use mem_store::{Environment, Secret};

use crate::chat::SUMMARY_KEY;
use crate::clients::{self, Client, Launch, Places};
use crate::event::Event;

/// mem's surroundings together with those of its clients.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Host {
    /// mem's own places and switches.
    pub environment: Environment,
    /// Where the clients keep their files.
    pub places: Places,
    /// The `mem` program.
    pub binary: PathBuf,
    /// The folder in which the session started, if the client names it in a variable.
    pub start: Option<PathBuf>,
    /// That session's id, likewise.
    #[doc(hidden)]
    pub session: Option<String>,
    /// Whether a script drives the session, and not a person.
    pub headless: bool,
    /// The client whose plugin has started this hook, if one has.
    #[doc(hidden)]
    pub plugin: Option<Client>,
    /// Where programs are found: `PATH`.
    pub(crate) search_path: OsString,
    pub(crate) summary_key: Option<Secret>,
}

impl Host {
    /// From environment variables, as `std::env::var_os` gives them.
    pub fn from_variables(
        environment: Environment,
        binary: PathBuf,
        variable: impl Fn(&str) -> Option<OsString>,
    ) -> Self {
        let Launch { places, start, session, headless } = Launch::read(&environment, &variable);
        let search_path = variable("PATH").unwrap_or_default();
        let key = variable(SUMMARY_KEY).map(|key| key.to_string_lossy().trim().to_owned());
        let summary_key = key.filter(|key| !key.is_empty()).map(Secret);
        Self {
            environment,
            places,
            binary,
            start,
            session,
            headless,
            plugin: None,
            search_path,
            summary_key,
        }
    }

    /// The same for an `event` of any client. The session that the variables tell of is the default
    /// client's, and another client only inherits them when it is started from that one's shell.
    pub(crate) fn at(&self, event: &Event) -> Self {
        if event.client == Client::DEFAULT.descriptor().name {
            return self.clone();
        }
        Self { start: event.start.clone(), session: None, headless: event.headless, ..self.clone() }
    }

    /// The command that resumes a session, before its id; `None` once its transcript is gone.
    #[doc(hidden)]
    pub fn resume_command(&self, session: &str) -> Option<&'static str> {
        clients::owner_of(self.transcripts().get(session)?).resume
    }

    /// The transcripts that the clients have on disk, by their sessions' ids.
    pub fn transcripts(&self) -> HashMap<String, PathBuf> {
        let paths = clients::transcripts(&self.places);
        paths
            .filter_map(|path| Some((clients::format_of(&path).session_id(&path)?, path)))
            .collect()
    }
}
