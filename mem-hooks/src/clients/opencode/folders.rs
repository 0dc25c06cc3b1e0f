//! Where OpenCode keeps its files. It follows the XDG variables on every system.

use std::path::PathBuf;

use super::CLIENT;
use crate::clients::places::{Places, Variables, children, folder};
use crate::settings::{SettingsFile, server};

/// What the environment says of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folders {
    config_home: Option<PathBuf>,
    data_home: Option<PathBuf>,
    database: Option<PathBuf>,
}

impl Folders {
    pub(super) fn read(variables: &Variables<'_>) -> Self {
        Self {
            config_home: folder(variables, "XDG_CONFIG_HOME"),
            data_home: folder(variables, "XDG_DATA_HOME"),
            database: folder(variables, "OPENCODE_DB"),
        }
    }
}

pub(super) fn config(places: &Places) -> PathBuf {
    let base = places.opencode.config_home.clone();
    base.unwrap_or_else(|| places.home.join(".config")).join("opencode")
}

/// OpenCode merges two files. This is the one that has mem's server, or else one that exists.
pub(super) fn settings_file(places: &Places) -> PathBuf {
    let [commented, plain] = ["opencode.jsonc", "opencode.json"].map(|it| config(places).join(it));
    let has_server = |path: &PathBuf| {
        let file = SettingsFile::read(path.clone(), CLIENT.syntax);
        file.is_ok_and(|file| file.get(&[CLIENT.servers_key, server::NAME]).is_some())
    };
    if has_server(&commented) || (commented.exists() && !has_server(&plain)) {
        commented
    } else {
        plain
    }
}

/// A build from another channel than the usual one has a database of its own, such as `opencode-dev.db`.
pub(super) fn databases(places: &Places) -> Vec<PathBuf> {
    let Folders { data_home, database, .. } = &places.opencode;
    let base = data_home.clone().unwrap_or_else(|| places.home.join(".local").join("share"));
    let data = base.join("opencode");
    if let Some(named) = database {
        return Vec::from_iter(Some(data.join(named)).filter(|path| path.is_file()));
    }
    let mut files = children(&data);
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("opencode") && name.ends_with(".db")
    });
    files
}
