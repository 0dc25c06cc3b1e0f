//! The frozen history, in a home that has the transcripts that it was read from.

use std::io::Write;

use rusqlite::Connection;
use serde_json::{Value, json};

use super::{frozen_files, frozen_items, frozen_path, keeps, thaw};
use crate::opencode::Database;
use crate::sandbox::{Folder, Sandbox, write};

/// One for each way of erasing: a request, a capture, a model's save, a session and `mem off`.
const ERASED: [&str; 5] = ["walrus", "heron", "otter", "lemur", "ibis"];
const FURTHER: &str = "And what about the gift cards?";
/// Each client's session, and the time of its last entry.
const LAST: [(&str, &str); 4] = [
    ("claude", "2026-03-02T09:02:40Z"),
    ("codex", "2026-03-05T09:00:20Z"),
    ("gemini", "2026-03-06T09:00:20Z"),
    ("ses_opencode", "2026-03-07T09:00:20Z"),
];

fn thaw_with_transcripts(sandbox: &Sandbox) -> Folder<'_> {
    thaw(sandbox, "2");
    for client in ["claude", "codex", "gemini"] {
        for (path, text) in frozen_files(&format!("2/transcripts/{client}")) {
            write(&sandbox.home.join(format!(".{client}")).join(path), text);
        }
    }
    Database::new(&sandbox.home.join(".local/share"));
    let rows = std::fs::read_to_string(frozen_path("2/transcripts/opencode.sql")).unwrap();
    opencode(sandbox).execute_batch(&rows).unwrap();
    let moved = "UPDATE transcripts SET path = replace(path, '/home/dev', ?)";
    history(sandbox).execute(moved, [sandbox.home.to_str()]).unwrap();
    sandbox.checkout("shop", "shop")
}

fn history(sandbox: &Sandbox) -> Connection {
    Connection::open(sandbox.data("history.db")).unwrap()
}

fn opencode(sandbox: &Sandbox) -> Connection {
    Connection::open(sandbox.home.join(".local/share/opencode/opencode.db")).unwrap()
}

fn show(shop: &Folder<'_>, session: &str) -> Value {
    serde_json::from_str(&shop.ok(&["history", "show", session, "--json"])).unwrap()
}

/// The session that answers best.
fn best(shop: &Folder<'_>, query: &str) -> Value {
    let found = shop.ok(&["history", "search", query, "--json"]);
    serde_json::from_str::<Value>(&found).unwrap()[0]["session_id"].take()
}

/// Types one more message in each client's session, so many seconds after its last entry.
fn go_on(sandbox: &Sandbox, seconds: i64) {
    let [claude, codex, gemini, opencode_at] = LAST.map(|(_, last)| {
        last.parse::<jiff::Timestamp>().unwrap() + jiff::SignedDuration::from_secs(seconds)
    });
    let item = json!({"type": "UserMessage", "content": [{"type": "text", "text": FURTHER}]});
    for (path, line) in [
        (
            ".claude/projects/-home-dev-shop/claude.jsonl",
            json!({
                "type": "user", "uuid": "further", "timestamp": claude, "sessionId": "claude",
                "cwd": "/home/dev/shop", "message": {"role": "user", "content": FURTHER},
            }),
        ),
        (
            ".codex/sessions/2026/03/05/rollout-2026-03-05T09-00-00-codex.jsonl",
            json!({"timestamp": codex, "type": "event_msg", "payload": {"type": "item_completed", "item": item}}),
        ),
        (
            ".gemini/tmp/shop/chats/session-gemini.jsonl",
            json!({"id": "m3", "timestamp": gemini, "type": "user", "content": FURTHER}),
        ),
    ] {
        let mut file = std::fs::File::options().append(true).open(sandbox.home.join(path)).unwrap();
        writeln!(file, "{line}").unwrap();
    }
    let (at, part) = (opencode_at.as_millisecond(), json!({"type": "text", "text": FURTHER}));
    let rows = format!(
        r#"INSERT INTO message VALUES ('m3', 'ses_opencode', {at}, {at}, '{{"role":"user"}}');
           INSERT INTO part VALUES ('p3', 'm3', {at}, '{part}')"#
    );
    opencode(sandbox).execute_batch(&rows).unwrap();
}

/// Checks that each session has what it had, and each client's one more turn.
#[track_caller]
fn assert_went_on(shop: &Folder<'_>) {
    for mut then in frozen_items("2/sessions.json") {
        let id = then["session_id"].as_str().unwrap().to_owned();
        if LAST.iter().any(|(session, _)| *session == id) {
            let turn = then["turns"].as_u64().unwrap() + 1;
            then["passages"].as_array_mut().unwrap().push(json!({"turn": turn, "text": FURTHER}));
        }
        let now = show(shop, &id);
        assert!(keeps(&now["passages"], &then["passages"]), "{now:#}\nshould be\n{then:#}");
    }
}

#[test]
fn it_opens_whole_and_is_searched() {
    let sandbox = Sandbox::new();
    let shop = thaw_with_transcripts(&sandbox);
    for mut then in frozen_items("2/sessions.json") {
        // That follows from the machine, and is not stored.
        then.as_object_mut().unwrap().remove("resume");
        let now = show(&shop, then["session_id"].as_str().unwrap());
        assert!(keeps(&now, &then), "{now:#}\nwas\n{then:#}");
    }
    let queries = ["expected 1999 cents", "thumbnails", "优惠券", "shipping rates"];
    assert_eq!(queries.map(|query| best(&shop, query)), LAST.map(|(session, _)| session));
    assert!(shop.ok(&["history", "log", "--file", "src/tax.ts"]).contains("checkout total"));
}

#[test]
#[ignore = "needs the model"]
fn it_is_searched_by_meaning() {
    let sandbox = Sandbox::with_model();
    assert_eq!(best(&thaw_with_transcripts(&sandbox), "缩略图加载很慢"), "codex");
}

#[test]
fn each_clients_session_goes_on_from_where_it_was_read() {
    let sandbox = Sandbox::new();
    let shop = thaw_with_transcripts(&sandbox);
    // With no later time, only the stored progress can tell that a message is new.
    go_on(&sandbox, 0);
    shop.ok(&["scan", "--all-projects"]);
    assert_went_on(&shop);
}

#[test]
fn a_migration_may_drop_the_progress() {
    let sandbox = Sandbox::new();
    let shop = thaw_with_transcripts(&sandbox);
    history(&sandbox).execute("DELETE FROM transcripts", []).unwrap();
    go_on(&sandbox, 10);
    shop.ok(&["scan", "--all-projects"]);
    assert_went_on(&shop);
}

#[test]
fn what_was_erased_stays_out_of_a_history_that_is_read_afresh() {
    let sandbox = Sandbox::new();
    let shop = thaw_with_transcripts(&sandbox);
    std::fs::remove_file(sandbox.data("history.db")).unwrap();
    go_on(&sandbox, 10);
    shop.ok(&["scan", "--all-projects"]);
    assert_went_on(&shop);
    assert_eq!(ERASED.map(|word| sandbox.holds(word).then_some(word)), [None; 5]);
}

#[test]
fn a_session_and_a_turn_are_erased_from_it() {
    let sandbox = Sandbox::new();
    let shop = thaw_with_transcripts(&sandbox);
    assert!(sandbox.holds("thumbnail") && sandbox.holds("已经换成"));
    shop.ok(&["delete", "--session", "codex", "--yes"]);
    shop.ok(&["delete", "--origin", "agent", "--yes"]);
    shop.ok(&["scan", "--all-projects"]);
    assert!(!sandbox.holds("thumbnail"));
    let left = show(&shop, "claude").to_string();
    assert!(left.contains("checkout total") && !left.contains("已经换成"), "{left}");
}
