//! `sync.auto`, and what `mem status` says is unsent.

use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::{RULE, Remote, write_script};
use crate::learning::settle;
use crate::sandbox::{Folder, Sandbox, write};

const AUTO: &str = "[sync]\nauto = true\n";

impl Folder<'_> {
    /// What `mem status` says of the remotes.
    fn sync_status(&self) -> String {
        let status: serde_json::Value =
            serde_json::from_str(&self.run(&["status", "--json"]).stdout).unwrap();
        let checks = status["checks"].as_array().unwrap().iter();
        checks.filter(|check| check["name"] == "sync").map(ToString::to_string).collect()
    }

    fn told(&self) -> String {
        let answer = self.hook("SessionStart", "s", json!({ "source": "startup" }));
        answer["systemMessage"].as_str().unwrap_or_default().to_owned()
    }
}

#[test]
fn the_worker_sends_receives_and_erases_only_once_it_is_allowed_to() {
    let (remote, desk, laptop) = (Remote::new(), Sandbox::of("dev"), Sandbox::of("dev"));
    let (here, there) = (desk.checkout("shop", "shop"), laptop.checkout("shop", "shop"));
    let secret = here.add(&["Zorblax buys us in May."]);
    for folder in [&here, &there] {
        folder.ok(&["sync", &remote.url]);
    }
    here.add(&[RULE]);
    here.ok(&["delete", &secret]);
    here.ok(&["worker"]);
    assert!(here.sync_status().contains("Unsent: 1 memory, 1 removal"), "{}", here.sync_status());

    desk.configure(AUTO);
    laptop.configure(AUTO);
    here.ok(&["worker"]);
    there.ok(&["worker"]);
    assert_eq!(there.known(), [RULE]);
    assert!(!laptop.holds("Zorblax"));
    assert!(![&here, &there].iter().any(|folder| folder.sync_status().contains("Unsent")));

    // News of its own goes at once, but a machine with none does not ask again so soon.
    here.add(&["日志保留三十天"]);
    here.ok(&["worker"]);
    there.ok(&["worker"]);
    assert!(remote.contents().contains("日志"));
    assert_eq!(there.known(), [RULE]);
}

#[test]
fn a_failure_is_told_once_and_stays_in_the_status_until_a_sync_works() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let shop = desk.checkout("shop", "shop");
    shop.ok(&["sync", &remote.url]);
    desk.configure(AUTO);
    let hook = remote.path.join("hooks/pre-receive");
    write_script(&hook, "echo closed for repairs, ticket $$; exit 1");
    for (text, is_told) in [(RULE, true), ("Deploys go out on Tuesdays.", false)] {
        shop.add(&[text]);
        shop.ok(&["worker"]);
        assert!(shop.sync_status().contains("repairs"));
        assert_eq!(shop.told().contains("repairs"), is_told);
        settle(&desk);
    }
    assert!(shop.sync_status().contains("Unsent: 2 memories"));
    std::fs::remove_file(hook).unwrap();
    shop.ok(&["sync"]);
    assert!(!shop.sync_status().contains("repairs") && !shop.told().contains("sync"));
    settle(&desk);
}

#[test]
fn nothing_that_needs_the_persons_word_is_done() {
    let (own, team, desk) = (Remote::new(), Remote::new(), Sandbox::of("dev"));
    let shop = desk.checkout("shop", "shop");
    shop.add(&[RULE]);
    shop.ok(&["sync", &own.url]);
    shop.ok(&["sync", "--team", "--receive-only", &team.url]);
    own.git(&["update-ref", "-d", "refs/heads/main"]);
    desk.configure(AUTO);
    shop.ok(&["worker"]);
    assert_eq!([own.commits(), team.commits()], [0, 0]);
    let status = shop.sync_status();
    assert!(
        status.contains("is not filled unasked") && status.contains("Unsent: 1 memory"),
        "{status}"
    );

    shop.ok(&["sync", "--team"]);
    shop.add(&["Deploys go out on Tuesdays."]);
    shop.ok(&["worker"]);
    assert!(team.contents().contains("Tuesdays") && own.commits() == 0);
}

#[test]
fn a_server_that_wants_a_password_brings_up_no_dialog() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/notes.git", server.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            let _ = client.read(&mut [0; 4096]);
            let refusal = "HTTP/1.1 401 No\r\nWWW-Authenticate: Basic\r\nConnection: close\r\n\r\n";
            let _ = client.write_all(refusal.as_bytes());
        }
    });
    let (remote, mut desk) = (Remote::new(), Sandbox::new());
    let (dialog, shown) = (desk.root.join("dialog"), desk.root.join("shown"));
    write_script(&dialog, &format!("touch '{}'", shown.display()));
    desk.env.extend(["GIT_ASKPASS", "SSH_ASKPASS"].map(|name| (name, dialog.clone().into())));
    let shop = desk.project("shop");
    shop.ok(&["sync", &remote.url]);
    let settings = format!(
        "[core]\naskPass = {}\n[url \"{url}\"]\ninsteadOf = {}\n",
        dialog.display(),
        remote.url
    );
    write(&desk.home.join(".gitconfig"), settings);
    desk.configure(AUTO);
    shop.ok(&["worker"]);
    assert!(shop.sync_status().contains("cannot fetch") && !shown.exists());
    shop.fails(&["sync"]);
    assert!(shown.exists());
}
