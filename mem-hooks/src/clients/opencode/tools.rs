//! OpenCode's tools, and the fields of their input that mem reads.

use serde_json::Value;

use crate::clients::patch;
use crate::event::ToolUse;

pub(super) fn tool_use(name: &str, input: &Value) -> ToolUse {
    let text = |field: &str| input[field].as_str().map(str::to_owned);
    let known = || {
        Some(match name {
            "bash" => ToolUse::Run { command: command_line(input)? },
            "read" => ToolUse::Read { path: text("filePath")? },
            "edit" => ToolUse::Edit {
                path: text("filePath")?,
                before: text("oldString")?,
                after: text("newString")?,
            },
            "write" => ToolUse::Write { path: text("filePath")?, content: text("content")? },
            "apply_patch" => ToolUse::Patch(patch::edits(input["patchText"].as_str()?)),
            "mem_remember" | "mem_forget" => ToolUse::ChangeMemory { quote: text("quote") },
            _ => return None,
        })
    };
    known().unwrap_or(ToolUse::Other)
}

/// OpenCode has the model name a folder in place of a `cd`, and the guard must know of either.
fn command_line(input: &Value) -> Option<String> {
    let command = input["command"].as_str()?;
    let folder = input["workdir"].as_str().filter(|folder| !folder.is_empty());
    Some(match folder.and_then(|folder| shlex::try_quote(folder).ok()) {
        Some(folder) => format!("cd {folder} && {command}"),
        None => command.to_owned(),
    })
}
