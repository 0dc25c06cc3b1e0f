//! Two teammates.

use super::{RULE, Remote};
use crate::sandbox::Sandbox;

#[test]
fn a_newcomer_gets_the_teams_rules_with_one_command_and_nothing_private() {
    let (remote, lead, newcomer) = (Remote::new(), Sandbox::of("lead"), Sandbox::of("新同事"));
    let (ours, theirs) = (lead.checkout("shop", "shop"), newcomer.checkout("src/store", "shop"));
    let rule = ours.add(&[RULE, "--reason", "npm breaks the workspace links"]);
    ours.add(&["Answer briefly.", "--global"]);
    lead.checkout("blog", "blog").add(&["The blog is built with Hugo."]);
    let shown = ours.ok(&["sync", "--team", &remote.url]);
    assert!(shown.contains(RULE) && shown.contains("Reason: npm breaks"), "{shown}");
    assert!(["briefly", "Hugo", "blog"].iter().all(|word| !remote.log().contains(word)));

    assert!(theirs.ok(&["sync", "--team", &remote.url]).contains("1 received"));
    assert!(theirs.briefing("a").contains(&format!("by lead, unconfirmed] {RULE}")));
    assert!(theirs.ok(&["list"]).contains("by lead"));
    assert!(newcomer.checkout("blog", "blog").known().is_empty());
    assert_eq!(theirs.problems(), ["shared"]);
    assert!(theirs.ok(&["review", "--accept", "somebody"]).starts_with("Nothing by somebody"));
    assert!(!theirs.pauses("a", "npm install"));
    assert!(theirs.ok(&["review", "--accept"]).contains("Rejects: npm"));
    assert!(theirs.pauses("b", "npm install"));

    let fact = theirs.add(&["测试库的端口是 5433"]);
    theirs.ok(&["sync", "--team"]);
    assert!(ours.run(&["delete", &rule]).stderr.contains("git history"));
    // A remembered team is synced from any folder.
    lead.project("elsewhere").ok(&["sync"]);
    assert_eq!(ours.json(&["show", &fact])["author"], "新同事");
    theirs.ok(&["sync"]);
    assert_eq!(theirs.known(), ["测试库的端口是 5433"]);
    assert!(!newcomer.holds("pnpm") && !remote.contents().contains("pnpm"));
}

#[test]
fn nothing_leaves_for_a_team_before_the_person_says_so() {
    let (remote, lead) = (Remote::new(), Sandbox::of("lead"));
    let shop = lead.checkout("shop", "shop");
    shop.add(&[RULE]);
    for args in [&["sync", "--team", "--receive-only", &remote.url][..], &["sync"]] {
        let output = shop.run(args);
        assert!(output.stdout.contains(RULE) && output.stderr.contains("Nothing was sent"));
    }
    assert!(shop.fails(&["sync", &remote.url]).contains("is a team's"));
    assert_eq!(remote.commits(), 0);

    shop.ok(&["sync", "--team"]);
    shop.add(&["Deploys go out on Tuesdays."]);
    assert!(shop.ok(&["sync", "--team", "--receive-only"]).contains("Tuesdays"));
    assert_eq!(remote.commits(), 1);
    assert_eq!(shop.ok(&["sync"]), format!("Synced with {}: 1 sent.\n", remote.url));
}

#[test]
fn one_repository_keeps_a_teams_projects_apart_and_a_fork_names_its_own() {
    let (remote, lead, newcomer) = (Remote::new(), Sandbox::of("lead"), Sandbox::of("newcomer"));
    for (name, text) in [("shop", RULE), ("blog", "The blog is built with Hugo.")] {
        let project = lead.checkout(name, name);
        project.add(&[text]);
        project.ok(&["sync", "--team", &remote.url]);
    }
    let fork = newcomer.checkout("shop", "a-fork-of-shop");
    assert!(fork.run(&["sync", "--team", &remote.url]).stderr.contains("name it with --project"));
    assert!(fork.known().is_empty());
    fork.ok(&["sync", "--team", "--project", "shop"]);
    assert_eq!(fork.texts(&["list", "--all-projects"]), [RULE]);
}

#[test]
fn a_repository_that_is_for_something_else_is_refused_unchanged() {
    let (personal, team, code) = (Remote::new(), Remote::new(), Remote::new());
    let (lead, newcomer) = (Sandbox::of("lead"), Sandbox::of("newcomer"));
    let (ours, theirs) = (lead.checkout("shop", "shop"), newcomer.checkout("shop", "shop"));
    ours.add(&[RULE]);
    ours.ok(&["sync", &personal.url]);
    ours.ok(&["sync", "--team", &team.url]);
    theirs.add(&["Answer briefly.", "--global"]);
    assert!(theirs.fails(&["sync", &team.url]).contains("is a team's"));
    assert!(theirs.fails(&["sync", "--team", &personal.url]).contains("one person's"));

    super::git(&theirs.path, &["remote", "add", "mirror", &code.url]);
    assert!(theirs.fails(&["sync", &code.url]).contains("this project's code"));
    code.edit(|checkout| crate::sandbox::write(&checkout.join("src/main.rs"), ""));
    assert!(ours.fails(&["sync", &code.url]).contains("src/main.rs"));
    assert_eq!([personal, team, code].map(|remote| remote.commits()), [1; 3]);
    assert_eq!(theirs.known(), ["Answer briefly."]);
}

#[test]
fn advice_about_a_teammates_memory_is_given_only_where_it_helps() {
    let (remote, lead, newcomer) = (Remote::new(), Sandbox::of("lead"), Sandbox::of("newcomer"));
    let (ours, theirs) = (lead.checkout("shop", "shop"), newcomer.checkout("shop", "shop"));
    let [rule, fact] = [RULE, "Deploys go out on Tuesdays."].map(|text| ours.add(&[text]));
    ours.ok(&["sync", "--team", &remote.url]);
    assert!(theirs.run(&["sync", "--team", &remote.url]).stderr.contains("once you accept it"));
    theirs.ok(&["review", "--accept"]);
    ours.ok(&["archive", &fact]);
    ours.ok(&["sync"]);
    let output = theirs.run(&["sync"]);
    assert!(output.stdout.contains("1 received") && !output.stderr.contains("accept"));
    let erased = theirs.run(&["delete", &fact]).stderr;
    assert!(erased.contains("the team keeps it") && !erased.contains("mem sync"), "{erased}");

    theirs.ok(&["edit", &rule, "--text", "Use yarn, not npm."]);
    theirs.ok(&["sync", "--team"]);
    ours.ok(&["sync"]);
    assert!(ours.run(&["review", "--accept"]).stderr.contains("settle that in `mem review`"));
}

#[test]
fn two_merged_projects_keep_their_own_parts_of_one_teams_remote() {
    let (remote, desk) = (Remote::new(), Sandbox::of("dev"));
    let (shop, blog) = (desk.checkout("shop", "shop"), desk.checkout("blog", "blog"));
    for (folder, text) in [(&shop, RULE), (&blog, "The blog is built with Hugo.")] {
        folder.add(&[text]);
        folder.ok(&["sync", "--team", &remote.url]);
    }
    let parts = || {
        let list: serde_json::Value =
            serde_json::from_slice(&std::fs::read(desk.data("sync/remotes.json")).unwrap())
                .unwrap();
        Vec::from_iter(
            list["current"].as_array().unwrap().iter().map(|it| it["team"]["project"].clone()),
        )
    };
    let before = parts();
    shop.ok(&["project", "merge", "blog", "shop"]);
    shop.ok(&["sync", "--yes"]);
    assert_eq!(parts(), before);
    assert_eq!(remote.contents().matches("Hugo").count(), 2);
}
