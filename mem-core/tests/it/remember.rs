//! Saving, repeating and editing one memory.

use mem_core::store::Filter;
use mem_core::{Change, Draft, Edit, Error, Invalid, Kind, Origin, Problem, Trust};

use crate::desk::{Desk, ids, strings};

#[test]
fn what_is_left_unsaid_is_read_from_the_text() {
    let mut desk = Desk::new();
    let rule = desk.say("以后都用 pnpm，不要用 npm");
    assert_eq!((rule.kind, rule.trust), (Kind::Preference, Trust::Confirmed));
    assert_eq!(rule.rejects, ["npm"]);
    let fact = desk.say("The retry logic is in src/net/retry.rs");
    assert_eq!((fact.kind, fact.files), (Kind::Fact, strings(&["src/net/retry.rs"])));
}

#[test]
fn saying_it_again_strengthens_the_memory_that_exists() {
    for (first, again) in [
        ("Use pnpm, not npm", "use  PNPM, not npm."),
        ("日志保留 30 天", "日志保留 ３０ 天。"),
        ("前端用 Naive UI", "前端用naive ui"),
    ] {
        let mut desk = Desk::new();
        let memory = desk.say(first);
        let saved = desk.save(Origin::Direct, again, |draft| {
            (draft.reason, draft.topics) = (Some("agreed".into()), strings(&["style"]));
        });
        assert!(saved.repeated, "{again}");
        assert_eq!((&saved.memory.id, saved.memory.repeats), (&memory.id, 1));
        assert_eq!(saved.memory.reason.as_deref(), Some("agreed"));
        assert_eq!(saved.memory.topics, ["style"]);
        assert_eq!(desk.active(), [first]);
    }
}

#[test]
fn other_words_or_another_unit_are_kept_and_queued() {
    for (first, second, problem) in [
        ("Never edit src/generated/", "不要改 src/generated/", Problem::Duplicate),
        ("Single sign-on is optional", "Single sign-on is disabled", Problem::Conflict),
        ("The link carries 40 Gb", "The link carries 40 GB", Problem::Conflict),
    ] {
        let mut desk = Desk::new();
        desk.say(first);
        desk.say(second);
        assert!(desk.save(Origin::Direct, second, |_| {}).repeated);
        assert_eq!((desk.active(), desk.problems()), (strings(&[first, second]), vec![problem]));
    }
}

#[test]
fn a_repeat_adds_its_hints_forbidden_calls_and_end() {
    let mut desk = Desk::new();
    let end = desk.at("s", 48).now;
    desk.say("No releases for a while");
    let memory = desk.say_with("No releases for a while", |draft| {
        (draft.when, draft.forbids) = (strings(&["tagging"]), strings(&["Bash(git tag)"]));
        draft.expires_at = Some(end);
    });
    assert_eq!((memory.when, memory.forbids), (strings(&["tagging"]), strings(&["Bash(git tag)"])));
    assert_eq!(memory.expires_at, Some(end));
    desk.cx.now = end;
    assert_eq!(desk.say("No releases for a while").expires_at, None);
}

#[test]
fn the_same_words_in_another_scope_are_another_memory() {
    let mut desk = Desk::new();
    desk.say("Deploys go out on Tuesdays");
    desk.say_with("Deploys go out on Tuesdays", |draft| draft.global = true);
    desk.enter("blog");
    desk.say("Deploys go out on Tuesdays");
    assert_eq!(desk.all().len(), 3);
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let mut desk = Desk::new();
    let old = desk.say("The port is 8080");
    let mut refusal = |text: &str, file: &str| {
        let mut draft = Draft::new(text, Origin::Direct);
        (draft.files, draft.replaces) = (strings(&[file]), vec![old.id.to_string()]);
        match desk.engine.remember(&desk.cx, &draft) {
            Err(Error::Invalid(cause)) => cause,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(refusal(" \n", "a.rs"), Invalid::Empty);
    assert_eq!(refusal("<private>all of it</private>", "a.rs"), Invalid::Empty);
    assert_eq!(
        refusal(&"字".repeat(8_001), "a.rs"),
        Invalid::TooLong { field: "text", chars: 8_001 }
    );
    assert_eq!(refusal("A note", "../a.rs"), Invalid::FileOutside("../a.rs".into()));
    assert_eq!(desk.all(), [old]);
    assert_eq!(desk.say(&"字".repeat(8_000)).text.chars().count(), 8_000);
}

#[test]
fn replaces_must_name_a_memory_in_sight() {
    let mut desk = Desk::new();
    let elsewhere = desk.say("The port is 8080");
    desk.enter("blog");
    let mut replacing = |id: &str| {
        let mut draft = Draft::new("The port is 9090", Origin::Direct);
        draft.replaces = strings(&[id]);
        desk.engine.remember(&desk.cx, &draft).unwrap_err()
    };
    assert!(matches!(replacing(elsewhere.id.as_str()), Error::OtherProject(_)));
    assert!(matches!(replacing("missing"), Error::UnknownId(_)));
    assert!(matches!(replacing(""), Error::UnknownId(_)));
    assert_eq!(desk.all(), [elsewhere]);
}

#[test]
fn an_edit_keeps_the_old_version_and_what_the_text_implied_follows_it() {
    let mut desk = Desk::new();
    let old = desk.say_with("Use pnpm, not npm", |draft| draft.rejects = strings(&["bun"]));
    let mut edit = Edit::default();
    edit.text = Some("Use npm, not yarn".into());
    let new = desk.engine.revise(&desk.at("s", 1), &ids(&[&old]), &edit).unwrap().remove(0);
    assert_eq!(new.rejects, ["bun", "yarn"]);
    assert_eq!(new.parents, std::slice::from_ref(&old.revision));
    let history = desk.engine.history(&old.id).unwrap();
    assert_eq!((history[0].change, &history[0].memory), (Change::Edited, &old));
    assert!(desk.search("pnpm").is_empty());
}

#[test]
fn an_edit_or_a_restore_that_makes_a_repeat_is_queued() {
    let mut desk = Desk::new();
    desk.say("Deploys go out on Tuesdays");
    let other = desk.say("Logs are kept for a month");
    let mut edit = Edit::default();
    edit.text = Some("deploys go out on Tuesdays.".into());
    desk.engine.revise(&desk.cx, &ids(&[&other]), &edit).unwrap();
    assert_eq!(desk.problems(), [Problem::Duplicate]);

    let mut desk = Desk::new();
    let archived = ids(&[&desk.say("Deploys go out on Tuesdays")]);
    desk.engine.archive(&desk.cx, &archived, None).unwrap();
    desk.say("Deploys go out on Tuesdays");
    desk.engine.restore(&desk.cx, &archived).unwrap();
    assert_eq!(desk.problems(), [Problem::Duplicate]);
}

#[test]
fn a_file_finds_the_memories_bound_to_it_or_inside_it() {
    let mut desk = Desk::new();
    for (text, file) in [("One", "src/pay/auth.rs"), ("Two", "src/pay"), ("Three", "**/*.sql")] {
        desk.say_with(text, |draft| draft.files = strings(&[file]));
    }
    for (path, count) in [("src/pay/auth.rs", 2), ("src", 2), ("db/1.sql", 1), ("src/payroll", 0)] {
        let mut filter = Filter::new(desk.cx.scopes());
        filter.file = Some(path.into());
        assert_eq!(desk.engine.count(&filter).unwrap(), count, "{path}");
    }
}
