//! What a client sends to mem: each hook event, and a whole session.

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
}
