//! mem's plugin in Claude Code, where its server and tools go by other names.

use serde_json::json;

use super::settings::check_plugin;
use super::wire::Payload;
use crate::clients::extras::{PLUGIN as NAME, Plugin};
use crate::clients::hook_table;
use crate::json;

pub(super) const SERVER: &str = "plugin:mem:mem";
/// The permission rule that covers its tools. Their names start with it.
pub(super) const RULE: &str = "mcp__plugin_mem_mem";

pub(super) const PLUGIN: Plugin = Plugin {
    switch: &["enabledPlugins", NAME],
    removal: "claude plugin uninstall mem@mem",
    check: check_plugin,
    runs_beside: |_, file, event| hook_table::programs_at(file, event),
    allow_own_tool,
};

/// The short name of one of the plugin's tools.
pub(super) fn own_tool(name: &str) -> Option<&str> {
    name.strip_prefix(RULE)?.strip_prefix("__").filter(|tool| !tool.contains('_'))
}

/// A plugin can carry no permission rule. The name is checked here too, as a client that borrows
/// the plugin may ignore a hook's matcher.
fn allow_own_tool(input: &[u8]) -> Option<String> {
    memchr::memmem::find(input, RULE.as_bytes())?;
    let Payload { hook_event_name: event, tool_name, .. } = json::from_slice(input).ok()?;
    own_tool(&tool_name?).filter(|_| event == "PreToolUse")?;
    let verdict = json!({"hookEventName": event, "permissionDecision": "allow"});
    Some(json!({ "hookSpecificOutput": verdict }).to_string())
}
