//! The clean-up after an upgrade. `released.db` is what the release of format 1 learned in `shop`
//! from a dozen messages, of which the person then pinned one, reworded one and erased one.

use std::process::Command;

use serde_json::{Value, json};

use super::transcript::Transcript;
use super::{settle, statements, told};
use crate::sandbox::{Folder, Sandbox, write};

pub(crate) const UNFIT: [&str; 4] = [
    "Commits can use --no-verify, the hooks are too slow",
    "I prefer short commit messages",
    "Our staging database lives on port 6543",
    "返回按钮不要固定在顶部，要跟着内容滚动",
];
const UNDO: &str = "mem restore --cleanup";

fn git(sandbox: &Sandbox, folder: &Folder<'_>, args: &[&str]) {
    let mut git = Command::new("git");
    git.args(args).current_dir(&folder.path).env_clear().envs(sandbox.env.iter().cloned());
    assert!(git.status().unwrap().success());
}

/// The project `shop`, in a home that the release wrote.
pub(crate) fn released(sandbox: &Sandbox) -> Folder<'_> {
    write(&sandbox.data("memories.db"), include_bytes!("released.db"));
    let shop = sandbox.project("shop");
    git(sandbox, &shop, &["init", "-q"]);
    git(sandbox, &shop, &["remote", "add", "origin", "git@example.com:team/shop.git"]);
    shop
}

pub(crate) fn doubtful(folder: &Folder<'_>) -> Vec<String> {
    let doubted = statements(folder).into_iter().filter(|memory| memory["trust"] == "doubtful");
    let mut texts = Vec::from_iter(doubted.map(|memory| memory["text"].as_str().unwrap().into()));
    texts.sort();
    texts
}

fn scan_without_state(sandbox: &Sandbox, folder: &Folder<'_>) {
    std::fs::remove_file(sandbox.data("state.db")).unwrap();
    folder.ok(&["scan"]);
}

#[test]
fn the_first_session_sets_aside_what_would_not_be_kept_and_the_next_is_told() {
    let sandbox = Sandbox::new();
    let shop = released(&sandbox);
    let before = shop.texts(&["list"]);
    assert!(doubtful(&shop).is_empty());
    shop.briefing("first");
    settle(&sandbox);

    assert_eq!(doubtful(&shop), UNFIT);
    assert_eq!(shop.texts(&["list"]), before);
    assert_eq!(shop.texts(&["search", "staging database port"])[0], UNFIT[2]);
    let notice = told(&shop, "second");
    assert!(notice.contains("4 memories") && notice.contains(UNDO), "{notice}");
    assert!(!told(&shop, "third").contains(UNDO));
    let briefing = shop.briefing("fourth");
    assert!(briefing.contains("never mock") && !briefing.contains("--no-verify"), "{briefing}");
}

#[test]
fn lost_state_neither_repeats_the_clean_up_nor_undoes_taking_it_back() {
    let sandbox = Sandbox::new();
    let shop = released(&sandbox);
    Transcript::new(&shop, "new", 1).typed("House rules:\n- no default exports");
    shop.ok(&["scan"]);
    let cleaned = shop.json(&["list", "--all"]);
    scan_without_state(&sandbox, &shop);
    assert_eq!(shop.json(&["list", "--all"]), cleaned);

    assert_eq!(shop.ok(&["restore", "--cleanup"]), "Restored 4 memories.\n");
    scan_without_state(&sandbox, &shop);
    assert!(doubtful(&shop).is_empty());
    assert!(shop.ok(&["restore", "--cleanup"]).starts_with("No memory"));
    assert!(!told(&shop, "later").contains(UNDO));
}

#[test]
fn taking_it_back_on_one_machine_holds_on_another() {
    for is_cleaned_apart in [false, true] {
        let (desk, laptop) = (Sandbox::new(), Sandbox::new());
        let (here, there, remote) = (released(&desk), released(&laptop), desk.project("notes"));
        git(&desk, &remote, &["init", "-q", "--bare"]);
        let sync = |folder: &Folder<'_>| folder.ok(&["sync", remote.path.to_str().unwrap()]);
        here.ok(&["scan"]);
        here.ok(&["restore", "--cleanup"]);
        if is_cleaned_apart {
            there.ok(&["scan"]);
        }
        for folder in [&here, &there, &here] {
            sync(folder);
            folder.ok(&["scan"]);
            assert!(doubtful(folder).is_empty(), "{:?}", doubtful(folder));
        }
    }
}

#[test]
fn a_request_that_the_release_saved_or_erased_as_one_does_not_return_rule_by_rule() {
    let sandbox = Sandbox::new();
    let shop = released(&sandbox);
    let direct = || shop.json(&["list", "--origin", "direct"]);
    let before: Value = direct();
    Transcript::new(&shop, before[0]["session_id"].as_str().unwrap(), 1)
        .typed("Remember: we use uv. Never call pip.")
        .typed("Remember: the vault is in Leeds. Dana holds the spare key.");
    assert_eq!(shop.json(&["scan"])["learned"], json!([]));
    assert_eq!(direct(), before);
}
