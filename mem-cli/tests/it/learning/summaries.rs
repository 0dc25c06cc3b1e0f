//! Session summaries: what they say, who finds them, and how they are erased and rolled up.

use serde_json::json;

use super::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox};

fn scanned(folder: &Folder<'_>) -> Vec<String> {
    folder.ok(&["scan"]);
    folder.texts(&["list", "--kind", "summary"])
}

fn id_of(folder: &Folder<'_>, kind: &str) -> String {
    folder.json(&["list", "--kind", kind])[0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn one_summary_follows_its_session_once_that_is_not_trivial() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    session.typed("let's go on").reply("With what?").typed("Add a discount field to the cart");
    assert!(scanned(&shop).is_empty());

    let todos = |status| json!({ "todos": [{ "content": "Migrate old carts", "status": status }] });
    session.edit("src/cart.js").tool("TodoWrite", todos("pending"), "ok");
    shop.ok(&["scan"]);
    session.reply("The field is in.");
    assert_eq!(
        scanned(&shop),
        ["Goal: Add a discount field to the cart.\nOutcome: “The field is in”\n\
             Changed: src/cart.js.\nLeft: Migrate old carts."]
    );

    session.typed("Remember: we decided to store money as cents").edit("src/money.js");
    session
        .tool("TodoWrite", todos("completed"), "ok")
        .reply("Done.\n\nNext steps:\n- Update the docs");
    session.typed("thanks!").reply("You're welcome.");
    assert_eq!(
        scanned(&shop),
        ["Goal: Add a discount field to the cart.\nOutcome: “The field is in”\n\
          Decided: we decided to store money as cents.\nChanged: src/cart.js, src/money.js.\nLeft: Update the docs."]
    );
    assert!(!shop.ok(&["show", &id_of(&shop, "summary")]).contains("Migrate"));
}

#[test]
fn each_task_ends_with_its_closing_reply_however_the_readings_fall() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    session.typed("给购物车加折扣").reply("有两种做法，推荐按百分比。");
    session.typed("好，就按这个来").edit("cart.js").reply("好的！折扣已经加上，测试全部通过。");
    session.typed("再把运费改成按重量算").reply("运费的规则在配置里。").edit("fee.js");
    shop.ok(&["scan"]);
    session.reply("改完了，但海外订单仍按件计费。").typed("谢谢，辛苦了");
    shop.ok(&["scan"]);
    session.reply("不客气，有需要随时找我。");
    assert_eq!(
        scanned(&shop),
        ["目标：给购物车加折扣。\n结果：“折扣已经加上，测试全部通过”\n\
          然后：再把运费改成按重量算。\n结果：“改完了，但海外订单仍按件计费”\n改动：cart.js、fee.js。"]
    );
}

#[test]
fn a_long_session_is_told_when_asked_for_by_its_first_and_latest_tasks() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    for thing in ["wombat", "quokka", "numbat", "dingo", "bilby"] {
        session.typed(&format!("Add the {thing} page")).edit("a.js").reply("The page is live.");
    }
    shop.ok(&["scan"]);
    assert!(!shop.briefing("c").contains("page"));
    let briefing = shop.prompt("b", "Where were we?");
    let shown = ["wombat", "quokka", "numbat", "dingo", "bilby"].map(|it| briefing.contains(it));
    assert_eq!(shown, [true, false, false, true, true], "{briefing}");
    assert!(shop.texts(&["search", "quokka"])[0].contains("Then: Add the quokka page."));
}

#[test]
fn pings_make_no_summary() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    for ping in ["hello", "status check", "still with me?", "在吗", "status check"] {
        session.typed(ping).reply("I am here and ready to help.");
    }
    assert!(scanned(&shop).is_empty());
}

#[test]
fn after_private_words_none_of_the_models_are_kept() {
    for said in
        ["Fix the export for <private>Wombatco</private> too", "Off the record: Wombatco left"]
    {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let mut session = Transcript::new(&shop, "a", 1);
        session
            .typed("Add gift cards")
            .edit("gift.js")
            .reply("Gift cards are on sale.")
            .typed(said);
        shop.ok(&["scan"]);
        session
            .edit("wombatco_export.js")
            .reply("Wombatco is dealt with.\n\nNext steps:\n- Write to Wombatco");
        session.typed("Update the docs as well").reply("The docs name Wombatco now.");
        assert!(scanned(&shop)[0].contains("on sale") && !sandbox.holds("ombatco"), "{said}");
    }
}

#[test]
fn a_subagents_edits_count_for_its_session() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    let subagent = session.path.with_extension("").join("subagents/agent-1.jsonl");
    session.typed("Rename the cart module");
    crate::sandbox::write(&subagent, "");
    session.path = subagent;
    session.edit("basket.js");
    assert_eq!(scanned(&shop), ["Goal: Rename the cart module.\nChanged: basket.js."]);
}

#[test]
fn the_briefing_and_a_request_to_go_on_find_the_last_session() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "a", 1).typed("Add gift cards").edit("gift.js");
    Transcript::new(&shop, "b", 2).typed("给购物车加折扣").edit("cart.js");
    shop.ok(&["scan"]);

    let briefing = shop.briefing("c");
    assert!(briefing.contains("Where the last session stopped:\n- ["), "{briefing}");
    assert!(briefing.contains("目标：给购物车加折扣。") && !briefing.contains("gift"));
    for (n, words) in ["继续我们之前讨论的方案", "let's go on", "Where were we?"].iter().enumerate()
    {
        assert!(shop.prompt(&format!("new{n}"), words).contains("折扣"), "{words}");
        assert!(shop.texts(&["search", words])[0].contains("折扣"), "{words}");
    }
    assert_eq!(shop.prompt("d", "make the loop continue on errors"), "");
    assert!(!shop.prompt("b", "给购物车加折扣").contains("目标"));
    let start = |source| shop.hook("SessionStart", "b", json!({ "source": source })).to_string();
    assert!(start("compact").contains("目标") && !start("resume").contains("目标"));
}

#[test]
fn erased_words_leave_every_summary_and_no_rescan_brings_them_back() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    session.typed("Move billing over to Zanzibar").edit("bill.js");
    session.typed("Remember: we decided to drop Quokka").reply("Noted.");
    Transcript::new(&shop, "b", 2).typed("Move billing over to Zanzibar this week").edit("pay.js");
    shop.ok(&["scan"]);
    shop.ok(&["archive", &id_of(&shop, "summary")]);

    shop.ok(&["delete", &id_of(&shop, "decision"), &shop.add(&["Move billing over to Zanzibar"])]);
    assert!(!sandbox.holds("Zanzibar") && !sandbox.holds("Quokka"));
    std::fs::remove_file(sandbox.data("state.db")).unwrap();
    session.edit("tax.js");
    assert_eq!(scanned(&shop), ["Changed: bill.js, tax.js."]);
    assert!(!sandbox.holds("Zanzibar") && !sandbox.holds("Quokka"));
}

#[test]
fn a_retired_decision_leaves_its_summary() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "a", 1).typed("Remember: we decided to use MobX").edit("store.js");
    assert!(scanned(&shop)[0].contains("MobX"));
    shop.add(&["State lives in Jotai", "--replaces", &id_of(&shop, "decision")]);
    assert_eq!(scanned(&shop), ["Changed: store.js."]);
}

#[test]
fn an_erased_or_archived_summary_stays_so() {
    for verb in ["delete", "archive"] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        let mut session = Transcript::new(&shop, "a", 1);
        session.typed("Add gift cards").edit("gift.js");
        shop.ok(&["scan"]);
        shop.ok(&[verb, &id_of(&shop, "summary")]);
        session.edit("more.js");
        assert!(scanned(&shop).is_empty(), "{verb}");
    }
}

#[test]
fn old_summaries_roll_up_and_erasing_a_session_reaches_the_roll_up() {
    let sandbox = Sandbox::new();
    sandbox.configure("[summary]\nbatch_size = 2");
    let shop = sandbox.project("shop");
    for (day, thing) in [(1, "wombat"), (2, "quokka"), (3, "numbat")] {
        Transcript::new(&shop, &format!("s{day}"), day)
            .typed(&format!("Add the {thing} page"))
            .edit("a.js");
    }
    assert_eq!(
        scanned(&shop)[1],
        "2 sessions from 2026-03-01 to 2026-03-02:\n- Add the wombat page\n- Add the quokka page"
    );
    assert_eq!(shop.texts(&["search", "wombat", "--all"]).len(), 2);

    shop.ok(&["delete", "--session", "s1"]);
    assert!(!sandbox.holds("wombat") && scanned(&shop)[1].contains("quokka"));
    shop.ok(&["delete", "--session", "s3"]);
    assert!(!shop.briefing("next").contains("last session"));
}

#[test]
fn retention_counts_the_days_on_which_transcripts_show_work() {
    let sandbox = Sandbox::new();
    sandbox.configure("[retention]\nsummary = 2");
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "a", 1).typed("Add gift cards").edit("gift.js");
    Transcript::new(&shop, "b", 20).typed("hello");
    assert_eq!(scanned(&shop).len(), 1);
    Transcript::new(&shop, "c", 21).typed("hello");
    assert!(scanned(&shop).is_empty());
}

#[test]
fn work_that_was_undone_is_not_given_as_done() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "a", 1);
    session.typed("Upgrade the payment client").edit("pay.js").reply("The client is upgraded.");
    assert!(scanned(&shop)[0].contains("is upgraded"));
    session.typed("undo").edit("pay.js").reply("Reverted.");
    assert!(!scanned(&shop)[0].contains("is upgraded"));
}
