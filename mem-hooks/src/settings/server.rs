//! Recognising mem in a client's settings, which have no room for a mark of ownership. The
//! program's name is the mark.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

/// The name under which clients list mem's MCP server.
pub(crate) const NAME: &str = "mem";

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
    pub(crate) fn ours(entry: &Value) -> Option<Self> {
        // Some clients have the program and its arguments in one list.
        let server = match entry["command"].as_array().and_then(|words| words.split_first()) {
            Some((command, args)) => Self::deserialize(json!({"command": command, "args": args})),
            None => Self::deserialize(entry),
        };
        let server = server.ok()?;
        let command = server.command.to_str()?;
        let ours = program_name(command) == "mem-mcp"
            || (is_mem(command) && server.args.iter().any(|arg| arg == "mcp"));
        ours.then_some(server)
    }

    /// Whether `words` is this command followed by its arguments.
    pub(crate) fn is(&self, words: &Value) -> bool {
        let words = words.as_array().and_then(|words| words.split_first());
        words.is_some_and(|(command, args)| {
            command.as_str() == self.command.to_str() && *args == self.args[..]
        })
    }
}

pub(crate) fn is_mem(command: &str) -> bool {
    program_name(command) == "mem"
}

/// A bare name depends on the client's `PATH`, which cannot be seen from here.
pub(crate) fn is_gone(program: &Path) -> bool {
    program.is_absolute() && !program.is_file()
}

fn program_name(command: &str) -> &str {
    let file = command.rsplit(['/', '\\']).next().unwrap_or(command);
    file.strip_suffix(".exe").unwrap_or(file)
}
