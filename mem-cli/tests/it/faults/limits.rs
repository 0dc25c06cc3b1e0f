//! Input past a stated limit, met by a process that has too little memory to hold it.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde_json::Value;

use super::client::harmless;
use super::shell::after;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Folder, Output, Sandbox, run, write};

const CAP: &str = "ulimit -d 200000";
const HUGE: u64 = 300 << 20;
const RULE: &str = "Use pnpm, not npm";

fn capped(folder: &Folder<'_>, args: &[&str]) -> Output {
    run(after(CAP, &folder.command(args)), b"")
}

/// Adds a line that is larger than the cap, and takes no room on the disk.
fn inflate(path: &Path) {
    let mut file = File::options().append(true).open(path).unwrap();
    file.set_len(HUGE).unwrap();
    file.write_all(b"\n").unwrap();
}

#[test]
fn an_endless_event_is_refused_within_a_memory_cap() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[RULE]);
    let hook = after(&format!("{CAP}; exec </dev/zero"), &shop.command(&["hook"]));
    assert_eq!(harmless("UserPromptSubmit", &run(hook, b"")), Value::Null);
    assert!(sandbox.holds("the input is over 64 MiB"));
}

#[test]
fn a_huge_transcript_line_or_readme_costs_only_itself() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&shop.path.join("README.md"), "# Shop\n\nA storefront that sells second-hand books.\n\n");
    inflate(&shop.path.join("README.md"));
    let mut transcript = Transcript::new(&shop, "s", 1);
    inflate(&transcript.path);
    transcript.typed(&format!("Remember: {RULE}")).reply("Noted.");

    let scan = capped(&shop, &["scan"]);
    assert_eq!(scan.code, Some(0), "{scan:?}");
    let known = shop.texts(&["list"]).join("\n");
    assert!(known.contains(RULE) && known.contains("second-hand books"), "{known}");
}

#[test]
fn a_huge_page_or_text_is_refused_by_name_within_a_memory_cap() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[RULE]);
    inflate(&sandbox.data("memory/shop/general.md"));
    let list = capped(&shop, &["list"]);
    assert!(list.stdout.contains(RULE) && list.stderr.contains("over 64 MiB"), "{list:?}");

    let add = capped(&shop, &["add", &"Deploys go out on Tuesdays. ".repeat(4_000)]);
    assert!(add.code == Some(1) && add.stderr.contains("8000"), "{}", add.stderr);
    assert_eq!(shop.texts(&["list"]), [RULE]);
}

#[test]
fn a_huge_import_is_refused_by_name_within_a_memory_cap() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    for (name, start, cause) in [
        ("rules.md", "- Be brief.\n", "at most 2 MB"),
        ("export.jsonl", "{\"text\": \"Be brief.\"}\n", "line 2 has over 16 MB"),
        ("server.log", "served in 12 ms\n", "no format"),
    ] {
        write(&shop.path.join(name), start);
        inflate(&shop.path.join(name));
        let Output { code, stderr, .. } = capped(&shop, &["import", name]);
        assert!(code == Some(1) && stderr.contains(name) && stderr.contains(cause), "{stderr}");
    }
    assert!(shop.texts(&["list"]).is_empty());
}
