//! Of a suspected conflict the model is shown both sides, and never the older alone.

use mem_core::{Caution, Concern, GuardMode, Memory, Origin, Problem, Prompt, Resolution};
use serde_json::json;

use crate::desk::{Desk, ids};

const ASKS: &str = "ask the user which holds";

/// Opens a pair in the review, whatever the two say.
fn suspect(desk: &mut Desk, problem: Problem, later: &Memory, earlier: &Memory) -> Concern {
    let mut other = Desk::new();
    other.save(Origin::Agent, "Anything to review", |_| {});
    let mut concern = other.engine.review(&other.cx.scopes(), |_, _| false).unwrap().remove(0);
    (concern.problem, concern.memories) = (problem, vec![later.clone(), earlier.clone()]);
    desk.engine.reopen(&desk.cx, &concern).unwrap();
    concern
}

fn pair(desk: &mut Desk, problem: Problem) -> (Memory, Memory, Concern) {
    let old = desk.say("Use pnpm, not npm");
    let new = desk.plant(json!({
        "text": "The stock installer is fine", "kind": "fact", "origin": "agent", "trust": "doubtful",
        "created_at": "2026-03-09T09:00:00Z",
    }));
    let concern = suspect(desk, problem, &new, &old);
    (old, new, concern)
}

/// What the model reads at the start, at a prompt, and at a paused and a noted tool call.
fn everywhere(desk: &Desk) -> Vec<String> {
    let cautions = [GuardMode::Pause, GuardMode::Note].map(|mode| {
        match desk.guard("npm install", mode, |_| {}) {
            Caution::Objection(injection) | Caution::Note(injection) => injection.text,
            other => panic!("{other:?}"),
        }
    });
    [desk.briefing(), desk.select("add it with npm").injection.text]
        .into_iter()
        .chain(cautions)
        .collect()
}

#[test]
fn both_sides_come_dated_wherever_the_older_does_until_it_is_settled() {
    for problem in [Problem::Conflict, Problem::Replacement] {
        let mut desk = Desk::new();
        let (old, new, concern) = pair(&mut desk, problem);
        for text in everywhere(&desk) {
            for part in [
                &format!("[{}, 2026-03-02", old.id),
                &format!("may conflict with the later {}] Use pnpm", new.id),
                &format!("[{}, 2026-03-09", new.id),
                ASKS,
                "replaces",
            ] {
                assert_eq!(text.matches(part).count(), 1, "{part} in {text}");
            }
        }
        desk.engine.settle(&desk.cx, &concern, Resolution::Archive).unwrap();
        assert!(everywhere(&desk).iter().all(|text| !text.contains("conflict")));
    }
}

#[test]
fn a_seeming_duplicate_comes_along_with_no_question() {
    let mut desk = Desk::new();
    let (_, new, _) = pair(&mut desk, Problem::Duplicate);
    for text in everywhere(&desk) {
        assert!(text.contains(&new.text) && !text.contains(ASKS), "{text}");
    }
}

#[test]
fn a_context_that_has_only_the_older_side_is_given_both() {
    let mut desk = Desk::new();
    let (old, new, _) = pair(&mut desk, Problem::Conflict);
    let mut prompt = Prompt::new("add it with npm");
    prompt.seen.insert(old.id.clone());
    assert_eq!(desk.engine.select(&desk.cx, &prompt).unwrap().injection.ids, ids(&[&old, &new]));
    prompt.seen.insert(new.id);
    assert_eq!(desk.engine.select(&desk.cx, &prompt).unwrap().injection.text, "");
}

#[test]
fn the_latest_of_a_run_of_changes_is_always_shown() {
    let mut desk = Desk::new();
    let days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
    let run = days.map(|day| desk.plant(json!({ "text": format!("{day} it is") })));
    for two in run.windows(2) {
        suspect(&mut desk, Problem::Conflict, &two[1], &two[0]);
    }
    let shown = desk.select("Monday").injection.ids;
    assert!(shown.len() == 4 && shown.contains(&run[5].id), "{shown:?}");
}

#[test]
fn no_budget_parts_the_two() {
    let mut shown = 0;
    for budget in (20..400).step_by(10) {
        let mut desk = Desk::with_budget(budget);
        let (old, new, _) = pair(&mut desk, Problem::Conflict);
        let briefing = desk.engine.brief(&desk.cx).unwrap();
        assert!(briefing.ids.is_empty() || briefing.ids == ids(&[&old, &new]), "{budget}");
        let tokens = tiktoken_rs::cl100k_base_singleton().encode_ordinary(&briefing.text).len();
        assert!(tokens <= briefing.tokens && briefing.tokens <= budget, "{budget}");
        shown += briefing.ids.len();
    }
    assert!(shown > 0);
}

#[test]
fn two_fuller_notes_of_a_model_on_one_subject_are_no_conflict() {
    let texts = [
        "Refunds of paid orders go through the ledger service, because finance audits paid orders there.",
        "Refunds of paid orders now need a reason code, because finance audits paid orders by that code.",
    ];
    for (origin, conflicts) in [(Origin::Direct, 1), (Origin::Agent, 0)] {
        let mut desk = Desk::new();
        let [_, later] = texts.map(|text| desk.save(origin, text, |_| {}));
        assert_eq!((later.neighbours.len(), later.replaced.len()), (conflicts, 0), "{origin}");
    }
}
