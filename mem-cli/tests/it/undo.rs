//! `mem undo`.

use serde_json::{Value, json};

use crate::backing::remember;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox, write};

const NONE: [&str; 0] = [];

/// The sort of step that was taken back, and how many memories were removed, restored and kept.
#[track_caller]
fn undo(folder: &Folder<'_>) -> Value {
    let undone = folder.json(&["undo"]);
    let count = |name: &str| undone[name].as_array().unwrap().len();
    json!([undone["action"], count("removed"), count("restored"), count("kept")])
}

#[test]
fn each_undo_goes_one_further_back_in_its_own_project() {
    let sandbox = Sandbox::new();
    let (shop, blog) = (sandbox.project("shop"), sandbox.project("blog"));
    shop.add(&["Answer briefly", "--global"]);
    shop.add(&["The API timeout is 30 seconds"]);
    shop.add(&["The API timeout is 60 seconds"]);
    blog.add(&["Posts are written in Markdown"]);

    let planned = shop.ok(&["undo", "--dry-run"]);
    assert!(planned.contains("Would remove") && planned.contains("Would restore"), "{planned}");
    assert_eq!(shop.texts(&["list"])[0], "The API timeout is 60 seconds");
    let said = shop.ok(&["undo"]);
    assert!(said.contains("60 seconds\nRestored") && said.contains("30 seconds"), "{said}");
    assert_eq!(shop.texts(&["list"]), ["The API timeout is 30 seconds", "Answer briefly"]);
    assert_eq!(undo(&shop), json!(["save", 1, 0, 0]));
    assert_eq!(undo(&shop), json!(["save", 1, 0, 0]));
    assert!(shop.fails(&["undo"]).contains("no save or import in shop"));
    assert_eq!(blog.texts(&["list"]), ["Posts are written in Markdown"]);
}

#[test]
fn a_hint_or_a_repeat_is_no_edit_and_no_step() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&["Invoices are PDF files"]);
    shop.add(&["invoices are PDF files."]);
    shop.ok(&["edit", &id, "--when", "billing"]);
    assert_eq!(undo(&shop), json!(["save", 1, 0, 0]));
    assert_eq!(shop.texts(&["list"]), NONE);
}

#[test]
fn an_edited_or_erased_save_uses_up_its_undo_and_costs_no_other_memory() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["The API timeout is 30 seconds"]);
    let edited = shop.add(&["The API timeout is 60 seconds"]);
    shop.ok(&["edit", &edited, "--text", "The API timeout is 90 seconds"]);
    shop.ok(&["delete", &shop.add(&["Invoices are PDF files"])]);
    assert!(shop.ok(&["undo"]).contains("Nothing to take back"));
    assert_eq!(undo(&shop), json!(["save", 0, 0, 2]));
    assert_eq!(shop.texts(&["list"]), ["The API timeout is 90 seconds"]);
}

#[test]
fn an_import_goes_whole_but_for_what_was_edited_and_can_be_made_again() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let record = |n| json!({"text": format!("Host {n} is in rack {n}"), "created_at": "2020-01-01T00:00:00Z"});
    let lines: String = (0..300).map(|n| format!("{}\n", record(n))).collect();
    write(&shop.path.join("hosts.jsonl"), lines);
    shop.add(&["Host 0 is in rack 0"]);
    shop.ok(&["import", "hosts.jsonl"]);
    let pinned = shop.json(&["list", "--origin", "import"])[0]["id"].clone();
    shop.ok(&["edit", pinned.as_str().unwrap(), "--pin"]);

    assert_eq!(undo(&shop), json!(["import", 298, 0, 1]));
    assert_eq!(shop.texts(&["list"]).len(), 2);
    assert!(shop.ok(&["import", "--mine", "hosts.jsonl"]).contains("Imported 298 memories"));
    assert_eq!(shop.texts(&["list", "--origin", "direct"]).len(), 299);
    assert_eq!(undo(&shop), json!(["import", 298, 0, 0]));
    assert_eq!(undo(&shop), json!(["save", 1, 0, 0]));
}

#[test]
fn what_a_prompt_or_the_worker_saved_stays_away_after_a_rescan() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&shop.path.join("package.json"), r#"{"scripts": {"test": "vitest"}}"#);
    let request = "Remember:\n- invoices are PDF files\n- the staging port is 5433";
    Transcript::new(&shop, "a", 1).typed("From now on always use pnpm, not npm").typed(request);
    shop.prompt("a", request);
    shop.ok(&["scan"]);
    let facts = shop.texts(&["list", "--origin", "file"]);
    assert!(!facts.is_empty());

    assert_eq!(undo(&shop), json!(["save", 1, 0, 0]));
    assert_eq!(undo(&shop), json!(["save", 2, 0, 0]));
    shop.fails(&["undo"]);
    std::fs::remove_file(sandbox.data("state.db")).unwrap();
    shop.ok(&["scan"]);
    assert_eq!(shop.texts(&["list", "--kind", "fact"]), facts);
    assert!(!shop.briefing("b").contains("always use pnpm"));
    shop.prompt("b", "Remember: invoices are PDF files");
    assert_eq!(shop.texts(&["list", "--origin", "direct"]), ["invoices are PDF files"]);
}

#[test]
fn a_models_save_goes_with_what_its_backing_retired() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let old = shop.add(&["日志用 winston"]);
    Transcript::new(&shop, "a", 1).typed("winston 不要了，换 pino。");
    remember(
        &shop,
        json!({"text": "日志改用 pino，不再用 winston", "quote": "换 pino", "replaces": old}),
    );
    assert_eq!(undo(&shop), json!(["save", 1, 1, 0]));
    assert_eq!(shop.texts(&["list"]), ["日志用 winston"]);
}

#[test]
fn words_that_both_mem_and_the_model_saved_go_at_once() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let request = "Remember: invoices are rendered with typst";
    Transcript::new(&shop, "a", 1).typed(request);
    shop.prompt("a", request);
    remember(&shop, json!({"text": "Render every invoice PDF using typst", "quote": request}));
    assert_eq!(undo(&shop), json!(["save", 2, 0, 0]));
    assert_eq!(shop.texts(&["list"]), NONE);
}

#[test]
fn a_save_follows_its_project_into_another() {
    let sandbox = Sandbox::new();
    let (shop, fork) = (sandbox.project("shop"), sandbox.project("fork"));
    fork.add(&["Invoices are PDF files"]);
    shop.ok(&["project", "merge", "fork"]);
    assert_eq!(undo(&shop), json!(["save", 1, 0, 0]));
}
