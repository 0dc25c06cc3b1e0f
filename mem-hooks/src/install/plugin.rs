//! The plugin beside `mem install`. A client would run both, so the plugin stands aside.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::presence::on_path;
use super::{Client, Places, Server, inspect};
use crate::host::Host;
use crate::settings::SettingsFile;
use crate::settings::server::{NAME, is_gone};

/// Whether the client's own settings run mem's hook at `event` in the project at `root`.
pub(crate) fn has_own_hooks(client: Client, places: &Places, root: &Path, event: &str) -> bool {
    let client = client.descriptor();
    let Some((settings, plugin)) = client.hook_settings.zip(client.plugin) else { return false };
    let layers = settings.layers(places, root);
    let paths = layers.unmanaged.into_iter().chain(layers.managed);
    let files = paths.filter_map(|path| SettingsFile::read(path, settings.syntax()).ok());
    files
        .flat_map(|file| (plugin.runs_beside)(places, &file, event))
        .any(|program| !is_gone(&program))
}

/// Whether they start mem's server there.
pub fn has_own_server(client: Client, places: &Places, root: &Path) -> bool {
    inspect(client, places, root).server.is_some_and(|server| !is_gone(&server.command))
}

/// Notes where this program is, for the plugin, which looks here before its `PATH`.
pub fn record_program(host: &Host) -> io::Result<()> {
    let (path, line) = (record(host), [host.binary.as_os_str().as_encoded_bytes(), b"\n"].concat());
    match fs::read(&path) {
        Ok(recorded) if recorded == line => return Ok(()),
        Ok(_) => fs::remove_file(&path)?,
        Err(_) => {}
    }
    mem_store::platform::append_private(&path)?.write_all(&line)
}

/// The server that `plugin/launch.sh` would start from this environment.
pub fn plugin_server(host: &Host) -> Option<Server> {
    let recorded = || Some(PathBuf::from(fs::read_to_string(record(host)).ok()?.lines().next()?));
    let command = recorded().filter(|program| program.is_file()).or_else(|| on_path(host, NAME))?;
    Some(Server { command, args: vec!["mcp".into()] })
}

fn record(host: &Host) -> PathBuf {
    host.environment.home.join("program")
}
