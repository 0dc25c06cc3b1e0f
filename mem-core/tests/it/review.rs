//! The review and its verdicts, and what expires without one.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use mem_core::{Edit, Kind, Origin, Problem, Resolution, Retention, Scope, Trust};

use crate::desk::{Desk, Thesaurus, ids, strings};

fn settle_first(desk: &mut Desk, resolution: Resolution) {
    let (concerns, cx) = (desk.engine.review(&desk.cx.scopes(), |_, _| false), desk.tick());
    desk.engine.settle(&cx, &concerns.unwrap()[0], resolution).unwrap();
}

#[test]
fn concerns_come_most_pressing_first_and_a_kept_one_does_not_return() {
    let mut desk = Desk::new();
    desk.say(&"A long story. ".repeat(30));
    desk.say("The importer is in src/gone.rs");
    desk.say("The exporter is in src/here.rs");
    desk.save(Origin::Auto, "The office is cold", |draft| draft.confidence = 0.5);
    for _ in 0..2 {
        desk.save(Origin::Auto, "Always squash commits", |_| {});
    }
    desk.save(Origin::Agent, "CI runs on two cores", |_| {});
    let review = |desk: &Desk| {
        desk.engine.review(&desk.cx.scopes(), |_, path| path == "src/gone.rs").unwrap()
    };
    let concerns = review(&desk);
    use Problem::*;
    let problems: Vec<_> = concerns.iter().map(|concern| concern.problem).collect();
    assert_eq!(problems, [Unconfirmed, Repeated, Doubtful, Stale, Overlong]);
    for concern in &concerns {
        desk.engine.settle(&desk.cx, concern, Resolution::Keep).unwrap();
    }
    assert_eq!(review(&desk), []);
    assert!(desk.all().iter().all(|memory| memory.is_active() && memory.trust == Trust::Confirmed));
}

#[test]
fn of_a_models_many_notes_only_the_rules_and_the_newest_are_asked_about() {
    let mut desk = Desk::new();
    let mut save = |text: &str, kind| desk.save(Origin::Agent, text, |it| it.kind = Some(kind));
    save("Write the changelog first", Kind::Preference);
    for n in 0..15 {
        save(&format!("Shard {n} is slow"), Kind::Fact);
    }
    let concerns = desk.engine.review(&desk.cx.scopes(), |_, _| false).unwrap();
    let asked = Vec::from_iter(concerns.iter().map(|concern| concern.memories[0].text.as_str()));
    assert_eq!(
        (asked.len(), &asked[..2]),
        (11, &["Write the changelog first", "Shard 5 is slow"][..])
    );
    for _ in &asked {
        settle_first(&mut desk, Resolution::Keep);
    }
    assert_eq!(desk.problems(), []);
}

#[test]
fn each_answer_to_a_models_replacement_does_what_it_says() {
    let (rule, change) = ("Use pnpm, not npm", "We switched from pnpm to yarn");
    for (resolution, active, pauses_pnpm) in [
        (Resolution::Keep, vec![rule, change], true),
        (Resolution::Merge, vec![change], true),
        (Resolution::Archive, vec![rule], false),
    ] {
        let mut desk = Desk::new();
        desk.say(rule);
        desk.save(Origin::Agent, change, |_| {});
        settle_first(&mut desk, resolution);
        assert_eq!((desk.active(), desk.problems()), (strings(&active), vec![]));
        assert_eq!((desk.pauses("npm install"), desk.pauses("pnpm install")), (true, pauses_pnpm));
    }
}

#[test]
fn an_unclear_pair_is_shown_to_the_writer_and_waits_while_both_are_active() {
    let mut desk = Desk::new();
    let old = desk.say("We use Jest");
    let saved = desk.save(Origin::Direct, "Tests should be fast", |draft| {
        draft.rejects = strings(&["jest"]);
    });
    assert_eq!(saved.neighbours, std::slice::from_ref(&old));
    assert_eq!(desk.problems(), [Problem::Conflict]);
    desk.engine.archive(&desk.cx, &ids(&[&old]), None).unwrap();
    assert_eq!(desk.problems(), []);
}

#[test]
fn a_capture_like_a_discarded_one_stays_doubtful() {
    let model = Thesaurus::trusted(&[&["cold", "冷"], &["Deploys"]]);
    let mut desk = Desk::with(|engine| engine.with_embedder(model));
    desk.save(Origin::Auto, "The office is cold", |draft| draft.confidence = 0.5);
    settle_first(&mut desk, Resolution::Archive);
    let mut trust = |text| desk.save(Origin::Auto, text, |_| {}).memory.trust;
    assert_eq!(trust("the office is cold."), Trust::Doubtful);
    assert_eq!(trust("今天会议室有点冷"), Trust::Doubtful);
    assert_eq!(trust("Deploys go out on Tuesdays"), Trust::Likely);
}

#[test]
fn unused_captures_expire_by_days_of_work() {
    let mut desk = Desk::new();
    let mut learn = |text, kind, confidence| {
        let saved = desk.save(Origin::Auto, text, |draft| {
            (draft.kind, draft.confidence) = (Some(kind), confidence);
        });
        saved.memory
    };
    let doubtful = learn("The office is cold", Kind::Fact, 0.5);
    let fact = learn("CI runs on two cores", Kind::Fact, 1.0);
    let summary = learn("Fixed the login page", Kind::Summary, 1.0);
    let used = learn("Logs are kept for a month", Kind::Fact, 1.0);
    let pinned = learn("Alerts go to the pager", Kind::Fact, 1.0);
    learn("Always squash commits", Kind::Preference, 1.0);
    desk.say("Deploys go out on Tuesdays");
    let mut pin = Edit::default();
    pin.pinned = Some(true);
    desk.engine.revise(&desk.cx, &ids(&[&pinned]), &pin).unwrap();

    // One day of work a week, and all of it years ago.
    let workdays: Vec<Date> = date(2026, 3, 3).series(7.days()).take(400).collect();
    let (scope, cx) = (Scope::Project(desk.cx.project.clone().unwrap()), desk.at("late", 99_999));
    let last_used = |id: &_| (*id == used.id).then_some(cx.now);
    for (days, expected) in [
        (6, None),
        (7, Some(doubtful)),
        (89, None),
        (90, Some(fact)),
        (180, Some(summary)),
        (400, None),
    ] {
        let expired =
            desk.engine.expire(&cx, &scope, &Retention::default(), &workdays[..days], last_used);
        assert_eq!(
            ids(&Vec::from_iter(&expired.unwrap())),
            ids(&Vec::from_iter(&expected)),
            "{days}"
        );
    }
}

#[test]
fn a_reverted_verdict_asks_again_for_as_long_as_the_problem_lasts() {
    let mut desk = Desk::new();
    let (story, cx) = (desk.say(&"A long story. ".repeat(30)), desk.tick());
    let concern = desk.engine.review(&cx.scopes(), |_, _| false).unwrap().remove(0);
    desk.engine.settle(&cx, &concern, Resolution::Archive).unwrap();
    let versions = [(story.clone(), desk.get(&story))];
    desk.engine.revert(&cx, &versions).unwrap();
    desk.engine.reopen(&cx, &concern).unwrap();
    assert_eq!(desk.problems(), [Problem::Overlong]);
    assert!(matches!(desk.engine.revert(&cx, &versions), Err(mem_core::Error::ChangedSince(_))));

    let mut edit = Edit::default();
    edit.text = Some("A short story.".into());
    desk.engine.revise(&cx, &ids(&[&story]), &edit).unwrap();
    assert_eq!(desk.problems(), []);
}
