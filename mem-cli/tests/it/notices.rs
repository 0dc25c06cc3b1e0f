//! Every request ends in one notice, whatever happens to the hook that got it.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox, run, write};

const REQUEST: &str = "Remember: the ledger service is owned by team Otter.";

pub(crate) fn said(answer: &Value) -> String {
    answer["systemMessage"].as_str().unwrap_or_default().to_owned()
}

pub(crate) fn prompt(folder: &Folder<'_>, session: &str, prompt: &str) -> String {
    said(&folder.hook("UserPromptSubmit", session, json!({ "prompt": prompt })))
}

pub(crate) fn start(folder: &Folder<'_>, session: &str) -> String {
    said(&folder.hook("SessionStart", session, json!({ "source": "startup" })))
}

/// What a prompt hook says that has `milliseconds` to work.
fn hurried(folder: &Folder<'_>, session: &str, prompt: &str, milliseconds: u32) -> String {
    let mut hook = folder.command(&["hook"]);
    hook.env("MEM_HOOK_DEADLINE_MS", milliseconds.to_string());
    let event = folder.event("UserPromptSubmit", session, json!({ "prompt": prompt }));
    said(&run(hook, event.to_string().as_bytes()).stdout.parse().unwrap_or_default())
}

/// Kills a prompt hook before it has saved, while it waits for an embedding endpoint that never answers.
fn kill_while_saving(sandbox: &Sandbox, folder: &Folder<'_>, prompt: &str) {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent.local_addr().unwrap());
    sandbox.configure(&crate::endpoint::mock::settings(&url, "m", 3));
    let mut hook = folder.command(&["hook"]).stdin(Stdio::piped()).spawn().unwrap();
    let event = folder.event("UserPromptSubmit", "killed", json!({ "prompt": prompt }));
    hook.stdin.take().unwrap().write_all(event.to_string().as_bytes()).unwrap();
    let _waiting = silent.accept().unwrap();
    hook.kill().unwrap();
    hook.wait().unwrap();
    sandbox.configure("");
}

#[test]
fn a_save_is_shown_once_wherever_the_deadline_falls() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    start(&shop, "first");
    for deadline in [1, 3, 6, 10, 15, 22, 33, 50, 75, 110, 170, 250, 60_000] {
        let (word, session) = (format!("queue{deadline}x"), format!("s{deadline}"));
        let request = format!("Remember: {word} is drained by job{deadline}y.");
        let mut heard = hurried(&shop, &session, &request, deadline);
        Transcript::new(&shop, &session, 1).typed(&request).reply("Noted.");
        shop.hook("Stop", &session, json!({}));
        settle(&sandbox);
        heard += &(prompt(&shop, &session, "thanks") + &start(&shop, "next"));
        let saves = heard.matches(&format!("fact: {word}")).count();
        assert!(saves == 1 && !heard.contains("saved nothing"), "{deadline} ms: {heard}");
    }
}

#[test]
fn a_hook_that_cannot_open_the_home_in_time_says_so() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&sandbox.data("memories.lock"), "");
    let lock = File::open(sandbox.data("memories.lock")).unwrap();
    lock.lock().unwrap();
    assert!(hurried(&shop, "s", "记住：账本服务归水獭组负责", 3_000).contains("没来得及保存"));
    assert!(hurried(&shop, "s", "Forget that.", 3_000).contains("did not get to this request"));
}

#[test]
fn what_the_worker_saves_for_a_hook_that_failed_is_told_at_the_next_prompt() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    let other = rusqlite::Connection::open(sandbox.data("memories.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(prompt(&shop, "s", REQUEST).starts_with("mem could not save this"));
    drop(other);
    Transcript::new(&shop, "s", 1).typed(REQUEST).reply("Noted.");
    shop.ok(&["scan"]);
    assert_eq!(prompt(&sandbox.project("blog"), "other", "hello"), "");
    assert!(prompt(&shop, "s", "thanks").starts_with("mem saved a project fact: the ledger"));
    assert!(!(prompt(&shop, "s", "thanks") + &start(&shop, "t")).contains("ledger"));
}

#[test]
fn a_request_that_a_killed_hook_lost_is_saved_later_or_named_as_lost() {
    for is_in_transcript in [true, false] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        kill_while_saving(&sandbox, &shop, REQUEST);
        if is_in_transcript {
            Transcript::new(&shop, "killed", 1).typed(REQUEST);
        }
        let mut heard = start(&shop, "next");
        settle(&sandbox);
        heard += &(prompt(&shop, "next", "hello") + &start(&shop, "last"));
        let counts = ["team Otter", "saved nothing"].map(|words| heard.matches(words).count());
        assert_eq!(counts, if is_in_transcript { [1, 0] } else { [0, 1] }, "{heard}");
    }
}

#[test]
fn a_request_that_the_model_does_not_serve_is_named_once() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&["Deploys go out on Tuesdays."]);
    prompt(&shop, "s", "Forget that.");
    assert_eq!(prompt(&shop, "beside", "hello"), "");
    assert!(prompt(&shop, "s", "把这个结论记下来").starts_with("mem 没有为你"));
    assert!(prompt(&shop, "s", "Please forget that.").starts_with("mem saved nothing"));

    let output = shop.tool("forget", json!({ "id": id }));
    let call = json!({ "tool_name": "mcp__mem__forget", "tool_response": output });
    assert!(said(&shop.hook("PostToolUse", "s", call)).contains("the model archived"));
    assert_eq!(prompt(&shop, "s", "thanks"), "");
}

#[test]
fn a_request_that_can_never_be_saved_is_named_once() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let request = format!("Remember: the ledger is {}", "very ".repeat(2_000));
    assert!(prompt(&shop, "heard", &request).starts_with("mem could not save this"));
    for session in ["heard", "missed"] {
        Transcript::new(&shop, session, 1).typed(&request);
    }
    shop.ok(&["scan"]);
    assert_eq!(start(&shop, "next").matches("saved nothing").count(), 1);
    assert!(!start(&shop, "last").contains("saved nothing"));
}

#[test]
fn the_requests_of_many_old_sessions_take_one_notice() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    for day in 1..=12 {
        let request = format!("Remember: queue{day}x is drained by job{day}y.");
        Transcript::new(&shop, &format!("old{day}"), day).typed(&request);
    }
    shop.ok(&["scan"]);
    let heard = prompt(&shop, "s", "hello");
    assert!(heard.contains("queue12x") && heard.contains("4 more"), "{heard}");
    assert_eq!(prompt(&shop, "s", "hello"), "");
}

#[test]
fn what_the_worker_keeps_for_a_bare_request_is_its_outcome() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut transcript = Transcript::new(&shop, "s", 1);
    transcript.typed("Which port does staging use?").reply("The staging database is on port 5433.");
    prompt(&shop, "s", "Remember that.");
    transcript.typed("Remember that.").reply("OK.");
    shop.ok(&["scan"]);
    let heard = prompt(&shop, "s", "thanks") + &start(&shop, "next");
    assert!(heard.matches("port 5433").count() == 1 && !heard.contains("nothing"), "{heard}");
}
