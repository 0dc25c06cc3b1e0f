//! Putting mem into a client's settings files, taking it out again, and checking it.
//!
//! [`install`] and [`uninstall`] only read. They return a [`Plan`], which can be shown before it is applied.

mod error;
mod inspect;
mod plan;
mod review;

use std::path::Path;
use std::str::FromStr;

use serde_json::json;

pub use self::error::Error;
pub use self::inspect::{Wiring, inspect};
pub use self::plan::{Change, Plan};
#[doc(hidden)]
pub use self::review::{set_review, set_settings};
pub use crate::clients::{Client, Places};
use crate::settings::server::is_mem;
pub use crate::settings::{Problem, Scope, Server};
use crate::settings::{SettingsFile, Syntax};

/// Plans to register `binary` as the client's MCP server and, where mem handles them, as its hooks.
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
    if let Some((settings, file)) = client.descriptor().hook_settings.zip(files.hooks.as_mut()) {
        settings.add(file, program)?;
    }
    Ok(files.plan(places))
}

/// Plans to take out what [`install`] put in, along with any list, table or file that this leaves empty.
pub fn uninstall(client: Client, scope: &Scope, places: &Places) -> Result<Plan, Error> {
    let mut files = ScopeFiles::read(client, scope, places)?;
    if files.servers.get(&files.server_keys).and_then(Server::ours).is_some() {
        files.servers.remove(&files.server_keys)?;
        files.servers.edits.push("remove the MCP server".into());
    }
    if let Some((settings, file)) = client.descriptor().hook_settings.zip(files.hooks.as_mut()) {
        settings.remove_hooks(file)?;
        // A server that is still there under our name is someone else's, and so is its permission.
        if files.servers.get(&files.server_keys).is_none() {
            settings.remove_permission(file)?;
        }
    }
    Ok(files.plan(places))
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
    hooks: Option<SettingsFile>,
    servers: SettingsFile,
    server_keys: Vec<String>,
}

impl ScopeFiles {
    fn read(client: Client, scope: &Scope, places: &Places) -> Result<Self, Error> {
        let descriptor = client.descriptor();
        let server_keys = descriptor.server_keys(scope).ok_or(Error::NoProjectScope(client))?;
        let hooks = descriptor.hook_settings.map(|settings| settings.file(places, scope));
        let hooks = hooks.map(|path| SettingsFile::read(path, Syntax::Json)).transpose()?;
        let servers = SettingsFile::read((descriptor.user_file)(places), descriptor.syntax)?;
        Ok(Self { client, hooks, servers, server_keys })
    }

    fn add_server(&mut self, program: &str) -> Result<(), Error> {
        let (file, keys) = (&mut self.servers, &self.server_keys[..]);
        let Some(entry) = file.get(keys) else {
            let entry = if self.client.descriptor().names_transport {
                json!({"type": "stdio", "command": program, "args": ["mcp"]})
            } else {
                json!({"command": program, "args": ["mcp"]})
            };
            file.edits.push("add the MCP server".into());
            return Ok(file.set(keys, entry)?);
        };
        let server = Server::ours(entry).ok_or_else(|| Error::NameTaken(file.path.clone()))?;
        if server.command.as_os_str() != program {
            // Whatever else the person put in the entry, such as its environment, stays.
            file.set(&[keys, &["command".into()]].concat(), json!(program))?;
            if !is_mem(&server.command.to_string_lossy()) {
                file.set(&[keys, &["args".into()]].concat(), json!(["mcp"]))?;
            }
            file.edits.push("update the MCP server".into());
        }
        Ok(())
    }

    fn plan(self, places: &Places) -> Plan {
        Plan::new(self.client, places, self.hooks.into_iter().chain([self.servers]))
    }
}
