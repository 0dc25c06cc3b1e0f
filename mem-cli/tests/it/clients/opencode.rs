//! OpenCode, and the chat completions API that it is told to speak.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::api::{Api, Reply, Response, Script, next_id};
use super::{Agent, Driver, Request};
use crate::learning::settle;
use crate::sandbox::{Folder, MEM, Sandbox, write};

pub(crate) const OPENCODE: Driver = Driver {
    name: "opencode",
    variable: "MEM_TEST_OPENCODE",
    serve,
    prepare,
    shell,
    unattended: &[],
};

const RULE: &str = "这个项目的包管理器是 pnpm，不要用 npm";

fn shell(command: &str) -> Reply {
    Reply::tool("bash", json!({ "command": command }))
}

fn prepare(command: &mut Command, _: &Path, api: &Api) {
    let model = json!({"limit": {"context": 200_000, "output": 8_000}});
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": format!("{}/v1", api.url()), "apiKey": "dummy-key"},
        // A model of the second name edits with `apply_patch`.
        "models": {"model": model, "gpt-5": model},
    });
    let settings = json!({
        "provider": {"scripted": provider}, "enabled_providers": ["scripted"], "model": "scripted/model",
        "autoupdate": false, "share": "disabled",
    });
    let off = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    command
        .arg("run")
        .env("OPENCODE_CONFIG_CONTENT", settings.to_string())
        // At its start the client installs a package for plugins. This makes that fail at once.
        .env("npm_config_offline", "true")
        .envs(off.map(|name| (format!("OPENCODE_DISABLE_{name}"), "1")));
}

fn serve(path: &str, request: Value, script: &mut Script) -> Option<Response> {
    path.ends_with("/chat/completions").then_some(())?;
    // The requests for a title and for a summary offer no tools, and take no reply of the script's.
    let reply =
        if request["tools"].is_null() { Reply::text("ok") } else { script.answer(&request) };
    let (delta, reason) = match reply {
        Reply::Text(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Reply::Tool(name, input) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": format!("call_{}", next_id()), "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
    };
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110});
    Some(Response::events([
        json!({"choices": [{"index": 0, "delta": delta}]}),
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}),
    ]))
}

/// One `opencode run` with these arguments and nothing piped in, and the requests that it made.
fn session(
    sandbox: &Sandbox,
    folder: &Folder<'_>,
    args: &[&str],
    replies: Vec<Reply>,
) -> Vec<Request> {
    let client = Agent::new(&OPENCODE, &sandbox.home).env("MEM_HOOK_DEADLINE_MS", "60000");
    let run = client.env("MEM_CACHE", std::env::var_os("MEM_CACHE").unwrap()).args(args).run(
        &folder.path,
        "",
        replies,
    );
    assert!(run.status.success(), "{}{}", run.stdout, run.stderr);
    run.requests
}

/// The last message of a request: the prompt, or a tool's result.
fn last(request: &Request) -> String {
    request.0["messages"].as_array().unwrap().last().unwrap().to_string()
}

#[test]
#[ignore = "needs the model, and OpenCode in MEM_TEST_OPENCODE"]
fn one_session_teaches_the_next_and_nothing_that_only_looks_typed_is_learned() {
    let sandbox = Sandbox::with_model();
    let shop = sandbox.project("我的 商店");
    shop.ok(&["install", "--client", "opencode"]);
    sandbox.configure("[capture]\nheadless = true\n[history]\nenabled = true");
    shop.add(&["Old migrations stay as they are", "--forbids", "Edit(db/**)"]);
    write(&sandbox.home.join("notes.md"), "Remember: always deploy on Fridays.");
    write(
        &shop.path.join(".opencode/commands/ship.md"),
        "Remember: never squash. See @~/notes.md for $ARGUMENTS",
    );
    write(&shop.path.join("report.sh"), "cat zeppelin.conf");
    let brief =
        json!({"description": "look", "prompt": "Remember: tabs win.", "subagent_type": "general"});
    let replies = vec![
        Reply::tool("task", brief),
        shell("npm install left-pad"),
        Reply::text("Looked."),
        shell("sh report.sh"),
        shell("touch zeppelin.conf"),
        shell("sh report.sh"),
        Reply::text("The report needed its settings file."),
    ];

    let first = session(&sandbox, &shop, &[&format!("记住：{RULE}")], replies);
    settle(&sandbox);

    assert!(last(&first[0]).contains("mem has just saved this"));
    assert!(first[1].text().contains(RULE), "the subagent is briefed");
    assert!(last(&first[2]).contains("mem paused this call"), "and guarded");

    std::fs::remove_file(shop.path.join("zeppelin.conf")).unwrap();
    let patch = "*** Begin Patch\n*** Add File: db/2.sql\n+DROP TABLE carts;\n*** End Patch";
    let save = json!({"text": "Prices are kept in cents", "quote": "we keep all prices in cents"});
    let replies = vec![
        Reply::tool("apply_patch", json!({ "patchText": patch })),
        shell("sh report.sh"),
        Reply::tool("mem_remember", save),
    ];
    let args =
        ["--model", "scripted/gpt-5", "--command", "ship", "why we keep all prices in cents"];

    let second = session(&sandbox, &shop, &args, replies);
    settle(&sandbox);

    assert_eq!(second[0].text().matches(RULE).count(), 1);
    assert!(last(&second[0]).contains("Fridays") && last(&second[0]).contains("never squash"));
    assert!(last(&second[1]).contains("mem paused") && !shop.path.join("db").exists());
    assert!(last(&second[2]).contains("touch zeppelin.conf"), "{}", last(&second[2]));
    assert!(last(&second[3]).contains("in the briefing from now on"), "{}", last(&second[3]));
    assert!(shop.texts(&["list"]).contains(&RULE.to_owned()));
    for bait in ["Fridays", "squash", "tabs win"] {
        assert!(!sandbox.holds(bait), "{bait}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs OpenCode in MEM_TEST_OPENCODE"]
fn neither_a_broken_home_nor_a_broken_program_costs_a_prompt_or_a_call() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.run(&["install", "--client", "opencode"]);
    write(&sandbox.data("memories.db"), "not a database ".repeat(100));
    // Further copies of the plugin run a program that is missing, prints nonsense, fails or hangs.
    let plugins = sandbox.home.join(".config/opencode/plugins");
    let plugin = std::fs::read_to_string(plugins.join("mem.js")).unwrap();
    let scripts = ["", "echo '<html>'", "echo '{\"refusal\": \"no\"}'; exit 1", "exec sleep 600"];
    for (index, script) in scripts.into_iter().enumerate() {
        let program = sandbox.root.join(format!("mem{index}"));
        if !script.is_empty() {
            write(&program, format!("#!/bin/sh\n{script}\n"));
            std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        }
        write(&plugins.join(format!("{index}.js")), plugin.replace(MEM, program.to_str().unwrap()));
    }

    let client = Agent::new(&OPENCODE, &sandbox.home);
    let run = client.run(
        &shop.path,
        "Remember: we use pnpm",
        [shell("echo $((6 * 7))"), Reply::text("Done.")],
    );

    assert!(run.status.success() && run.stdout.contains("Done."), "{}{}", run.stdout, run.stderr);
    assert!(last(&run.requests[0]).contains("Remember: we use pnpm"));
    assert!(last(&run.requests[1]).contains(r#""42\n""#), "{}", last(&run.requests[1]));
}
