//! The plugin's launcher, alone and beside `mem install`.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Folder, MEM, Sandbox, run, write};

pub(crate) const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// What the plugin's hook for `event` answers, or null.
fn hook(sandbox: &Sandbox, folder: &Folder<'_>, event: &str, fields: Value) -> Value {
    let root = Path::new(REPOSITORY).join("plugin");
    let table: Value =
        std::fs::read_to_string(root.join("hooks/hooks.json")).unwrap().parse().unwrap();
    let mut command = Command::new("/bin/sh");
    command.args(["-c", table["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap()]);
    command.env_clear().envs(sandbox.env.iter().cloned()).env("CLAUDE_PLUGIN_ROOT", root);
    let output = run(command, folder.event(event, "one", fields).to_string().as_bytes());
    assert_eq!((output.code, &*output.stderr), (Some(0), ""));
    if output.stdout.is_empty() { Value::Null } else { output.stdout.parse().unwrap() }
}

fn call(tool: &str) -> Value {
    json!({"tool_name": tool, "tool_input": {"command": "echo mcp__plugin_mem_mem__recall"}})
}

#[test]
fn a_session_start_names_the_next_step_and_the_other_hooks_are_silent() {
    let mut sandbox = Sandbox::new();
    let told = |sandbox: &Sandbox| {
        hook(sandbox, &sandbox.project("shop"), "SessionStart", json!({}))["systemMessage"]
            .to_string()
    };
    assert!(told(&sandbox).contains("cargo install"));
    let prompt = json!({"prompt": r#""hook_event_name":"SessionStart""#});
    for (event, fields) in
        [("UserPromptSubmit", prompt), ("PreToolUse", call("Bash")), ("Stop", json!({}))]
    {
        assert_eq!(hook(&sandbox, &sandbox.project("shop"), event, fields), Value::Null);
    }
    sandbox.env.push(("PATH", format!("{}:/usr/bin:/bin", MEM.trim_end_matches("mem")).into()));
    assert!(told(&sandbox).contains("`mem init` fetches it"));
}

#[test]
fn it_allows_its_own_tools_and_no_other() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.ok(&["init", "--no-model"]);
    let verdict = |event, tool| {
        hook(&sandbox, &shop, event, call(tool))["hookSpecificOutput"]["permissionDecision"].take()
    };
    assert_eq!(verdict("PreToolUse", "mcp__plugin_mem_mem__recall"), "allow");
    assert_eq!(verdict("PostToolUse", "mcp__plugin_mem_mem__recall"), Value::Null);
    for other in
        ["Bash", "mcp__mem__recall", "mcp__plugin_mem_mem__x__run", "mcp__plugin_mem_memo__run"]
    {
        assert_eq!(verdict("PreToolUse", other), Value::Null, "{other}");
    }
}

#[test]
fn it_stands_aside_while_mem_is_installed() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&sandbox.home.join(".claude/settings.json"), r#"{"enabledPlugins": {"mem@mem": true}}"#);
    assert!(shop.run(&["status"]).stdout.contains("the plugin cannot find the program"));
    shop.ok(&["init", "--no-model"]);
    assert!(shop.ok(&["status"]).contains("through the plugin"));

    let works = || {
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client});
        let server = shop.command(&["mcp", "--plugin", "claude-code"]);
        let greeting: Value = run(server, format!("{hello}\n").as_bytes()).stdout.parse().unwrap();
        let answer = hook(&sandbox, &shop, "UserPromptSubmit", json!({"prompt": "/mem:search"}));
        [&answer, &greeting["result"]["capabilities"]["tools"]].map(|it| !it.is_null())
    };
    assert_eq!(works(), [true; 2]);
    for scope in ["user", "project"] {
        shop.ok(&["install", "--no-model", "--scope", scope]);
        assert_eq!(works(), [false; 2], "{scope}");
        shop.ok(&["status"]);
        assert!(shop.ok(&["uninstall"]).contains("claude plugin uninstall mem@mem"));
        assert_eq!(works(), [true; 2], "{scope}");
    }
}

#[test]
fn without_the_program_cursor_still_gets_json() {
    let sandbox = Sandbox::new();
    let fields = json!({"cursor_version": "3.1.0"});
    assert_eq!(hook(&sandbox, &sandbox.project("shop"), "PreToolUse", fields), json!({}));
}

#[test]
fn codexs_server_is_the_recorded_program_before_the_one_on_path() {
    let sandbox = Sandbox::new();
    sandbox.project("shop").ok(&["init", "--no-model"]);
    let other = sandbox.project("bin").path;
    std::os::unix::fs::symlink("/bin/echo", other.join("mem")).unwrap();
    let entry = std::fs::read_to_string(Path::new(REPOSITORY).join("plugin/codex/mcp.json"));
    let entry: Value = entry.unwrap().parse().unwrap();
    let printed = || {
        let mut server = Command::new("/bin/sh");
        server.args(["-c", entry["mcpServers"]["mem"]["args"][1].as_str().unwrap()]);
        server.env_clear().envs(sandbox.env.iter().cloned()).env("PATH", &other);
        server.current_dir(&other);
        let output = run(server, b"");
        assert_eq!(output.code, Some(0));
        output.stdout
    };
    assert_eq!(printed(), "");
    write(&sandbox.data("program"), "/gone/mem\n");
    assert_eq!(printed(), "mcp\n");
}
