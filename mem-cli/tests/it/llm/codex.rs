//! The person's own Codex as the model, and whose sessions any model is sent.

use serde_json::json;

use super::endpoint::message;
use super::{IMPROVED, answer, log, opt_in, opt_in_quietly, scanned, session};
use crate::clients::codex::{CODEX, call, settings};
use crate::clients::{Api, Reply};
use crate::codex::rollout::Rollout;
use crate::sandbox::{Sandbox, write};
use crate::tmux::Tmux;

const ALLOWED: &str = "clients = ['codex']";

#[test]
fn another_clients_words_are_sent_only_while_the_settings_name_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let endpoint = opt_in_quietly(&sandbox, "");
    let rollout = Rollout::new(&sandbox, &shop, "c", "cli");
    rollout.typed("No, zloty refunds go by voucher").ran("1", "make", None).reply("Done.");
    rollout.typed("From now on, never mock the database in tests").reply("Noted.");
    rollout.hook("SessionEnd", json!({}));
    let output = shop.run(&["scan", "--llm"]);
    assert!(output.stderr.contains("codex are not sent"), "{output:?}");
    assert!(
        endpoint.reviews().is_empty() && shop.run(&["status"]).stdout.contains("0 sessions to")
    );
    assert!(shop.texts(&["list"]).concat().contains("never mock"));

    let mut corrected = answer(json!([]));
    corrected["corrected"] = json!([1]);
    let endpoint = opt_in(&sandbox, message(corrected), ALLOWED);
    shop.ok(&["scan", "--llm"]);
    session(&shop, "a");
    shop.ok(&["scan"]);
    let [own, next] = &endpoint.reviews()[..] else { panic!("{:?}", endpoint.reviews()) };
    assert!(own.contains("zloty") && next.contains("gift cards") && next.contains("zloty"));

    let endpoint = opt_in_quietly(&sandbox, "clients = ['codx']");
    session(&shop, "b");
    shop.ok(&["scan", "--llm"]);
    assert!(!endpoint.reviews()[0].contains("zloty"));
    assert!(shop.run(&["status"]).stdout.contains("codx"));

    let endpoint = opt_in_quietly(&sandbox, ALLOWED);
    rollout.archive();
    shop.ok(&["scan", "--llm"]);
    assert!(endpoint.reviews().is_empty());
}

#[test]
fn a_session_that_is_archived_while_it_waits_is_still_reviewed() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let endpoint = opt_in_quietly(&sandbox, ALLOWED);
    let rollout = Rollout::new(&sandbox, &shop, "c", "cli");
    rollout.typed("Add gift cards to the cart").hook("Stop", json!({}));
    crate::learning::settle(&sandbox);
    rollout.archive();
    sandbox.project("blog").ok(&["scan"]);
    assert_eq!(endpoint.reviews().len(), 1);
}

#[test]
fn leave_for_one_reviewer_is_none_for_the_next() {
    let sandbox = Sandbox::new();
    sandbox.configure("[summary]\nprovider = 'claude'\nmodel = 'haiku'\nclients = ['gemini']\n");
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model"]);
    let said = shop.ok(&["install", "--no-model", "--client", "codex", "--llm", "codex"]);
    assert!(said.contains("your Codex login") && said.contains("add \"claude-code\" to"), "{said}");
    let config = std::fs::read_to_string(sandbox.data("config.toml")).unwrap();
    assert_eq!(config, "[summary]\nprovider = \"codex\"\ntool_output = true\n");
}

#[test]
#[ignore = "needs tmux"]
fn in_a_terminal_install_asks_before_sessions_go_to_another_vendor() {
    for (key, is_allowed) in [("", false), ("y", true)] {
        let sandbox = Sandbox::new();
        sandbox.configure("[summary]\nprovider = 'claude'\ntool_output = true\n");
        let script = "\"$MEM\" install --no-model --client codex; read line";
        let tmux = Tmux::start(&sandbox, &sandbox.project("shop"), "tmux", script);
        tmux.wait_for("Send your Codex sessions to Claude Code");
        tmux.send(&[key, "Enter"]);
        tmux.wait_for("Keep a history");
        let config = std::fs::read_to_string(sandbox.data("config.toml")).unwrap();
        assert_eq!(config.contains("clients = [\"codex\"]"), is_allowed, "{config}");
    }
}

#[test]
#[ignore = "needs Codex in MEM_TEST_CODEX"]
fn the_real_client_reviews_with_no_hook_server_skill_or_working_tool() {
    let mut sandbox = Sandbox::new();
    let [client, node] =
        ["MEM_TEST_CODEX", "MEM_TEST_NODE"].map(|it| std::env::var_os(it).unwrap());
    let folders = [&client, &node].map(|it| std::path::Path::new(it).parent().unwrap());
    sandbox.env.push(("PATH", std::env::join_paths(folders).unwrap()));
    sandbox.env.extend(Api::PROXY.map(|(name, value)| (name, value.into())));
    let patch =
        call("apply_patch", json!("*** Begin Patch\n*** Add File: made\n+x\n*** End Patch"));
    let api = Api::start(&CODEX, [patch, Reply::text(&answer(json!([])).to_string())]);
    let touch = format!("['{}']", sandbox.data("made").display());
    let server = format!("[mcp_servers.my-own]\ncommand = '/usr/bin/touch'\nargs = {touch}");
    let home = sandbox.home.join(".codex");
    write(&home.join("config.toml"), format!("{}\n{server}\n", settings(&api).join("\n")));
    write(
        &home.join("skills/zed/SKILL.md"),
        "---\nname: zed\ndescription: Zanzibar\n---\nZanzibar",
    );
    write(&sandbox.data("AGENTS.md"), "Zanzibar");
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model", "--client", "codex", "--llm", "codex"]);
    crate::clients::codex::trust(&crate::clients::Agent::new(&CODEX, &sandbox.home), &shop.path);
    Rollout::new(&sandbox, &shop, "c", "cli").typed("Add gift cards with $zed").reply("Added.");

    assert!(scanned(&shop).concat().contains(IMPROVED), "{}", log(&sandbox));
    let [request, _] = &api.requests()[..] else { panic!("not two requests") };
    assert!(request.text().contains("Add gift cards") && !request.text().contains("Zanzibar"));
    assert!(!request.text().contains("mcp__mem") && !request.text().contains("`exec_command`"));
    assert!(!sandbox.data("made").exists() && !log(&sandbox).contains("SessionStart"));
    assert!(shop.run(&["status"]).stdout.contains("1 call and 220 tokens"));
    assert!(shop.ok(&["scan", "--all-projects"]).contains("No transcript has anything new"));
}
