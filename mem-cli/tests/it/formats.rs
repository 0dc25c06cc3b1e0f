//! What is frozen once released. A snapshot here may gain lines, but no line may change or go.

// The frozen history names its transcripts by Unix paths.
#[cfg(unix)]
mod history;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::{Folder, Sandbox, run, write};

/// A path in `tests/formats`.
pub(crate) fn frozen_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

/// The path and the text of each file in a frozen folder.
pub(crate) fn frozen_files(name: &str) -> Vec<(PathBuf, String)> {
    let root = frozen_path(name);
    let entries = ignore::WalkBuilder::new(&root).standard_filters(false).build().flatten();
    let paths = entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    let read = |path: PathBuf| {
        (path.strip_prefix(&root).unwrap().to_owned(), std::fs::read_to_string(&path).unwrap())
    };
    paths.map(read).collect()
}

/// The items of a frozen JSON array.
pub(crate) fn frozen_items(name: &str) -> Vec<Value> {
    serde_json::from_slice(&std::fs::read(frozen_path(name)).unwrap()).unwrap()
}

/// Gives the home the files that the release of `format` wrote.
fn thaw(sandbox: &Sandbox, format: &str) {
    for name in ["memories.db", "history.db", "config.toml"] {
        if let Ok(content) = std::fs::read(frozen_path(format).join(name)) {
            write(&sandbox.data(name), content);
        }
    }
}

/// Checks that the store has these memories as they were `shown`, and no others.
#[track_caller]
pub(crate) fn assert_has_only(here: &Folder<'_>, shown: &[Value]) {
    assert_eq!(here.texts(&["list", "--all", "--all-projects"]).len(), shown.len());
    for then in shown {
        let now = here.json(&["show", then["id"].as_str().unwrap()]);
        assert!(keeps(&now, then), "{now:#}\nwas\n{then:#}");
    }
}

/// Checks that the memory which every frozen store has erased cannot come back.
#[track_caller]
pub(crate) fn assert_erasure_holds(here: &Folder<'_>) {
    let erased = json!({ "text": "The office door is on the third floor.", "scope": "global" });
    let imported = run(here.command(&["import", "-"]), erased.to_string().as_bytes());
    assert!(imported.stdout.contains("1 erased earlier"), "{imported:?}");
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

fn opens_whole(format: &str, word: &str, found: &str) {
    let sandbox = Sandbox::new();
    thaw(&sandbox, format);
    let here = sandbox.project("elsewhere");

    assert_has_only(&here, &frozen_items(&format!("{format}/shown.json")));
    assert!(here.texts(&["search", word, "--all-projects"])[0].contains(found));
    let open = here.json(&["review", "--all-projects"]);
    let conflicts = open.as_array().unwrap().iter().filter(|one| one["problem"] == "conflict");
    assert_eq!(conflicts.count(), 1);
    assert_erasure_holds(&here);
    assert!(here.ok(&["add", "The cache is at 10.0.0.7"]).contains("at [redacted]"));
}

#[test]
fn a_home_of_format_1_opens_whole() {
    opens_whole("1", "鉴权", "异步");
}

#[test]
fn a_home_of_format_2_opens_whole() {
    opens_whole("2", "日志", "pino");
}

#[test]
fn the_project_of_format_1_is_known_by_its_remote() {
    let sandbox = Sandbox::new();
    thaw(&sandbox, "1");
    assert!(sandbox.checkout("clone", "shop").briefing("new").contains("Jotai"));
}

#[test]
fn the_project_of_format_2_is_briefed_and_guarded() {
    let sandbox = Sandbox::new();
    thaw(&sandbox, "2");
    let clone = sandbox.checkout("clone", "shop");
    assert!(clone.briefing("new").contains("Jotai"));
    assert!(clone.pauses("new", "echo > winston.config.js"));
}

fn is_searched_by_meaning(format: &str) {
    let sandbox = Sandbox::with_model();
    thaw(&sandbox, format);
    let query = ["search", "which language do I annotate source in?", "--all-projects"];
    assert_eq!(sandbox.project("elsewhere").texts(&query)[0], "代码注释一律用中文");
}

#[test]
#[ignore = "needs the model"]
fn a_home_of_format_1_is_searched_by_meaning() {
    is_searched_by_meaning("1");
}

#[test]
#[ignore = "needs the model"]
fn a_home_of_format_2_is_searched_by_meaning() {
    is_searched_by_meaning("2");
}

#[test]
fn a_released_migration_never_changes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../mem-store/src/database");
    for line in include_str!("../formats/migrations.sha256").lines() {
        let (released, name) = line.split_once("  ").unwrap();
        let digest = Sha256::digest(std::fs::read(folder.join(name)).unwrap());
        let digest = String::from_iter(digest.iter().map(|byte| format!("{byte:02x}")));
        assert_eq!(digest, released, "{name} is released; put the change in a new migration");
    }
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
