//! What is frozen once released. A snapshot here may gain lines, but no line may change or go.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, run, write};

/// A home with the files that the release of format 1 wrote, and a file from beside them.
fn home_of_format_1(sandbox: &Sandbox) -> impl Fn(&str) -> Vec<u8> + use<> {
    let frozen = |name: &str| {
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1").join(name))
            .unwrap()
    };
    for name in ["memories.db", "config.toml"] {
        write(&sandbox.data(name), frozen(name));
    }
    frozen
}

/// Whether `now` says all that `then` said. Objects may have gained fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn a_home_of_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    let frozen = home_of_format_1(&sandbox);
    let here = sandbox.project("elsewhere");

    let shown: Vec<Value> = serde_json::from_slice(&frozen("shown.json")).unwrap();
    assert_eq!(here.texts(&["list", "--all", "--all-projects"]).len(), shown.len());
    for then in &shown {
        let now = here.json(&["show", then["id"].as_str().unwrap()]);
        assert!(keeps(&now, then), "{now:#}\nwas\n{then:#}");
    }
    assert!(here.texts(&["search", "鉴权", "--all-projects"])[0].contains("异步"));
    let open = here.json(&["review", "--all-projects"]);
    assert_eq!(
        open.as_array().unwrap().iter().filter(|one| one["problem"] == "conflict").count(),
        1
    );

    let erased = json!({ "text": "The office door is on the third floor.", "scope": "global" });
    let imported = run(here.command(&["import", "-"]), erased.to_string().as_bytes());
    assert!(imported.stdout.contains("1 erased earlier"), "{imported:?}");
    assert!(here.ok(&["add", "The cache is at 10.0.0.7"]).contains("at [redacted]"));
}

#[test]
fn the_project_of_format_1_is_known_by_its_remote() {
    let sandbox = Sandbox::new();
    let _ = home_of_format_1(&sandbox);
    let clone = sandbox.project("clone");
    for args in [&["init", "-q"][..], &["remote", "add", "origin", "git@example.com:team/shop.git"]]
    {
        let mut git = std::process::Command::new("git");
        git.args(args).current_dir(&clone.path).env_clear().envs(sandbox.env.iter().cloned());
        assert!(git.status().unwrap().success());
    }
    assert!(clone.briefing("new").contains("Jotai"));
}

#[test]
#[ignore = "needs the model"]
fn a_home_of_format_1_is_searched_by_meaning() {
    let sandbox = Sandbox::with_model();
    let _ = home_of_format_1(&sandbox);
    let query = ["search", "which language do I annotate source in?", "--all-projects"];
    assert_eq!(sandbox.project("elsewhere").texts(&query)[0], "代码注释一律用中文");
}

/// Adds a line for each field under `path`, with its type.
fn fields(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| fields(&format!("{path}[]"), item, lines));
            "array"
        }
        Value::Object(object) => {
            object.iter().for_each(|(name, item)| fields(&format!("{path}.{name}"), item, lines));
            "object"
        }
    };
    lines.insert(format!("{path}: {kind}"));
}

#[test]
fn every_command_keeps_its_json_fields() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model"]);
    shop.add(&["Client state lives in MobX."]);
    let id = shop.add(&["We switched client state from MobX to Jotai.", "--file", "store.ts"]);
    shop.prompt("one", "where does client state live: Jotai?");
    let commands: [&[&str]; 11] = [
        &["add", "Deploys go out on Tuesdays.", "--reason", "Monday is busy", "--topic", "deploy"],
        &["list"],
        &["search", "client state"],
        &["edit", &id, "--pin"],
        &["show", &id],
        &["why", "when do deploys go out?"],
        &["review"],
        &["project"],
        &["project", "list"],
        &["scan"],
        &["status"],
    ];
    let mut lines = BTreeSet::new();
    for args in commands {
        let printed = shop.run(&[args, &["--json"]].concat());
        let value = serde_json::from_str(&printed.stdout).unwrap_or_else(|_| panic!("{printed:?}"));
        let name = if args[0] == "project" { args.join("-") } else { args[0].to_owned() };
        fields(&name, &value, &mut lines);
    }
    insta::assert_snapshot!("json", Vec::from_iter(lines).join("\n"));
}

#[test]
fn the_mcp_tools_keep_their_schemas() {
    let sandbox = Sandbox::new();
    for client in ["claude-code", "claude-ai"] {
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": client, "version": "1" } });
        let input = format!(
            "{}\n{}\n",
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
            json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }),
        );
        let answers = run(sandbox.project("shop").command(&["mcp"]), input.as_bytes()).stdout;
        let listed: Value = serde_json::from_str(answers.lines().last().unwrap()).unwrap();
        let tools = listed["result"]["tools"].as_array().unwrap().iter();
        let schemas =
            tools.map(|tool| json!({ "name": tool["name"], "input": tool["inputSchema"] }));
        insta::assert_snapshot!(client, format!("{:#}", Value::from_iter(schemas)));
    }
}
