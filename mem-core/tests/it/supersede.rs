//! A newer statement retires an older one, and what was rejected stays rejected.

use mem_core::{Change, Draft, Edit, Origin, Outcome, Problem, Status};

use crate::desk::{Desk, ids, strings};

#[test]
fn a_clear_change_retires_the_older_statement() {
    for (old, new) in [
        ("The API timeout is 30 seconds", "The API timeout is 60 seconds"),
        ("Use Yarn", "Don't use Yarn anymore"),
        ("状态管理用 MobX", "状态管理从 MobX 换成 Jotai"),
        ("We use MobX for state management", "状态管理从 MobX 换成 Jotai"),
        ("单元测试用 unittest", "We dropped unittest for pytest"),
        ("Uploads live in public/files/", "Uploads moved to static/uploads/"),
    ] {
        let mut desk = Desk::new();
        let before = desk.say(old);
        let saved = desk.save(Origin::Direct, new, |_| {});
        assert_eq!(desk.active(), [new]);
        assert_eq!(saved.memory.replaces, ids(&[&before]));
        assert_eq!(saved.replaced[0].status, Status::Superseded);
        let past = desk.engine.history(&before.id).unwrap().remove(0);
        assert_eq!(past.change, Change::Superseded);
        assert!(past.why.unwrap().contains(saved.memory.id.as_str()));
        assert!(!desk.briefing().contains(before.id.as_str()));
    }
}

#[test]
fn statements_that_can_both_hold_both_stay() {
    for (one, other) in [
        ("staging DB is on 5433", "prod DB is on 5432"),
        ("Use pnpm, not npm", "Use uv, not pip"),
        ("北京机房有 8 台机器", "上海机房有 4 台机器"),
        ("services/cart/ listens on 8080", "services/mail/ listens on 9090"),
        ("services/cart/ is written in Go", "services/mail/ is written in Go"),
        ("packages/web/ uses pnpm", "packages/api/ uses npm, not pnpm"),
        ("Never edit src/generated/", "Never edit vendor/"),
    ] {
        for (first, second) in [(one, other), (other, one)] {
            let mut desk = Desk::new();
            desk.say(first);
            desk.say(second);
            assert_eq!(desk.active(), [first, second]);
        }
    }
}

#[test]
fn a_change_with_an_end_date_retires_nothing() {
    let mut desk = Desk::new();
    let end = desk.at("s", 48).now;
    desk.say("The API timeout is 30 seconds");
    desk.say_with("The API timeout is 60 seconds", |draft| draft.expires_at = Some(end));
    assert_eq!((desk.active().len(), desk.problems()), (2, vec![Problem::Conflict]));
}

#[test]
fn the_rules_of_one_message_hold_together() {
    let mut desk = Desk::new();
    let (cx, rules) = (desk.at("s", 0), ["The port is 8080", "The port is 9090"]);
    for rule in rules {
        desk.engine.capture(&cx, &Draft::new(rule, Origin::Direct)).unwrap();
    }
    assert_eq!((desk.active().len(), desk.problems()), (2, vec![]));
}

#[test]
fn the_statement_said_last_wins_in_whatever_order_they_are_read() {
    let said = ["We use Redux", "We switched from Redux to MobX", "从 MobX 换成 Jotai"];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [2, 0, 1]] {
        let mut desk = Desk::new();
        for day in order {
            let cx = desk.at(&format!("day-{day}"), 24 * day as i64);
            desk.engine.capture(&cx, &Draft::new(said[day], Origin::Auto)).unwrap().unwrap();
        }
        assert_eq!(desk.active(), [said[2]], "{order:?}");
        let chain = desk.engine.chain(&desk.all()[0]).unwrap();
        assert!(chain.iter().map(|link| &link.text).eq(said), "{order:?}");
        assert!(desk.pauses("pnpm add redux") && desk.pauses("pnpm add mobx"), "{order:?}");
    }
}

#[test]
fn replaces_retires_anything_and_hands_on_the_pin_topics_and_files() {
    let mut desk = Desk::new();
    let old = desk.say_with("Tokens are checked in the request", |draft| {
        (draft.topics, draft.files) = (strings(&["auth"]), strings(&["src/auth.rs"]));
    });
    let mut pin = Edit::default();
    pin.pinned = Some(true);
    desk.engine.revise(&desk.cx, &ids(&[&old]), &pin).unwrap();
    let new = desk
        .say_with("鉴权改成异步", |draft| draft.replaces = strings(&[&old.id.as_str()[..6]]));
    assert_eq!(desk.active(), ["鉴权改成异步"]);
    assert_eq!((new.pinned, new.topics, new.files), (true, old.topics, old.files));
}

#[test]
fn a_prompt_that_names_a_rejected_option_brings_the_decision() {
    let mut desk = Desk::new();
    desk.say_with("We dropped MobX for Jotai", |draft| draft.reason = Some("太难学".into()));
    let selection = desk.select("这个表单页面的草稿能不能用mobx来存？");
    assert_eq!(selection.considered[0].outcome, Outcome::Rejects("MobX".into()));
    assert!(["2026-03-02", "太难学"].iter().all(|part| selection.injection.text.contains(part)));
}

#[test]
fn choosing_a_rejected_option_again_lifts_only_its_rejection() {
    let mut desk = Desk::new();
    desk.say("Use yarn, not npm");
    desk.say("We switched from yarn to pnpm");
    assert!(desk.pauses("npm install") && desk.pauses("yarn install"));
    desk.say("We switched from pnpm to npm");
    assert!(!desk.pauses("npm install") && desk.pauses("yarn install"));
}

#[test]
fn plain_words_change_a_rule_but_a_leave_a_question_or_a_narrow_task_does_not() {
    let (english, chinese) = ("we use pnpm here, not npm", "这个项目用 pnpm，不要用 npm");
    for (rule, message, is_change) in [
        (english, "Actually, we switched to yarn. Use yarn, not pnpm.", true),
        (english, "Use npm, not pnpm.", true),
        (english, "Use npm for this one, not pnpm.", false),
        (english, "Just this once use npm, not pnpm", false),
        (english, "Should we use npm instead of pnpm?", false),
        (english, "Replace pnpm with npm in the Dockerfile.", false),
        (english, "Use Vitest, not Jest.", false),
        (chinese, "改成用 npm 吧，不要用 pnpm 了", true),
        (chinese, "我改主意了，用 npm，不用 pnpm 了", true),
        (chinese, "这次用 npm，不要用 pnpm", false),
        (chinese, "把 Dockerfile 里的 pnpm 改成 npm", false),
    ] {
        let mut desk = Desk::new();
        desk.say(rule);
        let cx = desk.tick();
        let changes = desk.engine.changes_of_mind(&cx, message).unwrap();
        assert_eq!(!changes.is_empty(), is_change, "{message}");
    }
}

#[test]
fn restoring_undoes_one_step_and_the_rejection_that_came_of_it() {
    let mut desk = Desk::new();
    let first = desk.say("We use npm");
    let second = desk.say("We switched from npm to yarn");
    let third = desk.say("We switched from yarn to pnpm");
    assert_eq!(
        ids(&Vec::from_iter(&desk.engine.chain(&second).unwrap())),
        ids(&[&first, &second, &third])
    );
    desk.engine.restore(&desk.cx, &ids(&[&first])).unwrap();
    assert_eq!(desk.active(), [first.text.clone(), third.text]);
    assert_eq!(desk.engine.chain(&desk.get(&first)).unwrap().len(), 1);
    assert!(!desk.pauses("npm install") && desk.pauses("yarn install"));
}

#[test]
fn a_project_rule_overrides_a_global_one_only_there_in_either_order() {
    let rules = [("Use pnpm, not npm", true), ("Use npm, not pnpm", false)];
    for order in [[0, 1], [1, 0]] {
        let mut desk = Desk::new();
        for (text, global) in order.map(|at| rules[at]) {
            desk.say_with(text, |draft| draft.global = global);
        }
        assert_eq!((desk.active().len(), desk.problems()), (2, vec![]));
        assert_eq!(desk.search("pnpm"), [rules[1].0]);
        assert!(!desk.briefing().contains(rules[0].0));
        assert!(desk.pauses("pnpm install") && !desk.pauses("npm install"));
        desk.enter("blog");
        assert!(desk.briefing().contains(rules[0].0));
        assert!(desk.pauses("npm install") && !desk.pauses("pnpm install"));
    }
}

#[test]
fn an_override_passes_to_the_next_rule_and_ends_with_it() {
    let mut desk = Desk::new();
    let global = desk.say_with("Always use Jest", |draft| draft.global = true);
    desk.say("Use Vitest, not Jest");
    let last = desk.say("We switched from Vitest to Mocha");
    assert!(!desk.briefing().contains(&global.text));
    desk.engine.archive(&desk.cx, &ids(&[&last]), None).unwrap();
    assert!(desk.briefing().contains(&global.text));
}

#[test]
fn a_rule_for_one_folder_holds_there_beside_the_rule_for_the_whole() {
    let rules = [("Use pnpm, not npm", vec![]), ("Use npm, not pnpm", strings(&["legacy"]))];
    for (order, problems) in [([0, 1], vec![]), ([1, 0], vec![Problem::Conflict])] {
        let mut desk = Desk::new();
        for (text, files) in order.map(|at| rules[at].clone()) {
            desk.say_with(text, |draft| draft.files = files);
        }
        assert_eq!((desk.active().len(), desk.problems()), (2, problems));
        assert!(desk.pauses("npm install") && !desk.pauses("pnpm install"));
        assert!(desk.pauses("cd legacy/admin && pnpm i") && !desk.pauses("cd legacy && npm i"));
    }
}

#[test]
fn repeating_a_rule_for_one_folder_does_not_confine_it() {
    let mut desk = Desk::new();
    desk.say("Use pnpm, not npm");
    desk.say_with("Use pnpm, not npm", |draft| draft.files = strings(&["web"]));
    assert!(desk.pauses("npm install"));
}

#[test]
fn erasing_a_successor_leaves_none_of_its_words_in_the_history() {
    let mut desk = Desk::new();
    let old = desk.say("The staging host is stg1.example.com");
    let new = desk.say("The staging host is stg2.example.com");
    desk.engine.erase(&desk.cx, &ids(&[&new])).unwrap();
    let history = desk.engine.history(&old.id).unwrap();
    assert!(history.len() == 1 && !format!("{history:?}").contains("stg2"));
}
