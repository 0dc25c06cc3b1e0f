//! People change the table with `sqlite3`, and mem follows.

use mem_core::store::{Filter, Page};
use mem_core::{Draft, Origin, Scopes, Timestamp};
use mem_store::{Home, SqliteStore};
use rusqlite::Connection;

use crate::user::{User, say, search, shop};

fn by_hand(home: &mut Home, sql: &str) {
    Connection::open(home.database()).unwrap().execute_batch(sql).unwrap();
    home.catch_up(Timestamp::now(), drop).unwrap();
    SqliteStore::open(&home.database()).unwrap().verify().unwrap();
}

#[test]
fn an_edited_row_is_found_by_its_new_words_and_keeps_its_history() {
    let user = User::new();
    let mut home = user.open();
    let old = say(&mut home, "Use pnpm, not npm");
    by_hand(
        &mut home,
        "UPDATE memories SET text = 'draft'; UPDATE memories SET text = '用 npm，不要用 yarn'",
    );
    assert_eq!(search(&home, "yarn"), ["用 npm，不要用 yarn"]);
    assert!(search(&home, "pnpm").is_empty());
    let new = home.engine.find(old.id.as_str()).unwrap();
    assert_eq!((new.rejects, new.parents), (vec!["yarn".to_owned()], vec![old.revision.clone()]));
    assert_eq!(home.engine.history(&old.id).unwrap()[0].memory.text, old.text);
}

#[test]
fn an_inserted_row_needs_only_its_text() {
    let user = User::new();
    let mut home = user.open();
    by_hand(&mut home, "INSERT INTO memories (text) VALUES ('Use uv, never pip')");
    assert_eq!(search(&home, "pip"), ["Use uv, never pip"]);
    assert!(home.engine.brief(&shop()).unwrap().text.contains("never pip (Rejected: pip)"));
}

#[test]
fn a_row_follows_its_status_and_its_scope() {
    let user = User::new();
    let mut home = user.open();
    say(&mut home, "Deploys go out on Tuesdays");
    for (change, found) in [
        ("status = 'archived'", 0),
        ("status = 'active'", 1),
        ("project_id = 'another'", 0),
        ("scope = 'global', project_id = NULL", 1),
        ("id = 'renamed'", 1),
    ] {
        by_hand(&mut home, &format!("UPDATE memories SET {change}"));
        assert_eq!(search(&home, "deploys").len(), found, "{change}");
        assert_eq!(home.engine.brief(&shop()).unwrap().ids.len(), found, "{change}");
    }
}

#[test]
fn a_deleted_row_is_erased() {
    let user = User::new();
    let mut home = user.open();
    say(&mut home, "The codename is Quetzal");
    by_hand(&mut home, "DELETE FROM memories");
    assert!(search(&home, "codename").is_empty() && user.files_with("Quetzal").is_empty());
    let again = Draft::new("The codename is Quetzal", Origin::Auto);
    assert!(home.engine.capture(&shop(), &again).unwrap().is_none());
}

#[test]
fn a_secret_that_is_typed_in_is_redacted_and_wiped() {
    for sql in [
        "UPDATE memories SET text = 'The password is q7Zk2Vx9LmB4'",
        "UPDATE memories SET reason = 'the password is q7Zk2Vx9LmB4'",
        "INSERT INTO memories (text) VALUES ('The password is q7Zk2Vx9LmB4')",
    ] {
        let user = User::new();
        let mut home = user.open();
        say(&mut home, "Deploys go out on Tuesdays");
        by_hand(&mut home, sql);
        assert_eq!(search(&home, "password").len(), 1, "{sql}");
        assert!(user.files_with("q7Zk2Vx9LmB4").is_empty(), "{sql}");
    }
}

#[test]
fn an_odd_value_costs_no_memory() {
    for change in [
        r#"files = '[" /etc/hosts", "../up", 7]'"#,
        "topics = json_array(hex(randomblob(300)), '', NULL)",
        "created_at = '0000-01-01'",
        "updated_at = '2026-03-02 09:00'",
        "reason = CAST(x'ff00fe' AS TEXT)",
    ] {
        let user = User::new();
        let mut home = user.open();
        say(&mut home, "Deploys go out on Tuesdays");
        by_hand(&mut home, &format!("UPDATE memories SET {change}"));
        assert_eq!(search(&home, "deploys").len(), 1, "{change}");
        assert_eq!(home.engine.list(&Filter::new(Scopes::All), Page::ALL).unwrap().len(), 1);
    }
}
