//! What Claude Code tells a hook through its environment.

use std::ffi::OsString;
use std::path::PathBuf;

use mem_store::Environment;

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
    pub(crate) summary_key: Secret,
}

/// Text that `Debug` does not show.
#[derive(Clone)]
pub(crate) struct Secret(pub(crate) Option<String>);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Secret").finish_non_exhaustive()
    }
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
            summary_key: Secret(key.filter(|key| !key.is_empty())),
        }
    }

    /// Whether Claude Code has a transcript of this session on disk.
    pub fn has_transcript(&self, session: &str) -> bool {
        let transcripts = crate::transcript::find(&self.places.claude_dir());
        transcripts.iter().any(|path| path.file_stem().is_some_and(|stem| stem == session))
    }
}
