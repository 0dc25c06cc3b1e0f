//! mem with `storage.url`: on a real server, and with one that is down or hangs.

#[path = "../../../mem-store/tests/it/postgres/database.rs"]
mod database;
mod frozen;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;

use serde_json::{Value, json};

use self::database::{Database, PASSWORD};
use crate::learning::transcript::Transcript;
use crate::learning::upgrade::{UNFIT, doubtful, released};
use crate::sandbox::{Folder, Sandbox, write};

const REQUEST: &str = "Remember: we deploy on Tuesdays";

fn point(sandbox: &Sandbox, url: &str) {
    sandbox.configure(&format!("[storage]\nurl = '{url}'"));
}

fn person(url: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    point(&sandbox, url);
    sandbox
}

/// A database in which its administrator has run `mem init`.
fn prepared() -> Database {
    let database = Database::new();
    person(&database.url()).project("admin").ok(&["init", "--no-model"]);
    database
}

/// A clone of the team's repository.
fn clone(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    for arguments in
        [&["init", "-q"][..], &["remote", "add", "origin", "git@example.com:team/shop"]]
    {
        let mut git = std::process::Command::new("git");
        git.env_clear().envs(sandbox.env.iter().cloned()).current_dir(&shop.path).args(arguments);
        assert!(git.status().unwrap().success());
    }
    shop
}

fn told(folder: &Folder<'_>, prompt: &str) -> String {
    let answer = folder.hook("UserPromptSubmit", "s", json!({ "prompt": prompt }));
    answer["systemMessage"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_server_that_hangs_or_is_down_costs_a_request_that_is_reported_as_not_saved() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let mut sandbox = person(&format!("postgres://dev:{PASSWORD}@{address}/mem"));
    // A hook that reaches its deadline says nothing, so the message shows that it did not.
    sandbox.env.push(("MEM_HOOK_DEADLINE_MS", "4000".into()));
    let shop = sandbox.project("shop");
    let hung = told(&shop, REQUEST);
    assert!(hung.contains("could not save") && hung.contains("did not answer in time"), "{hung}");

    drop(listener);
    assert!(told(&shop, REQUEST).contains("could not save"));
    assert_eq!(told(&shop, "Why is the build red?"), "");
    let status = shop.run(&["status", "--fix"]);
    assert_eq!(status.code, Some(1));
    let log = std::fs::read_to_string(sandbox.data("logs/mem.log")).unwrap();
    for output in [shop.fails(&["add", "We deploy on Tuesdays"]), status.stdout, log] {
        assert!(
            output.contains(&format!("dev@{address}")) && !output.contains(PASSWORD),
            "{output}"
        );
    }
    assert!(!sandbox.data("memories.db").exists());
}

#[test]
fn a_mistyped_setting_does_not_show_its_password() {
    let sandbox = Sandbox::new();
    for line in [
        "storage = 'URL'",
        "storage.path = 'URL'",
        "storage.uri = 'URL'",
        "storage.url 'URL?sslmode=require'",
        "storage.url = URL",
        "storage.url = 'URL?sslmode=never'",
        "URL?sslmode=require",
    ] {
        sandbox
            .configure(&line.replace("URL", &format!("postgres://dev:{PASSWORD}@127.0.0.1:1/mem")));
        let error = sandbox.project("shop").fails(&["list"]);
        assert!(error.contains("line 1") && !error.contains(PASSWORD), "{error}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_request_that_met_an_outage_is_saved_by_the_next_scan() {
    let database = prepared();
    let url = database.member("dev");
    let sandbox = person(&url.replace(PASSWORD, "expired"));
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "s", 1).typed(REQUEST);
    assert!(told(&shop, REQUEST).contains("could not save"));
    point(&sandbox, &url);
    shop.ok(&["scan"]);
    assert!(shop.texts(&["list"]).iter().any(|text| text.ends_with("deploy on Tuesdays")));
}

#[test]
fn a_session_that_was_off_during_an_outage_is_never_scanned() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut sandbox = person(&format!("postgres://dev@{closed}/mem"));
    sandbox.env.push(("MEM_OFF", "1".into()));
    Transcript::new(&sandbox.project("shop"), "s", 1).typed(REQUEST);
    assert_eq!(told(&sandbox.project("shop"), REQUEST), "");

    sandbox.env.pop();
    sandbox.configure("");
    let shop = sandbox.project("shop");
    Transcript::new(&shop, "other", 1).typed("Remember: staging is on port 8443");
    shop.ok(&["scan"]);
    let learned = shop.texts(&["list"]).concat();
    assert!(learned.contains("8443") && !learned.contains("Tuesdays"), "{learned}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_teammates_rule_is_a_note_until_the_person_says_it_too() {
    let database = prepared();
    let [lead, dev] = ["lead", "dev"].map(|name| person(&database.member(name)));
    let (lead, dev) = (clone(&lead), clone(&dev));
    lead.add(&["Use pnpm, not npm."]);
    lead.add(&["Answer in Chinese.", "--global"]);
    let briefing = dev.briefing("first");
    assert!(briefing.contains("by lead_") && !briefing.contains("Chinese"), "{briefing}");

    let is_paused = |folder: &Folder<'_>, session| {
        let call = json!({ "tool_name": "Bash", "tool_input": { "command": "npm ci" } });
        let answer = folder.hook("PreToolUse", session, call);
        assert!(answer.to_string().contains("Use pnpm"), "{answer}");
        answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    };
    assert_eq!([is_paused(&lead, "a"), is_paused(&dev, "a")], [true, false]);
    dev.add(&["Use pnpm, not npm."]);
    assert_eq!([is_paused(&lead, "b"), is_paused(&dev, "b")], [true, true]);

    lead.add(&["Deploys go out on Tuesdays."]);
    assert!(dev.ok(&["review", "--accept"]).ends_with("Accepted 1 memory.\n"));
    assert_eq!(dev.json(&["review"]), json!([]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_store_moves_to_a_server_and_back() {
    let (database, sandbox) = (prepared(), Sandbox::new());
    let shop = sandbox.project("shop");
    let old = shop.add(&["The API timeout is 30 seconds", "--topic", "api"]);
    shop.add(&["The API timeout is 60 seconds", "--replaces", &old]);
    shop.add(&["回答用中文", "--global"]);
    let exported = shop.ok(&["export", "--all-projects"]);
    write(&shop.path.join("all.jsonl"), &exported);

    point(&sandbox, &database.member("dev"));
    assert!(shop.run(&["init", "--no-model"]).stderr.contains("are not used"));
    std::fs::rename(sandbox.data("memories.db"), sandbox.root.join("former.db")).unwrap();
    shop.ok(&["import", "--mine", "all.jsonl"]);
    assert_eq!(shop.ok(&["export", "--all-projects"]), exported);
    assert_eq!(shop.texts(&["search", "timeout"]), ["The API timeout is 60 seconds"]);

    let status = shop.run(&["status", "--fix", "--json"]).stdout;
    let checks: Value = serde_json::from_str(&status).unwrap();
    let stored = checks["checks"].as_array().unwrap().iter().find(|one| one["name"] == "database");
    assert!(stored.unwrap()["level"] == "ok" && !status.contains(PASSWORD), "{status}");
    assert!(shop.fails(&["backup"]).contains("pg_dump"));
    assert!(shop.fails(&["sync", "notes.git"]).contains("shares them already"));
    let doomed = shop.add(&["Staging is on port 8443"]);
    assert!(shop.run(&["delete", &doomed]).stderr.contains("The server's backups"));
    assert!(!sandbox.data("memories.db").exists());

    write(&shop.path.join("back.jsonl"), shop.ok(&["export", "--all-projects"]));
    let back = Sandbox::new();
    let file = shop.path.join("back.jsonl");
    back.project("any").ok(&["import", "--mine", file.to_str().unwrap()]);
    assert_eq!(back.project("any").ok(&["export", "--all-projects"]), exported);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_mcp_server_outlives_its_connection() {
    let database = prepared();
    let sandbox = person(&database.member("dev"));
    let mut command = sandbox.project("shop").command(&["mcp"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = move |method: &str, params: Value| {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        writeln!(input, "{request}").unwrap();
        output.next().unwrap().unwrap()
    };
    let client = json!({ "name": "test", "version": "1" });
    ask(
        "initialize",
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
    );
    ask(
        "tools/call",
        json!({ "name": "remember", "arguments": { "text": "We deploy on Tuesdays" } }),
    );
    database.disconnect_all();
    let answer = ask("tools/call", json!({ "name": "recall", "arguments": { "query": "deploy" } }));
    assert!(answer.contains("Tuesdays"), "{answer}");
    drop(ask);
    assert!(server.wait().unwrap().success());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_server_of_format_1_moves_only_when_its_administrator_says_so() {
    let database = Database::new();
    database.execute(include_str!("../../../mem-store/src/database/postgres/migrations/1.sql"));
    database.execute("UPDATE mem.format SET version = 1");
    let url = database.member("dev");
    let (admin, desk, laptop) = (person(&database.url()), person(&url), person(&url));
    let (office, here, there) = (admin.project("admin"), clone(&desk), clone(&laptop));
    let id = here.add_backed();
    let fields = here.added(id);
    assert!(office.run(&["init", "--no-model"]).stderr.contains("`mem init --upgrade`"));
    assert!(here.run(&["status"]).stdout.contains("--upgrade"));
    assert!(here.fails(&["init", "--no-model", "--upgrade"]).contains("the schema's owner"));
    assert_eq!(there.added(id), json!([[], [], null, null, null, null]));

    assert!(office.ok(&["init", "--no-model", "--upgrade"]).contains("has moved"));
    assert_eq!([here.added(id), there.added(id)], [fields.clone(), fields]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_person_cleans_up_their_own_captures_and_takes_that_back_for_every_machine() {
    let (database, desk) = (prepared(), Sandbox::new());
    let (url, here) = (database.member("dev"), released(&desk));
    write(&here.path.join("all.jsonl"), here.ok(&["export", "--all-projects"]));
    point(&desk, &url);
    here.ok(&["import", "--mine", "all.jsonl"]);

    clone(&person(&database.member("lead"))).ok(&["scan"]);
    assert!(doubtful(&here).is_empty());
    here.ok(&["scan"]);
    assert_eq!(doubtful(&here), UNFIT);
    here.ok(&["restore", "--cleanup"]);
    clone(&person(&url)).ok(&["scan"]);
    assert!(doubtful(&here).is_empty());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_clean_up_spares_what_a_teammate_accepted() {
    let (database, desk) = (prepared(), Sandbox::new());
    let here = released(&desk);
    write(&here.path.join("all.jsonl"), here.ok(&["export", "--all-projects"]));
    point(&desk, &database.member("dev"));
    here.ok(&["import", "--mine", "all.jsonl"]);

    clone(&person(&database.member("lead"))).ok(&["review", "--accept"]);
    here.ok(&["scan"]);
    // A global memory is never the team's.
    assert_eq!(doubtful(&here), ["I prefer short commit messages"]);
}
