//! Topics: assigned where they clearly fit, and brought whole when a prompt names one.

use mem_core::Outcome;

use crate::desk::{Desk, Thesaurus, strings};

#[test]
fn a_memory_that_names_an_existing_topic_joins_it() {
    let mut desk = Desk::new();
    desk.say_with("Invoices go out on the first", |draft| draft.topics = strings(&["Billing"]));
    assert_eq!(desk.say("The billing job runs at night").topics, ["billing"]);
    assert!(desk.say("Logs are kept for a month").topics.is_empty());
    assert_eq!(desk.engine.topics(&desk.cx.scopes()).unwrap(), ["billing"]);
    desk.enter("blog");
    assert!(desk.say("The billing page is static").topics.is_empty());
}

#[test]
fn a_memory_joins_the_topic_of_one_that_means_much_the_same() {
    const GROUPS: &[&[&str]] = &[&["invoice", "账单"], &["logs"]];
    for (model, joins) in [(Thesaurus::trusted(GROUPS), true), (Thesaurus::new(GROUPS), false)] {
        let mut desk = Desk::with(|engine| engine.with_embedder(model));
        desk.say_with("Each invoice has a number", |draft| draft.topics = strings(&["billing"]));
        assert_eq!(desk.say("账单每月一号发出").topics == ["billing"], joins);
        assert!(desk.say("We keep logs for a month").topics.is_empty());
    }
}

#[test]
fn a_prompt_brings_a_topic_only_if_it_asks_for_it() {
    for (topic, prompt, brings) in [
        ("deploy-runbook", "按 deploy-runbook 里的约定来", true),
        ("发布流程", "发布流程再走一遍", true),
        ("testing", "follow the testing conventions", true),
        ("testing", "I was testing the login page and it broke", false),
    ] {
        let mut desk = Desk::new();
        for text in ["Announce it in the channel first", "先备份数据库"] {
            desk.say_with(text, |draft| draft.topics = strings(&[topic]));
        }
        assert_eq!(desk.select(prompt).injection.ids.len(), if brings { 2 } else { 0 }, "{prompt}");
    }
}

#[test]
fn what_the_budget_leaves_out_of_a_topic_is_counted() {
    let mut desk = Desk::with_budget(400);
    for step in 1..=30 {
        let text = format!("Step {step} is to check dashboard number {step}");
        desk.say_with(&text, |draft| draft.topics = strings(&["deploy-runbook"]));
    }
    let selection = desk.select("按 deploy-runbook 来");
    let left_out = selection.considered.iter().filter(|one| one.outcome == Outcome::OverBudget);
    let (given, left_out) = (selection.injection.ids.len(), left_out.count());
    assert!(given > 3 && given + left_out == 30, "{given} and {left_out}");
    assert!(selection.injection.text.contains(&format!("\n{left_out} more on this topic")));
}
