//! Wiring mem into a client's settings files, taking it out again, and checking it.
//!
//! [`install`] and [`uninstall`] only read. They return a [`Plan`], which can be shown before it is applied.

mod client;
mod document;
mod error;
mod hooks;
mod inspect;
mod json_text;
mod layers;
mod places;
mod plan;
mod server;
mod toml_text;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::client::Client;
use self::document::{Document, Syntax};
pub use self::error::Error;
pub use self::inspect::{Problem, Wiring, inspect};
pub use self::places::Places;
pub use self::plan::{Change, Plan};
pub use self::server::Server;

/// Where mem is to work.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// In every project.
    User,
    /// In the project with this root, through settings that are not committed.
    ///
    /// The root is the real path of the main checkout, under which Claude Code files every linked worktree too.
    Project(PathBuf),
}

/// Plans to register `binary` as the client's MCP server and, for Claude Code, as its hooks.
///
/// Entries that are already right are left alone, and those that name another copy of mem are updated in place.
pub fn install(
    client: Client,
    scope: &Scope,
    places: &Places,
    binary: &Path,
) -> Result<Plan, Error> {
    let command = binary.to_str().filter(|command| binary.is_absolute() && is_mem(command));
    let command = command.ok_or_else(|| Error::Binary(binary.into()))?;
    let mut files = Files::read(client, scope, places)?;
    server::add(&mut files.servers, &files.server_keys, client.descriptor(), command)?;
    if let Some(settings) = &mut files.settings {
        hooks::add(settings, command)?;
        server::allow(settings)?;
    }
    Ok(files.plan(client, places))
}

/// Plans to set keys of `[summary]` in mem's own settings at `file`. A null removes its key.
#[doc(hidden)]
pub fn set_review(file: PathBuf, places: &Places, keys: &[(&str, Value)]) -> Result<Plan, Error> {
    let mut settings = Document::read(file, Syntax::Toml)?;
    for (key, value) in keys {
        let path = ["summary", key];
        if settings.get(&path).unwrap_or(&Value::Null) == value {
            continue;
        }
        if value.is_null() {
            settings.remove(&path)?;
            settings.edits.push(format!("remove summary.{key}"));
        } else {
            settings.set(&path, value.clone())?;
            settings.edits.push(format!("set summary.{key} to {value}"));
        }
    }
    Ok(Plan::new(Client::ClaudeCode, places, [settings].into_iter()))
}

/// Plans to take out what [`install`] put in, along with any list, table or file that this leaves empty.
pub fn uninstall(client: Client, scope: &Scope, places: &Places) -> Result<Plan, Error> {
    let mut files = Files::read(client, scope, places)?;
    server::remove(&mut files.servers, &files.server_keys)?;
    if let Some(settings) = &mut files.settings {
        hooks::remove(settings)?;
        // A server that is still there under our name is someone else's, and so is its permission.
        if files.servers.get(&files.server_keys).is_none() {
            server::disallow(settings)?;
        }
    }
    Ok(files.plan(client, places))
}

/// The files that one scope of one client uses.
struct Files {
    servers: Document,
    server_keys: Vec<String>,
    /// Hooks and permissions, which only Claude Code gets.
    settings: Option<Document>,
}

impl Files {
    fn read(client: Client, scope: &Scope, places: &Places) -> Result<Self, Error> {
        let descriptor = client.descriptor();
        let settings = match (client, scope) {
            (Client::ClaudeCode, _) => {
                Some(Document::read(places.claude_settings(scope), Syntax::Json)?)
            }
            (_, Scope::User) => None,
            (_, Scope::Project(_)) => return Err(Error::NoProjectScope(client)),
        };
        let servers = Document::read((descriptor.user_file)(places), descriptor.syntax)?;
        Ok(Self { servers, server_keys: server::keys(descriptor, scope), settings })
    }

    fn plan(self, client: Client, places: &Places) -> Plan {
        Plan::new(client, places, self.settings.into_iter().chain([self.servers]))
    }
}

/// Whether `command` runs this program. Settings have no room for a mark of ownership, so its name is the mark.
fn is_mem(command: &str) -> bool {
    program_name(command) == "mem"
}

fn program_name(command: &str) -> &str {
    let file = command.rsplit(['/', '\\']).next().unwrap_or(command);
    file.strip_suffix(".exe").unwrap_or(file)
}
