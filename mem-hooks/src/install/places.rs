//! The folders in which clients keep their settings.

use std::path::PathBuf;

use mem_store::platform::CLAUDE_MANAGED_DIR;

use super::Scope;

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
    /// Where an administrator puts Claude Code's managed settings. mem only reads there.
    pub claude_managed_dir: PathBuf,
}

impl Places {
    /// These folders, with the system's usual one for managed settings and no `CODEX_HOME`.
    pub fn new(home: PathBuf, claude_config_dir: Option<PathBuf>, app_config: PathBuf) -> Self {
        Self {
            home,
            claude_config_dir,
            app_config,
            codex_home: None,
            claude_managed_dir: CLAUDE_MANAGED_DIR.into(),
        }
    }

    /// Claude Code's configuration folder, which also holds its transcripts.
    pub fn claude_dir(&self) -> PathBuf {
        self.claude_config_dir.clone().unwrap_or_else(|| self.home.join(".claude"))
    }

    pub(super) fn claude_settings(&self, scope: &Scope) -> PathBuf {
        match scope {
            Scope::User => self.claude_dir().join("settings.json"),
            Scope::Project(root) => root.join(".claude").join("settings.local.json"),
        }
    }
}
