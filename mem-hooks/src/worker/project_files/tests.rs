use std::fs;
use std::path::Path;

use super::{Tree, facts};

fn texts(root: &Path) -> Vec<String> {
    let tree = Tree::open(root, &|path| path.ends_with("ignored.md")).unwrap();
    facts(&tree, &mem_core::Redactor::default()).into_iter().map(|fact| fact.text).collect()
}

#[test]
fn each_project_gives_its_facts_however_its_files_were_saved() {
    for case in include_str!("projects.txt").split("\n=== ").skip(1) {
        let (expected, files): (Vec<_>, Vec<_>) =
            case.lines().partition(|line| line.starts_with("> "));
        let expected: Vec<_> = expected.iter().map(|line| &line[2..]).collect();
        for (mark, newline) in [("", "\n"), ("\u{FEFF}", "\r\n")] {
            let root = tempfile::tempdir().unwrap();
            for file in files.join("\n").split("\n--- ").skip(1) {
                let (name, content) = file.split_once('\n').unwrap_or((file, ""));
                let path = root.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, format!("{mark}{}", content.replace('\n', newline))).unwrap();
            }
            assert_eq!(texts(root.path()), expected, "{}", files[0]);
        }
    }
}

#[test]
fn only_a_tool_that_was_picked_and_the_projects_own_commands_are_not_obvious() {
    let scripts = ("package.json", r#"{"scripts": {"test": "jest"}}"#);
    let cases: [(&[_], &[&str]); 5] = [
        (&[("README.md", "A small web shop for tea growers."), ("Cargo.toml", "")], &[]),
        (&[("requirements.txt", "pytest")], &[]),
        (&[("pyproject.toml", "# pytest"), ("uv.lock", "")], &["python tool", "python commands"]),
        (&[scripts], &["node commands"]),
        (&[scripts, ("yarn.lock", "")], &["node tool", "node commands"]),
    ];
    for (files, expected) in cases {
        let root = tempfile::tempdir().unwrap();
        for (name, content) in files {
            fs::write(root.path().join(name), content).unwrap();
        }
        let tree = Tree::open(root.path(), &|_| false).unwrap();
        let all = facts(&tree, &mem_core::Redactor::default());
        let told = all.iter().filter(|fact| !fact.is_obvious).map(|fact| fact.key.as_str());
        assert!(!all.is_empty() && told.eq(expected.iter().copied()), "{all:?}");
    }
}

#[test]
fn a_huge_readme_gives_one_short_sentence() {
    let root = tempfile::tempdir().unwrap();
    for word in ["茶叶", "tea "] {
        fs::write(root.path().join("README.md"), word.repeat(500_000)).unwrap();
        let [about] = &texts(root.path())[..] else { panic!("not one fact") };
        assert!(about.ends_with("…\"") && (150..220).contains(&about.chars().count()), "{about}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_to_what_may_be_read() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("shop");
    fs::create_dir(&root).unwrap();
    for (target, facts) in [("inside.md", 1), ("../outside.md", 0), ("ignored.md", 0)] {
        fs::write(root.join(target), "A small web shop for tea growers.").unwrap();
        std::os::unix::fs::symlink(target, root.join("README.md")).unwrap();
        assert_eq!(texts(&root).len(), facts, "{target}");
        fs::remove_file(root.join("README.md")).unwrap();
    }
}
