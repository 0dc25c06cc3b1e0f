//! What Claude Code tells a hook through its environment.

use std::ffi::OsString;
use std::path::PathBuf;

use mem_store::Environment;

use crate::install::Places;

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
        Self { environment, places, binary, start: folder("CLAUDE_PROJECT_DIR"), headless }
    }

    /// Whether Claude Code has a transcript of this session on disk.
    pub fn has_transcript(&self, session: &str) -> bool {
        let transcripts = crate::transcript::find(&self.places.claude_dir());
        transcripts.iter().any(|path| path.file_stem().is_some_and(|stem| stem == session))
    }
}
