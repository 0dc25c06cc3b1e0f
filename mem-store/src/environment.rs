//! What mem takes from its surroundings. A program reads it once, and passes it in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::tz::TimeZone;

use crate::{Error, platform};

/// Leaves a hook's process time to exit within a second.
const HOOK_DEADLINE: Duration = Duration::from_millis(900);

/// The places and switches that mem works with.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Environment {
    /// The user's home folder, for which `~` stands in settings.
    pub user_home: PathBuf,
    /// mem's own folder: `MEM_HOME`.
    pub home: PathBuf,
    /// Where the prepared model is: `MEM_CACHE`.
    pub cache: PathBuf,
    /// Where applications keep their settings on this system.
    pub app_config: PathBuf,
    /// A mirror of the model hub: `HF_ENDPOINT`.
    pub hub: Option<String>,
    /// The token for the hub itself, which no mirror is sent: `HF_TOKEN`.
    pub hub_token: Option<Secret>,
    /// Whether this session is neither given memories nor captured: `MEM_OFF`.
    pub off: bool,
    /// The zone in which dates are shown.
    pub zone: TimeZone,
    /// How long a hook may work before it gives up: `MEM_HOOK_DEADLINE_MS`, for a slow machine or endpoint.
    pub hook_deadline: Duration,
    /// The bearer token for the embedding endpoint: `MEM_EMBEDDING_KEY`.
    pub embedding_key: Option<Secret>,
    /// The password for a `storage.url` that has none: `PGPASSWORD`.
    pub postgres_password: Option<Secret>,
    /// Whose name a sync commits and shares under, before that in git's settings: `GIT_AUTHOR_NAME`.
    pub git_author_name: Option<String>,
    /// The same for the address: `GIT_AUTHOR_EMAIL`.
    pub git_author_email: Option<String>,
    /// The user's login name, which serves where git has no name: `USER` or `USERNAME`.
    pub login: Option<String>,
}

/// A credential, which `Debug` does not show.
#[derive(Clone, serde::Deserialize)]
#[serde(transparent)]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Secret").finish_non_exhaustive()
    }
}

impl Environment {
    /// The defaults for a user with this home folder, in UTC.
    pub fn new(user_home: &Path) -> Self {
        Self {
            user_home: user_home.to_owned(),
            home: user_home.join(".mem"),
            cache: user_home.join(platform::CACHE.1).join("mem"),
            app_config: user_home.join(platform::APP_CONFIG.1),
            hub: None,
            hub_token: None,
            off: false,
            zone: TimeZone::UTC,
            hook_deadline: HOOK_DEADLINE,
            embedding_key: None,
            postgres_password: None,
            git_author_name: None,
            git_author_email: None,
            login: None,
        }
    }

    /// From environment variables, as `std::env::var_os` gives them. An empty one counts as unset.
    pub fn from_variables(
        variable: impl Fn(&str) -> Option<OsString>,
        zone: TimeZone,
    ) -> Result<Self, Error> {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let user_home = variable(platform::HOME_VARIABLE)
            .or_else(|| variable("MEM_HOME"))
            .ok_or(Error::NoHome)?;
        let defaults = Self::new(Path::new(&user_home));
        // A client's settings file passes `~` on unexpanded, and a hook's working folder moves.
        let folder = |name: &str| {
            let path = defaults.expand(Path::new(&variable(name)?));
            Some(std::path::absolute(&path).unwrap_or(path))
        };
        let text = |name: &str| variable(name).map(|value| value.to_string_lossy().into_owned());
        let cache = folder("MEM_CACHE").or_else(|| Some(folder(platform::CACHE.0?)?.join("mem")));
        let (home, app_config) = (folder("MEM_HOME"), platform::APP_CONFIG.0.and_then(folder));
        // A client that is told to pass on a variable may pass an unset one as empty.
        let secret = |name: &str| text(name).filter(|value| !value.is_empty());
        let deadline = text("MEM_HOOK_DEADLINE_MS").and_then(|value| value.parse().ok());
        let is_no = |value: &str| ["0", "false", "no"].contains(&&*value.to_ascii_lowercase());
        Ok(Self {
            user_home: defaults.user_home,
            home: home.unwrap_or(defaults.home),
            cache: cache.unwrap_or(defaults.cache),
            app_config: app_config.unwrap_or(defaults.app_config),
            hub: text("HF_ENDPOINT"),
            hub_token: text("HF_TOKEN").map(|token| Secret(token.trim().to_owned())),
            off: text("MEM_OFF").is_some_and(|value| !is_no(&value)),
            zone,
            hook_deadline: deadline.map_or(HOOK_DEADLINE, Duration::from_millis),
            embedding_key: secret("MEM_EMBEDDING_KEY").map(|key| Secret(key.trim().to_owned())),
            postgres_password: secret("PGPASSWORD").map(Secret),
            git_author_name: text("GIT_AUTHOR_NAME"),
            git_author_email: text("GIT_AUTHOR_EMAIL"),
            login: text("USER").or_else(|| text("USERNAME")),
        })
    }

    /// The settings file.
    pub fn config_file(&self) -> PathBuf {
        self.home.join("config.toml")
    }

    /// The folder of backups, of the database and of clients' settings.
    pub fn backups(&self) -> PathBuf {
        self.home.join("backups")
    }

    /// A path from the settings. A relative one starts at the home, beside the file that sets it.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        self.home.join(self.expand(path))
    }

    /// `path` with a leading `~` replaced by the user's home folder.
    pub(crate) fn expand(&self, path: &Path) -> PathBuf {
        path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| self.user_home.join(rest))
    }
}
