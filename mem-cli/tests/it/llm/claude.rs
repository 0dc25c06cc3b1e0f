//! The person's own Claude Code as the model.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::{IMPROVED, answer, log, scanned, session};
use crate::clients::{Api, Reply, claude};
use crate::sandbox::{Sandbox, write};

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
        assert!(scanned(&shop)[0].contains("Add gift cards"));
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
    let api =
        Api::start(&claude::CLAUDE, [Reply::text(&answer(serde_json::json!([])).to_string())]);
    sandbox.env.extend(claude::env(&api).into_iter().map(|(name, value)| (name, value.into())));
    let scratch = sandbox.project("scratch").path;
    sandbox.env.extend(["TMPDIR", "CLAUDE_CODE_TMPDIR"].map(|name| (name, (&scratch).into())));
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model"]);
    write(&scratch.join("file.txt"), "Zanzibar");
    session(&shop, "a").typed(&format!("What is in @{}/file.txt ?", scratch.display()));

    assert!(scanned(&shop)[0].contains(IMPROVED), "{}", log(&sandbox));
    let [request] = &api.requests()[..] else { panic!("not one request") };
    assert!(request.text().contains("Add gift cards") && !request.text().contains("Zanzibar"));
    assert!(request.tools().is_empty() && !log(&sandbox).contains("SessionStart"));
    assert!(shop.ok(&["status"]).contains("1 call and 110 tokens"));
    assert!(shop.ok(&["scan", "--all-projects"]).contains("No transcript has anything new"));
}
