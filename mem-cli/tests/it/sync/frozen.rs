//! The repository's formats. `tests/formats` has one of each, as the release of that format wrote it.

use serde_json::{Value, json};

use super::{RULE, Remote};
use crate::formats::{assert_erasure_holds, frozen_files, frozen_items};
use crate::sandbox::{Sandbox, write};

const PROJECT: &str = "projects/6g5e25wpyqjs";

pub(super) fn frozen(name: &str) -> Remote {
    let remote = Remote::new();
    remote.edit(|checkout| {
        frozen_files(name).iter().for_each(|(path, text)| write(&checkout.join(path), text));
    });
    remote
}

/// A machine that has received a frozen personal repository, and has written the same into another.
fn received(name: &str, memories: usize) -> Sandbox {
    let (remote, copy, machine) = (frozen(name), Remote::new(), Sandbox::of("dev"));
    let anywhere = machine.project("anywhere");
    let output = anywhere.run(&["sync", &remote.url]);
    let ending = format!(": {memories} received.\n");
    assert!(output.stdout.ends_with(&ending) && output.stderr.is_empty(), "{output:?}");
    let marker = remote.git(&["show", "HEAD:mem.json"]);
    copy.edit(|checkout| write(&checkout.join("mem.json"), marker));
    anywhere.ok(&["sync", &copy.url]);
    assert_eq!((copy.contents(), remote.commits()), (remote.contents(), 1));
    machine
}

#[test]
fn a_personal_repository_opens_whole_and_is_written_the_same_again() {
    let machine = received("1/personal", 7);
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
fn a_personal_repository_of_format_2_brings_every_field() {
    let machine = received("2/personal", 12);
    let shop = machine.checkout("store", "shop");
    // What was read from the project's files does not travel.
    for then in frozen_items("2/shown.json").iter().filter(|it| it["origin"] != "file") {
        let now = shop.json(&["show", then["id"].as_str().unwrap()]);
        for name in ["revision", "when", "forbids", "expires_at", "quote", "turn", "source"] {
            assert_eq!(now[name], then[name], "{name} of {now:#}");
        }
    }
    assert!(shop.pauses("s", "git push --force"));
    assert_erasure_holds(&shop);
}

#[test]
fn a_teams_repository_opens_whole() {
    join_team("1/team", 4);
    join_team("2/team", 6);
}

fn join_team(name: &str, memories: usize) {
    let (remote, machine) = (frozen(name), Sandbox::of("newcomer"));
    let shop = machine.checkout("store", "shop");
    let said = shop.ok(&["sync", "--team", &remote.url]);
    assert!(said.ends_with(&format!(": {memories} received.\n")), "{said}");
    for (_, text) in
        frozen_files(name).iter().filter(|(path, _)| path.parent().unwrap().ends_with("memories"))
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
