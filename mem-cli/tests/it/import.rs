//! `mem import` of what other tools and people wrote.

mod decisions;
mod rules;
mod streams;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, write};

const RULES: &str = "---\npaths:\n  - \"src/**\"\n  - /etc/hosts\n---\n# Shop\n\n## Testing\n\n\
    - Never sleep in a test.\n- The test database password is Hq7-one-zz\n- [Style](#style)\n\n\
    <private>\n- Hq7 two\n- Hq7 three\n</private>\n\n## 数据库\n\n- 金额一律用分存储。\n";

/// claude-mem's tables with only some of its migrations applied.
const CLAUDE_MEM: &str = r#"
    PRAGMA journal_mode = WAL;
    CREATE TABLE sdk_sessions (id INTEGER PRIMARY KEY, claude_session_id, sdk_session_id, project);
    CREATE TABLE observations (id INTEGER PRIMARY KEY, sdk_session_id, project, type, title,
        subtitle, narrative, facts, files_modified, created_at_epoch DEFAULT 1772442000000);
    CREATE TABLE session_summaries (id INTEGER PRIMARY KEY, sdk_session_id, project, request,
        next_steps, created_at_epoch DEFAULT 1772442000000);
    INSERT INTO sdk_sessions VALUES (1, 'session-1', 'm1', 'blog');
    INSERT INTO observations (sdk_session_id, project, type, title, subtitle, narrative, facts, files_modified) VALUES
        ('manual-shop', 'shop', 'discovery', 'Deploys go...', 'Manual memory', 'Deploys go out on Tuesdays.', '[]', '[]'),
        ('manual-shop', 'shop', 'discovery', 'Staging', 'Manual memory', 'The password is Hq7-one-zz', NULL, NULL),
        ('m0', 'shop', 'decision', 'Cart cache', NULL, '购物车缓存放在 Redis。', '["TTL is a day"]', '["/old/shop/src/cart.rs", "/etc/hosts", "../x"]'),
        ('m0', 'shop', 'sensitive', 'Hq7 two', NULL, 'Hq7 two', NULL, NULL),
        ('m0', 'shop', 'change', NULL, NULL, NULL, NULL, NULL),
        ('m2', 'observer-sessions', 'change', 'Watching', NULL, NULL, NULL, NULL),
        ('m1', 'blog', 'bugfix', 'The feed had no dates', NULL, NULL, NULL, 'feed.xml'),
        ('m3', 'blog', 'feature', 'Posts have tags', NULL, NULL, NULL, NULL),
        ('m4', 'wiki', 'feature', 'Pages have a history', NULL, NULL, NULL, NULL);
    INSERT INTO session_summaries (sdk_session_id, project, request, next_steps)
        VALUES ('m0', 'shop', 'Speed up checkout', 'Profile the coupons');
"#;

fn files_in(folder: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = folder.read_dir().unwrap().flatten();
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

fn transcript(path: &Path, ran_in: &Folder<'_>) {
    let line = json!({ "type": "user", "uuid": "u1", "sessionId": "session-1", "cwd": ran_in.path,
        "timestamp": "2026-03-02T09:00:00Z", "message": { "role": "user", "content": "Fix the feed" } });
    write(path, format!("{line}\n"));
}

fn best(folder: &Folder<'_>, query: &str) -> Value {
    folder.json(&["search", query])[0].clone()
}

#[test]
fn claude_mem_comes_in_as_history_under_the_right_projects() {
    let sandbox = Sandbox::new();
    let [shop, blog, wiki] = ["shop", "blog", "wiki"].map(|name| sandbox.project(name));
    transcript(&sandbox.home.join(".claude/projects/-blog/session-1.jsonl"), &blog);
    let awkward = if cfg!(windows) { "claude-mem #1%" } else { "claude-mem #1?" };
    let source = sandbox.project(awkward).path;
    Connection::open(source.join("claude-mem.db")).unwrap().execute_batch(CLAUDE_MEM).unwrap();
    let (before, source_name) = (files_in(&source), source.to_str().unwrap());

    let output = shop.run(&["import", source_name]);
    assert_eq!(
        output.stdout,
        "Imported 7 memories; 1 with a secret redacted; 2 file paths dropped, as outside the project or too many.\n\
         Skipped 1: empty or private.\nSkipped 1: from claude-mem's own observer.\nSkipped 1: marked sensitive.\n",
        "{}",
        output.stderr
    );
    assert!(files_in(&source) == before && !sandbox.holds("Hq7"));

    let briefing = shop.briefing("s");
    assert!(briefing.contains("Deploys go out on Tuesdays."), "{briefing}");
    assert!(!briefing.contains("Redis") && !briefing.contains("checkout"), "{briefing}");
    assert_eq!(shop.json(&["review"]), json!([]));
    let cart = best(&shop, "购物车");
    assert_eq!(
        ["text", "kind", "origin", "files", "created_at"].map(|field| cart[field].clone()),
        [
            json!("Cart cache: 购物车缓存放在 Redis。\n- TTL is a day"),
            json!("decision"),
            json!("import"),
            json!(["src/cart.rs"]),
            json!("2026-03-02T09:00:00Z")
        ]
    );
    assert_eq!(best(&shop, "coupons")["kind"], "summary");
    assert_eq!(blog.texts(&["list"]).len(), 2);

    assert!(wiki.ok(&["import", source_name]).starts_with("Imported 0 memories; 7 already here"));
    let advice = output.stderr.lines().find(|line| line.ends_with("# wiki")).unwrap();
    wiki.ok(&advice.split_whitespace().skip(1).take(3).collect::<Vec<_>>());
    assert_eq!(wiki.texts(&["list"]), ["Pages have a history"]);
}

#[test]
fn claude_mem_rows_that_are_still_in_the_log_are_seen() {
    let sandbox = Sandbox::new();
    let [shop, live, copy] = ["shop", "live", "copy"].map(|name| sandbox.project(name));
    let worker = Connection::open(live.path.join("claude-mem.db")).unwrap();
    worker.execute_batch(CLAUDE_MEM).unwrap();
    assert!(shop.ok(&["import", "--dry-run", "../live"]).contains("Would import 7 memories"));
    for name in ["claude-mem.db", "claude-mem.db-wal"] {
        std::fs::copy(live.path.join(name), copy.path.join(name)).unwrap();
    }
    let before = files_in(&copy.path);
    assert!(shop.ok(&["import", "../copy/claude-mem.db"]).starts_with("Imported 7 memories"));
    assert!(files_in(&copy.path) == before);
}

#[test]
fn an_ignored_project_stays_out_of_an_import() {
    let sandbox = Sandbox::new();
    let [shop, blog] = ["shop", "blog"].map(|name| sandbox.project(name));
    sandbox.configure(&format!("[capture]\nignore = [{:?}]", blog.path));
    transcript(&sandbox.home.join(".claude/projects/-blog/session-1.jsonl"), &blog);
    Connection::open(shop.path.join("old.db")).unwrap().execute_batch(CLAUDE_MEM).unwrap();
    assert!(shop.ok(&["import", "old.db"]).contains("Skipped 2: in a project that capture.ignore"));
    assert!(!sandbox.holds("The feed had"));
}

#[test]
fn a_knowledge_graph_becomes_statements_with_their_subjects() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let graph = r#"{"type":"tag"}

{"type":"entity","name":"Billing","entityType":"service","observations":["Runs on port 8080","Billing is in Go",""]}{"type":"relation","from":"Billing","to":"账本","relationType":"writes_to"}
{"type":"entity","name":"账本","entityType":"database","observations":[]}"#;
    write(&shop.path.join("memory.json"), graph);
    assert_eq!(
        shop.ok(&["import", "memory.json"]),
        "Imported 4 memories.\nSkipped 1: empty or private.\nSkipped 1: neither an entity nor a relation.\n"
    );
    assert_eq!(
        shop.texts(&["list"]),
        [
            "账本: database",
            "Billing writes to 账本",
            "Billing is in Go",
            "Billing: Runs on port 8080"
        ]
    );
    assert_eq!(shop.texts(&["list", "--topic", "service"]).len(), 2);
    assert!(shop.ok(&["import", "memory.json"]).starts_with("Imported 0 memories; 4 already here"));
}

#[test]
fn claude_codes_notes_are_found_but_not_briefed_again() {
    let sandbox = Sandbox::new();
    let [shop, elsewhere] = ["shop", "elsewhere"].map(|name| sandbox.project(name));
    let folder = sandbox.home.join(".claude/projects/-shop/memory");
    transcript(&folder.with_file_name("session-1.jsonl"), &shop);
    write(&folder.join("MEMORY.md"), "- [Mocks](mocks.md) — no mocks\n- 发布窗口是每周二下午。\n");
    write(
        &folder.join("mocks.md"),
        "\u{feff}---\r\nname: no-mocks\r\nmetadata: \r\n  type: feedback\r\n  modified: 2026-03-02T09:00:00Z\r\n---\r\n\
         Never mock the database.\r\n\r\n**Why:** a migration broke unseen.\r\n",
    );
    write(&folder.join("team/old.md"), "---\nname: old\narchived: true\n---\nWe host on a Pi.");
    let path = folder.to_str().unwrap();
    assert!(elsewhere.ok(&["import", path]).starts_with("Imported 3 memories.\nSkipped 1: index"));

    let note = best(&shop, "mock");
    assert_eq!(
        ["text", "kind", "origin", "topics", "created_at"].map(|field| note[field].clone()),
        [
            json!("Never mock the database.\nWhy: a migration broke unseen."),
            json!("preference"),
            json!("import"),
            json!(["no-mocks"]),
            json!("2026-03-02T09:00:00Z")
        ]
    );
    assert_eq!(shop.ok(&["list"]).matches("[background]").count(), 2);
    assert_eq!((shop.briefing("s"), shop.json(&["review"])), (String::new(), json!([])));
    assert!(shop.ok(&["import", path]).starts_with("Imported 0 memories; 3 already here"));
    shop.ok(&["edit", note["id"].as_str().unwrap(), "--pin"]);
    assert!(shop.briefing("t").contains("Never mock"));
}

#[test]
fn rules_come_in_once_however_the_file_was_saved() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let path = shop.path.join("AGENTS.md");
    write(&path, RULES);
    let preview = shop.ok(&["import", "AGENTS.md", "--dry-run"]);
    assert!(
        preview.contains("金额一律用分存储。 #数据库") && !preview.contains("Hq7"),
        "{preview}"
    );
    assert_eq!(shop.json(&["list"]), json!([]));

    assert!(shop.ok(&["import", "AGENTS.md"]).starts_with("Imported 3 memories; secrets redacted"));
    let rule = best(&shop, "sleep");
    assert_eq!((&rule["topics"], &rule["files"]), (&json!(["Testing"]), &json!(["src/**"])));
    assert!(shop.briefing("s").contains("Never sleep in a test.") && !sandbox.holds("Hq7"));
    for saved in [
        RULES.to_owned(),
        format!("\u{feff}{}", RULES.replace('\n', "\r\n\r\n")),
        RULES.replace("\n- ", "\n•"),
        RULES.replace("Never sleep", "\x1b[31mNever\x1b[0m\u{a0}sleep"),
        RULES.replace("\n- ", "\n+ "),
    ] {
        write(&path, &saved);
        let again = shop.ok(&["import", "AGENTS.md"]);
        assert!(again.starts_with("Imported 0 memories; 3 already here"), "{saved}: {again}");
    }

    write(&shop.path.join("mine.txt"), "- Answer in Chinese.");
    shop.ok(&["import", "--global", "mine.txt"]);
    assert_eq!(sandbox.project("blog").texts(&["list"]), ["Answer in Chinese."]);
}

#[test]
fn an_overlong_item_is_split_and_nothing_but_its_secret_is_lost() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let sentences: String = (0..1_200).map(|number| format!("第{number}步做完了。")).collect();
    let text = format!("<private>{}</private>{sentences}", "Hq7 ".repeat(3_000));
    write(&shop.path.join("long"), json!({ "text": text, "files": ["../x", "a.rs"] }).to_string());
    assert!(shop.ok(&["import", "long"]).contains("1 too long, and split"));
    let parts = shop.texts(&["list"]);
    assert!(parts.iter().all(|part| part.ends_with('。')) && !sandbox.holds("Hq7"));
    assert_eq!(parts.into_iter().rev().collect::<String>(), sentences);
    assert!(shop.ok(&["import", "long"]).starts_with("Imported 0"));
}

#[test]
fn what_cannot_be_read_is_named() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&shop.path.join("table.csv"), "name,price\ntea,3\n");
    write(&shop.path.join("photo.png"), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    write(&shop.path.join("package.json"), "{\n  \"name\": \"shop\"\n}");
    write(&shop.path.join("cut.db"), b"SQLite format 3\0 and no more");
    for (file, table) in [("other.db", "songs"), ("three.db", "overviews")] {
        let database = Connection::open(shop.path.join(file)).unwrap();
        database.execute_batch(&format!("CREATE TABLE {table} (id)")).unwrap();
    }
    for file in ["table.csv", "photo.png", "package.json", "other.db", "."] {
        let message = shop.fails(&["import", file]);
        assert!(message.contains(file) && message.contains("a claude-mem database"), "{message}");
    }
    assert!(shop.fails(&["import", "three.db"]).contains("claude-mem 3"));
    assert!(shop.fails(&["import", "cut.db"]).contains("cut.db"));
    assert!(shop.fails(&["import", shop.ok(&["backup"]).trim()]).contains("restore it"));
}

#[test]
fn install_gives_a_command_that_works_for_each_source() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("my shop");
    let slug = shop.path.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let graph = sandbox.home.join("graph.jsonl");
    let servers = json!({ "mcpServers": { "memory": { "env": { "MEMORY_FILE_PATH": graph } } } });
    for (file, content) in [
        (".claude-mem/settings.json", r#"{"env": {"CLAUDE_MEM_DATA_DIR": "~/moved"}}"#),
        ("moved/claude-mem.db", ""),
        (".claude.json", &servers.to_string()),
        ("graph.jsonl", r#"{"type":"relation","from":"a","to":"b","relationType":"calls"}"#),
        (&format!(".claude/projects/{slug}/memory/MEMORY.md"), "- The queue is SQS."),
        (".claude/CLAUDE.md", "- Be brief."),
    ] {
        write(&sandbox.home.join(file), content);
    }
    write(&shop.path.join("AGENTS.md"), RULES);
    let database = sandbox.home.join("moved/claude-mem.db");
    Connection::open(database).unwrap().execute_batch(CLAUDE_MEM).unwrap();

    let said = shop.ok(&["install", "--no-model"]);
    let commands: Vec<_> = said.lines().filter(|line| line.starts_with("  mem import")).collect();
    assert_eq!(commands.len(), 5, "{said}");
    for words in commands.iter().map(|command| shlex::split(command).unwrap()) {
        let arguments: Vec<_> = words[1..].iter().map(String::as_str).collect();
        assert!(!shop.ok(&arguments).starts_with("Imported 0"), "{words:?}");
    }
    assert_eq!(best(&shop, "brief")["scope"], "global");
}
