//! The Markdown mirror, as a person edits it.

mod editors;
mod safety;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::sandbox::{Folder, Sandbox, context, run, write};

const DEPLOYS: &str = "Deploys go out on Tuesdays.";
const STAGING: &str = "测试环境在新加坡机房，晚上十点以后自动关机。";
const GENERAL: &str = "memory/shop/general.md";

/// A project with two facts on one page, their ids, and that page.
fn shop(sandbox: &Sandbox) -> (Folder<'_>, [String; 2], PathBuf) {
    let shop = sandbox.project("shop");
    let ids = [DEPLOYS, STAGING].map(|text| shop.add(&[text, "--kind", "fact"]));
    (shop, ids, sandbox.data(GENERAL))
}

fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap()
}

#[track_caller]
fn replace(page: &Path, old: &str, new: &str) {
    let text = read(page);
    assert!(text.contains(old), "{text}");
    write(page, text.replace(old, new));
}

fn append(page: &Path, lines: &str) {
    write(page, read(page) + lines);
}

/// Removes the line that has `words`, and returns it.
fn cut(page: &Path, words: &str) -> String {
    let line = read(page).lines().find(|line| line.contains(words)).unwrap().to_owned() + "\n";
    replace(page, &line, "");
    line
}

fn sorted(folder: &Folder<'_>) -> Vec<String> {
    let mut texts = folder.texts(&["list"]);
    texts.sort();
    texts
}

#[test]
fn it_reads_like_a_wiki() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("商城");
    let lines = [
        json!({ "text": "We use pnpm.", "kind": "decision", "reason": "it is strict", "topics": ["构建"] }),
        json!({ "text": "`Vec<T>` is no <b>tag</b>.", "kind": "fact", "topics": ["构建"] }),
        json!({ "text": "Goal: Add discounts.\nChanged: src/cart.js.", "kind": "summary" }),
        json!({ "text": "Answer briefly.", "kind": "preference", "scope": "global" }),
    ];
    let lines = lines.into_iter().enumerate().map(|(at, mut line)| {
        line["id"] = format!("memory00000{at}").into();
        line["created_at"] = "2026-03-02T09:00:00Z".into();
        format!("{line}\n")
    });
    write(&shop.path.join("in.jsonl"), String::from_iter(lines));
    shop.ok(&["import", "--mine", "in.jsonl"]);

    let pages = ["商城/构建.md", "商城/sessions/2026-03.md", "global/general.md"].map(|name| {
        let page = sandbox.data("memory").join(name);
        for (path, private) in [(&*page, 0o600), (page.parent().unwrap(), 0o700)] {
            assert!(mem_store::platform::mode(path).is_none_or(|mode| mode == private));
        }
        format!("==> {name}\n{}", read(&page).split_once("<!-- mem page").unwrap().0)
    });
    insta::assert_snapshot!("pages", pages.concat());
}

#[test]
fn edits_additions_and_removals_count_by_the_next_command() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, staging], page) = shop(&sandbox);
    replace(&page, "Tuesdays.", "Fridays. **Why:** support is in");
    let removed = cut(&page, STAGING);
    append(&page, "## Decisions\n- Use pnpm instead of npm.\n");
    write(
        &sandbox.data("memory/global/Code Style.md"),
        "# Style\n\n* 注释一律用中文写 **原因：**好懂\n",
    );

    let told = shop.run(&["list"]).stderr;
    assert!(told.contains(&format!("archived {staging}, edited {deploys}")), "{told}");
    let texts = ["Deploys go out on Fridays.", "Use pnpm instead of npm.", "注释一律用中文写"];
    assert_eq!(sorted(&shop), texts);
    assert_eq!(shop.json(&["show", &deploys])["reason"], "support is in");
    assert_eq!(shop.json(&["show", &staging])["status"], "archived");
    assert_eq!(shop.json(&["list", "--kind", "decision"])[0]["rejects"], json!(["npm"]));
    assert_eq!(shop.json(&["list", "--topic", "code style"])[0]["scope"], "global");
    assert!(read(&sandbox.data("memory/global/Code Style.md")).starts_with("# Style\n"));
    assert_eq!(shop.run(&["list"]).stderr, "");

    append(&page, &removed);
    assert_eq!(shop.json(&["show", &staging])["status"], "active");
}

#[test]
fn a_session_starts_with_the_edit_and_other_hooks_leave_the_mirror_alone() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, _], page) = shop(&sandbox);
    replace(&page, "Tuesdays", "Fridays");
    let edited = read(&page);
    shop.prompt("one", "remember: the changelog is written by hand");
    shop.hook(
        "PreToolUse",
        "one",
        json!({ "tool_name": "Bash", "tool_input": { "command": "ls" } }),
    );
    assert_eq!(read(&page), edited);

    let answer = shop.hook("SessionStart", "two", json!({ "source": "startup" }));
    assert!(context(&answer).contains("Fridays"), "{answer}");
    assert!(answer["systemMessage"].as_str().unwrap().contains(&format!("edited {deploys}")));
    shop.ok(&["scan"]);
    assert!(read(&page).contains("changelog"));
}

#[test]
fn the_mcp_server_reads_and_writes_it() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    replace(&page, "Tuesdays", "Fridays");
    let client = json!({ "name": "test", "version": "1" });
    let requests = [
        (
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client }),
        ),
        ("tools/call", json!({ "name": "recall", "arguments": { "query": "deploys" } })),
        (
            "tools/call",
            json!({ "name": "remember", "arguments": { "text": "Invoices are PDFs." } }),
        ),
    ];
    let lines = requests.iter().enumerate().map(|(id, (method, params))| {
        format!("{}\n", json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
    });
    let answers = run(shop.command(&["mcp"]), String::from_iter(lines).as_bytes()).stdout;
    assert!(answers.contains("Fridays"), "{answers}");
    assert!(read(&page).contains("Invoices are PDFs."));
}

#[test]
fn moving_an_item_or_a_file_moves_the_memory_and_copying_does_not() {
    let sandbox = Sandbox::new();
    let (shop, [deploys, staging], page) = shop(&sandbox);
    fs::copy(&page, page.with_file_name("general copy.md")).unwrap();
    assert_eq!(shop.json(&["show", &deploys])["topics"], json!([]));

    write(
        &sandbox.data("memory/global/release.md"),
        format!("## Decisions\n{}", cut(&page, DEPLOYS)),
    );
    fs::rename(&page, page.with_file_name("环境.md")).unwrap();
    let moved = shop.json(&["show", &deploys]);
    let fields = ["scope", "kind", "status"].map(|field| moved[field].as_str().unwrap());
    assert_eq!((fields, &moved["topics"]), (["global", "decision", "active"], &json!(["release"])));
    assert_eq!(shop.json(&["show", &staging])["topics"], json!(["环境"]));

    let page = page.with_file_name("环境.md");
    let line = cut(&page, STAGING);
    append(&page, &(line.replace(STAGING, "Invoices are PDFs.") + &line));
    assert_eq!(sorted(&shop), [DEPLOYS, "Invoices are PDFs.", STAGING]);
    assert_eq!(shop.json(&["show", &staging])["text"], STAGING);
}

#[test]
fn a_page_gives_the_same_result_however_it_is_saved() {
    type Save = fn(String) -> Vec<u8>;
    let saves: [Save; 8] = [
        |page| format!("\u{FEFF}{}", page.replace('\n', "\r\n").trim_end()).into(),
        |page| format!("\u{FEFF}{page}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |page| page.replace("\n- ", "\n*   ").replace('\n', "  \n").into(),
        |page| page.replace("\n- ", "\n\n  1. ").into(),
        |page| page.replace("## Facts", "Facts\n-----").replace('\n', "\r").into(),
        |page| page.replace(' ', "\n  ").replace("#\n  ", "# ").replace("shop:\n ", "").into(),
        |page| page.replace("机房", "机\n房").replace("are ", "are\n").into(),
        |page| page.replacen("-->\n- ", "--> - ", 1).into(),
    ];
    for (at, save) in saves.into_iter().enumerate() {
        let sandbox = Sandbox::new();
        let (shop, [deploys, staging], page) = shop(&sandbox);
        let before = shop.json(&["show", &staging]);
        for stray in
            ["general.md~", ".general.md.swp", "#general.md#", ".#general.md", "general.md.bak"]
        {
            write(&page.with_file_name(stray), "- An editor left this here.\n");
        }
        write(&page, save(read(&page).replace("Tuesdays", "Fridays") + "- Invoices are PDFs.\n"));
        let texts = ["Deploys go out on Fridays.", "Invoices are PDFs.", STAGING];
        assert_eq!(sorted(&shop), texts, "{at}");
        assert_eq!(shop.json(&["show", &deploys])["status"], "active", "{at}");
        assert_eq!(shop.json(&["show", &staging]), before, "{at}");
        assert!(!read(&page).contains("Not saved"), "{at}");
    }
}

#[test]
fn the_order_that_a_person_gives_stays() {
    let sandbox = Sandbox::new();
    let (shop, [_, staging], page) = shop(&sandbox);
    let first = cut(&page, DEPLOYS);
    append(&page, &first);
    shop.add(&["Invoices are PDFs.", "--kind", "fact"]);
    shop.ok(&["edit", &staging, "--text", "测试环境在东京。"]);
    assert!(
        ["东京", DEPLOYS, "Invoices"].map(|words| read(&page).find(words).unwrap()).is_sorted()
    );
}

#[test]
fn a_typed_item_keeps_its_code_and_its_list() {
    let sandbox = Sandbox::new();
    let (shop, _, page) = shop(&sandbox);
    append(&page, "- Build in C:\\src with:\n  ```sh\n  # all\n    make\n  ```\n  - then test\n");
    assert_eq!(sorted(&shop)[0], "Build in C:\\src with:\n```sh\n# all\n  make\n```\n- then test");
}
