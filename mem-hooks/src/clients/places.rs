//! What the environment says of the clients: their folders, and the session around this process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mem_store::Environment;

/// Gives an environment variable by its name.
pub(crate) type Variables<'a> = dyn Fn(&str) -> Option<OsString> + 'a;

/// The folders that the caller found in its environment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Places {
    /// The user's home.
    pub home: PathBuf,
    /// `CLAUDE_CONFIG_DIR`.
    pub claude_config_dir: Option<PathBuf>,
    /// The system's per-user configuration folder, such as `~/Library/Application Support` or `%APPDATA%`.
    pub app_config: PathBuf,
    /// `CODEX_HOME`.
    pub codex_home: Option<PathBuf>,
    /// `GEMINI_CLI_HOME`.
    pub(super) gemini_home: Option<PathBuf>,
    /// `GEMINI_CLI_TRUST_WORKSPACE`.
    pub(super) gemini_trusts_all: bool,
    /// Where an administrator puts Claude Code's managed settings. mem only reads there.
    pub claude_managed_dir: PathBuf,
    pub(super) opencode: super::opencode::Folders,
}

impl Places {
    /// These folders, with the system's usual one for managed settings and no `CODEX_HOME`.
    pub fn new(home: PathBuf, claude_config_dir: Option<PathBuf>, app_config: PathBuf) -> Self {
        Self {
            home,
            claude_config_dir,
            app_config,
            codex_home: None,
            gemini_home: None,
            gemini_trusts_all: false,
            claude_managed_dir: super::claude_code::MANAGED_DIR.into(),
            opencode: Default::default(),
        }
    }

    /// The folders that the person named, which stay even when they are empty.
    pub(crate) fn named_folders(&self) -> Vec<PathBuf> {
        let named = [&self.claude_config_dir, &self.codex_home, &self.gemini_home];
        named.into_iter().flatten().chain([&self.home]).cloned().collect()
    }
}

/// The part of a `Host` that the clients' variables set.
pub(crate) struct Launch {
    pub(crate) places: Places,
    pub(crate) start: Option<PathBuf>,
    pub(crate) session: Option<String>,
    pub(crate) headless: bool,
}

impl Launch {
    pub(crate) fn read(environment: &Environment, variables: &Variables<'_>) -> Self {
        let places =
            Places::new(environment.user_home.clone(), None, environment.app_config.clone());
        let mut launch = Self { places, start: None, session: None, headless: false };
        super::descriptors().for_each(|client| (client.read_variables)(variables, &mut launch));
        launch
    }
}

/// The folder in the variable `name`, unless that is unset or empty.
pub(super) fn folder(variables: &Variables<'_>, name: &str) -> Option<PathBuf> {
    variables(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// What is in `folder`, in order of path.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}
