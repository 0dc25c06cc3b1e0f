//! Putting mem into a client's settings files, taking it out again, and checking it.
//!
//! [`install`] and [`uninstall`] only read. They return a [`Plan`], which can be shown before it is applied.

mod commands;
mod error;
mod inspect;
mod plan;
mod plugin;
mod presence;
mod review;

use std::path::Path;
use std::str::FromStr;

pub(crate) use self::commands::is_persons_command;
pub use self::error::Error;
pub use self::inspect::{Wiring, inspect};
pub use self::plan::{Change, Plan};
pub(crate) use self::plugin::has_own_hooks;
#[doc(hidden)]
pub use self::plugin::{has_own_server, plugin_server, record_program};
#[doc(hidden)]
pub use self::presence::likely_clients;
#[doc(hidden)]
pub use self::review::{set_review, set_settings};
pub use crate::clients::{Client, Places};
use crate::settings::SettingsFile;
use crate::settings::server::is_mem;
pub use crate::settings::{Problem, Scope, Server};

/// Plans to register `binary` as the client's MCP server and, where mem handles them, as its hooks and commands.
///
/// Entries that are already right are left alone, and those that name another copy of mem are updated in place.
pub fn install(
    client: Client,
    scope: &Scope,
    places: &Places,
    binary: &Path,
) -> Result<Plan, Error> {
    let program = binary.to_str().filter(|program| binary.is_absolute() && is_mem(program));
    let program = program.ok_or_else(|| Error::Binary(binary.into()))?;
    let mut files = ScopeFiles::read(client, scope, places)?;
    files.add_server(program)?;
    if let Some(settings) = client.descriptor().hook_settings {
        settings.add(files.hooks(), program)?;
    }
    Ok(files.plan(scope, places, commands::added(client, scope, places)?))
}

/// Plans to take out what [`install`] put in, along with any list, table or file that this leaves empty.
pub fn uninstall(client: Client, scope: &Scope, places: &Places) -> Result<Plan, Error> {
    let mut files = ScopeFiles::read(client, scope, places)?;
    if files.servers.get(&files.server_keys).and_then(Server::ours).is_some() {
        files.servers.remove(&files.server_keys)?;
        files.servers.edits.push("remove the MCP server".into());
    }
    if let Some(settings) = client.descriptor().hook_settings {
        settings.remove_hooks(files.hooks())?;
        // A server that is still there under our name is someone else's, and so is its permission.
        if files.servers.get(&files.server_keys).is_none() {
            settings.remove_permission(files.hooks())?;
        }
    }
    Ok(files.plan(scope, places, commands::removed(client, scope, places)?))
}

impl FromStr for Client {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::EVERY.iter().copied().find(|client| client.descriptor().name == name);
        found.ok_or_else(|| Error::UnknownClient(name.into()))
    }
}

/// The files that mem writes for one scope of one client.
struct ScopeFiles {
    client: Client,
    /// `None` if the hooks stand beside the servers, or there are none.
    hooks: Option<SettingsFile>,
    servers: SettingsFile,
    server_keys: Vec<String>,
}

impl ScopeFiles {
    fn read(client: Client, scope: &Scope, places: &Places) -> Result<Self, Error> {
        let descriptor = client.descriptor();
        let server_keys = descriptor.server_keys(scope).ok_or(Error::NoProjectScope(client))?;
        let servers = SettingsFile::read((descriptor.user_file)(places), descriptor.syntax)?;
        let hooks = descriptor.hook_settings.map(|it| (it.file(places, scope), it.syntax()));
        let hooks = hooks.filter(|(path, _)| *path != servers.path);
        let hooks = hooks.map(|(path, syntax)| SettingsFile::read(path, syntax)).transpose()?;
        Ok(Self { client, hooks, servers, server_keys })
    }

    fn hooks(&mut self) -> &mut SettingsFile {
        self.hooks.as_mut().unwrap_or(&mut self.servers)
    }

    fn add_server(&mut self, program: &str) -> Result<(), Error> {
        let (file, keys) = (&mut self.servers, &self.server_keys[..]);
        let wanted = (self.client.descriptor().server_entry)(program);
        let Some(entry) = file.get(keys).cloned() else {
            file.edits.push("add the MCP server".into());
            return Ok(file.set(keys, wanted)?);
        };
        let server = Server::ours(&entry).ok_or_else(|| Error::NameTaken(file.path.clone()))?;
        // Whatever else the person put in the entry, such as its environment, stays.
        let is_stale = |key: &str| match key {
            "command" => server.command.as_os_str() != program,
            "args" => !is_mem(&server.command.to_string_lossy()),
            "type" => false,
            _ => entry.get(key).is_none(),
        };
        let fields = wanted.as_object().into_iter().flatten();
        let stale = Vec::from_iter(fields.filter(|(key, _)| is_stale(key)));
        for &(key, value) in &stale {
            file.set(&[keys, std::slice::from_ref(key)].concat(), value.clone())?;
        }
        let variables = wanted["env"].as_object().into_iter().flatten();
        let lacks =
            |name: &str| entry["env"].as_object().is_some_and(|env| !env.contains_key(name));
        let lacking = Vec::from_iter(variables.filter(|(name, _)| lacks(name)));
        for &(name, value) in &lacking {
            file.set(&[keys, &["env".into(), name.clone()]].concat(), value.clone())?;
        }
        let is_changed = !stale.is_empty() || !lacking.is_empty();
        file.edits.extend(is_changed.then(|| "update the MCP server".into()));
        Ok(())
    }

    fn plan(self, scope: &Scope, places: &Places, commands: Vec<SettingsFile>) -> Plan {
        let files = self.hooks.into_iter().chain([self.servers]).chain(commands);
        Plan::new(self.client, places, files).within(scope)
    }
}
