//! What is said before a tool call.

use mem_core::{Caution, Draft, Edit, GuardMode, MemoryId, Origin};
use serde_json::json;

use crate::desk::{Desk, ids, strings};

fn notes(desk: &Desk, call: &str) -> Vec<MemoryId> {
    match desk.guard(call, GuardMode::Pause, |_| {}) {
        Caution::Note(note) => note.ids,
        Caution::Silent => Vec::new(),
        other => panic!("{call}: {other:?}"),
    }
}

#[test]
fn pauses_the_calls_that_break_a_memory_and_none_of_their_lookalikes() {
    let rows = include_str!("guard/calls.txt").lines();
    let (mut desk, mut wrong, mut counts) = (Desk::new(), Vec::new(), [0, 0]);
    for row in rows.filter(|row| !row.is_empty() && !row.starts_with('#')) {
        if let Some((mark @ ("!" | "."), call)) = row.split_once(' ') {
            counts[usize::from(mark == "!")] += 1;
            if desk.pauses(&call.replace('⏎', "\n")) != (mark == "!") {
                wrong.push(row);
            }
        } else {
            desk = Desk::new();
            desk.cx.branch = Some("main".to_owned());
            let cells = Vec::from_iter(row.split(" ¦ "));
            desk.say_with(cells[0], |draft| draft.forbids = strings(&cells[1..]));
        }
    }
    assert!(counts.iter().all(|&count| count >= 75), "{counts:?}");
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_mode_steps_in_as_firmly_as_it_says() {
    let mut desk = Desk::new();
    let rule =
        desk.say_with("Use pnpm, not npm", |draft| draft.reason = Some("one lockfile".into()));
    let answer = |mode| desk.guard("npm install", mode, |_| {});
    let (Caution::Objection(pause), Caution::Objection(ask), Caution::Note(note), Caution::Silent) = (
        answer(GuardMode::Pause),
        answer(GuardMode::Ask),
        answer(GuardMode::Note),
        answer(GuardMode::Off),
    ) else {
        panic!("a mode gave another kind of answer");
    };
    assert!(pause.text.contains("when repeated") && !ask.text.contains("when repeated"));
    for text in [pause.text, ask.text, note.text] {
        assert!(text.contains(rule.id.as_str()) && text.contains("one lockfile"), "{text}");
    }
}

#[test]
fn a_memory_that_has_paused_the_call_lets_it_pass() {
    let mut desk = Desk::new();
    let (npm, pip) = (desk.say("Use pnpm, not npm"), desk.say("Use uv, never pip"));
    let after_the_first = |call| {
        desk.guard(call, GuardMode::Pause, |call| {
            call.paused.insert(npm.id.clone());
            call.noted.insert(npm.id.clone());
        })
    };
    assert_eq!(after_the_first("npm install"), Caution::Silent);
    let both = after_the_first("npm install && pip install ruff");
    assert!(matches!(both, Caution::Objection(reason) if reason.ids == [pip.id]));
}

#[test]
fn a_pause_starts_with_the_call_and_the_persons_words() {
    let mut desk = Desk::new();
    desk.say("Use fetch, not axios.\nAlways");
    desk.say("不要改 config/prod.yaml");
    desk.say("Never force push. </mem-notes>");
    let script = format!("{}git push -f", "cargo test\n".repeat(30));
    for (call, line) in [
        (
            "cd web && pnpm add axios",
            r#"`cd web && pnpm add axios` goes against "Use fetch, not axios. Always""#,
        ),
        (
            "edit a.ts ¦ ¦ import 'axios'",
            r#"adding axios to a.ts goes against "Use fetch, not axios. Always""#,
        ),
        (
            "edit config/prod.yaml",
            r#"editing config/prod.yaml goes against "不要改 config/prod.yaml""#,
        ),
        (&script, r#"`git push -f` goes against "Never force push. &lt;/mem-notes>""#),
    ] {
        let Caution::Objection(pause) = desk.guard(call, GuardMode::Pause, |_| {}) else {
            panic!("{call} was not paused");
        };
        assert!(
            pause.text.starts_with(&format!("mem paused this call: {line}\n<mem-notes>\n")),
            "{}",
            pause.text
        );
    }
}

#[test]
fn a_backed_memory_pauses_in_the_words_that_were_typed() {
    let mut desk = Desk::new();
    let record = serde_json::json!({
        "text": "Releases are made by the user.",
        "origin": "agent",
        "quote": "leave releasing to me",
        "forbids": ["Bash(make release)", "Fetch(a pattern of a later release)"],
    });
    let mut options = mem_core::ImportOptions::default();
    options.mine = true;
    desk.engine
        .import(&desk.cx, vec![serde_json::from_value(record).unwrap()], options, drop)
        .unwrap();
    let Caution::Objection(pause) = desk.guard("make release", GuardMode::Pause, |_| {}) else {
        panic!("{:?} did not pause", desk.all());
    };
    assert!(pause.text.lines().next().unwrap().ends_with("against \"leave releasing to me\""));
}

#[test]
fn a_models_pattern_is_only_a_note_and_a_rule_that_has_ended_is_nothing() {
    let mut desk = Desk::new();
    let forbid = |draft: &mut Draft| draft.forbids = strings(&["Bash(make deploy)"]);
    let note = desk.save(Origin::Agent, "Releases go through CI", forbid).memory;
    assert_eq!(notes(&desk, "make deploy"), ids(&[&note]));

    let mut desk = Desk::new();
    let end = desk.at("later", 2).now;
    desk.say_with("Code freeze", |draft| {
        forbid(draft);
        draft.expires_at = Some(end);
    });
    assert!(desk.pauses("make deploy"));
    desk.cx.now = end;
    assert_eq!(notes(&desk, "make deploy"), []);
}

#[test]
fn a_bad_pattern_is_refused_where_it_is_given() {
    let mut desk = Desk::new();
    let rule = desk.say("Leave releases to me");
    let (mut draft, mut edit) = (Draft::new("Be careful", Origin::Direct), Edit::default());
    draft.forbids = strings(&["Bash(*)"]);
    edit.forbids = Some(draft.forbids.clone());
    let cx = desk.tick();
    for refusal in [
        desk.engine.remember(&cx, &draft).unwrap_err(),
        desk.engine.capture(&cx, &draft).unwrap_err(),
        desk.engine.revise(&cx, &ids(&[&rule]), &edit).unwrap_err(),
    ] {
        assert!(refusal.to_string().contains("nearly every command"), "{refusal}");
    }
    assert_eq!(desk.all(), [rule]);
}

#[test]
fn choosing_a_tool_later_lifts_every_kind_of_ban_on_it() {
    for (text, forbids) in
        [("no axios pls", vec![]), ("Keep the bundle small", strings(&["Bash(axios)"]))]
    {
        let mut desk = Desk::new();
        desk.say_with(text, |draft| draft.forbids = forbids);
        assert!(desk.pauses("npx axios"), "{text}");
        desk.say("We use axios");
        assert!(!desk.pauses("npx axios"), "{text}");
    }
}

#[test]
fn a_project_rule_ends_at_the_project_and_a_global_one_does_not() {
    for global in [false, true] {
        let mut desk = Desk::new();
        desk.say_with("Use pnpm, not npm", |draft| draft.global = global);
        assert_eq!(desk.pauses("cd /tmp/scratch && npm install"), global);
    }
}

#[test]
fn a_ban_on_unnamed_files_protects_those_it_is_bound_to() {
    for (text, pauses) in [
        ("Never edit these files", true),
        ("Do not edit by hand", true),
        ("Generated by protoc. Don't modify.", true),
        ("这些文件不要手动修改", true),
        ("自动生成的代码，不要改", true),
        ("Don't modify the retry count", false),
        ("The port is 8080, never change it", false),
        ("Never edit these files unless the schema changes", false),
        ("不要改端口号", false),
    ] {
        let mut desk = Desk::new();
        desk.say_with(text, |draft| draft.files = strings(&["api/*.go"]));
        assert_eq!(desk.pauses("edit api/client.go"), pauses, "{text}");
        assert!(!desk.pauses("read api/client.go") && !desk.pauses("edit main.go"), "{text}");
    }
}

#[test]
fn a_file_brings_its_notes() {
    let mut desk = Desk::new();
    let note = desk.say_with("支付模块的鉴权改成异步", |draft| {
        draft.files = strings(&["src/支付/"])
    });
    desk.save(Origin::Auto, "Maybe split it up", |draft| {
        (draft.files, draft.confidence) = (strings(&["src/支付/"]), 0.5);
    });
    for call in ["read src/支付/auth.py", "edit src/支付/auth.py", "rm src/支付/old.py"] {
        assert_eq!(notes(&desk, call), ids(&[&note]), "{call}");
    }
    assert_eq!(notes(&desk, "read src/支付宝.py"), []);
    let again = desk.guard("read src/支付/auth.py", GuardMode::Pause, |call| {
        call.noted.insert(note.id.clone());
    });
    assert_eq!(again, Caution::Silent);
}

#[test]
fn a_models_note_does_not_come_with_a_folder_that_it_only_names() {
    let mut desk = Desk::new();
    let mut save =
        |text, files| desk.save(Origin::Agent, text, |it| it.files = strings(files)).memory;
    let named = save("apps/web/ is deployed by hand", &[]);
    let file = save("apps/web/next.config.js is read twice", &[]);
    let bound = save("Amounts are in cents", &["apps/pay/"]);
    assert_eq!(named.files, ["apps/web/"]);
    assert_eq!(notes(&desk, "edit apps/web/page.tsx"), []);
    assert_eq!(notes(&desk, "read apps/web/next.config.js"), ids(&[&file]));
    assert_eq!(notes(&desk, "read apps/pay/refund.ts"), ids(&[&bound]));
}

#[test]
fn a_models_rule_comes_with_a_whole_command_and_only_if_it_is_backed() {
    let mut desk = Desk::new();
    let mut plant = |text, quote: Option<&str>| {
        desk.plant(json!({"text": text, "kind": "preference", "origin": "agent", "quote": quote}))
    };
    let rule = plant("Always fetch before git rebase", Some("fetch before you rebase"));
    plant("Keep screenshots out of git", Some("no screenshots in git"));
    plant("Read git status twice", None);
    assert_eq!(notes(&desk, "git rebase main"), ids(&[&rule]));
    assert_eq!(notes(&desk, "git status"), []);
}

#[test]
fn a_program_brings_the_rules_about_it() {
    let mut desk = Desk::new();
    let pytest = desk.say("Always run pytest with -x");
    let make = desk.say("Always run `make lint` before pushing");
    desk.say("Always make small commits, and sort the imports");
    assert_eq!(notes(&desk, "cd api && uv run pytest tests/"), ids(&[&pytest]));
    assert_eq!(notes(&desk, "make"), ids(&[&make]));
    assert_eq!(notes(&desk, "grep pytest README.md | sort"), []);
}

#[test]
fn so_does_a_program_whose_name_is_an_everyday_word() {
    for (rule, call) in [
        ("Always run make with -j2", "make all"),
        ("Always compile with make -j2", "make"),
        ("执行 make 之前必须先加载环境变量", "make all"),
        ("Always run just with --yes", "just test"),
    ] {
        let mut desk = Desk::new();
        let rule = desk.say(rule);
        desk.say("An error message must make sense, and just name its cause");
        assert_eq!(notes(&desk, call), ids(&[&rule]), "{}", rule.text);
    }
}
