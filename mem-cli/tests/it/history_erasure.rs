//! Erasures reach the history, at once and for good.

use serde_json::json;

use crate::history_safety::{OFF, ON, found, kept, with_history};
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Sandbox};

pub(crate) const REQUEST: &str = "Remember: the Quetzal account is overdue";
pub(crate) const OTHER_TURNS: [&str; 2] = ["s 1 Hello", "s 3 Bye"];

/// Indexes a session of three turns, and returns it with the id of the memory from its second.
pub(crate) fn three_turns(folder: &Folder<'_>) -> (Transcript, String) {
    let mut session = Transcript::new(folder, "s", 1);
    session.typed("Hello").typed(REQUEST).ran("./remind Numbat").typed("Bye");
    folder.ok(&["scan"]);
    let memories = folder.json(&["list", "--origin", "direct"]);
    (session, memories[0]["id"].as_str().unwrap().to_owned())
}

fn change_memories(sandbox: &Sandbox, sql: &str) {
    rusqlite::Connection::open(sandbox.data("memories.db")).unwrap().execute_batch(sql).unwrap();
}

/// The second turn is in no file, and neither a moved transcript nor a new history brings it back.
#[track_caller]
fn assert_gone_for_good(sandbox: &Sandbox, folder: &Folder<'_>, session: &Transcript) {
    let assert_gone = || {
        assert!(!sandbox.holds("Quetzal") && !sandbox.holds("Numbat"));
        assert_eq!(kept(sandbox), OTHER_TURNS);
    };
    assert_gone();
    sandbox.configure(ON);
    assert_eq!(found(sandbox, None, "Quetzal Numbat"), [""; 0]);
    std::fs::rename(&session.path, session.path.with_file_name("moved.jsonl")).unwrap();
    folder.ok(&["scan"]);
    assert_gone();
    std::fs::remove_file(sandbox.data("history.db")).unwrap();
    folder.ok(&["scan"]);
    assert_gone();
}

#[test]
fn erasing_a_memory_erases_its_turn_while_the_history_is_on_or_off() {
    for settings in [ON, OFF] {
        let sandbox = with_history();
        let shop = sandbox.project("shop");
        let (session, id) = three_turns(&shop);
        sandbox.configure(settings);
        // While another program has the file open, closing it does not empty the log.
        let other = rusqlite::Connection::open(sandbox.data("history.db")).unwrap();
        other.execute_batch("SELECT count(*) FROM passages").unwrap();
        let told = shop.run(&["delete", &id]);
        assert!(told.stdout.contains("Erased 1 turn of the history."), "{told:?}");
        assert!(told.stderr.contains("other turns") && told.stderr.contains("mem history search"));
        assert!(!format!("{told:?}").contains("Quetzal") && !sandbox.holds("Numbat"));
        drop(other);
        assert_gone_for_good(&sandbox, &shop, &session);
    }
}

#[test]
fn a_memory_that_names_no_turn_is_traced_by_its_time_or_its_words() {
    for change in ["origin = 'agent'", "created_at = '2026-04-01T00:00:00.000Z'"] {
        let sandbox = with_history();
        let shop = sandbox.project("shop");
        let (session, _) = three_turns(&shop);
        // The row is put back without its turn, as format 1 had it.
        change_memories(
            &sandbox,
            &format!("UPDATE memories SET turn = NULL, {change}; DELETE FROM unindexed"),
        );
        let memories = shop.json(&["list", "--kind", "fact"]);
        assert!(memories[0]["turn"].is_null(), "{memories}");
        shop.ok(&["delete", memories[0]["id"].as_str().unwrap()]);
        assert_gone_for_good(&sandbox, &shop, &session);
    }
}

#[test]
fn a_row_that_is_deleted_by_hand_takes_its_turn_too() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let (_, id) = three_turns(&shop);
    change_memories(&sandbox, &format!("DELETE FROM memories WHERE id = '{id}'"));
    shop.ok(&["list"]);
    assert_eq!(kept(&sandbox), OTHER_TURNS);
    assert!(!sandbox.holds("Numbat"));
}

#[test]
fn a_delete_by_filter_counts_the_turns_first() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let (session, _) = three_turns(&shop);
    let asked = shop.run(&["delete", "--origin", "direct"]);
    assert!(asked.code == Some(1) && asked.stdout.contains("1 turn of the history"), "{asked:?}");
    assert_eq!(kept(&sandbox).len(), 4);
    shop.ok(&["delete", "--origin", "direct", "--yes"]);
    assert_gone_for_good(&sandbox, &shop, &session);
}

#[test]
fn a_session_that_only_the_history_knows_can_be_erased() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "7d1f0c2a-55", 1);
    session.typed("Hello").tool("Task", json!({}), "A numbat").typed("Bye");
    Transcript::new(&shop, "7d1f0c9e-66", 2).typed("Hello");
    shop.ok(&["scan"]);
    shop.ok(&["backup"]);
    let transcript = std::fs::read(&session.path).unwrap();
    std::fs::remove_file(&session.path).unwrap();
    assert!(shop.fails(&["delete", "--session", "7d1f0c"]).contains("give more of it"));

    let told = shop.run(&["delete", "--session", "7d1f0c2a"]);
    assert!(told.stdout.contains("2 turns") && told.stderr.contains(".history.db"), "{told:?}");
    std::fs::remove_dir_all(sandbox.data("backups")).unwrap();
    assert!(!sandbox.holds("numbat"));
    std::fs::write(&session.path, transcript).unwrap();
    session.typed("More").fork(&shop, "fork").typed("Onwards");
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), ["7d1f0c9e-66 1 Hello", "fork 4 Onwards"]);
}

#[test]
fn an_undo_or_an_erased_summary_takes_no_turn() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    shop.prompt("s", REQUEST);
    session.typed(REQUEST).typed("Fix the cart").edit("cart.js").reply("Fixed the cart.");
    shop.ok(&["scan"]);
    let before = kept(&sandbox);
    assert!(shop.ok(&["undo"]).contains("Quetzal"));
    assert!(shop.ok(&["delete", "--kind", "summary", "--yes"]).contains("Erased 1 memory"));
    assert_eq!(kept(&sandbox), before);
    std::fs::remove_file(sandbox.data("history.db")).unwrap();
    shop.ok(&["scan"]);
    assert_eq!(kept(&sandbox), before);
}

#[test]
fn the_next_scan_erases_from_a_restored_history() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let (session, id) = three_turns(&shop);
    let old = std::fs::read(sandbox.data("history.db")).unwrap();
    shop.ok(&["delete", &id]);
    std::fs::write(sandbox.data("history.db"), old).unwrap();
    sandbox.configure(OFF);
    shop.ok(&["scan"]);
    assert_gone_for_good(&sandbox, &shop, &session);
}
