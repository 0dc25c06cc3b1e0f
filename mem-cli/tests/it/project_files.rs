//! Facts from a project's files, through `mem scan` and the worker.

use serde_json::{Value, json};

use crate::learning::settle;
use crate::sandbox::{Folder, Sandbox, write};

fn shop(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("我的 shop");
    write(&shop.path.join("README.md"), "# Shop\n\nThis shop uses npm for its packages.");
    write(&shop.path.join("package.json"), r#"{"scripts": {"test": "vitest"}}"#);
    write(&shop.path.join("yarn.lock"), "");
    shop
}

fn scanned(folder: &Folder<'_>) -> Value {
    folder.ok(&["scan"]);
    folder.json(&["list", "--origin", "file"])
}

fn about<'a>(facts: &'a Value, words: &str) -> Option<&'a Value> {
    facts.as_array().unwrap().iter().find(|fact| fact["text"].as_str().unwrap().contains(words))
}

#[test]
fn facts_follow_the_files_and_give_way_to_the_person() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    let first = scanned(&shop);
    let manager = about(&first, "uses yarn").unwrap();
    assert_eq!((&manager["kind"], &manager["files"]), (&json!("fact"), &json!(["yarn.lock"])));
    assert_eq!(scanned(&shop), first);

    shop.ok(&["delete", about(&first, "README").unwrap()["id"].as_str().unwrap()]);
    std::fs::rename(shop.path.join("yarn.lock"), shop.path.join("pnpm-lock.yaml")).unwrap();
    write(&shop.path.join("package.json"), "{}");
    write(&shop.path.join("README.md"), "A small web shop for tea growers.");
    sandbox.project("elsewhere").ok(&["scan", "--all-projects"]);
    let second = shop.json(&["list", "--origin", "file"]);
    assert_eq!(second.as_array().unwrap().len(), 1, "{second}");
    assert_eq!(about(&second, "uses pnpm").unwrap()["id"], manager["id"]);
}

#[test]
fn the_worker_reads_them_for_a_session_with_no_transcript() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    shop.hook("Stop", "a", json!({}));
    settle(&sandbox);
    assert!(shop.briefing("b").contains("`yarn run test`"));
    settle(&sandbox);
}

#[test]
fn a_lock_file_lifts_a_global_rule_and_a_readme_does_not() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    for (tool, decision) in [("yarn", Value::Null), ("npm", json!("deny"))] {
        shop.add(&[&format!("Never use {tool}"), "--global"]);
        scanned(&shop);
        let call =
            json!({"tool_name": "Bash", "tool_input": {"command": format!("{tool} install")}});
        let answer = shop.hook("PreToolUse", "a", call);
        assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], decision, "{tool}");
    }
}

#[test]
fn the_settings_say_what_is_read() {
    for (setting, facts) in [
        ("auto = true", 3),
        ("auto = false", 0),
        ("ignore = ['README.md', '*.lock']", 1),
        ("ignore = ['我的 shop']", 0),
    ] {
        let sandbox = Sandbox::new();
        sandbox.configure(&format!("[capture]\n{setting}"));
        assert_eq!(scanned(&shop(&sandbox)).as_array().unwrap().len(), facts, "{setting}");
    }
}

#[test]
fn a_home_folder_is_no_project() {
    let sandbox = Sandbox::new();
    write(&sandbox.home.join("Cargo.toml"), "");
    let mut home = sandbox.project("unused");
    home.path.clone_from(&sandbox.home);
    assert_eq!(scanned(&home), json!([]));
}
