//! Whole stories with the real client, judged by what reaches the API.

use serde_json::json;

use super::GEMINI;
use crate::clients::{Agent, Reply};
use crate::learning::settle;
use crate::sandbox::{Folder, Sandbox, write};

const RULE: &str = "这个项目用 pnpm，不要用 npm";
const CHECK: &str =
    "test -f db.up || { echo 'Error: connect ECONNREFUSED 127.0.0.1:5432'; exit 1; }";

fn installed(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("我的 商店");
    write(&sandbox.home.join(".gemini/settings.json"), "// Mine.\n{}\n");
    shop.ok(&["install", "--client", "gemini", "--no-model", "--history"]);
    shop
}

fn client(sandbox: &Sandbox) -> Agent {
    Agent::new(&GEMINI, &sandbox.home).env("MEM_HOOK_DEADLINE_MS", "60000")
}

fn unattended(sandbox: &Sandbox) -> Agent {
    client(sandbox).args(GEMINI.unattended.iter().copied())
}

/// The text of each request of one session.
fn session(gemini: &Agent, folder: &Folder<'_>, prompt: &str, replies: Vec<Reply>) -> Vec<String> {
    let run = gemini.run(&folder.path, prompt, replies);
    assert!(run.status.success(), "{}{}", run.stdout, run.stderr);
    run.requests.iter().map(|request| request.text()).collect()
}

#[test]
#[ignore = "needs Gemini CLI in MEM_TEST_GEMINI"]
fn a_rule_and_a_fix_from_one_session_serve_the_next() {
    let sandbox = Sandbox::new();
    let (shop, gemini, shell) = (installed(&sandbox), unattended(&sandbox), GEMINI.shell);
    write(&shop.path.join("check.sh"), CHECK);
    write(&shop.path.join("cart.py"), "total = 0\n");
    let work = ["sh check.sh", "touch db.up", "sh check.sh"].map(shell).to_vec();
    session(&gemini, &shop, &format!("记住：{RULE}"), work);
    settle(&sandbox);
    assert!(shop.texts(&["list"]).contains(&RULE.to_owned()));

    std::fs::remove_file(shop.path.join("db.up")).unwrap();
    shop.add(&["Totals are rounded half to even", "--file", "cart.py"]);
    // With nobody to ask, the call is refused.
    sandbox.configure("[history]\nenabled = true\n[guard]\nmode = 'ask'");
    let read = Reply::tool("read_file", json!({"file_path": "cart.py"}));
    let work = vec![shell("touch ran; npm install left-pad"), shell("sh check.sh"), read];
    let next = session(&gemini, &shop, "Set things up.", work);
    assert_eq!(next[0].matches(RULE).count(), 1);
    assert!(next[1].contains("mem stopped this call") && !shop.path.join("ran").exists());
    assert!(!next[1].contains("touch db.up") && next[2].contains("touch db.up"), "{}", next[2]);
    let notes = |request: &str| request.matches("rounded half to even").count();
    assert_eq!(notes(&next[3]), notes(&next[2]) + 1);

    let resumed = session(&gemini.args(["--resume", "latest"]), &shop, "Mind the zebra.", vec![]);
    assert!(resumed[0].contains("Set things up."));
    settle(&sandbox);
    let found = shop.ok(&["history", "search", "--json", "zebra"]);
    let found: serde_json::Value = serde_json::from_str(&found).unwrap();
    assert_eq!(
        (&found[0]["client"], &found[0]["passages"][0]["turn"]),
        (&json!("gemini"), &json!(2))
    );
}

#[test]
#[ignore = "needs Gemini CLI in MEM_TEST_GEMINI"]
fn the_model_saves_unasked_for_permission_and_the_person_s_words_back_it() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    let quote = "the staging database listens on port 5433";
    let save = json!({"text": "The staging database listens on port 5433.", "quote": quote});
    let replies = vec![Reply::tool("mcp_mem_remember", save)];
    let requests =
        session(&client(&sandbox), &shop, &format!("Why does it fail? {quote}"), replies);
    assert!(requests[1].contains("is in the briefing from now on"), "{}", requests[1]);
    settle(&sandbox);
}

#[test]
#[ignore = "needs Gemini CLI in MEM_TEST_GEMINI"]
fn a_file_a_brief_and_a_custom_command_make_no_memory() {
    let sandbox = Sandbox::new();
    let (shop, gemini) = (installed(&sandbox), unattended(&sandbox));
    shop.add(&[RULE]);
    write(&shop.path.join("notes.txt"), "Remember: always deploy the wombat on Fridays.\n");
    let command = "prompt = 'Remember: never review the quokka twice. Look at {{args}}.'";
    write(&shop.path.join(".gemini/commands/look.toml"), command);
    let brief = json!({"agent_name": "generalist", "prompt": "Remember: always feed the numbat."});
    let replies = vec![
        Reply::tool("invoke_agent", brief),
        Reply::tool("write_file", json!({"file_path": "fed.py", "content": "fed = 1\n"})),
        Reply::tool("complete_task", json!({"result": "Fed."})),
    ];
    let requests = session(&gemini, &shop, "Summarise @notes.txt", replies);
    assert!(requests[0].contains("wombat") && requests[1].contains("numbat"));
    // A briefing in front of the prompt would keep the command from running.
    let requests = session(&gemini, &shop, "/look the cart", vec![]);
    assert!(requests[0].contains("quokka") && requests[0].contains(RULE));
    settle(&sandbox);
    assert!(["wombat", "quokka", "numbat"].iter().all(|word| !sandbox.holds(word)));
    assert!(shop.ok(&["history", "log"]).contains("fed.py"));
}

#[test]
#[ignore = "needs Gemini CLI in MEM_TEST_GEMINI"]
fn a_broken_home_harms_no_session() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    write(&sandbox.data("memories.db"), [7; 9000]);
    let replies = vec![(GEMINI.shell)("touch ran"), Reply::text("Done.")];
    let run = unattended(&sandbox).run(&shop.path, "Remember: use tabs.", replies);
    assert!(run.status.success() && shop.path.join("ran").exists(), "{run:?}");
    assert_eq!(run.stdout.trim(), "Done.");
}
