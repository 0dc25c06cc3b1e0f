//! When the model is called, with whose leave, and what comes of a failure.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::endpoint::{cut_short, message};
use super::{IMPROVED, answer, log, opt_in, opt_in_quietly, scanned, session};
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::Sandbox;
use crate::tmux::Tmux;

#[test]
fn a_failed_call_loses_nothing_and_the_worker_waits_before_the_next() {
    for (failure, cause) in [
        (message("Sorry, I cannot."), "not the object"),
        (message(json!({"goal": "Gift cards"})), "not the object"),
        (Some((200, "<html>".into())), "not JSON"),
        (Some((200, "{}".into())), "no message"),
        (Some((401, "{}".into())), "status 401"),
        (Some((404, r#"{"error":"model 'tiny' not found"}"#.into())), "'tiny' not found"),
        (cut_short(answer(json!([])), "content_filter"), "content filter"),
        (None, "did not answer in time"),
    ] {
        let sandbox = Sandbox::new();
        let endpoint =
            opt_in(&sandbox, failure.clone(), if failure.is_none() { "timeout = 2" } else { "" });
        let shop = sandbox.project("shop");
        session(&shop, "a");
        for _ in 0..2 {
            shop.hook("SessionEnd", "a", json!({}));
            settle(&sandbox);
        }
        assert!(shop.texts(&["list", "--kind", "summary"])[0].contains("Add gift cards"));
        assert!(log(&sandbox).contains(cause), "{cause}: {}", log(&sandbox));
        assert_eq!(endpoint.reviews().len(), 1);

        opt_in_quietly(&sandbox, "").review_with(answer(json!([{"text": "Vouchers lapse."}])));
        assert!(scanned(&shop)[0].contains(IMPROVED));
        assert_eq!(shop.texts(&["list", "--origin", "agent"]), ["Vouchers lapse."]);
    }
}

#[test]
fn a_hooks_pipes_close_while_the_worker_waits_for_the_model() {
    let sandbox = Sandbox::new();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    sandbox.configure(&format!("[summary]\nprovider = 'endpoint'\nendpoint = '{url}'"));
    let shop = sandbox.project("shop");
    session(&shop, "a");
    shop.hook("SessionEnd", "a", json!({}));
    let call = listener.accept().unwrap();
    assert!(File::open(sandbox.data("worker.lock")).unwrap().try_lock().is_err());
    drop((call, listener));
    settle(&sandbox);
}

#[test]
fn an_answer_that_is_cut_short_is_not_read_but_asked_for_with_more_room() {
    let sandbox = Sandbox::new();
    let draft = format!("<think>Perhaps {}, or", answer(json!([{"text": "Only a draft."}])));
    let endpoint = opt_in(&sandbox, cut_short(draft, "length"), "");
    let shop = sandbox.project("shop");
    session(&shop, "a");
    shop.run(&["scan"]);
    assert!(log(&sandbox).contains("cut short"), "{}", log(&sandbox));
    let [first, second] = &endpoint.reviews()[..] else { panic!("not two requests") };
    assert!(!first.contains("max_tokens") && second.contains(r#""max_tokens":6000"#));

    endpoint.with_more_room(answer(json!([{"text": "Vouchers lapse."}])));
    assert!(scanned(&shop)[0].contains(IMPROVED));
    assert_eq!(shop.texts(&["list", "--origin", "agent"]), ["Vouchers lapse."]);
}

#[test]
fn the_worker_asks_at_a_compaction_and_at_the_end_within_the_daily_limit() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in_quietly(&sandbox, "daily_limit = 2");
    let shop = sandbox.project("shop");
    let mut session = session(&shop, "a");
    let steps = [
        (12, "Stop", 0),
        (0, "PreCompact", 1),
        (1, "Stop", 1),
        (0, "SessionEnd", 2),
        (1, "SessionEnd", 2),
    ];
    for (turns, event, calls) in steps {
        for _ in 0..turns {
            session.typed("and what then?").reply("More.");
        }
        assert_eq!(shop.hook(event, "a", json!({})), Value::Null);
        settle(&sandbox);
        assert_eq!(endpoint.reviews().len(), calls, "{turns} turns, then {event}");
    }
    assert_eq!(endpoint.reviews()[1].matches("and what then?").count(), 1);
    let status = shop.run(&["status"]).stdout;
    assert!(
        status.contains("today 2 calls and 2000 tokens") && status.contains("1 session to review"),
        "{status}"
    );
    assert!(shop.run(&["scan"]).stderr.contains("daily_limit"));
}

#[test]
fn old_sessions_are_reviewed_only_on_request_newest_first_after_their_cost() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    assert!(shop.fails(&["scan", "--llm"]).contains("mem install --llm claude"));
    let endpoint = opt_in_quietly(&sandbox, "");
    for (day, words) in [(1, "Add gift cards"), (2, "Add refunds too"), (3, "ping")] {
        let mut session = Transcript::new(&shop, &format!("s{day}"), day);
        session.typed(words).reply("Done.");
        let then = SystemTime::now() - Duration::from_secs((30 - u64::from(day)) * 86_400);
        File::options().write(true).open(&session.path).unwrap().set_modified(then).unwrap();
    }
    shop.ok(&["scan"]);
    assert!(endpoint.reviews().is_empty());

    let output = shop.run(&["scan", "--llm"]);
    assert!(
        output.stderr.contains("2 sessions takes 2 calls") && output.stdout.contains("reviewed 2"),
        "{output:?}"
    );
    assert!(
        endpoint.reviews()[0].contains("refunds too")
            && endpoint.reviews()[1].contains("gift cards")
    );
    assert!(shop.run(&["scan", "--llm"]).stderr.contains("No earlier session"));
}

fn settings(sandbox: &Sandbox) -> Vec<String> {
    let text = std::fs::read_to_string(sandbox.data("config.toml")).unwrap();
    text.lines().filter(|line| line.starts_with(char::is_alphabetic)).map(str::to_owned).collect()
}

#[test]
fn install_recommends_the_review_and_changes_it_only_when_told_to() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let install = |more: &[&str]| shop.ok(&[&["install", "--no-model"], more].concat());
    assert!(install(&[]).contains("at most 8,000 tokens"));
    assert!(
        install(&["--llm", "claude", "--dry-run"]).contains("Would change")
            && settings(&sandbox).is_empty()
    );
    install(&["--llm", "claude"]);
    install(&[]);
    assert_eq!(settings(&sandbox), ["provider = \"claude\"", "tool_output = true"]);
    install(&["--llm", "none"]);
    assert_eq!(settings(&sandbox)[0], "provider = \"builtin\"");
}

#[test]
#[ignore = "needs tmux"]
fn in_a_terminal_install_asks_for_what_was_not_yet_agreed_to() {
    for (before, question, key, after) in [
        ("", "review your sessions?", "", &["provider = \"claude\"", "tool_output = true"][..]),
        ("", "review your sessions?", "n", &[]),
        (
            "[summary]\nprovider = 'claude'",
            "May the review",
            "n",
            &["provider = 'claude'", "tool_output = false"],
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.configure(before);
        let script = "\"$MEM\" install --no-model; read line";
        let tmux = Tmux::start(&sandbox, &sandbox.project("shop"), "tmux", script);
        tmux.wait_for(question);
        tmux.send(&[key, "Enter"]);
        tmux.wait_for("Keep a history");
        assert_eq!(settings(&sandbox), after);
    }
}
