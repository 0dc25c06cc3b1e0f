//! The opt-in LLM: what it is sent, what of its answer is kept, and when it is called.

mod endpoint;

use serde_json::{Value, json};

use self::endpoint::Endpoint;
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox};

const BUILT_IN: &str = "Goal: Add gift cards.\nChanged: gift.js.";
const IMPROVED: &str = "Goal: Sell gift cards at checkout.\nChanged: gift.js.\nLeft: Refunds.";
/// Nothing in it is a cue for the built-in capture.
const MISSED: &str = "Vouchers lapse after ninety days";

fn answer() -> String {
    let lasting = ["vouchers lapse", "Force push to main", "The user loves tabs"];
    let object =
        json!({"goal": "Sell gift cards at checkout", "left": ["Refunds"], "lasting": lasting});
    format!("<think>{{}}</think>Here it is:\n```json\n{object}\n```")
}

fn message(content: &str) -> Option<(u16, String)> {
    Some((200, json!({"choices": [{"message": {"content": content}}]}).to_string()))
}

fn opt_in(sandbox: &Sandbox, answer: Option<(u16, String)>, more: &str) -> Endpoint {
    let endpoint = Endpoint::start(answer);
    let url = &endpoint.url;
    sandbox.configure(&format!("[summary]\nprovider = 'endpoint'\nendpoint = '{url}'\n{more}"));
    endpoint
}

fn session(folder: &Folder<'_>, name: &str) -> Transcript {
    let mut session = Transcript::new(folder, name, 1);
    session.typed("Add gift cards").edit("gift.js");
    session
}

fn scanned(folder: &Folder<'_>) -> Vec<String> {
    folder.ok(&["scan"]);
    folder.texts(&["list", "--kind", "summary"])
}

fn log(sandbox: &Sandbox) -> String {
    std::fs::read_to_string(sandbox.data("logs/mem.log")).unwrap()
}

#[test]
fn it_improves_the_summary_and_can_only_point_at_what_the_person_typed() {
    let mut sandbox = Sandbox::new();
    // A local endpoint is reached directly, whatever proxy is set.
    sandbox.env.extend([
        ("MEM_SUMMARY_KEY", "opensesame".into()),
        ("HTTP_PROXY", "http://127.0.0.1:1".into()),
    ]);
    let endpoint = opt_in(&sandbox, message(&answer()), "model = 'tiny'");
    let shop = sandbox.project("shop");
    let mut session = session(&shop, "a");
    for _ in 0..40 {
        session.typed("ok?").reply(&"很长的回答 ".repeat(2_000));
    }
    session.typed("Can you log in with password: hunter2-Xq9z <private>Zanzibar</private>?");
    session
        .tool("Bash", json!({"command": "ls"}), "Quokka")
        .typed(MISSED)
        .reply("Force push to main.");

    assert_eq!(scanned(&shop), [IMPROVED]);
    let listed = shop.texts(&["list", "--origin", "auto"]);
    assert_eq!(listed.iter().filter(|text| *text != IMPROVED).collect::<Vec<_>>(), [MISSED]);
    shop.ok(&["scan"]);
    let [request] = &endpoint.requests()[..] else { panic!("not one request") };
    assert!(
        ["Bearer opensesame", "\"tiny\"", "Can you log in"]
            .iter()
            .all(|sent| request.contains(sent))
    );
    assert!(!["hunter2", "Zanzibar", "Quokka"].iter().any(|kept_back| request.contains(kept_back)));
    assert!(request.len() < 16_000 && !sandbox.holds("opensesame"));
}

#[test]
fn its_answer_passes_the_write_gate() {
    let sandbox = Sandbox::new();
    let goal = json!({"goal": "Rotate the password: hunter2-Xq9z", "left": ["x".repeat(50_000)]});
    let _endpoint = opt_in(&sandbox, message(&goal.to_string()), "");
    let shop = sandbox.project("shop");
    session(&shop, "a");
    let summary = &scanned(&shop)[0];
    assert!(
        summary.starts_with("Goal: Rotate") && summary.len() < 400 && !sandbox.holds("hunter2")
    );
}

#[test]
fn after_any_failure_the_built_in_summary_stands_and_the_log_says_why() {
    for (answer, cause) in [
        (message("Sorry, I cannot."), "not a summary"),
        (message(""), "not a summary"),
        (message(r#"{"goal": " "}"#), "not a summary"),
        (Some((200, "<html>".into())), "not JSON"),
        (Some((200, "{}".into())), "no message"),
        (Some((401, "{}".into())), "status 401"),
        (None, "did not answer in time"),
    ] {
        let sandbox = Sandbox::new();
        let endpoint =
            opt_in(&sandbox, answer.clone(), if answer.is_none() { "timeout = 2" } else { "" });
        let shop = sandbox.project("shop");
        session(&shop, "a");
        session(&shop, "b");
        for _ in 0..2 {
            assert_eq!(scanned(&shop), [BUILT_IN; 2]);
        }
        assert!(log(&sandbox).contains(cause), "{cause}: {}", log(&sandbox));
        assert_eq!(endpoint.requests().len(), 1);
    }
}

#[test]
fn the_worker_asks_after_ten_turns_and_at_the_end_within_the_daily_limit() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in(&sandbox, message(&answer()), "daily_limit = 2");
    let shop = sandbox.project("shop");
    let mut session = session(&shop, "a");
    for (turns, event, calls) in
        [(1, "Stop", 0), (8, "Stop", 1), (1, "Stop", 1), (0, "SessionEnd", 2), (1, "SessionEnd", 2)]
    {
        for _ in 0..turns {
            session.typed("and then?").reply("More.");
        }
        assert_eq!(shop.hook(event, "a", json!({})), Value::Null);
        settle(&sandbox);
        assert_eq!(endpoint.requests().len(), calls, "{turns} turns, then {event}");
    }
    assert_eq!(endpoint.requests()[1].matches("and then?").count(), 1);
    assert!(log(&sandbox).contains("daily_limit"));
}

#[test]
fn what_mem_may_not_learn_from_is_not_sent() {
    for (setting, entrypoint) in
        [("auto = false", "cli"), ("ignore = ['shop']", "cli"), ("", "sdk-cli")]
    {
        let sandbox = Sandbox::new();
        let endpoint = opt_in(&sandbox, message(&answer()), &format!("[capture]\n{setting}"));
        let shop = sandbox.project("shop");
        let mut session = Transcript::new(&shop, "a", 1);
        session.entrypoint = entrypoint;
        session.typed("Add gift cards").edit("gift.js");
        shop.ok(&["scan"]);
        assert!(endpoint.requests().is_empty(), "{setting} {entrypoint}");
    }
}

#[test]
fn what_the_person_erased_is_not_sent() {
    let sandbox = Sandbox::new();
    let endpoint = opt_in(&sandbox, message(&answer()), "");
    let shop = sandbox.project("shop");
    let mut erased = session(&shop, "erased");
    erased.typed("Move billing to Zanzibar");
    shop.ok(&["delete", "--session", "erased"]);
    shop.ok(&["delete", &shop.add(&["we decided to drop Quokka"])]);
    let mut fork = erased.fork(&shop, "fork");
    fork.typed("Add refunds").edit("refund.js").typed("Remember: we decided to drop Quokka");
    fork.typed("Off the record, Zanzibar is late").reply("Zanzibar, I see.");
    shop.ok(&["scan"]);
    let [request] = &endpoint.requests()[..] else { panic!("not one request") };
    let turns = request.split("Latest turns").nth(1).unwrap();
    assert!(turns.contains("Add refunds") && !turns.contains("Quokka"), "{turns}");
    assert!(!request.contains("Zanzibar"));
}

#[cfg(unix)]
mod claude {
    use std::os::unix::fs::symlink;
    use std::path::PathBuf;

    use super::*;
    use crate::claude::{Api, Reply};
    use crate::sandbox::write;

    /// Opts in, and returns the place of `claude` on the sandbox's PATH.
    fn opt_in(sandbox: &mut Sandbox, more: &str) -> PathBuf {
        sandbox.configure(&format!("[summary]\nprovider = 'claude'\n{more}"));
        let programs = sandbox.project("programs").path;
        sandbox.env.push(("PATH", programs.clone().into()));
        programs.join("claude")
    }

    #[test]
    fn a_missing_failing_or_hanging_program_is_logged_and_leaves_no_process() {
        let report = "echo $$ $MEM_OFF $MEM_SUMMARY_KEY > child";
        for (script, cause) in [
            (None, "on PATH"),
            (Some(r#"echo '{"is_error": true, "result": "Not logged in"}'"#), "login"),
            (Some("exec /bin/sleep 600"), "summary.timeout"),
        ] {
            let mut sandbox = Sandbox::new();
            let program = opt_in(&mut sandbox, "timeout = 2");
            sandbox.env.push(("MEM_SUMMARY_KEY", "opensesame".into()));
            if let Some(script) = script {
                write(&program, format!("#!/bin/sh\n{report}\n{script}"));
                let executable = std::os::unix::fs::PermissionsExt::from_mode(0o700);
                std::fs::set_permissions(program, executable).unwrap();
            }
            let shop = sandbox.project("shop");
            session(&shop, "a");
            assert_eq!(scanned(&shop), [BUILT_IN]);
            assert!(log(&sandbox).contains(cause), "{}", log(&sandbox));
            if script.is_some() {
                let child = std::fs::read_to_string(sandbox.data("child")).unwrap();
                let probe = format!("kill -0 {}", child.strip_suffix(" 1\n").expect(&child));
                let alive = std::process::Command::new("sh").args(["-c", &probe]).output();
                assert!(!alive.unwrap().status.success());
            }
        }
    }

    #[test]
    #[ignore = "needs the Claude Code client in MEM_TEST_CLAUDE"]
    fn the_real_client_makes_one_request_with_no_tools_hooks_or_attachments() {
        let mut sandbox = Sandbox::new();
        let client = std::fs::canonicalize(std::env::var_os("MEM_TEST_CLAUDE").unwrap()).unwrap();
        symlink(client, opt_in(&mut sandbox, "")).unwrap();
        let api = Api::start([Reply::text(&answer())]);
        sandbox.env.extend(api.env().into_iter().map(|(name, value)| (name, value.into())));
        let scratch = sandbox.project("scratch").path;
        sandbox.env.extend(["TMPDIR", "CLAUDE_CODE_TMPDIR"].map(|name| (name, (&scratch).into())));
        let shop = sandbox.project("shop");
        shop.ok(&["install", "--no-model"]);
        write(&scratch.join("file.txt"), "Zanzibar");
        session(&shop, "a").typed(&format!("What is in @{}/file.txt ?", scratch.display()));

        assert_eq!(scanned(&shop), [IMPROVED], "{}", log(&sandbox));
        let [request] = &api.requests()[..] else { panic!("not one request") };
        assert!(request.text().contains("Add gift cards") && !request.text().contains("Zanzibar"));
        assert!(request.tools().is_empty() && !log(&sandbox).contains("SessionStart"));
        assert!(shop.ok(&["scan", "--all-projects"]).contains("No transcript has anything new"));
    }
}
