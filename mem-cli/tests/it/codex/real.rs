//! mem in the real client.

use serde_json::json;

use super::{FROZEN, HISTORY, NO_NPM, PATCH, REFUSED, install};
use crate::clients::codex::{CODEX, WARY_CODEX, call, trust};
use crate::clients::{Agent, Driver, Reply, Run};
use crate::learning::settle;
use crate::sandbox::{Sandbox, write};

fn agent(driver: &'static Driver, sandbox: &Sandbox) -> Agent {
    Agent::new(driver, &sandbox.home).env("MEM_HOOK_DEADLINE_MS", "60000").args(driver.unattended)
}

/// All that the model had been sent by the end.
#[track_caller]
fn heard(run: &Run) -> String {
    assert!(run.status.success() && !run.stderr.contains(" Failed"), "{}", run.stderr);
    run.requests.last().unwrap().text()
}

#[test]
#[ignore = "needs Codex in MEM_TEST_CODEX"]
fn once_trusted_it_is_briefed_guarded_and_helped_by_an_earlier_session() {
    let sandbox = Sandbox::new();
    sandbox.configure(&format!("{HISTORY}[capture]\nheadless = true\n[guard]\nmode = 'ask'"));
    let shop = sandbox.project("我的 shop");
    write(&shop.path.join("test.sh"), format!("test -f up || {{ echo '{REFUSED}'; exit 1; }}"));
    write(&shop.path.join("start-db.sh"), "touch up");
    shop.add(&NO_NPM);
    shop.add(&FROZEN);
    install(&shop);
    let (codex, shell) = (agent(&WARY_CODEX, &sandbox), CODEX.shell);
    assert!(!heard(&codex.run(&shop.path, "hi", [])).contains("We use pnpm"));
    assert!(shop.run(&["status"]).stdout.contains("not trusted"));
    trust(&codex, &shop.path);
    let status = shop.run(&["status"]).stdout;
    assert!(!status.contains("Codex skips"), "{status}");

    let save = json!({"text": "金额一律以分为单位保存。", "quote": "金额一律以分为单位保存"});
    let replies = [
        shell("touch ran; npm ci"),
        call("apply_patch", json!(PATCH)),
        shell("sh test.sh"),
        shell("sh start-db.sh"),
        shell("sh test.sh"),
        call("mcp__mem__remember", save),
        Reply::tool(
            "collaboration.spawn_agent",
            json!({"task_name": "a", "message": "Remember: we use yarn"}),
        ),
    ];
    let run = codex.run(&shop.path, "跑一下测试，对了，我们的金额一律以分为单位保存", replies);
    let first = run.requests[0].text();
    assert!(first.contains("We use pnpm") && first.contains("mcp__mem__recall"));
    assert!(run.requests[6].text().contains("is in the briefing from now on"));
    assert!(!shop.path.join("ran").exists() && !shop.path.join("db").exists());
    settle(&sandbox);
    assert!(!shop.texts(&["list", "--all"]).concat().contains("yarn"));

    std::fs::remove_file(shop.path.join("up")).unwrap();
    let text = heard(&codex.run(&shop.path, "go on", [shell("sh test.sh")]));
    assert!(text.contains("以分为单位") && text.contains("sh start-db.sh"), "{text}");
    settle(&sandbox);
}

#[test]
#[ignore = "needs Codex in MEM_TEST_CODEX"]
fn mem_off_saves_nothing_and_a_broken_home_does_no_harm() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    install(&shop);
    let codex = agent(&CODEX, &sandbox);
    let save = call("mcp__mem__remember", json!({"text": "We deploy on Fridays."}));
    heard(&codex.clone().env("MEM_OFF", "1").run(&shop.path, "Remember: we use tabs", [save]));
    shop.ok(&["scan"]);
    assert_eq!(shop.texts(&["list", "--all"]), [""; 0]);

    let broken = sandbox.root.join("a file");
    write(&broken, "");
    let codex = codex.env("MEM_HOME", broken).args(["--ephemeral"]);
    heard(&codex.run(&shop.path, "Remember: we use tabs", [(CODEX.shell)("touch ran")]));
    assert!(shop.path.join("ran").exists());
}
