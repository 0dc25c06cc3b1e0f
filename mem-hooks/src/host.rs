//! What Claude Code tells a hook through its environment.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use mem_store::{Environment, Secret};

use crate::install::Places;

/// The variable that holds the key of `summary.endpoint`.
pub(crate) const SUMMARY_KEY: &str = "MEM_SUMMARY_KEY";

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
    /// The folder in which the session started: `CLAUDE_PROJECT_DIR`.
    pub start: Option<PathBuf>,
    /// Whether a script drives the session, and not a person.
    pub headless: bool,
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
        let folder = |name| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let mut places = Places::new(
            environment.user_home.clone(),
            folder("CLAUDE_CONFIG_DIR"),
            environment.app_config.clone(),
        );
        places.codex_home = folder("CODEX_HOME");
        let headless = match variable("CLAUDE_CODE_SESSION_ATTENDED") {
            Some(attended) => attended == "0",
            None => variable("CLAUDE_CODE_ENTRYPOINT")
                .is_some_and(|entry| entry.to_string_lossy().starts_with("sdk")),
        };
        let key = variable(SUMMARY_KEY).map(|key| key.to_string_lossy().trim().to_owned());
        Self {
            environment,
            places,
            binary,
            start: folder("CLAUDE_PROJECT_DIR"),
            headless,
            search_path: variable("PATH").unwrap_or_default(),
            summary_key: key.filter(|key| !key.is_empty()).map(Secret),
        }
    }

    /// The transcripts that Claude Code has on disk, by their sessions' ids.
    pub fn transcripts(&self) -> HashMap<String, PathBuf> {
        let paths = crate::transcript::find(&self.places.claude_dir()).into_iter();
        paths.filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), path))).collect()
    }
}
