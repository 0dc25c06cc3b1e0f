//! The hook on payloads in Cursor's documented form. The client itself is not run.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox, run, write};

const RULE: &str = "Use pnpm, never npm";

/// `generation` tells a payload from an earlier one with the same `fields`.
fn payload(folder: &Folder<'_>, name: &str, generation: u32, mut fields: Value) -> String {
    let common = json!({
        "hook_event_name": name, "conversation_id": "chat", "generation_id": generation.to_string(),
        "cursor_version": "3.1.0", "workspace_roots": [folder.path], "cwd": "", "transcript_path": null,
    });
    fields.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    fields.to_string()
}

fn shell(command: &str) -> Value {
    json!({"tool_name": "Shell", "tool_input": {"command": command}})
}

/// Whatever the input, the hook must print JSON and exit 0.
#[track_caller]
fn answer(command: Command, input: &str) -> Value {
    let output = run(command, input.as_bytes());
    assert_eq!((output.code, &*output.stderr), (Some(0), ""));
    serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?} for {input}"))
}

/// The client runs the person's hooks in its own folder.
#[track_caller]
fn hook(sandbox: &Sandbox, input: &str) -> Value {
    answer(sandbox.project(".cursor").command(&["hook"]), input)
}

#[test]
fn a_request_is_saved_briefed_and_guarded_once_though_two_hooks_hear_each_event() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let once = |name, generation, fields| {
        let input = payload(&shop, name, generation, fields);
        let first = hook(&sandbox, &input);
        let twin = hook(&sandbox, &input);
        assert!(twin == json!({}) || twin == json!({"continue": true}), "{name}: {twin}");
        first
    };
    let saved = once("beforeSubmitPrompt", 1, json!({"prompt": format!("Remember: {RULE}")}));
    assert_eq!((shop.texts(&["list"]), &saved["continue"]), (vec![RULE.to_owned()], &json!(true)));
    assert!(
        once("sessionStart", 2, json!({}))["additional_context"].as_str().unwrap().contains(RULE)
    );

    // The client would let a call run that it was told to ask about.
    sandbox.configure("[guard]\nmode = 'ask'");
    let paused = once("preToolUse", 3, shell("npm install a"));
    assert!(
        paused["permission"] == "deny" && paused["agent_message"].as_str().unwrap().contains(RULE)
    );
    assert_eq!(once("preToolUse", 4, shell("npm install a"))["permission"], "deny");
    settle(&sandbox);
}

#[test]
fn notes_and_a_known_fix_come_after_the_call() {
    let sandbox = Sandbox::new();
    sandbox.configure("[history]\nenabled = true");
    let shop = sandbox.project("shop");
    let error = "Error: connect ECONNREFUSED 127.0.0.1:5432";
    Transcript::new(&shop, "old", 2)
        .typed("test")
        .failed("make", error)
        .ran("pg start")
        .ran("make");
    shop.ok(&["scan"]);
    shop.add(&["Totals are rounded half to even", "--file", "cart.py"]);
    let edit = json!({"tool_name": "Write", "tool_input": {"file_path": shop.path.join("cart.py"), "content": "a"}});
    assert_eq!(hook(&sandbox, &payload(&shop, "preToolUse", 1, edit.clone())), json!({}));
    let told = |name, fields| {
        hook(&sandbox, &payload(&shop, name, 1, fields))["additional_context"].to_string()
    };
    assert!(told("postToolUse", edit).contains("half to even"));

    let mut failed = shell("make");
    failed["tool_output"] = json!(json!({"exitCode": 2, "stdout": error}).to_string());
    assert!(told("postToolUse", failed).contains("pg start"));
    told("sessionStart", json!({}));
    let mut failed = shell("make");
    (failed["failure_type"], failed["error_message"]) = (json!("error"), json!(error));
    failed["tool_use_id"] = json!("again");
    assert!(told("postToolUseFailure", failed).contains("pg start"));
    settle(&sandbox);
}

#[test]
fn whatever_happens_the_answer_is_json_that_neither_blocks_nor_allows() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let call = payload(&shop, "preToolUse", 1, shell("ls"));
    let odd = [
        payload(&shop, "subagentStart", 1, json!({})),
        payload(&shop, "beforeReadFile", 1, json!({"content": "a"})),
        payload(&shop, "preToolUse", 1, json!({"tool_name": "Shell", "tool_input": "ls"})),
        payload(&shop, "preToolUse", 1, json!({"tool_name": 7})),
        call.replace(&json!([shop.path]).to_string(), "[]"),
        call[..call.len() - 9].to_owned(),
        format!("\u{feff}{call}"),
    ];
    for input in &odd {
        for args in [&["hook"][..], &[]] {
            assert_eq!(answer(shop.command(args), input), json!({}), "{input}");
        }
    }
    let under = |name, value| {
        let mut command = shop.command(&["hook"]);
        command.env(name, value);
        command
    };
    assert_eq!(answer(under("MEM_OFF", "1"), &call), json!({}));
    let variables = [("CURSOR_VERSION", "3.1.0"), ("CURSOR_PROJECT_DIR", "/shop")];
    let [mut late, mut homeless, mut unheard] =
        ["0", "1", "60000"].map(|ms| under("MEM_HOOK_DEADLINE_MS", ms));
    late.envs(variables);
    homeless.env_clear().envs(variables);
    unheard.envs(variables);
    for (command, input) in [(late, &*call), (homeless, "{}"), (unheard, "")] {
        assert_eq!(answer(command, input), json!({}));
    }
    write(&sandbox.data("memories.db"), [7; 9000]);
    assert_eq!(hook(&sandbox, &payload(&shop, "preToolUse", 2, shell("ls"))), json!({}));
}

#[test]
fn uninstall_leaves_the_hooks_file_as_it_was() {
    let theirs = json!({"version": 1, "hooks": {"stop": [{"command": "./audit.sh"}]}});
    let files = [
        format!("{theirs:#}\n"),
        theirs.to_string(),
        "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n".into(),
    ];
    for before in files {
        let sandbox = Sandbox::new();
        let (shop, file) = (sandbox.project("shop"), sandbox.home.join(".cursor/hooks.json"));
        write(&file, &before);
        shop.ok(&["install", "--client", "cursor", "--no-model"]);
        let installed: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        assert!(
            installed["hooks"]["preToolUse"][0]["command"].as_str().unwrap().ends_with(" hook")
        );
        shop.ok(&["uninstall", "--client", "cursor"]);
        assert_eq!(fs::read_to_string(&file).unwrap(), before);
    }
}

#[test]
fn the_server_works_in_the_workspace_that_its_entry_passes() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--client", "cursor", "--no-model"]);
    shop.add(&[RULE]);
    let servers = fs::read(sandbox.home.join(".cursor/mcp.json")).unwrap();
    let servers: Value = serde_json::from_slice(&servers).unwrap();
    let mut server = shop.command(&["mcp"]);
    for (name, value) in servers["mcpServers"]["mem"]["env"].as_object().unwrap() {
        server.env(
            name,
            value.as_str().unwrap().replace("${workspaceFolder}", shop.path.to_str().unwrap()),
        );
    }
    server.current_dir(&sandbox.home);
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "cursor-vscode", "version": "1"}});
    let lines = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "overview", "arguments": {}}}),
    ];
    let output = run(server, lines.map(|line| format!("{line}\n")).concat().as_bytes());
    assert!(output.stdout.contains(RULE), "{output:?}");
}

#[test]
fn the_guard_follows_a_command_into_a_nested_repository() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository_around("vendor");
    shop.add(&[RULE]);
    let mut call = shell("npm install a");
    call["tool_input"]["working_directory"] = json!("vendor");
    assert_eq!(hook(&sandbox, &payload(&shop, "preToolUse", 1, call))["permission"], "deny");
}

#[test]
fn a_prompt_is_one_event_under_either_name() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let [first, twin] = ["beforeSubmitPrompt", "UserPromptSubmit"]
        .map(|name| hook(&sandbox, &payload(&shop, name, 1, json!({"prompt": "Remember that."}))));
    assert!(first["additional_context"].is_string(), "{first}");
    assert_eq!(twin, json!({"continue": true}));
}

#[test]
fn another_sessions_receipt_waits_for_a_client_that_shows_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "old", 2).typed(&format!("Remember: {RULE}"));
    shop.ok(&["scan"]);
    hook(&sandbox, &payload(&shop, "beforeSubmitPrompt", 1, json!({"prompt": "go on"})));
    let told = shop.hook("UserPromptSubmit", "next", json!({"prompt": "go on"}));
    assert!(told["systemMessage"].to_string().contains(RULE), "{told}");
}
