//! Decision records.

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, write};

const FIELDS: [&str; 5] = ["text", "reason", "rejects", "status", "created_at"];

fn nygard(title: &str, status: &str, decision: &str) -> String {
    format!(
        "# {title}\n\nDate: 2026-01-05\n\n## Status\n\n{status}\n\n## Context\n\nOrders get lost.\n\n\
         ## Decision\n\n{decision}\n\n## Consequences\n\n- Pros: familiarity\n"
    )
}

fn import(shop: &Folder<'_>, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(name, text)| write(&shop.path.join("docs/adr").join(name), text));
    shop.ok(&["import", "docs/adr"])
}

fn from(shop: &Folder<'_>, name: &str) -> Vec<Value> {
    let all = shop.json(&["list", "--all"]);
    let is_from = |memory: &&Value| memory["source"] == format!("docs/adr/{name}");
    all.as_array().unwrap().iter().filter(is_from).cloned().collect()
}

#[test]
fn each_layout_gives_one_decision() {
    let madr = "---\nstatus: accepted\ndate: 2026-02-01\n---\n# Job queue\n\n## Context and Problem Statement\n\n\
        Which queue?\n\n## Decision Drivers\n\n* Cost\n\n## Considered Options\n\n* Redis streams\n* [SQS](https://example.com) - hosted\n\
        * Redis lists\n\n## Decision Outcome\n\nChosen option: \"Redis streams\", because it is there already, and \
        nothing else replays a job that a worker has lost.\n\n### Consequences\n\n* Good, because cheap\n";
    let chinese = "# ADR-003：前端状态管理\n\n- **状态**：已接受\n- **日期**：2026年3月2日\n\n## 一、背景\n\n状态散落在各处。\n\n\
        ## 二、备选方案\n\n### 方案一：Redux\n\n- 优点：熟悉\n\n### 方案二：Zustand\n\n- 优点：轻量\n\n## 三、决策（暂定）\n\n采用方案二。\n";
    let table = "# Dates\n\n| Status | Date |\n|--|--|\n| Accepted | March 4, 2026 |\n\n**Context:** The bundle is large.\n\n\
        **Decision:** Format dates with dayjs.\n\n## Alternatives\n\n- Luxon: larger\n- dayjs with plugins\n";
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let first =
        nygard("1. Keep orders in PostgreSQL", "Accepted", "We use PostgreSQL, not MongoDB.");
    let said = import(
        &shop,
        &[
            ("0001-orders.md", &first),
            ("0002-queue.md", madr),
            ("0003-状态.md", chinese),
            ("dates.md", table),
            ("README.md", "# Decisions\n\n- [Orders](0001-orders.md)"),
            ("0000-template.md", &nygard("Title", "Proposed", "What we do.")),
        ],
    );
    assert!(
        said.starts_with("Imported 4 memories.") && said.contains("Skipped 2: the index"),
        "{said}"
    );
    for (name, expected) in [
        (
            "0001-orders.md",
            json!([
                "1. Keep orders in PostgreSQL (Accepted): We use PostgreSQL, not MongoDB.",
                "Orders get lost.",
                ["MongoDB"],
                "active",
                "2026-01-05T00:00:00Z"
            ]),
        ),
        (
            "0002-queue.md",
            json!([
                "Job queue (accepted): Chosen option: \"Redis streams\"",
                "it is there already, and nothing else replays a job that a worker has lost.",
                ["SQS", "Redis lists"],
                "active",
                "2026-02-01T00:00:00Z"
            ]),
        ),
        (
            "0003-状态.md",
            json!([
                "ADR-003：前端状态管理 (已接受): （暂定）\n采用方案二。\n方案二：Zustand",
                "状态散落在各处。",
                ["Redux"],
                "active",
                "2026-03-02T00:00:00Z"
            ]),
        ),
        (
            "dates.md",
            json!([
                "Dates (Accepted): Format dates with dayjs.",
                "The bundle is large.",
                ["Luxon"],
                "active",
                "2026-03-04T00:00:00Z"
            ]),
        ),
    ] {
        let [memory] = &from(&shop, name)[..] else { panic!("{name} is not one memory") };
        assert_eq!(
            (json!(FIELDS.map(|field| &memory[field])), &memory["kind"]),
            (expected, &json!("decision"))
        );
    }
}

#[test]
fn only_what_holds_is_briefed() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let records = [
        ("Superseded by [2. Use Java 8](0002-b.md)", "superseded"),
        ("Accepted", "active"),
        ("Accepted", "superseded"),
        ("Accepted\n\nSupersedes ADR-0003\n\nAmends ADR-0002", "active"),
        ("⛔ 已废弃，被 ADR-0004 取代（2026-02-06）", "superseded"),
        ("Rejected", "archived"),
        ("Proposed\n\nSupersedes ADR-0002", "active"),
        ("Accepted; partly superseded by ADR-0004", "active"),
    ];
    let names = Vec::from_iter((1..).zip('a'..='h').map(|(n, c)| format!("000{n}-{c}.md")));
    for (name, (status, _)) in names.iter().zip(records) {
        write(
            &shop.path.join("docs/adr").join(name),
            nygard("Storage", status, &format!("Do {name}.")),
        );
    }
    import(&shop, &[]);
    let memories = Vec::from_iter(names.iter().map(|name| from(&shop, name).remove(0)));
    assert_eq!(Vec::from_iter(memories.iter().map(|it| &it["status"])), records.map(|(_, it)| it));
    assert_eq!(memories[3]["replaces"], json!([memories[2]["id"], memories[4]["id"]]));
    let briefing = shop.briefing("s");
    let briefed = names.iter().filter(|name| briefing.contains(&format!("Do {name}")));
    assert_eq!(Vec::from_iter(briefed), ["0002-b.md", "0004-d.md", "0008-h.md"]);

    shop.ok(&["import", "docs/adr/0003-c.md"]);
    import(&shop, &[("0002-b.md", &nygard("Storage", "Deprecated", "Do it."))]);
    for (at, status) in [(1, "archived"), (2, "superseded")] {
        let [now] = &from(&shop, &names[at])[..] else { panic!("not one memory") };
        assert_eq!((&now["id"], &now["status"]), (&memories[at]["id"], &json!(status)));
    }
}

#[test]
fn one_file_may_hold_several_records_and_rules_beside_them() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let record = |title: &str, status: &str| nygard(title, status, "Do so.").replace("# ", "## ");
    let log = format!(
        "# Log\n\n- Never reuse a number.\n\n{}{}",
        record("ADR-1: Cron", "Accepted"),
        record("ADR-2: Queue", "Accepted. Supersedes ADR-1")
    );
    import(
        &shop,
        &[("log.md", &log), ("rules.md", "## Context\n\nA shop.\n\n## Decision\n\nAsk first.")],
    );
    let mut texts = shop.texts(&["list"]);
    texts.sort();
    assert_eq!(
        texts,
        [
            "ADR-2: Queue (Accepted. Supersedes ADR-1): Do so.",
            "Context: A shop.",
            "Decision: Ask first.",
            "Log: Never reuse a number.",
        ]
    );
}

#[test]
fn a_status_is_read_wherever_and_however_it_stands() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let plain = |status| nygard("Storage", status, "Do so.");
    let cases = [
        (plain("未通过"), "archived"),
        (plain("Not accepted"), "archived"),
        (plain("On hold"), "background"),
        (plain("待批准"), "background"),
        (plain("Proposed 2026-01-01\n\nAccepted 2026-02-01"), "active"),
        (plain("- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded"), "active"),
        (plain("Accepted\n\nThe other option was rejected by the board."), "active"),
        (plain("Accepted") + "\n## Links\n\n- Superseded by ADR-93", "superseded"),
        (plain("Accepted") + "\n## Links\n\n- ADR-93 is superseded by this one", "active"),
        (
            plain("Accepted")
                .replace("Date:", "> This record has been superseded by ADR-94.\n\nDate:"),
            "superseded",
        ),
        (nygard("[Deprecated] Storage", "Accepted", "Do so."), "archived"),
        (
            "# A\n\nDate: 2026-01-01 · Status: Rejected\n\n## Decision\n\nDo so.".to_owned(),
            "archived",
        ),
    ];
    let record = |number: usize| cases[number].0.replace("Do so", &format!("Do {number}"));
    for number in 0..cases.len() {
        write(&shop.path.join(format!("docs/adr/{number}.md")), record(number));
    }
    let standings = || {
        import(&shop, &[]);
        let memories =
            (0..cases.len()).map(|number| from(&shop, &format!("{number}.md")).remove(0));
        Vec::from_iter(memories.map(|it| {
            if it["trust"] == "doubtful" { json!("background") } else { it["status"].clone() }
        }))
    };
    assert_eq!(standings(), Vec::from_iter(cases.iter().map(|(_, standing)| *standing)));
    write(&shop.path.join("docs/adr/2.md"), record(2).replace("On hold", "Accepted"));
    assert_eq!(standings()[2], "active");
}

#[test]
fn an_option_that_is_chosen_by_its_letter_is_named() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let options = "## 备选方案\n\n### A. 轮询\n\n慢。\n\n### B. 长连接\n\n快。\n\n## Decision";
    import(
        &shop,
        &[("1.md", &nygard("推送", "Accepted", "选择 B。").replace("## Decision", options))],
    );
    let memory = from(&shop, "1.md").remove(0);
    assert!(
        memory["text"].as_str().unwrap().ends_with("B: 长连接")
            && memory["rejects"] == json!(["轮询"]),
        "{memory}"
    );
}
