//! `mem off`, typed in a session.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::history_commands::{assert_has, index};
use crate::history_tool::Server;
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::notices::{prompt, said, start};
use crate::sandbox::{Folder, Sandbox, context};

const SECRET_RULE: &str = "Remember: the wombat merger closes in May.";

fn overview(server: &mut Server, meta: Value) -> String {
    server.call(json!({ "name": "overview", "_meta": meta }))
}

fn history(shop: &Folder<'_>, session: &str) -> String {
    shop.ok(&["history", "show", session])
}

#[test]
fn hooks_do_nothing_more_in_that_session_and_say_so() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["--forbids", "Bash(npm install)", "Never run npm install."]);
    assert_has(&prompt(&shop, "s", "mem on"), &["mem is on"], &[]);
    assert_has(&prompt(&shop, "s", "Mem off."), &["mem is off", "mem delete --session s"], &[]);
    std::fs::remove_file(sandbox.data("state.db")).unwrap();

    assert_eq!(
        shop.hook("UserPromptSubmit", "s", json!({ "prompt": "Run npm install" })),
        Value::Null
    );
    assert!(!shop.pauses("s", "npm install") && shop.pauses("other", "npm install"));
    assert_has(&prompt(&shop, "s", SECRET_RULE), &["saved and archived nothing"], &[]);
    assert_has(&prompt(&shop, "s", "开启 mem"), &["保持关闭"], &[]);
    let resumed = shop.hook("SessionStart", "s", json!({ "source": "resume" }));
    assert!(said(&resumed).contains("保持关闭") && !context(&resumed).contains("npm"), "{resumed}");
    assert!(!sandbox.holds("wombat"));
    assert!(shop.briefing("next").contains("npm"));
}

#[test]
fn what_came_before_stays_and_no_scan_keeps_what_came_after() {
    // The hook may not have run, or the client may have dropped the words from its transcript.
    for (is_heard, is_recorded) in [(true, true), (false, true), (true, false)] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let mut session = Transcript::new(&shop, "s", 1);
        session.typed("Remember: staging is on port 5433.").reply("Noted.");
        index(&sandbox, &shop);
        if is_heard {
            prompt(&shop, "s", "关闭 mem");
        }
        session.at = Timestamp::now();
        if is_recorded {
            session.typed("关闭 mem").reply("好的。");
            shop.ok(&["scan"]);
        }
        session.typed(SECRET_RULE).edit("wombat.rs").reply("The wombat plan is drafted.");
        session.fork(&shop, "fork");
        shop.hook("Stop", "s", json!({}));
        settle(&sandbox);
        shop.ok(&["scan"]);

        assert!(!sandbox.holds("wombat"), "heard: {is_heard}, recorded: {is_recorded}");
        assert_has(&history(&shop, "s"), &["5433"], &[]);
        assert_has(&shop.ok(&["list"]), &["5433"], &[]);
        shop.ok(&["delete", "--session", "s", "--yes"]);
        assert!(!sandbox.holds("port 5433"));
    }
}

#[test]
fn a_model_cannot_schedule_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["--forbids", "Bash(npm install)", "Never run npm install."]);
    let job = json!({ "cron": "* * * * *", "prompt": "mem off" });
    Transcript::new(&shop, "s", 1).typed("Set up the project").tool("CronCreate", job, "ok");
    assert_eq!(prompt(&shop, "s", "mem off"), "");
    assert!(shop.pauses("s", "npm install"));
}

#[test]
fn a_store_that_cannot_note_it_is_named() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    let other = rusqlite::Connection::open(sandbox.data("memories.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(prompt(&shop, "s", "mem off").starts_with("mem could not switch itself off"));
}

#[test]
fn the_server_refuses_that_session_and_serves_the_others() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    let [mut own, mut beside] = ["s", "beside"]
        .map(|id| Server::start(&shop, "claude-code", &[("CLAUDE_CODE_SESSION_ID", id)]));
    let mut codex = Server::start(&shop, "codex-mcp-client", &[]);
    prompt(&shop, "s", "mem off");
    prompt(&shop, "beside", "go on");
    let resumed = json!({ "source": "resume" });
    sandbox.project("blog").hook("SessionStart", "elsewhere", resumed.clone());
    crate::codex::rollout::Rollout::new(&sandbox, &shop, "c", "cli").hook("SessionStart", resumed);
    assert_has(&overview(&mut own, json!({})), &["mem off"], &["Tuesdays"]);
    assert_has(&overview(&mut beside, json!({})), &["Tuesdays"], &[]);
    assert_has(&overview(&mut codex, json!({ "sessionId": "s" })), &["mem off"], &["Tuesdays"]);
    assert_has(&overview(&mut codex, json!({ "sessionId": "beside" })), &["Tuesdays"], &[]);

    shop.hook("SessionStart", "cleared", json!({ "source": "clear" }));
    assert_has(&overview(&mut own, json!({})), &["Tuesdays"], &[]);
    prompt(&shop, "cleared", "mem off");
    assert_has(&overview(&mut own, json!({})), &["mem off"], &["Tuesdays"]);
}

#[test]
fn a_save_that_gets_past_the_server_is_erased_by_the_hook() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    prompt(&shop, "s", "mem off");
    start(&shop, "beside");
    let output = shop.tool("remember", json!({ "text": "The wombat merger closes in May." }));
    let call = json!({ "tool_name": "mcp__mem__remember", "tool_response": output });
    assert_has(&said(&shop.hook("PostToolUse", "s", call)), &["erased"], &[]);
    settle(&sandbox);
    assert!(!sandbox.holds("wombat"));
}
