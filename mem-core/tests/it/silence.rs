//! What a prompt does not bring, however well it matches.

use jiff::SignedDuration;
use mem_core::{Outcome, Prompt};
use serde_json::{Value, json};

use crate::desk::{Desk, ids};

const TEXT: &str = "Invoices are rounded per line, and never on the total";

fn outcome(fields: Value, prompt: &str) -> Outcome {
    let mut desk = Desk::new();
    let mut memory = json!({ "text": TEXT, "topics": ["billing-rules"] });
    memory.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    desk.plant(memory);
    desk.select(prompt).considered.remove(0).outcome
}

#[test]
fn a_doubtful_or_ended_memory_stays_out_but_a_background_import_does_not() {
    for prompt in ["rounded invoices", "see billing-rules"] {
        let doubtful = |origin| outcome(json!({ "origin": origin, "trust": "doubtful" }), prompt);
        assert_eq!([doubtful("auto"), doubtful("agent")], [Outcome::Doubtful, Outcome::Doubtful]);
        assert!(doubtful("import").is_injected());
        let until = |end| outcome(json!({ "expires_at": end }), prompt);
        assert_eq!(until("2026-03-01T00:00:00Z"), Outcome::Over);
        assert!(until("2026-03-03T00:00:00Z").is_injected());
    }
}

#[test]
fn a_summary_waits_for_a_question_about_the_past() {
    let summary = |prompt| outcome(json!({ "kind": "summary" }), prompt);
    assert_eq!(summary("round the invoices"), Outcome::NotAsked);
    assert_eq!(summary("how did we round the invoices?"), Outcome::Relevant);
    assert_eq!(summary("back to the rounded invoices"), Outcome::Relevant);
    assert_eq!(summary("push the rounded invoices, then continue"), Outcome::NotAsked);
}

#[test]
fn among_a_models_many_notes_a_description_needs_a_closer_match_than_advice() {
    let (march, december) = ("2026-03-01T00:00:00Z", "2025-12-01T00:00:00Z");
    for (fields, loss) in [
        (json!({ "kind": "preference", "created_at": december }), -0.04),
        (json!({ "kind": "fact", "created_at": march }), -0.04),
        (json!({ "kind": "fact", "created_at": december }), -0.15),
        (json!({ "kind": "decision", "created_at": march }), -0.15),
        (json!({ "kind": "decision", "trust": "confirmed" }), 0.0),
        (json!({ "kind": "decision", "origin": "auto" }), 0.0),
    ] {
        let mut desk = Desk::new();
        let mut memory = json!({ "text": TEXT, "origin": "agent" });
        memory.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let memory = desk.plant(memory);
        let lost = |desk: &Desk| {
            let considered = desk.select("rounded invoices").considered;
            considered.iter().find(|one| one.memory == memory).unwrap().breakdown.unwrap().crowd
        };
        assert_eq!(lost(&desk), 0.0);
        for n in 0..12 {
            desk.plant(json!({ "text": format!("Invoices have field {n}"), "origin": "agent" }));
        }
        assert_eq!(lost(&desk), loss, "{fields}");
    }
}

#[test]
fn a_memory_that_stays_out_does_not_shut_out_the_next_best() {
    let mut desk = Desk::new();
    desk.plant(
        json!({ "text": "Invoices: rounded totals", "origin": "auto", "trust": "doubtful" }),
    );
    let rule = desk.plant(json!({ "text": "Invoices are rounded per line" }));
    (0..9).for_each(|n| drop(desk.plant(json!({ "text": format!("Filler number {n}") }))));
    assert_eq!(desk.select("rounded invoice totals").injection.ids, ids(&[&rule]));
}

#[test]
fn what_was_said_in_this_context_is_not_echoed_until_it_is_compacted() {
    let mut desk = Desk::new();
    desk.cx.session = Some("today".into());
    let said = desk.say(TEXT);
    let injected = |desk: &Desk, minutes| {
        let mut prompt = Prompt::new("rounded invoices");
        prompt.held_since = Some(said.created_at + SignedDuration::from_mins(minutes));
        desk.engine.select(&desk.cx, &prompt).unwrap().injection.ids.len()
    };
    assert_eq!([injected(&desk, -1), injected(&desk, 1)], [0, 1]);
    desk.cx.session = Some("tomorrow".into());
    assert_eq!(injected(&desk, -1), 1);
}

#[test]
fn a_prompt_that_has_the_memory_word_for_word_is_not_given_it() {
    let prompt = format!(
        "Our standing instructions, for you to follow in all of what comes next:\n- {TEXT}"
    );
    assert_eq!(outcome(json!({}), &prompt), Outcome::Seen);
}
