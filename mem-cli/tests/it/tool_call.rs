//! One call of an MCP tool, as Claude Code makes it.

use serde_json::{Value, json};

use crate::sandbox::{Folder, run};

impl Folder<'_> {
    /// What `mem mcp` answers Claude Code for a call that must succeed.
    #[track_caller]
    pub(crate) fn tool(&self, name: &str, arguments: Value) -> String {
        let output = run(self.command(&["mcp"]), tool_call(name, arguments).as_bytes());
        tool_answer(&output.stdout).unwrap_or_else(|| panic!("{name}: {output:?}"))
    }
}

/// The handshake and one call, as the server's input.
pub(crate) fn tool_call(name: &str, arguments: Value) -> String {
    let client = json!({ "name": "claude-code", "version": "2" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let call = json!({ "name": name, "arguments": arguments });
    [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call }),
    ]
    .map(|message| format!("{message}\n"))
    .concat()
}

/// The text of the answer to [`tool_call`], if the call succeeded.
pub(crate) fn tool_answer(stdout: &str) -> Option<String> {
    let mut messages = stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let result = messages.find(|message| message["id"] == 2)?["result"].take();
    result["content"][0]["text"].as_str().filter(|_| result["isError"] != true).map(str::to_owned)
}
