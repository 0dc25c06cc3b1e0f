//! The history's list and the reader.

use insta::assert_snapshot;
use jiff::{Timestamp, ToSpan};
use mem_core::history::PassageKind::{self, Command, Error, File, Reply, Typed};
use mem_core::history::{Passage, Session};
use mem_store::Addition;
use serde_json::json;

use super::Harness;

const CAUSE: &str = "The refund webhook ran before the order was committed, so it found no row.";

/// Two sessions, and a memory from the second turn of one.
fn with_history() -> Harness {
    let memory = json!({"id": "k3v9x2m7qa4d", "text": "Webhooks retry three times", "origin": "direct",
        "session_id": "refunds", "turn": 2, "created_at": "2025-03-09T09:00:00Z"});
    let mut ui = Harness::with(vec![serde_json::from_value(memory).unwrap()]);
    ui.browser.app.home.config.history.enabled = Some(true);
    let refunds = [
        (1, Typed, "Why do refunds fail?", None),
        (1, Command, "pnpm test refunds", Some(1)),
        (1, Error, "Error: order 7 not found", None),
        (1, File, "src/refunds.ts", None),
        (1, Command, "pnpm test refunds", Some(0)),
        (1, Reply, CAUSE, None),
        (2, Typed, "Remember: webhooks retry three times", None),
        (2, Reply, "Noted.", None),
    ];
    add(&ui, "refunds", 9, &refunds);
    add(
        &ui,
        "migration",
        10,
        &[(1, Typed, "迁移脚本为什么超时？", None), (1, Reply, "订单表缺少索引。", None)],
    );
    ui
}

fn add(ui: &Harness, id: &str, day: i64, said: &[(u32, PassageKind, &str, Option<i32>)]) {
    let at = "2025-02-28T09:00:00Z".parse::<Timestamp>().unwrap() + (24 * day).hours();
    let session = Session {
        id: id.to_owned(),
        client: "claude-code".to_owned(),
        project: ui.browser.app.place.project.clone(),
        branch: Some("main".to_owned()),
        folder: "/shop".to_owned(),
        started_at: at,
        ended_at: at,
        turns: 0,
    };
    let passage = |(&(turn, kind, text, exit), second): (&(_, _, &str, _), i64)| Passage {
        turn,
        kind,
        text: text.to_owned(),
        at: at + second.seconds(),
        exit,
    };
    let passages = Some((session, said.iter().zip(0..).map(passage).collect()));
    let addition = Addition { transcript: id.into(), progress: String::new(), passages };
    ui.browser.open_history().unwrap().append(&[addition]).unwrap();
}

#[test]
fn the_history_and_the_reader_as_they_look() {
    let mut ui = with_history();
    assert_snapshot!("sessions", ui.press("H").screen());
    assert_snapshot!("reader", ui.press("j\n").screen());
    ui.press("→").shows("Turn 2 of 2").press("→←").shows("Turn 1 of 2");
    ui.press("⎋").shows("History: 2 of 2").press("H").shows("1 of 1 memory");
}

#[test]
fn the_search_follows_the_typing_and_is_shared_with_the_memories() {
    let mut ui = with_history();
    ui.press("H索引").shows("1 of 1 session").shows("订单表缺少索引");
    ui.press("⌫⌫zebra").shows("Nothing matches.");
    ui.press("⎋/webhooks\nH").shows("Match 1 of 1").press("H").shows("1 of 1 session");
    ui.press("Pglobal\n").shows("History").shows("Nothing matches.");
    ui.press("Pall\n").shows("  shop  ").press("D").shows("That key is for memories");
}

#[test]
fn a_long_turn_opens_at_the_passage_that_was_found() {
    let mut ui = with_history();
    let steps = Vec::from_iter((0..80).map(|number| format!("make step{number}")));
    let mut said = Vec::from_iter(steps.iter().map(|step| (1, Command, &**step, Some(0))));
    said[40] = (1, Reply, "The quokka cache was stale.", None);
    add(&ui, "long", 11, &said);
    ui.press("H/quokka\n\n").shows("Turn 1 of 1").shows("quokka cache").shows("step45");
    ui.press("kk").shows("step39").shows("quokka cache");
}

#[test]
fn one_key_opens_a_memorys_turn_and_erasing_takes_it() {
    let mut ui = with_history();
    ui.press("o").shows("Turn 2 of 2").shows("Remember: webhooks");
    ui.press("⎋\no").shows("Turn 2 of 2").press("⎋").shows("k3v9x2m7qa4d");
    ui.press("D").shows("Erase 1 memory and 1 turn of the history for good?");
    ui.press("y").shows("The same thought").press("Hj\n").shows("Turn 1 of 1");
}

#[test]
fn what_is_missing_is_named() {
    Harness::new().press("H").shows("`mem history on`").press("o").shows("from no session");
}

#[test]
fn the_history_fits_any_size_and_sends_no_escape() {
    for keys in ["H", "H\n", "HP", "o"] {
        let mut ui = with_history();
        add(&ui, "odd\u{7}", 12, &[(1, Typed, "red\u{1b}[31mtext", None)]);
        assert!(!ui.press(keys).screen().contains(['\u{1b}', '\u{7}']));
        for (width, height) in [(0, 0), (1, 1), (5, 3), (20, 5), (120, 30)] {
            ui.resize(width, height).press("jk");
        }
    }
}
