//! A remote of format 1, which an older mem may share, and its move to format 2.

use serde_json::{Value, json};

use super::Remote;
use super::frozen::frozen;
use crate::sandbox::{Sandbox, write};

impl Remote {
    fn read(&self, path: &str) -> Value {
        serde_json::from_str(&self.git(&["show", &format!("HEAD:{path}")])).unwrap()
    }

    fn format(&self) -> Value {
        self.read("mem.json")["format"].clone()
    }
}

#[test]
fn a_personal_remote_keeps_its_format_and_this_machine_the_fields_until_it_is_told_to_move() {
    let (remote, desk, laptop) = (frozen("1/personal"), Sandbox::of("dev"), Sandbox::of("dev"));
    let (here, there) = (desk.checkout("shop", "shop"), laptop.checkout("shop", "shop"));
    let id = here.add_backed();
    let fields = here.added(id);
    assert!(here.run(&["sync", "--yes", &remote.url]).stderr.contains("`mem sync --upgrade`"));
    assert_eq!(here.run(&["sync"]).stderr, "");
    assert!(here.ok(&["sync", "--list"]).contains("`mem sync --upgrade`"));
    let names = |file: Value| Vec::from_iter(file.as_object().unwrap().keys().cloned());
    let path = remote.find(&format!("{id}.json"));
    assert_eq!(names(remote.read(&path)), names(remote.read(&remote.find("4787cte7fx8r.json"))));

    // What an older mem writes when the person rewords it.
    let mut file = remote.read(&path);
    let was = json!({ "text": file["text"], "trust": "likely", "revision": file["revision"], "parents": [] });
    file["history"] = json!([{ "change": "edited", "at": file["updated_at"], "was": was }]);
    file["parents"] = json!([file["revision"]]);
    (file["text"], file["trust"]) = (json!("Never rewrite main."), json!("confirmed"));
    file["revision"] = json!("r00000000002");
    remote.edit(|checkout| write(&checkout.join(&path), file.to_string()));
    assert!(here.ok(&["sync"]).contains("1 received"));
    assert_eq!(here.json(&["show", id])["text"], "Never rewrite main.");
    assert_eq!((here.added(id), remote.format()), (fields.clone(), json!(1)));

    there.ok(&["sync", &remote.url]);
    assert!(there.ok(&["sync", "--upgrade"]).contains("an older mem refuses"));
    assert_eq!(remote.format(), 2);
    assert!(here.ok(&["sync"]).contains("1 sent") && there.ok(&["sync"]).contains("1 received"));
    assert_eq!(there.added(id), fields);
    assert!(!here.ok(&["sync", "--list"]).contains("--upgrade"));
}

#[test]
fn a_teams_remote_moves_only_when_it_is_named_and_never_gets_a_quote() {
    let (team, own) = (frozen("1/team"), Remote::new());
    let (lead, newcomer) = (Sandbox::of("writer"), Sandbox::of("newcomer"));
    let (here, there) = (lead.checkout("shop", "shop"), newcomer.checkout("shop", "shop"));
    let id = here.add_backed();
    here.ok(&["edit", id, "--pin"]);
    let said = here.run(&["sync", "--team", &team.url]).stderr;
    assert!(said.contains("`mem sync --team --upgrade`"), "{said}");
    here.ok(&["sync", &own.url]);
    here.ok(&["sync", "--upgrade"]);
    assert!(team.format() == 1 && own.format() == 2 && !team.log().contains("forbids"));

    here.ok(&["sync", "--team", "--upgrade"]);
    there.ok(&["sync", "--team", &team.url]);
    let shared = json!([
        ["pushing a branch"],
        ["Bash(git push --force)"],
        "2999-01-01T00:00:00Z",
        null,
        null,
        null
    ]);
    assert_eq!(there.added(id), shared);
    assert!(team.format() == 2 && !team.log().contains("别再强推了"));
    assert!(!there.pauses("s", "git push --force"));
    assert!(there.ok(&["review", "--accept"]).contains("Forbids: Bash(git push --force)"));
}

#[test]
fn a_remote_that_is_emptied_gets_the_format_that_it_had() {
    let (remote, machine) = (frozen("1/personal"), Sandbox::of("dev"));
    let shop = machine.checkout("shop", "shop");
    shop.ok(&["sync", &remote.url]);
    remote.git(&["update-ref", "-d", "refs/heads/main"]);
    shop.ok(&["sync"]);
    assert_eq!(remote.format(), 1);
}
