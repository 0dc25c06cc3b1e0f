//! mem's entry in a client's list of MCP servers, and Claude Code's permission to call it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Descriptor;
use super::document::{Document, END};
use super::{Error, Scope, is_mem, program_name};

pub(super) const NAME: &str = "mem";
/// The rules that cover all of the server's tools. The first is the one that mem writes.
const RULES: [&str; 2] = ["mcp__mem", "mcp__mem__*"];

/// How a client starts mem's MCP server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct Server {
    /// The program.
    pub command: PathBuf,
    /// Its arguments.
    #[serde(default)]
    pub args: Vec<String>,
}

impl Server {
    /// `None` if `entry` starts some other program.
    pub(super) fn ours(entry: &Value) -> Option<Self> {
        let server = Self::deserialize(entry).ok()?;
        let command = server.command.to_str()?;
        let ours = program_name(command) == "mem-mcp"
            || (is_mem(command) && server.args.iter().any(|arg| arg == "mcp"));
        ours.then_some(server)
    }

    /// Whether `words` is this command followed by its arguments.
    pub(super) fn is(&self, words: &Value) -> bool {
        let words = words.as_array().and_then(|words| words.split_first());
        words.is_some_and(|(command, args)| {
            command.as_str() == self.command.to_str() && *args == self.args[..]
        })
    }
}

/// Where the entry is in the client's per-user file.
pub(super) fn keys(client: &Descriptor, scope: &Scope) -> Vec<String> {
    let mut keys = match scope {
        Scope::User => Vec::new(),
        Scope::Project(root) => vec!["projects".into(), project_key(root)],
    };
    keys.extend([client.servers_key.into(), NAME.into()]);
    keys
}

/// Claude Code spells a project's root with forward slashes on every system, and none at the end.
pub(super) fn project_key(root: &Path) -> String {
    root.components().as_path().to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub(super) fn add(
    file: &mut Document,
    keys: &[String],
    client: &Descriptor,
    command: &str,
) -> Result<(), Error> {
    let Some(entry) = file.get(keys) else {
        let entry = if client.typed {
            json!({"type": "stdio", "command": command, "args": ["mcp"]})
        } else {
            json!({"command": command, "args": ["mcp"]})
        };
        file.edits.push("add the MCP server".into());
        return file.set(keys, entry);
    };
    let server = Server::ours(entry).ok_or_else(|| Error::NameTaken(file.path.clone()))?;
    if server.command.as_os_str() != command {
        // Whatever else the person put in the entry, such as its environment, stays.
        file.set(&[keys, &["command".into()]].concat(), json!(command))?;
        if !is_mem(&server.command.to_string_lossy()) {
            file.set(&[keys, &["args".into()]].concat(), json!(["mcp"]))?;
        }
        file.edits.push("update the MCP server".into());
    }
    Ok(())
}

pub(super) fn remove(file: &mut Document, keys: &[String]) -> Result<(), Error> {
    if file.get(keys).and_then(Server::ours).is_some() {
        file.remove(keys)?;
        file.edits.push("remove the MCP server".into());
    }
    Ok(())
}

/// Whether the permission list `verdict` (`allow`, `ask` or `deny`) covers the server.
pub(super) fn is_listed(settings: &Document, verdict: &str) -> bool {
    settings
        .list(&["permissions", verdict])
        .iter()
        .any(|rule| RULES.iter().any(|ours| rule == ours))
}

pub(super) fn allow(settings: &mut Document) -> Result<(), Error> {
    if !is_listed(settings, "allow") {
        settings.set(&["permissions", "allow", END], json!(RULES[0]))?;
        settings.edits.push(format!("add the permission {}", RULES[0]));
    }
    Ok(())
}

pub(super) fn disallow(settings: &mut Document) -> Result<(), Error> {
    while let Some(index) =
        settings.list(&["permissions", "allow"]).iter().position(|rule| rule == RULES[0])
    {
        settings.remove(&["permissions", "allow", &index.to_string()])?;
        settings.edits.push(format!("remove the permission {}", RULES[0]));
    }
    Ok(())
}
