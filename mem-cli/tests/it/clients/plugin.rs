//! The plugin, installed from this repository by the real clients.
#![cfg(unix)]

use std::process::Command;

use serde_json::json;

use super::claude::CLAUDE;
use super::{Agent, Api, Reply, Run, search_path};
use crate::plugin::REPOSITORY;
use crate::sandbox::{Sandbox, run};

/// Runs one of the own commands of the client in `variable`, which must succeed.
fn manage(sandbox: &Sandbox, variable: &str, args: &[&str]) -> String {
    let mut command = Command::new(std::env::var_os(variable).expect(variable));
    command.args(args).current_dir(&sandbox.home).env_clear().envs(Api::PROXY);
    command.env("HOME", &sandbox.home).env("PATH", search_path());
    let output = run(command, b"");
    assert_eq!(output.code, Some(0), "{args:?}: {output:?}");
    output.stdout
}

fn own_tools(run: &Run) -> Vec<&str> {
    run.requests[0].tools().into_iter().filter(|tool| tool.ends_with("mem__remember")).collect()
}

#[test]
#[ignore = "needs the Claude Code client in MEM_TEST_CLAUDE"]
fn claude_code_runs_the_plugin_alone_and_nothing_twice_beside_an_install() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let plugin = |args: &[&str]| manage(&sandbox, CLAUDE.variable, &[&["plugin"], args].concat());
    plugin(&["validate", REPOSITORY]);
    plugin(&["validate", &format!("{REPOSITORY}/plugin")]);
    plugin(&["marketplace", "add", REPOSITORY]);
    plugin(&["install", "mem@mem"]);
    let claude = Agent::new(&CLAUDE, &sandbox.home)
        .env("MEM_HOOK_DEADLINE_MS", "60000")
        .env("ENABLE_TOOL_SEARCH", "false")
        .args(["--permission-mode", "default"]);
    // A session without the program must not cost the next one its tools.
    assert!(own_tools(&claude.run(&shop.path, "Hello.", [])).is_empty());
    // It is not on the client's PATH.
    shop.ok(&["init", "--no-model"]);
    sandbox.configure("[capture]\nheadless = true");
    assert!(shop.ok(&["status"]).contains("through the plugin"));

    let said = "金额一律用整数分";
    let save = json!({"text": "金额一律用整数分。", "kind": "decision", "quote": said});
    let replies = [Reply::tool("mcp__plugin_mem_mem__remember", save), (CLAUDE.shell)("touch ran")];
    let alone =
        claude.run(&shop.path, &format!("Remember: never use npm here.\n\n{said}"), replies);
    assert_eq!(own_tools(&alone), ["mcp__plugin_mem_mem__remember"], "{}", alone.stderr);
    let saved = shop.json(&["list"]);
    assert!(saved.as_array().unwrap().iter().any(|it| it["quote"] == said), "{saved:#}");
    let searched = claude.run(&shop.path, "/mem:search npm !`touch ran` $(touch ran)", []);
    assert!(
        searched.requests.is_empty() && searched.stdout.contains("use npm here"),
        "{searched:?}"
    );
    assert!(!shop.path.join("ran").exists());

    shop.ok(&["install", "--no-model"]);
    let starts = || {
        let log = std::fs::read_to_string(sandbox.data("logs/mem.log")).unwrap();
        log.matches(" SessionStart ").count()
    };
    let before = starts();
    let both = claude.run(&shop.path, "Add left-pad.", [(CLAUDE.shell)("npm install left-pad")]);
    assert_eq!((own_tools(&both), starts()), (vec!["mcp__mem__remember"], before + 1));
    assert!(both.requests[0].text().contains(said));
    assert!(both.requests[1].text().contains("paused"), "{}", both.requests[1].text());
    claude.run(&shop.path, "/mem:undo", []);
    assert_eq!(shop.texts(&["list"]).iter().filter(|it| it.contains("use npm here")).count(), 1);
    assert!(!shop.texts(&["list"]).concat().contains(said));
}

#[test]
#[ignore = "needs the Codex client in MEM_TEST_CODEX"]
fn codex_installs_the_plugin_and_lists_one_server_beside_an_install() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let codex = |args: &[&str]| manage(&sandbox, "MEM_TEST_CODEX", args);
    let servers = || {
        let listed: Vec<serde_json::Value> =
            serde_json::from_str(&codex(&["mcp", "list", "--json"])).unwrap();
        Vec::from_iter(listed.into_iter().map(|mut it| it["transport"]["command"].take()))
    };
    codex(&["plugin", "marketplace", "add", REPOSITORY]);
    codex(&["plugin", "add", "mem@mem"]);
    shop.ok(&["init", "--no-model"]);
    assert!(shop.run(&["status"]).stdout.contains("until you trust them"));
    assert_eq!(servers(), ["sh"]);
    shop.ok(&["install", "--client", "codex", "--no-model"]);
    assert_eq!(servers(), [crate::sandbox::MEM]);
}
