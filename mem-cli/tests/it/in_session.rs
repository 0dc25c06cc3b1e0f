//! `/mem:why` and the other commands that the prompt hook answers.

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, write};

const DEPLOYS: &str = "Deploys go out on Tuesdays.";

fn submit(folder: &Folder<'_>, prompt: &str) -> Value {
    folder.hook("UserPromptSubmit", "one", json!({ "prompt": prompt }))
}

/// What the person is shown. The model gets nothing.
#[track_caller]
fn reply(folder: &Folder<'_>, prompt: &str) -> String {
    let answer = submit(folder, prompt);
    assert!(answer["decision"] == "block" && answer["hookSpecificOutput"].is_null(), "{answer}");
    answer["reason"].as_str().unwrap().to_owned()
}

#[test]
fn why_tells_of_this_session_and_undo_takes_a_save_back() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    assert!(reply(&shop, "/mem:why").contains("given no memory"));
    shop.add(&[DEPLOYS, "--kind", "decision"]);
    shop.briefing("one");
    shop.add(&["金额一律用整数分。", "--kind", "decision"]);
    shop.briefing("later");
    let why = reply(&shop, "/mem:why");
    assert!(
        why.contains(DEPLOYS) && why.contains("in the briefing") && !why.contains("金额"),
        "{why}"
    );
    assert!(reply(&shop, "/mem:why Deploys on Tuesdays?").contains("it scores"));

    assert!(reply(&shop, "/mem:undo the deploys").contains("nothing was undone"));
    assert!(reply(&shop, "/mem:undo").contains("金额一律用整数分"));
    assert_eq!(shop.texts(&["list"]), [DEPLOYS]);
}

#[test]
fn what_follows_a_command_is_text_and_makes_no_memory() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS]);
    shop.ok(&["history", "on"]);
    let texts =
        ["deploys \"'; touch a", "$(touch b) `touch c`", "--help", "Remember: never use npm."];
    for name in ["why", "search", "history", "review", "undo"] {
        for text in texts {
            assert!(!reply(&shop, &format!("/mem:{name} {text}")).contains("Usage:"));
        }
    }
    assert!(reply(&shop, "/mem:search --json deploys").contains(&format!("  {DEPLOYS}")));
    assert_eq!(shop.path.read_dir().unwrap().count(), 0);
    assert_eq!(shop.texts(&["list"]), [DEPLOYS]);
}

#[test]
fn review_lists_its_answers_and_carries_one_out() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&[&"The warehouse has many aisles. ".repeat(20), "--kind", "fact"]);
    let answer = format!("/mem:review archive {id}");
    assert!(reply(&shop, "/mem:review").contains(&answer));
    assert!(reply(&shop, "/mem:review archive").contains("no single question"));
    assert!(reply(&shop, &format!("/mem:review accept {id}")).contains("no answer to that"));
    assert_eq!(shop.texts(&["list"]).len(), 1);
    assert!(reply(&shop, &answer).contains("Nothing needs review"));
    assert_eq!(shop.texts(&["list"]).len(), 0);
}

#[test]
fn a_long_answer_is_cut_and_a_failure_is_told() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let lines = (0..80)
        .map(|at| format!("{}\n", json!({"text": format!("Shelf {at} holds {}.", at * 7919)})));
    write(&shop.path.join("notes.jsonl"), lines.collect::<String>());
    shop.ok(&["import", "notes.jsonl"]);
    assert!(reply(&shop, "/mem:search").contains("20 more lines"));
    assert!(reply(&shop, "/mem:history").contains("mem history on"));
    sandbox.configure("oops");
    assert!(reply(&shop, "/mem:search shelf").contains("config.toml"));
}

#[test]
fn a_prompt_that_the_model_wrote_or_the_persons_own_command_is_left_alone() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS]);
    let brief = json!({"prompt": "/mem:undo", "agent_id": "a1"});
    assert_eq!(shop.hook("UserPromptSubmit", "one", brief), Value::Null);

    let call = json!({"type": "tool_use", "id": "t", "name": "CronCreate", "input": {"prompt": "/mem:undo"}});
    let line = json!({
        "type": "assistant", "uuid": "u", "sessionId": "one", "cwd": shop.path,
        "timestamp": jiff::Timestamp::now(), "message": {"role": "assistant", "content": [call]},
    });
    write(&sandbox.home.join(".claude/projects/-work/one.jsonl"), format!("{line}\n"));
    assert_eq!(submit(&shop, "/mem:undo"), Value::Null);
    assert_eq!(shop.texts(&["list"]), [DEPLOYS]);

    write(&sandbox.home.join(".claude/commands/mem/why.md"), "Explain the last change.");
    for prompt in ["/mem:why", "/mem:whyever", "what does /mem:search do"] {
        assert!(submit(&shop, prompt)["decision"].is_null(), "{prompt}");
    }
}
