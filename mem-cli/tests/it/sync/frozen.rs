//! The repository's formats. `tests/formats` has one of each, as the release of that format wrote it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{RULE, Remote};
use crate::sandbox::{Sandbox, write};

const PROJECT: &str = "projects/6g5e25wpyqjs";

/// The path and the text of each file in a frozen repository.
fn files(name: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name);
    let entries = ignore::WalkBuilder::new(&root).standard_filters(false).build().flatten();
    let paths = entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file());
    let read = |path: PathBuf| {
        (path.strip_prefix(&root).unwrap().to_owned(), std::fs::read_to_string(&path).unwrap())
    };
    paths.map(read).collect()
}

pub(super) fn frozen(name: &str) -> Remote {
    let remote = Remote::new();
    remote.edit(|checkout| {
        files(name).iter().for_each(|(path, text)| write(&checkout.join(path), text));
    });
    remote
}

#[test]
fn a_personal_repository_opens_whole_and_is_written_the_same_again() {
    let (remote, copy, machine) = (frozen("1/personal"), Remote::new(), Sandbox::of("dev"));
    let anywhere = machine.project("anywhere");
    let output = anywhere.run(&["sync", &remote.url]);
    assert!(output.stdout.ends_with(": 7 received.\n") && output.stderr.is_empty(), "{output:?}");
    let marker = remote.git(&["show", "HEAD:mem.json"]);
    copy.edit(|checkout| write(&checkout.join("mem.json"), marker));
    anywhere.ok(&["sync", &copy.url]);
    assert_eq!((copy.contents(), remote.commits()), (remote.contents(), 1));

    let shop = machine.checkout("store", "shop");
    assert!(shop.briefing("s").contains("Mend the checkout") && shop.pauses("s", "npm install"));
    assert!(shop.ok(&["show", "15n6xq8c446v"]).contains("it read: 测试库的端口是 5433"));
    assert_eq!(shop.problems(), ["conflict", "shared", "stale"]);
    let erased = json!({ "text": "The wiki has moved to the old server." });
    write(&shop.path.join("erased.jsonl"), erased.to_string());
    shop.ok(&["import", "erased.jsonl"]);
    assert!(!machine.holds("wiki"));
}

#[test]
fn a_teams_repository_opens_whole() {
    let (remote, machine) = (frozen("1/team"), Sandbox::of("newcomer"));
    let shop = machine.checkout("store", "shop");
    assert!(shop.ok(&["sync", "--team", &remote.url]).ends_with(": 4 received.\n"));
    for (_, text) in
        files("1/team").iter().filter(|(path, _)| path.parent().unwrap().ends_with("memories"))
    {
        let shared: Value = serde_json::from_str(text).unwrap();
        let memory = shop.json(&["show", shared["id"].as_str().unwrap()]);
        // Each person has their own revisions, and a wrong clock here would change the date.
        for (name, value) in shared.as_object().unwrap() {
            assert!(
                memory[name] == *value || ["revision", "created_at"].contains(&&**name),
                "{name}"
            );
        }
    }
    // Adding to it keeps what it had.
    let before = remote.contents();
    let id = shop.add(&["Invoices are rendered by a cron job."]);
    shop.ok(&["sync", "--team"]);
    let added = format!("HEAD:{PROJECT}/memories/{id}.json:");
    assert!(remote.contents().lines().filter(|line| !line.starts_with(&added)).eq(before.lines()));
}

#[test]
fn a_newer_format_is_refused_and_nothing_changes_on_either_side() {
    for (audience, command) in [("1/personal", &["sync"][..]), ("1/team", &["sync", "--team"])] {
        let (remote, machine) = (frozen(audience), Sandbox::of("dev"));
        let marker = json!({ "format": 3, "audience": { "of": "another shape" } });
        remote.edit(|checkout| write(&checkout.join("mem.json"), marker.to_string()));
        let shop = machine.checkout("shop", "shop");
        shop.add(&[RULE]);
        let said = shop.fails(&[command, &[&remote.url]].concat());
        assert!(said.contains("has the format 3, and this mem knows up to 2"), "{said}");
        assert_eq!((shop.known(), remote.commits()), (vec![RULE.to_owned()], 2));
    }
}
