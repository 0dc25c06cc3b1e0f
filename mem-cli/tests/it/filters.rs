//! Listing, archiving and deleting by filter.

use serde_json::json;

use crate::sandbox::{Folder, Sandbox, write};

/// Imports one memory from each file. The first is from 2020.
fn import(folder: &Folder<'_>, files: &[&str], flags: &[&str]) {
    for (nth, file) in files.iter().enumerate() {
        let date = (nth == 0).then_some("2020-01-01T00:00:00Z");
        write(&folder.path.join(file), json!({"text": file, "created_at": date}).to_string());
        folder.ok(&[&["import", file], flags].concat());
    }
}

#[test]
fn filters_reach_no_other_scope_unless_they_name_it() {
    let sandbox = Sandbox::new();
    let (shop, blog) = (sandbox.project("shop"), sandbox.project("blog"));
    import(&shop, &["docs/a.jsonl", "docs/adr/b.jsonl", "docs-old/c.jsonl"], &[]);
    import(&shop, &["docs/global.jsonl"], &["--global"]);
    import(&blog, &["docs/blog.jsonl"], &[]);
    let all = || shop.texts(&["list", "--all-projects", "--all"]).len();

    assert_eq!(shop.texts(&["list", "--project", "--before", "yesterday"]), ["docs/a.jsonl"]);
    assert_eq!(sandbox.project("shop").texts(&["list", "--source", "./docs/"]).len(), 3);
    assert!(
        shop.ok(&["archive", "--source", "docs/adr/b.jsonl", "-y"]).contains("Archived 1 memory.")
    );
    let deleted = shop.run(&["delete", "--source", "docs", "--yes"]);
    assert!(deleted.stdout.contains("in shop: 2 memories (1 retired)"), "{deleted:?}");
    assert!(deleted.stderr.contains("1 global memory"), "{deleted:?}");
    assert_eq!(all(), 3);
    shop.ok(&["delete", "--project", "blog", "--yes"]);
    assert_eq!(blog.texts(&["list"]), ["docs/global.jsonl"]);
    shop.ok(&["delete", "--global", "--origin", "import", "--yes"]);
    assert_eq!(shop.texts(&["list"]), ["docs-old/c.jsonl"]);
}

#[test]
fn nothing_changes_without_consent_or_with_a_filter_that_is_amiss() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&["Invoices are PDF files"]);
    for verb in ["archive", "delete"] {
        let unasked = shop.run(&[verb, "--kind", "fact"]);
        assert_eq!(unasked.code, Some(1));
        assert!(
            unasked.stdout.contains("1 memory") && unasked.stderr.contains("--yes"),
            "{unasked:?}"
        );
        assert!(shop.ok(&[verb, "--origin", "agent"]).contains("0 memories"));
        let amiss: [&[&str]; 7] = [
            &[],
            &["--all-projects"],
            &["--source", ""],
            &["--project", ""],
            &["--project", "unknown"],
            &["--before", "soon"],
            &[&id, "--kind", "fact"],
        ];
        for flags in amiss {
            assert_ne!(shop.run(&[&[verb, "--yes"], flags].concat()).code, Some(0), "{flags:?}");
        }
    }
    assert_eq!(shop.texts(&["list"]), ["Invoices are PDF files"]);
}
