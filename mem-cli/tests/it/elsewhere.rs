//! Memories that the person expects here, and that are in another database or another project.

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, write};

const RULE: &str = "Deploys go out on Tuesdays.";

/// What a session's start tells the person.
fn told(folder: &Folder<'_>) -> String {
    let answer = folder.hook("SessionStart", "one", json!({ "source": "startup" }));
    answer["systemMessage"].as_str().unwrap_or_default().to_owned()
}

fn status(folder: &Folder<'_>, name: &str) -> Option<Value> {
    let status: Value = serde_json::from_str(&folder.run(&["status", "--json"]).stdout).unwrap();
    status["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).cloned()
}

#[test]
fn a_database_that_stays_behind_is_named_until_its_memories_are_brought_over() {
    for first in ["", "storage.path = 'first'"] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        sandbox.configure(first);
        shop.add(&[RULE]);
        let before = shop.json(&["list"]);

        sandbox.configure("storage.path = 'second'");
        assert!(shop.run(&["list"]).stderr.contains("memories.db stayed behind"));
        assert!(!shop.run(&["list"]).stderr.contains("stayed behind"));
        assert!(told(&shop).contains("mem export --all-projects"));
        assert!(!told(&shop).contains("stayed behind"));
        assert_eq!(status(&shop, "storage").unwrap()["level"], "note");
        assert_eq!(status(&shop, "mirror").unwrap()["level"], "ok");
        assert!(!sandbox.data("memory/shop/general.md").exists());

        sandbox.configure(first);
        assert_eq!(shop.json(&["list"]), before);
        assert!(sandbox.data("memory/shop/general.md").exists());
        write(&shop.path.join("memories.jsonl"), shop.ok(&["export", "--all-projects"]));
        sandbox.configure("storage.path = 'second'");
        shop.ok(&["import", "--mine", "memories.jsonl"]);
        assert_eq!(shop.texts(&["list"]), [RULE]);
        assert_eq!(status(&shop, "storage"), None);
    }
}

#[test]
fn a_database_that_was_moved_along_is_no_news() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[RULE]);
    std::fs::create_dir(sandbox.data("second")).unwrap();
    shop.ok(&["backup", sandbox.data("second/memories.db").to_str().unwrap()]);
    sandbox.configure("storage.path = 'second'");
    assert_eq!(shop.run(&["list"]).stderr, "");
    assert_eq!(shop.texts(&["list"]), [RULE]);
}

#[test]
fn a_sub_folder_outside_git_is_told_once_whose_the_memories_are() {
    let sandbox = Sandbox::new();
    let (notes, inner) = (sandbox.project("笔记"), sandbox.project("笔记/2026/jobs"));
    notes.ok(&["list"]);
    assert!(!told(&inner).contains("mem project merge"));

    notes.add(&[RULE]);
    let hint = told(&inner);
    assert!(!told(&inner).contains("mem project merge"));
    assert_eq!(status(&inner, "project").unwrap()["level"], "note");
    let command = hint.split('`').find(|part| part.starts_with("mem project merge")).unwrap();
    inner.ok(&Vec::from_iter(command.split(' ').skip(1)));
    assert!(inner.briefing("two").contains(RULE));
    assert_eq!(status(&inner, "project").unwrap()["level"], "ok");
}
