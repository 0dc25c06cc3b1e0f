//! The history in `mem backup` and `mem status`.

use std::path::Path;

use serde_json::{Value, json};

use crate::history_erasure::three_turns;
use crate::history_safety::{OFF, found, kept, with_history};
use crate::learning::settle;
use crate::sandbox::Folder;

fn check(folder: &Folder<'_>, name: &str) -> Value {
    let status: Value = serde_json::from_str(&folder.run(&["status", "--json"]).stdout).unwrap();
    status["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap().clone()
}

#[test]
fn a_backup_has_the_history_beside_it_and_prints_one_path() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    let (session, _) = three_turns(&shop);
    let (before, printed) = (kept(&sandbox), shop.ok(&["backup"]));
    assert!(Path::new(printed.trim()).is_file(), "{printed}");
    std::fs::remove_file(session.path).unwrap();
    let copy = Path::new(printed.trim()).with_extension("history.db");
    std::fs::rename(copy, sandbox.data("history.db")).unwrap();
    assert_eq!(kept(&sandbox), before);
    assert_eq!(found(&sandbox, None, "Numbat"), ["s"]);
    assert!(mem_store::platform::mode(&sandbox.data("history.db")).is_none_or(|it| it == 0o600));
}

#[test]
fn the_status_tells_of_the_history_and_mends_its_indexes_and_its_mode() {
    let sandbox = with_history();
    let shop = sandbox.project("shop");
    three_turns(&shop);
    let detail = || check(&shop, "history")["detail"].as_str().unwrap().to_owned();
    assert!(detail().starts_with("on; 1 session in "), "{}", detail());

    let file = sandbox.data("history.db");
    rusqlite::Connection::open(&file).unwrap().execute("DELETE FROM index_postings", []).unwrap();
    mem_store::platform::set_mode(&file, 0o644).unwrap();
    assert_eq!(check(&shop, "history")["level"], "broken");
    assert!(!cfg!(unix) || check(&shop, "permissions")["level"] == "broken");
    shop.run(&["status", "--fix"]);
    assert_eq!(found(&sandbox, None, "Numbat"), ["s"]);
    assert!(mem_store::platform::mode(&file).is_none_or(|mode| mode == 0o600));

    sandbox.configure(OFF);
    assert!(detail().starts_with("off, and still holds 1 session"), "{}", detail());
}

#[test]
fn a_damaged_history_is_named_and_set_aside_and_harms_nothing_else() {
    // The whole file, and all but its first page.
    for intact in [0, 4_096] {
        let sandbox = with_history();
        let shop = sandbox.project("shop");
        let (mut session, id) = three_turns(&shop);
        let mut bytes = std::fs::read(sandbox.data("history.db")).unwrap();
        bytes[intact..].fill(0xAB);
        std::fs::write(sandbox.data("history.db"), &bytes).unwrap();

        session.typed("Remember: use pnpm, not npm");
        shop.hook("Stop", "s", json!({}));
        settle(&sandbox);
        shop.ok(&["scan"]);
        assert!(shop.briefing("next").contains("pnpm"));
        settle(&sandbox);
        shop.ok(&["backup"]);
        let told = shop.run(&["delete", &id]);
        assert!(told.code == Some(0) && told.stderr.contains("history.db is damaged"), "{told:?}");
        let broken = check(&shop, "history");
        assert!(broken["level"] == "broken" && broken.to_string().contains("history.db"));

        assert!(shop.run(&["status", "--fix"]).stdout.contains("moved the damaged history"));
        settle(&sandbox);
        assert_eq!(kept(&sandbox), ["s 1 Hello", "s 3 Bye", "s 4 Remember: use pnpm, not npm"]);
        let mut backups = sandbox.data("backups").read_dir().unwrap().flatten();
        assert!(backups.any(|file| std::fs::read(file.path()).unwrap() == bytes));
    }
}
