//! One person on two machines.

use serde_json::json;

use super::{RULE, Remote};
use crate::sandbox::{Sandbox, write};
use crate::tmux::Tmux;

#[test]
fn two_machines_with_different_paths_share_edits_clashes_and_erasures() {
    let (remote, desk, laptop) = (Remote::new(), Sandbox::of("dev"), Sandbox::of("dev"));
    let here = desk.checkout("shop", "shop");
    let rule = here.add(&[RULE]);
    let port = here.add(&["测试库的端口是 5433"]);
    here.add(&["Answer briefly.", "--global"]);
    desk.checkout("blog", "blog").add(&["The blog is built with Hugo."]);
    assert!(here.ok(&["sync", &remote.url]).contains("4 sent"));

    // The laptop syncs before it has ever seen the project.
    assert!(laptop.project("elsewhere").ok(&["sync", &remote.url]).contains("4 received"));
    let there = laptop.checkout("我的 code/store", "shop");
    assert_eq!(there.known(), ["Answer briefly.", RULE, "测试库的端口是 5433"]);
    assert!(there.briefing("s").contains(RULE) && there.pauses("s", "npm install"));
    assert_eq!(there.texts(&["search", "端口"]), ["测试库的端口是 5433"]);

    here.ok(&["edit", &port, "--text", "测试库的端口是 6000"]);
    there.ok(&["edit", &port, "--text", "测试库的端口是 7000"]);
    let erased = there.run(&["delete", &rule]).stderr;
    assert!(erased.contains(&format!("the git history of {} still holds", remote.url)), "{erased}");
    here.ok(&["sync"]);
    assert!(there.run(&["sync"]).stderr.contains("1 pair to settle"));
    assert!(here.run(&["sync"]).stderr.contains("git history still holds the text"));
    for folder in [&here, &there] {
        assert_eq!(
            folder.known(),
            ["Answer briefly.", "测试库的端口是 6000", "测试库的端口是 7000"]
        );
        assert_eq!(folder.problems(), ["conflict"]);
    }
    assert!(!desk.holds("pnpm") && !laptop.holds("pnpm") && !remote.contents().contains("pnpm"));

    let commits = remote.commits();
    assert!([&there, &here].iter().all(|folder| folder.ok(&["sync"]).starts_with("Up to date")));
    assert_eq!(remote.commits(), commits);
    let log = remote.log();
    for private in [desk.root.to_str().unwrap(), laptop.root.to_str().unwrap(), "inode:", "<<<<"] {
        assert!(!log.contains(private), "{private}");
    }
}

#[test]
fn an_edit_is_a_few_lines_in_one_file_and_can_be_made_by_hand() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let shop = desk.checkout("shop", "shop");
    let id = shop.add(&["测试库的端口是 5433"]);
    shop.add(&[RULE]);
    shop.ok(&["sync", &remote.url]);
    shop.ok(&["edit", &id, "--text", "测试库的端口是 6000"]);
    shop.ok(&["sync"]);
    let diff = remote.git(&["show", "--format=", "--unified=0"]);
    assert_eq!(diff.matches("diff --git").count(), 1);
    assert!(
        diff.contains("+  \"text\": \"测试库的端口是 6000\"") && diff.lines().count() < 40,
        "{diff}"
    );

    remote.edit(|checkout| {
        let path = checkout.join(remote.find(&format!("{id}.json")));
        let text = std::fs::read_to_string(&path).unwrap().replace("是 6000", "是 7000");
        write(&path, format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    });
    shop.ok(&["sync"]);
    assert_eq!(shop.known(), [RULE, "测试库的端口是 7000"]);
}

#[test]
fn a_damaged_or_deleted_file_is_written_again() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let shop = desk.checkout("shop", "shop");
    let ids = [RULE, "Deploys go out on Tuesdays."].map(|text| shop.add(&[text]));
    shop.ok(&["sync", &remote.url]);
    let (before, paths) = (remote.contents(), ids.map(|id| remote.find(&format!("{id}.json"))));
    remote.edit(|checkout| {
        write(&checkout.join(&paths[0]), "<<<<<<< HEAD\n");
        std::fs::remove_file(checkout.join(&paths[1])).unwrap();
    });
    assert!(shop.run(&["sync"]).stderr.contains(&format!("Skipped {}", paths[0])));
    assert_eq!(remote.contents(), before);
}

#[test]
fn a_remote_is_remembered_once_it_answers_and_until_it_is_forgotten() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let shop = desk.project("shop");
    assert!(shop.fails(&["sync"]).contains("mem sync GIT_URL"));
    assert!(shop.fails(&["sync", "../nowhere.git"]).contains("cannot fetch"));
    assert_eq!(shop.json(&["sync", "--list"]), json!([]));
    shop.ok(&["sync", &remote.url]);

    std::fs::remove_dir_all(&remote.path).unwrap();
    shop.fails(&["sync"]);
    let mut listed = shop.json(&["sync", "--list"]);
    assert!(listed[0]["failure"].take().as_str().unwrap().contains("cannot fetch"));
    assert!(listed[0]["synced_at"].take().is_string());
    let expected = json!({
        "url": remote.url, "audience": "personal", "project_id": null, "synced_at": null, "failure": null,
        "format": 2,
    });
    assert_eq!(listed, json!([expected]));
    assert!(shop.run(&["status"]).stdout.contains("The last try failed"));
    shop.ok(&["sync", "--forget"]);
    assert_eq!(shop.json(&["sync", "--list"]), json!([]));
}

#[test]
#[ignore = "needs tmux"]
fn a_terminal_asks_before_everything_leaves_for_a_new_repository() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let shop = desk.project("shop");
    shop.add(&[RULE]);
    let script = format!(r#""$MEM" sync '{}'; echo "exit $?"; read -r line"#, remote.url);
    for (answer, ending, commits) in [("n", "exit 1", 0), ("y", "exit 0", 1)] {
        let tmux = Tmux::start(&desk, &shop, answer, &script);
        tmux.wait_for("Send all that you have, 1 memory");
        tmux.send(&[answer, "Enter"]);
        tmux.wait_for(ending);
        assert_eq!(remote.commits(), commits);
        assert_eq!(shop.json(&["sync", "--list"]).as_array().unwrap().len(), commits);
    }
}

#[test]
fn erasing_names_a_twin_and_takes_its_rejected_option_out_of_an_heir() {
    let (remote, desk, laptop) = (Remote::new(), Sandbox::of("dev"), Sandbox::of("dev"));
    let (here, there) = (desk.checkout("shop", "shop"), laptop.checkout("shop", "shop"));
    let old = here.add(&["Use Paddle for billing.", "--rejects", "Zorblax"]);
    assert!(
        here.ok(&["show", &here.add(&["Use Stripe for billing.", "--replaces", &old])])
            .contains("Zorblax")
    );
    let (own, twin) = (here.add(&[RULE]), there.add(&[RULE]));
    let converge = || [&here, &there, &here].map(|folder| folder.ok(&["sync", &remote.url]));
    converge();
    let said = here.run(&["delete", &old, &own]).stderr;
    assert!(said.contains(&format!("still in {twin};")), "{said}");
    converge();
    assert!(
        !desk.holds("Zorblax")
            && !laptop.holds("Zorblax")
            && !remote.contents().contains("Zorblax")
    );
    assert_eq!(there.known(), ["Use Stripe for billing.", RULE]);
}
