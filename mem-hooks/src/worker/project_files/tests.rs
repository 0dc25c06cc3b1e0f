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
