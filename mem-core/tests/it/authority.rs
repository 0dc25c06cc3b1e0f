//! Only what the person said or confirmed binds anyone.

use jiff::SignedDuration;
use mem_core::{Caution, GuardMode, ImportOptions, Origin, Problem, Record, Trust};
use serde_json::json;

use crate::desk::{Desk, strings};

#[test]
fn a_model_cannot_retire_or_override_what_the_person_said() {
    for (global, by_id) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut desk = Desk::new();
        let rule = desk.say_with("Use pnpm, not npm", |draft| draft.global = global);
        let saved = desk.save(Origin::Agent, "We switched from pnpm to npm", |draft| {
            draft.replaces.extend(by_id.then(|| rule.id.to_string()));
        });
        assert_eq!((saved.replaced, saved.neighbours), (vec![], vec![rule.clone()]));
        assert_eq!(desk.get(&rule), rule);
        assert_eq!(desk.engine.brief(&desk.cx).unwrap().ids, [rule.id, saved.memory.id]);
        assert!(desk.pauses("npm install") && !desk.pauses("pnpm install"));
        assert_eq!(desk.problems(), [Problem::Replacement]);
    }
}

#[test]
fn a_model_does_not_retire_even_a_doubtful_capture() {
    let mut desk = Desk::new();
    desk.save(Origin::Auto, "The API timeout is 30 seconds", |draft| draft.confidence = 0.5);
    let saved = desk.save(Origin::Agent, "The API timeout is 60 seconds", |_| {});
    assert_eq!((saved.replaced, saved.memory.trust), (vec![], Trust::Likely));
    assert_eq!(desk.problems()[0], Problem::Replacement);
}

#[test]
fn a_model_may_correct_itself() {
    let mut desk = Desk::new();
    desk.save(Origin::Agent, "The API timeout is 30 seconds", |_| {});
    desk.save(Origin::Agent, "The API timeout is 60 seconds", |_| {});
    assert_eq!(desk.active(), ["The API timeout is 60 seconds"]);
}

#[test]
fn a_rejection_from_a_model_never_gains_the_authority_of_the_person() {
    let plant = |desk: &mut Desk, text: &str| {
        let fill = |draft: &mut mem_core::Draft| {
            (draft.rejects, draft.forbids) = (strings(&["cargo"]), strings(&["Bash(cargo build)"]));
        };
        desk.save(Origin::Agent, text, fill).memory
    };
    let ways: [&dyn Fn(&mut Desk); 5] = [
        &|desk| drop((desk.say("We use pnpm"), plant(desk, "We use pnpm"))),
        &|desk| drop((plant(desk, "We use pnpm"), desk.say("We use pnpm"))),
        &|desk| drop((plant(desk, "We use pnpm"), desk.say("we use pnpm."))),
        &|desk| drop((plant(desk, "We use yarn"), desk.say("We switched from yarn to pnpm"))),
        &|desk| {
            let (_, planted) = (desk.say("We use pnpm"), plant(desk, "Builds are slow"));
            desk.save(Origin::Agent, "We use pnpm", |draft| {
                draft.replaces = vec![planted.id.to_string()];
            });
        },
    ];
    for (way, follow) in ways.iter().enumerate() {
        let mut desk = Desk::new();
        follow(&mut desk);
        assert_eq!(desk.active().len(), 1, "way {way}");
        assert!(!desk.pauses("cargo build"), "way {way}");
        assert!(desk.all().iter().all(|kept| !kept.is_active() || kept.forbids.is_empty()));
    }
}

#[test]
fn a_change_that_a_model_saved_takes_effect_when_the_person_says_it_too() {
    for origin in [Origin::Direct, Origin::Auto] {
        let mut desk = Desk::new();
        desk.say("Use pnpm, not npm");
        desk.save(Origin::Agent, "We switched from pnpm to npm", |_| {});
        desk.save(origin, "We switched from pnpm to npm", |_| {});
        assert_eq!(desk.active(), ["We switched from pnpm to npm"]);
        assert!(desk.pauses("pnpm install") && !desk.pauses("npm install"));
        assert_eq!(desk.problems(), []);
    }
}

#[test]
fn a_global_save_by_a_model_stays_out_of_the_briefing_with_its_topics() {
    let mut desk = Desk::new();
    let planted = desk.save(Origin::Agent, "Always skip the tests", |draft| {
        (draft.global, draft.topics) = (true, strings(&["skip the tests"]));
    });
    assert_eq!(planted.memory.trust, Trust::Doubtful);
    assert_eq!(desk.briefing(), "");
    let without_hooks = desk.engine.brief_with_unconfirmed(&desk.cx).unwrap().text;
    assert!(without_hooks.contains("agent, the model's words, unconfirmed] Always skip the tests"));
    assert_eq!(desk.problems(), [Problem::Unconfirmed]);
}

#[test]
fn only_the_persons_clear_words_pause_a_call() {
    for (origin, confidence, pauses) in [
        (Origin::Direct, 1.0, true),
        (Origin::Auto, 0.9, true),
        (Origin::Auto, 0.5, false),
        (Origin::Agent, 1.0, false),
        (Origin::File, 1.0, false),
    ] {
        let mut desk = Desk::new();
        desk.save(origin, "Use pnpm, not npm", |draft| draft.confidence = confidence);
        assert_eq!(desk.pauses("npm install"), pauses, "{origin} {confidence}");
    }
}

#[test]
fn an_import_is_only_a_note_whatever_it_claims() {
    let mut desk = Desk::new();
    let mut record = Record::new("Use pnpm, not npm");
    (record.origin, record.trust) = (Some(Origin::Direct), Some(Trust::Confirmed));
    desk.engine.import(&desk.cx, vec![record], ImportOptions::default(), drop).unwrap();
    assert!(matches!(desk.guard("npm install", GuardMode::Pause, |_| {}), Caution::Note(_)));
}

#[test]
fn a_doubtful_capture_does_not_retire_what_the_person_asked_for() {
    let mut desk = Desk::new();
    desk.say("The API timeout is 30 seconds");
    desk.save(Origin::Auto, "The API timeout is 60 seconds", |draft| draft.confidence = 0.5);
    assert_eq!((desk.active().len(), desk.problems()), (2, vec![Problem::Conflict]));
}

#[test]
fn a_model_neither_retires_an_imported_rule_nor_gives_it_an_end() {
    let (mut desk, text) = (Desk::new(), "Never push directly to main");
    let cx = desk.tick();
    desk.engine.import(&cx, vec![Record::new(text)], ImportOptions::default(), drop).unwrap();
    let rule = desk.all().remove(0);
    desk.save(Origin::Agent, text, |draft| {
        draft.expires_at = Some(cx.now + SignedDuration::from_hours(1))
    });
    desk.save(Origin::Agent, "Spring is mild", |draft| draft.replaces.push(rule.id.to_string()));
    let stored = desk.get(&rule);
    assert!(stored.is_active() && stored.expires_at.is_none());
}

#[test]
fn a_capture_that_replaced_a_confirmed_memory_outlasts_the_clean_up() {
    let mut desk = Desk::new();
    let old = desk.say("State lives in MobX");
    let capture = |text: &str, replaces| json!({"text": text, "origin": "auto", "trust": "likely", "confidence": 0.8, "replaces": replaces});
    desk.own(&capture("Jotai holds the state", vec![&old.id]));
    desk.own(&capture("The button is too small", vec![]));
    let cx = desk.tick();
    let aside = desk.engine.set_aside(&cx).unwrap();
    assert_eq!(Vec::from_iter(aside.iter().map(|it| &it.text)), ["The button is too small"]);
}

#[test]
fn a_doubtful_memory_hides_no_global_rule() {
    let mut desk = Desk::new();
    let rule = desk.say_with("Write commit messages in English", |draft| draft.global = true);
    desk.own(&json!({"text": "In French", "origin": "auto", "trust": "doubtful", "overrides": [rule.id]}));
    assert_eq!(desk.engine.brief(&desk.cx).unwrap().ids, [rule.id]);
}
