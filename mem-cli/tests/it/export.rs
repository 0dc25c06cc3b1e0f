//! `mem export` for people, and `mem backup`.

#[cfg(unix)]
mod browser;

use std::collections::BTreeSet;
use std::sync::Mutex;

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, run};

const MARKUP: [&str; 6] = [
    "</script><script>window.broken = 1</script><img src=x onerror='window.broken = 1'><!--",
    "# Title\n===\n- item\n1. step\n> quote\n```\nfence\n---",
    "![a](b.png) [c](d) <b>e</b> &amp; *f* __g__ snake_case ~~h~~ $i$ \\",
    "| a | b |\n|---|---|\n:-|-:\n[ref]: x",
    "odd ` tick <i>\n``two`` <i> {style} {{data}}",
    "keeps `Vec<T>` as code, \\`<u>` too",
];

fn with<'a>(sandbox: &'a Sandbox, records: &[Value]) -> Folder<'a> {
    let shop = sandbox.project("shop");
    let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
    assert_eq!(run(shop.command(&["import", "--mine", "-"]), lines.as_bytes()).stderr, "");
    shop
}

fn decisions() -> Vec<Value> {
    vec![
        json!({ "id": "aaaaaa", "kind": "decision", "text": "State lives in Redux.", "status": "superseded", "created_at": "2025-11-03T09:00:00Z" }),
        json!({ "id": "bbbbbb", "kind": "decision", "text": "State lives in Zustand.", "reason": "Less to learn", "replaces": ["aaaaaa", "erased"],
                "rejects": ["Redux"], "files": ["web/store.ts"], "created_at": "2026-03-02T09:00:00Z" }),
        json!({ "id": "cccccc", "kind": "decision", "text": "超时定为 30 秒。", "status": "superseded", "created_at": "2026-03-02T10:00:00Z" }),
        json!({ "id": "dddddd", "kind": "decision", "text": "超时改为 60 秒。", "replaces": ["cccccc"], "created_at": "2026-03-04T09:00:00Z" }),
        json!({ "kind": "preference", "scope": "global", "text": "Answer briefly.", "topics": ["style"], "created_at": "2026-03-03T09:00:00Z" }),
    ]
}

#[test]
fn the_timeline_tells_what_was_decided_why_and_instead_of_what() {
    let sandbox = Sandbox::new();
    let shop = with(&sandbox, &decisions());
    let timeline =
        shop.ok(&["export", "--format", "markdown", "--kind", "decision", "--since", "2026-03-01"]);
    let (head, days) = timeline.split_once("\n\n## ").unwrap();
    assert!(head.starts_with("# Decisions: shop\n\n3 decisions, from 2026-03-01 to 20"), "{head}");
    assert_eq!(
        days.lines().collect::<Vec<_>>(),
        [
            "2026-03-02, Monday",
            "",
            "- State lives in Zustand.",
            "  - **Why:** Less to learn",
            "  - **Replaces:** State lives in Redux. (2025-11-03)",
            "  - **Rejects:** Redux",
            "  - **Files:** web/store.ts",
            "- 超时定为 30 秒。",
            "  - **Later replaced by:** 超时改为 60 秒。 (2026-03-04)",
            "",
            "## 2026-03-04, Wednesday",
            "",
            "- 超时改为 60 秒。",
            "  - **Replaces:** 超时定为 30 秒。 (2026-03-02)",
        ]
    );

    let document = shop.ok(&["export", "--format", "markdown"]);
    let headings: Vec<_> = document.lines().filter(|line| line.starts_with("## ")).collect();
    assert_eq!(headings, ["## Preferences", "## Decisions", "## No longer in force"]);
    assert!(document.contains("- Answer briefly. *(2026-03-03, every project)*"), "{document}");
}

#[test]
fn memories_stay_text_in_markdown() {
    let sandbox = Sandbox::new();
    let records = MARKUP.map(|text| json!({ "kind": "decision", "text": text, "reason": text }));
    let shop = with(&sandbox, &records);
    let document = shop.ok(&["export", "--format", "markdown", "--kind", "decision"]);
    let (mut rendered, mut headings) = (String::new(), 0);
    for event in Parser::new_ext(&document, Options::all()) {
        match event {
            Event::Text(text) => rendered += &text,
            Event::Code(code) => rendered += &format!("`{code}`"),
            Event::HardBreak => rendered.push('\n'),
            Event::Start(Tag::Heading { .. }) => headings += 1,
            Event::Start(Tag::Paragraph | Tag::List(None) | Tag::Item | Tag::Strong)
            | Event::End(_) => {}
            markup => panic!("{markup:?} in {document}"),
        }
    }
    // Smart punctuation is the renderer's own doing.
    let plain = |text: &str| text.replace(['‘', '’'], "'").replace(['-', '–', '—'], "");
    for text in MARKUP {
        assert_eq!(plain(&rendered).matches(&plain(text)).count(), 2, "{text} in {rendered}");
    }
    assert_eq!(headings, 2);
}

#[test]
fn the_page_holds_memories_only_as_data() {
    let sandbox = Sandbox::new();
    let shop = with(&sandbox, &MARKUP.map(|text| json!({ "text": text })));
    let page = shop.ok(&["export", "--format", "html"]);
    let data = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    let texts = data["entries"].as_array().unwrap().iter().rev().map(|entry| &entry["text"]);
    assert_eq!(texts.collect::<Vec<_>>(), MARKUP);
    assert!(page.contains("default-src 'none'") && !page.contains("://"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs chromium"]
fn the_page_searches_filters_and_shows_markup_as_text() {
    let sandbox = Sandbox::new();
    let mut records = decisions();
    records
        .extend((0..450).map(|n| json!({ "kind": "fact", "text": format!("Shelf {n} is full.") })));
    records.push(
        json!({ "kind": "fact", "text": MARKUP[0], "reason": MARKUP[0], "topics": [MARKUP[0]] }),
    );
    let shop = with(&sandbox, &records);
    let page = shop.path.join("page.html");
    crate::sandbox::write(&page, shop.ok(&["export", "--format", "html"]));
    let mut browser = browser::Browser::open(&page, &sandbox.home);
    let texts = "[...document.querySelectorAll('.text')].map((text) => text.textContent)";
    let shown = format!("{texts}.length");

    assert_eq!(browser.evaluate(texts)[0], MARKUP[0]);
    assert_eq!(browser.evaluate("[window.broken, document.images.length]"), json!([null, 0]));
    assert_eq!(
        browser.evaluate("getComputedStyle(document.querySelector('.text')).whiteSpace"),
        "pre-wrap"
    );
    assert_eq!(browser.evaluate(&shown), 200);
    browser.click("more");
    assert_eq!(browser.evaluate(&shown), 400);

    browser.type_into("search", "超时 ６０");
    assert_eq!(browser.evaluate(texts), json!(["超时改为 60 秒。", "超时定为 30 秒。"]));
    browser.choose("status", "active");
    assert_eq!(browser.evaluate(texts), json!(["超时改为 60 秒。"]));
    browser.type_into("search", " ");
    browser.click("timeline");
    browser.click("language");
    assert_eq!(
        browser
            .evaluate("[...document.querySelectorAll('h2, dt')].map((name) => name.textContent)"),
        json!(["2026-03-04", "取代了", "2026-03-02", "原因", "取代了", "不采用", "文件"])
    );
    assert_eq!(
        browser.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')"),
        "refused"
    );
}

#[test]
fn a_backup_taken_while_others_write_is_whole_and_can_be_restored() {
    let sandbox = Sandbox::new();
    let shop = with(&sandbox, &decisions());
    let saved = Mutex::new(BTreeSet::new());
    let mut backups = Vec::new();
    std::thread::scope(|scope| {
        // Each save changes two rows, so a torn copy would show as a broken chain.
        let writers = ["port", "limit", "quota"].map(|name| {
            let (shop, saved) = (&shop, &saved);
            scope.spawn(move || {
                let mut last = shop.add(&[&format!("The {name} is unset.")]);
                for value in 0..8 {
                    last = shop.add(&[&format!("The {name} is {value}."), "--replaces", &last]);
                    saved.lock().unwrap().insert(last.clone());
                }
            })
        });
        while backups.is_empty() || !writers.iter().all(|writer| writer.is_finished()) {
            let acknowledged = saved.lock().unwrap().clone();
            backups.push((acknowledged, shop.ok(&["backup"])));
        }
    });
    for (acknowledged, backup) in backups {
        // The steps of the manual.
        for ending in ["", "-wal", "-shm"] {
            let _ = std::fs::remove_file(sandbox.data(&format!("memories.db{ending}")));
        }
        std::fs::copy(backup.trim(), sandbox.data("memories.db")).unwrap();
        mem_store::SqliteStore::open(&sandbox.data("memories.db")).unwrap().verify().unwrap();
        let memories: Vec<mem_core::Memory> =
            serde_json::from_value(shop.json(&["list", "--all"])).unwrap();
        let replaced: BTreeSet<_> = memories.iter().flat_map(|memory| &memory.replaces).collect();
        assert!(memories.iter().all(|memory| memory.is_active() != replaced.contains(&memory.id)));
        assert!(
            acknowledged.is_subset(&memories.iter().map(|memory| memory.id.to_string()).collect())
        );
    }
}
