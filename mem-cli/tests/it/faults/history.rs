//! The history loses and doubles nothing, whatever happens to a scan or to a transcript.

use std::fs;
use std::io::Write;
use std::time::{Duration, Instant};

use jiff::ToSpan;
use serde_json::json;

use super::files::database;
use super::interruption::{Blow, blows};
use crate::history_erasure::{OTHER_TURNS, three_turns};
use crate::history_safety::{ON, found, kept, with_history};
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Sandbox, write};

#[test]
fn an_interrupted_indexing_loses_and_doubles_nothing() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let (mut expected, mut sessions) = (Vec::new(), Vec::new());
    let few = [
        Blow::Kill(3),
        Blow::Crash(40),
        Blow::Kill(9),
        Blow::Full(40),
        Blow::Crash(100),
        Blow::Full(100),
    ];
    for (round, blow) in blows(&few).into_iter().enumerate() {
        let id = format!("s{round:02}");
        let mut session = Transcript::new(&shop, &id, 1);
        for turn in 1..=60 {
            let text = format!("Is crate{round}x{turn} on a shelf{}?", " by the door".repeat(40));
            session.typed(&text);
            expected.push(format!("{id} {turn} {text}"));
        }
        sessions.push(id);
        // With the memories learned already, the blow falls on the history.
        sandbox.configure("");
        shop.ok(&["scan"]);
        sandbox.configure(ON);
        blow.strike(shop.command(&["scan"]), "", &sandbox.home);
    }
    shop.ok(&["scan"]);
    assert!(kept(&sandbox) == expected);
    assert_eq!(found(&sandbox, None, "shelf"), sessions);
}

#[test]
fn an_interrupted_erasure_of_a_turn_is_finished_by_the_next_scan() {
    for blow in blows(&[Blow::Kill(3), Blow::Kill(7), Blow::Crash(40), Blow::Full(64)]) {
        let sandbox = with_history();
        let shop = sandbox.project("shop");
        let (_, id) = three_turns(&shop);
        blow.strike(shop.command(&["delete", &id]), "", &sandbox.home);
        if shop.run(&["show", &id]).code == Some(0) {
            shop.ok(&["delete", &id]);
        }
        shop.ok(&["scan"]);
        assert!(!sandbox.holds("Numbat"), "{blow:?}");
        assert_eq!(kept(&sandbox), OTHER_TURNS);
    }
}

#[test]
fn a_rewritten_truncated_moved_or_deleted_transcript_loses_and_doubles_nothing() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    // A transcript's clock may be finer than the history's.
    session.at += 250.microseconds();
    let mut expected = Vec::new();
    let mut go_on = |session: &mut Transcript| {
        let turn = expected.len() / 2 + 1;
        session.typed(&format!("Step {turn}")).reply(&format!("Did {turn}"));
        expected.extend([format!("s {turn} Step {turn}"), format!("s {turn} Did {turn}")]);
        shop.ok(&["scan"]);
        assert_eq!(kept(&sandbox), expected);
    };
    let first = session.path.clone();
    go_on(&mut session);
    write(&first, fs::read_to_string(&first).unwrap().replace("\":", "\": "));
    go_on(&mut session);
    for path in [sandbox.home.join(".claude/projects/-moved/renamed.jsonl"), first.clone()] {
        write(&path, "");
        fs::rename(&session.path, &path).unwrap();
        session.path = path;
        go_on(&mut session);
    }
    for lines in [2, 0] {
        let text = fs::read_to_string(&first).unwrap();
        write(&first, String::from_iter(text.split_inclusive('\n').take(lines)));
        shop.ok(&["scan"]);
        go_on(&mut session);
    }
    fs::remove_file(first).unwrap();
    fs::remove_file(sandbox.data("state.db")).unwrap();
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), expected);
}

#[test]
fn a_fork_adds_only_its_own_turns_to_the_history() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut parent = Transcript::new(&shop, "parent", 1);
    parent.typed("Start");
    shop.ok(&["scan"]);
    parent.fork(&shop, "fork").typed("Left");
    // Some clients leave the parent's id on the lines that they copy.
    let mut heir = Transcript::new(&shop, "heir", 2);
    fs::copy(&parent.path, &heir.path).unwrap();
    heir.typed("Middle");
    parent.typed("Right");
    shop.ok(&["scan"]);
    assert_eq!(
        kept(&sandbox),
        ["fork 2 Left", "heir 2 Middle", "parent 1 Start", "parent 2 Right"]
    );
}

#[test]
fn a_line_over_64_mib_costs_the_history_only_itself() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Before");
    let mut file = fs::File::options().append(true).open(&session.path).unwrap();
    file.set_len(65 << 20).unwrap();
    shop.ok(&["scan"]);
    file.write_all(b"\n").unwrap();
    session.typed("After");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["s 1 Before", "s 2 After"]);
}

#[test]
fn a_session_read_in_small_steps_gives_the_same_passages() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Bill <private>Wombatco</private>").edit("a.js").edit("a.js");
    session.failed("make", "error: Wombatco is unknown").ran("make").ran("make").reply("好了。");
    session
        .typed("Off the record: Annika left")
        .reply("Oh.")
        .typed("Go on")
        .reply("Annika did it.");
    shop.ok(&["scan"]);
    let (at_once, whole) = (kept(&sandbox), fs::read(&session.path).unwrap());
    assert_eq!(at_once.len(), 8, "{at_once:?}");
    fs::remove_file(sandbox.data("history.db")).unwrap();
    for end in (0..whole.len()).step_by(251).chain([whole.len()]) {
        write(&session.path, &whole[..end]);
        shop.ok(&["scan"]);
    }
    assert_eq!(kept(&sandbox), at_once);
}

#[test]
fn a_subagents_changes_are_kept_once_in_the_turn_that_started_it() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut helper = Transcript::new(&shop, "s", 1);
    helper.path = helper.path.with_extension("").join("subagents/agent-1.jsonl");
    write(&helper.path, "");
    helper.edit("a.js").edit("b.js");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Delegate");
    session.at += 1.minutes();
    session.typed("Thanks");
    shop.ok(&["scan"]);
    let folder = session.path.parent().unwrap();
    fs::rename(folder, folder.with_file_name("-moved")).unwrap();
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["s 1 Delegate", "s 1 a.js", "s 1 b.js", "s 2 Thanks"]);
}

#[test]
fn one_more_turn_reads_only_that_turn() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("One").typed("Two").tool("Read", json!({}), &"x".repeat(8_000));
    shop.ok(&["scan"]);
    // A reader that went over this line again would take it for a new one.
    let text = fs::read_to_string(&session.path).unwrap();
    write(&session.path, text.replace("03-01T09:00:20", "03-09T09:00:20"));
    session.typed("Three");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["s 1 One", "s 2 Two", "s 3 Three"]);
}

/// More than two batches of vectors.
fn plan_270_moves(session: &mut Transcript) {
    for turn in 0..270 {
        session.typed("ok").tool(
            "ExitPlanMode",
            json!({ "plan": format!("Move crate {turn} to the top shelf") }),
            "ok",
        );
    }
}

/// How many passages have their vector, and how many should.
fn vectors(db: &rusqlite::Connection) -> (u32, u32) {
    let sql = "SELECT count(vectors), count(*) FROM index_entries";
    db.query_row(sql, [], |row| row.try_into()).unwrap()
}

#[test]
#[ignore = "needs the model"]
fn a_worker_that_is_embedding_lets_a_waiter_pass_and_then_finishes() {
    let sandbox = Sandbox::with_model();
    let shop = sandbox.project("shop");
    plan_270_moves(&mut Transcript::new(&shop, "s", 1));
    let hold = |name| {
        let file = fs::File::create(sandbox.data(name)).unwrap();
        file.lock().map(|()| file).unwrap()
    };
    sandbox.configure(ON);
    let waiter = hold("waiter.lock");
    shop.ok(&["history", "on"]);
    let db = database(&sandbox, "history.db");
    let reach = |done| {
        let deadline = Instant::now() + Duration::from_secs(120);
        while vectors(&db).0 < done {
            assert!(Instant::now() < deadline, "the worker stopped at {:?}", vectors(&db));
            std::thread::sleep(Duration::from_millis(20));
        }
    };
    reach(1);
    let lock = hold("worker.lock");
    assert_eq!(vectors(&db), (128, 270));
    drop((waiter, lock));
    reach(270);
    settle(&sandbox);
}

#[test]
#[ignore = "needs the model"]
fn the_historys_vectors_resume_after_a_kill() {
    let sandbox = Sandbox::with_model();
    let shop = sandbox.project("shop");
    sandbox.configure(ON);
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Hello");
    shop.ok(&["scan"]);
    plan_270_moves(&mut session);
    let db = database(&sandbox, "history.db");
    let count = || vectors(&db);
    let mut scan = shop.command(&["scan"]).spawn().unwrap();
    while count().0 == 0 && scan.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    scan.kill().and_then(|()| scan.wait()).unwrap();
    let (done, total) = count();
    assert!(done > 0 && total == 270, "{done} of {total}");
    assert!(done == total || shop.run(&["status"]).stdout.contains("vectors waiting"));
    shop.ok(&["scan"]);
    assert_eq!(count(), (total, total));
}
