//! A memory is found by the situations in which it applies.

use mem_core::{Edit, Memory};

use crate::desk::{Desk, Thesaurus, ids, strings};

const GROUPS: &[&[&str]] = &[&["pnpm"], &["dependency", "zod"], &["release", "ship"], &["logs"]];

fn hinted(desk: &mut Desk) -> Memory {
    desk.say("Keep logs for a week");
    desk.say_with("Use pnpm", |draft| draft.when = strings(&["add a dependency"]))
}

fn meaning(desk: &Desk, query: &str, memory: &Memory) -> f32 {
    let weighed = desk.select(query).considered;
    let found = weighed.iter().find(|one| one.memory.id == memory.id).unwrap();
    found.breakdown.unwrap().meaning.unwrap()
}

#[test]
fn a_hint_gives_keywords_and_is_never_shown() {
    let mut desk = Desk::new();
    let rule = hinted(&mut desk);
    assert_eq!(desk.search("dependencies"), ["Use pnpm"]);
    let injection = desk.select("a new dependency").injection;
    assert_eq!(injection.ids, ids(&[&rule]));
    for shown in [injection.text, desk.briefing(), rule.for_model(&desk.cx)] {
        assert!(!shown.contains("dependency"), "{shown}");
    }
}

#[test]
fn a_hint_gives_a_meaning_that_follows_an_edit() {
    let mut desk = Desk::with(|engine| engine.with_embedder(Thesaurus::new(GROUPS)));
    let rule = hinted(&mut desk);
    assert!(meaning(&desk, "zod", &rule) > 0.5 && meaning(&desk, "ship", &rule) < 0.1);
    assert!(meaning(&desk, "pnpm", &rule) > 0.99);

    let mut edit = Edit::default();
    edit.when = Some(strings(&["cut a release"]));
    desk.engine.revise(&desk.cx, &ids(&[&rule]), &edit).unwrap();
    assert!(meaning(&desk, "zod", &rule) < 0.1 && meaning(&desk, "ship", &rule) > 0.5);
}
