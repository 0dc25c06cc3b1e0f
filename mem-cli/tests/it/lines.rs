//! The lines that show the person what the model was given, in their language.

use serde_json::{Value, json};

use crate::history_commands::{assert_has, index};
use crate::learning::transcript::Transcript;
use crate::notices::{prompt, said, start};
use crate::sandbox::{Folder, Sandbox, context};

fn shop(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    shop.add(&["--kind", "preference", "--forbids", "Bash(npm install)", "Never run npm install."]);
    shop.add(&["--kind", "fact", "--file", "ledger.rs", "The ledger counts in cents."]);
    shop.add(&["--kind", "fact", "Invoices are archived in Glacier."]);
    start(&shop, "first");
    shop
}

fn before(shop: &Folder<'_>, session: &str, tool: &str, input: Value) -> Value {
    shop.hook("PreToolUse", session, json!({ "tool_name": tool, "tool_input": input }))
}

#[test]
fn the_briefing_each_injection_and_a_pause_take_one_line() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    assert_eq!(start(&shop, "a"), "mem briefed the model: 1 preference, 2 facts (see: mem why)");
    assert_eq!(
        prompt(&shop, "b", "Are invoices archived in Glacier?"),
        "mem recalled: Invoices are archived in Glacier. (see: mem why)"
    );
    assert_eq!(prompt(&shop, "b", "Rename the button."), "");
    assert_eq!(
        said(&before(&shop, "b", "Read", json!({ "file_path": "ledger.rs" }))),
        "mem recalled for this call: The ledger counts in cents. (see: mem why)"
    );
    let paused = said(&before(&shop, "b", "Bash", json!({ "command": "npm install" })));
    assert_has(&paused, &["on purpose", "Never run npm install."], &["\n", "recalled"]);
}

#[test]
fn a_fix_and_an_answer_from_the_history_name_their_session() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let error = "ModuleNotFoundError: No module named 'ledgerlib'";
    Transcript::new(&shop, "old", 2)
        .typed("The ledgerlib import breaks the nightly report")
        .failed("python report.py", error)
        .ran("pip install ledgerlib")
        .ran("python report.py")
        .reply("ledgerlib was missing, so I installed it.");
    index(&sandbox, &shop);
    let source = ["Claude Code session of 2026-03-02", "(see: mem history show old)"];
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "python report.py" }, "error": format!("Exit code 1\n{error}") });
    assert_has(&said(&shop.hook("PostToolUseFailure", "a", call)), &source, &["\n"]);
    assert_has(&prompt(&shop, "b", "What did we do on 2026-03-02?"), &source[..1], &["\n"]);
}

#[test]
fn the_language_is_that_of_the_last_prompt_that_shows_one_or_else_of_the_memories() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["--kind", "fact", "账本以分为单位。"]);
    assert_has(&start(&shop, "a"), &["mem 已告知模型：1 条事实（查看：mem why）"], &[]);
    prompt(&shop, "a", "Rename the button, please.");
    assert_has(&start(&shop, "b"), &["briefed the model"], &[]);
    assert_has(&prompt(&shop, "b", "记住：staging 的端口是 5433"), &["mem 已记住"], &[]);
    prompt(&shop, "b", "git push");
    assert_has(&start(&shop, "c"), &["已告知模型"], &[]);
}

#[test]
fn quiet_leaves_the_pauses_and_what_was_not_saved() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    sandbox.configure("[notices]\nquiet = true\n");
    let briefed = shop.hook("SessionStart", "a", json!({}));
    assert!(context(&briefed).contains("Glacier") && said(&briefed).is_empty(), "{briefed}");
    assert_eq!(prompt(&shop, "a", "Remember: staging is on port 5433."), "");
    assert_has(
        &said(&before(&shop, "a", "Bash", json!({ "command": "npm install" }))),
        &["paused"],
        &[],
    );
    let overlong = format!("Remember: the ledger is {}", "very ".repeat(2_000));
    assert_has(&prompt(&shop, "a", &overlong), &["could not save"], &[]);

    sandbox.configure("");
    assert_has(&start(&shop, "b"), &["3 facts"], &["5433"]);
}

#[test]
fn a_path_in_a_line_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    let shop = shop(&sandbox);
    sandbox.configure("[storage]\npath = \"a\\u001b[2Jb\\u0007\"\n");
    start(&shop, "a");
    shop.add(&["Deploys go out on Tuesdays."]);
    sandbox.configure("[storage]\npath = \"elsewhere\"\n");
    assert_has(&start(&shop, "b"), &["memories.db"], &["\x1b", "\x07"]);
}
