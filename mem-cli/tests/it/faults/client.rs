//! What a client sends to mem: each hook event, a whole session, and a call of an MCP tool.

use serde_json::{Value, json};

use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Output, run};

/// Each event that mem is installed for, in the order of a session in which the person says
/// `prompt` and the model runs `command`.
pub(super) fn events(prompt: &str, command: &str) -> [(&'static str, Value); 9] {
    [
        ("SessionStart", json!({ "source": "startup" })),
        ("UserPromptSubmit", json!({ "prompt": prompt })),
        ("SubagentStart", json!({ "agent_id": "helper" })),
        ("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": command } })),
        ("PostToolUse", json!({ "tool_name": "mcp__mem__remember", "tool_response": "Saved" })),
        ("SubagentStop", json!({ "agent_id": "helper" })),
        ("PreCompact", json!({})),
        ("Stop", json!({})),
        ("SessionEnd", json!({})),
    ]
}

/// A hook's answer, or null. It must have exited 0, with nothing but one object that changes no
/// input, grants nothing and stops no session.
#[track_caller]
pub(super) fn harmless(event: &str, output: &Output) -> Value {
    assert_eq!((output.code, &*output.stderr), (Some(0), ""), "{event}: {output:?}");
    if output.stdout.is_empty() {
        return Value::Null;
    }
    let answer: Value = serde_json::from_str(&output.stdout).unwrap();
    for (key, value) in answer.as_object().unwrap() {
        assert!(["systemMessage", "hookSpecificOutput"].contains(&&**key), "{event}: {answer}");
        for (key, value) in value.as_object().into_iter().flatten() {
            let is_harmless = match &**key {
                "hookEventName" => value == event,
                "permissionDecision" => {
                    event == "PreToolUse" && (value == "deny" || value == "ask")
                }
                key => ["additionalContext", "permissionDecisionReason"].contains(&key),
            };
            assert!(is_harmless, "{event}: {answer}");
        }
    }
    answer
}

impl Folder<'_> {
    /// The answers to all of [`events`].
    #[track_caller]
    pub(super) fn hooks(&self, session: &str, prompt: &str, command: &str) -> Vec<Value> {
        let answer = |(name, fields)| {
            let event = self.event(name, session, fields).to_string();
            harmless(name, &run(self.command(&["hook"]), event.as_bytes()))
        };
        events(prompt, command).into_iter().map(answer).collect()
    }

    /// A session in which the person says `prompt` and a file is edited. The worker may still be running.
    #[track_caller]
    pub(super) fn session(&self, name: &str, prompt: &str) -> Vec<Value> {
        Transcript::new(self, name, 1).typed(prompt).edit("cart.js").reply("Done.");
        self.hooks(name, prompt, "ls")
    }

    /// What `mem mcp` answers Claude Code for a call that must succeed.
    #[track_caller]
    pub(crate) fn tool(&self, name: &str, arguments: Value) -> String {
        let output = run(self.command(&["mcp"]), tool_call(name, arguments).as_bytes());
        tool_answer(&output.stdout).unwrap_or_else(|| panic!("{name}: {output:?}"))
    }
}

/// The handshake and one call, as the server's input.
pub(super) fn tool_call(name: &str, arguments: Value) -> String {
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
pub(super) fn tool_answer(stdout: &str) -> Option<String> {
    let mut messages = stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let result = messages.find(|message| message["id"] == 2)?["result"].take();
    result["content"][0]["text"].as_str().filter(|_| result["isError"] != true).map(str::to_owned)
}
