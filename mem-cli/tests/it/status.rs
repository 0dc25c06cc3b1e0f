//! `mem status`: each link is broken in turn.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use jiff::{SignedDuration, Timestamp};
use mem_hooks::install::Client;
use serde_json::{Value, json};

use crate::endpoint::mock::{Behaviour, Mock, settings};
use crate::sandbox::{Folder, MEM, Sandbox, write};

const SETTINGS: &str = ".claude/settings.json";
const SERVERS: &str = ".claude.json";
const DEPLOYS: &str = "Deploys go out on Tuesdays.";

/// One way to break a link, the link, what status must say, and whether `--fix` mends it.
type Fault = (fn(&Sandbox), &'static str, &'static str, Fix);

#[derive(Debug, PartialEq)]
enum Fix {
    Mends,
    Leaves,
}

#[rustfmt::skip]
const HOME_FAULTS: &[Fault] = &[
    (|s| s.configure("[recall]\ntop_kk = 1"), "settings", "line 2", Fix::Leaves),
    (|s| chmod(&s.data("memories.db"), 0o644), "permissions", "memories.db has the mode 644", Fix::Mends),
    (|s| chmod(&s.data("memories.db"), 0o400), "permissions", "mode 400", Fix::Mends),
    (|s| chmod(&s.data(""), 0o777), "permissions", "mode 777", Fix::Mends),
    (|s| write(&s.data("memories.db"), [7; 9000]), "database", "is damaged", Fix::Leaves),
    (|s| sql(s, "PRAGMA user_version = 99"), "database", "upgrade mem", Fix::Leaves),
    (|s| sql(s, "DELETE FROM index_postings"), "database", "the index", Fix::Mends),
    (|s| sql(s, "DELETE FROM index_entries"), "database", "the index", Fix::Mends),
    (|s| write(&model_file(s), "cut short"), "model", "truncated or damaged", Fix::Leaves),
    (|s| s.configure(&settings("http://127.0.0.1:1", "m", 3)), "endpoint", "did not answer", Fix::Leaves),
];

#[rustfmt::skip]
const CLIENT_FAULTS: &[Fault] = &[
    (|s| edit(s, SETTINGS, |file| file["hooks"]["Stop"] = json!([])), "claude-code", "no hook for Stop", Fix::Mends),
    (|s| repoint(s, SETTINGS, Path::new("/moved/mem")), "claude-code", "hooks run /moved/mem", Fix::Mends),
    (|s| edit(s, SETTINGS, |file| file["permissions"] = json!({})), "claude-code", "no permission", Fix::Mends),
    (|s| edit(s, SETTINGS, |file| file["disableAllHooks"] = json!(true)), "claude-code", "disableAllHooks", Fix::Leaves),
    (|s| write(&s.root.join("work/shop/.claude/settings.local.json"), r#"{"disableAllHooks":true}"#), "claude-code", "settings.local.json", Fix::Leaves),
    (|s| write(&s.home.join(SETTINGS), "{\n  oops"), "claude-code", "line 2", Fix::Leaves),
    (|s| write(&s.home.join(SERVERS), "{}"), "claude-code", "not registered", Fix::Mends),
    (|s| serve(s, "exit 3"), "mcp", "exited without an answer", Fix::Leaves),
    (|s| serve(s, "echo Welcome; cat"), "mcp", "not JSON", Fix::Leaves),
    (|s| write(&s.home.join(".cursor/mcp.json"), r#"{"mcpServers":{"mem":{"command":"/moved/mem","args":["mcp"]}}}"#), "cursor", "/moved/mem", Fix::Mends),
];

#[rustfmt::skip]
const ACTIVITY_FAULTS: &[Fault] = &[
    (|s| session(s, 30, "cli"), "hooks", "1 session ran in which no hook fired", Fix::Leaves),
    (|s| { session(s, 30, "cli"); log(s, &[(5, "SessionStart ok gave nothing in 3 ms (codex)")]) }, "hooks", "no hook fired, in Claude Code", Fix::Leaves),
    (|s| log(s, &[(5, "hook error gave up at the deadline"), (4, "Stop ok")]), "errors", "deadline", Fix::Leaves),
    (|s| log(s, &[(5, "scan error the disk is full")]), "scan", "the disk is full", Fix::Mends),
    (|s| { s.project("shop").prompt("one", "Hello"); log(s, &[(5, "Stop ok")]) }, "scan", "did not finish", Fix::Mends),
];

/// A home with one memory, in which mem was installed an hour ago.
fn installed(sandbox: &Sandbox) -> Folder<'_> {
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model"]);
    shop.add(&[DEPLOYS]);
    let then = SystemTime::now() - Duration::from_secs(3_600);
    File::open(sandbox.home.join(SETTINGS)).unwrap().set_modified(then).unwrap();
    shop
}

fn break_each(faults: &[Fault]) {
    for (fault, link, words, fix) in faults {
        let sandbox = Sandbox::new();
        let shop = installed(&sandbox);
        fault(&sandbox);
        let (code, report) = status(&shop, &[]);
        assert_eq!((code, &report["healthy"]), (1, &json!(false)), "{words}: {report:#}");
        assert!(said(&report, link, "broken").contains(words), "{words}: {report:#}");

        let own_files = || {
            [sandbox.home.join(SETTINGS), sandbox.data("config.toml")].map(fs::read).map(Result::ok)
        };
        let before = own_files();
        let (code, report) = status(&shop, &["--fix"]);
        if *fix == Fix::Mends {
            assert_eq!((code, status(&shop, &[]).0), (0, 0), "{words}: {report:#}");
            assert_eq!(shop.texts(&["search", "deploys"]), [DEPLOYS], "{words}");
        } else {
            assert!(
                code == 1 && said(&report, link, "broken").contains(words),
                "{words}: {report:#}"
            );
            assert_eq!(own_files(), before, "{words}");
        }
    }
}

#[test]
fn a_fault_in_the_home_is_named_and_mended_if_that_is_safe() {
    break_each(HOME_FAULTS);
}

#[test]
fn a_fault_in_a_client_is_named_and_mended_if_that_is_safe() {
    break_each(CLIENT_FAULTS);
}

#[test]
fn a_fault_in_hooks_or_scans_is_named_and_mended_if_that_is_safe() {
    break_each(ACTIVITY_FAULTS);
}

#[test]
fn a_fresh_install_is_healthy_and_reads_well() {
    let sandbox = Sandbox::new();
    let shown = installed(&sandbox).ok(&["status"]).replace(MEM, "MEM");
    let shown = shown.replace(env!("CARGO_PKG_VERSION"), "VERSION");
    insta::assert_snapshot!("fresh", shown.replace(sandbox.root.to_str().unwrap(), ""));
}

#[test]
fn choices_and_what_is_over_are_not_broken() {
    let mut sandbox = Sandbox::new();
    assert!(
        said(&sandbox.project("shop").json(&["doctor"]), "claude-code", "note")
            .contains("mem install")
    );

    installed(&sandbox);
    session(&sandbox, 90, "cli");
    session(&sandbox, 30, "sdk-cli");
    assert!(
        said(&sandbox.project("shop").json(&["status"]), "hooks", "ok").contains("none has run")
    );

    session(&sandbox, 20, "cli");
    log(
        &sandbox,
        &[(20_000, "PreToolUse error long ago"), (20, "PreCompact error no room"), (19, "Stop ok")],
    );
    sandbox.configure("[capture]\nignore = ['shop']");
    sandbox.env.push(("MEM_OFF", "1".into()));
    let report = sandbox.project("shop").json(&["status"]);
    assert!(said(&report, "errors", "note").contains("PreCompact, 20 minutes ago: no room"));
    assert!(said(&report, "project", "note").contains("ignored"));
    assert!(said(&report, "MEM_OFF", "note").contains("unset"));
}

#[test]
fn another_clients_hook_clears_a_missed_deadline() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    let later = "BeforeAgent ok gave nothing in 3 ms (gemini)";
    log(&sandbox, &[(5, "hook error gave up at the deadline"), (4, later)]);
    assert!(said(&shop.json(&["status"]), "errors", "note").contains("deadline"));
}

#[test]
fn a_server_alone_is_not_broken_and_its_owner_hears_of_hooks() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let entry = json!({"mcpServers": {"mem": {"command": MEM, "args": ["mcp"]}}}).to_string();
    write(&sandbox.home.join(".cursor/mcp.json"), &entry);
    write(&sandbox.home.join(".gemini/settings.json"), &entry);
    let table = format!("[mcp_servers.mem]\ncommand = {}\nargs = ['mcp']", json!(MEM));
    write(&sandbox.home.join(".codex/config.toml"), table);
    let report = shop.json(&["status", "--fix"]);
    for client in [Client::Cursor, Client::Codex, Client::Gemini] {
        let note = said(&report, &client.to_string(), "note");
        assert_eq!(note.contains(&client.install_command()), client.has_hooks(), "{report:#}");
    }
}

#[test]
fn other_links_are_reported_beside_broken_settings_and_a_mended_cause_is_over() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    sandbox.configure("oops");
    shop.briefing("one");
    let (_, report) = status(&shop, &[]);
    for link in ["database", "claude-code", "mcp", "hooks"] {
        assert_ne!(said(&report, link, "ok"), "", "{link}: {report:#}");
    }
    sandbox.configure("");
    assert!(said(&shop.json(&["status"]), "errors", "note").contains("config.toml"));
}

#[test]
fn memories_and_injected_tokens_are_counted() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS, "--kind", "decision"]);
    shop.add(&[&"The warehouse has many aisles. ".repeat(20), "--kind", "fact"]);
    sandbox.project("blog").add(&["Posts are in Markdown."]);
    shop.prompt("one", "Deploys on Tuesdays?");
    let contents = &shop.json(&["status"])["contents"];
    assert_eq!(
        contents["memories"],
        json!({ "decision": 1, "fact": 1, "preference": 0, "summary": 0 })
    );
    assert_eq!((&contents["total"], &contents["to_review"]), (&json!(3), &json!(1)));
    assert!(contents["tokens_this_week"].as_u64() > Some(0), "{contents}");
}

#[test]
fn missing_vectors_are_added_and_a_model_that_vanishes_is_broken_until_given_up() {
    let (mock, sandbox) = (Mock::start(Behaviour::Embed(3)), Sandbox::new());
    let shop = sandbox.project("shop");
    shop.add(&[DEPLOYS]);
    sandbox.configure(&mock.settings("served", 3));
    let report = shop.json(&["status"]);
    assert!(said(&report, "endpoint", "note").contains("cautious gate"));
    assert!(said(&report, "vectors", "note").contains("1 memory"));
    assert!(shop.ok(&["status", "--fix"]).contains("added the missing vectors"));
    assert!(shop.prompt("one", "when do we ship").contains(DEPLOYS));

    sandbox.configure("");
    assert!(said(&status(&shop, &[]).1, "model", "broken").contains("was in use"));
    shop.ok(&["init", "--no-model"]);
    assert!(said(&shop.json(&["status"]), "model", "note").contains("keywords only"));
}

#[test]
fn fix_reads_the_sessions_that_hooks_missed_and_no_older_one() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    session(&sandbox, 90, "cli");
    session(&sandbox, 30, "cli");
    assert!(shop.run(&["status", "--fix"]).stdout.contains("read 1 transcript"));
    assert!(sandbox.holds("on shelf 30") && !sandbox.holds("on shelf 90"));
}

#[test]
fn fix_wipes_free_pages() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    sql(&sandbox, "PRAGMA secure_delete = OFF; CREATE TABLE t AS SELECT 'Quetzal'; DROP TABLE t");
    assert!(sandbox.holds("Quetzal"));
    shop.ok(&["status", "--fix"]);
    assert!(!sandbox.holds("Quetzal"));
}

#[test]
fn fix_installs_only_in_the_scope_where_mem_is() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.ok(&["install", "--no-model", "--scope", "project"]);
    fs::remove_file(shop.path.join(".claude/settings.local.json")).unwrap();
    assert!(shop.ok(&["status", "--fix"]).contains("settings.local.json"));
    assert!(!sandbox.home.join(SETTINGS).exists());
}

#[test]
fn a_server_that_hangs_is_given_up_on_and_leaves_no_process() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    let lock = sandbox.root.join("held");
    // The child inherits the locked file, and so holds the lock for as long as it lives.
    serve(&sandbox, "sleep 600 <&9 >/dev/null & wait");
    let held = File::create(&lock).unwrap();
    held.lock().unwrap();
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"exec "$0" status 9<&0"#, MEM]).stdin(held).current_dir(&shop.path);
    let output = command.env_clear().envs(sandbox.env.iter().cloned()).output().unwrap();
    drop(command);
    assert!(String::from_utf8_lossy(&output.stdout).contains("no answer came within 10s"));
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(File::open(lock).unwrap().lock().is_ok()));
    assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok(true));
}

#[test]
fn a_server_that_a_repository_names_is_not_run() {
    let sandbox = Sandbox::new();
    let shop = installed(&sandbox);
    let entry = json!({ "command": script(&sandbox, "touch ran"), "args": ["mcp"] });
    write(&shop.path.join(".mcp.json"), json!({ "mcpServers": { "mem": entry } }).to_string());
    assert!(said(&shop.json(&["status"]), "mcp", "note").contains("not tried"));
    assert!(!shop.path.join("ran").exists());
}

#[test]
#[ignore = "needs the model, and the hub to fetch it again"]
fn a_damaged_model_is_found_and_fetched_again() {
    let (prepared, mut sandbox) = (std::env::var_os("MEM_CACHE").unwrap(), Sandbox::new());
    let hub = std::env::var_os("HF_ENDPOINT").unwrap_or(mem_store::model::DEFAULT_HUB.into());
    sandbox.env.push(("HF_ENDPOINT", hub));
    for name in ["SSL_CERT_FILE", "HTTPS_PROXY"] {
        sandbox.env.extend(std::env::var_os(name).map(|value| (name, value)));
    }
    let mut bytes = fs::read(Path::new(&prepared).join(MODEL_FILE)).unwrap();
    bytes[1_000_000] ^= 1;
    write(&model_file(&sandbox), bytes);
    sandbox.env.push(("MEM_CACHE", sandbox.home.join(".cache/mem").into()));
    let shop = sandbox.project("shop");
    assert!(said(&status(&shop, &[]).1, "model", "broken").contains("damaged"));
    assert!(said(&shop.json(&["status", "--fix"]), "model", "ok").contains("granite"));
}

pub(crate) const MODEL_FILE: &str = "granite-embedding-107m-multilingual-v1/model.bin";

fn model_file(sandbox: &Sandbox) -> PathBuf {
    mem_store::Environment::new(&sandbox.home).cache.join(MODEL_FILE)
}

fn status(folder: &Folder<'_>, flags: &[&str]) -> (i32, Value) {
    let output = folder.run(&[&["status", "--json"], flags].concat());
    (output.code.unwrap(), serde_json::from_str(&output.stdout).unwrap())
}

/// All that the report says about `link` at `level`.
fn said(report: &Value, link: &str, level: &str) -> String {
    let checks = report["checks"].as_array().unwrap().iter();
    let matching = checks.filter(|check| check["name"] == link && check["level"] == level);
    matching.map(Value::to_string).collect()
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn sql(sandbox: &Sandbox, sql: &str) {
    rusqlite::Connection::open(sandbox.data("memories.db")).unwrap().execute_batch(sql).unwrap();
}

fn edit(sandbox: &Sandbox, file: &str, change: fn(&mut Value)) {
    let path = sandbox.home.join(file);
    let mut value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    change(&mut value);
    write(&path, format!("{value:#}"));
}

fn repoint(sandbox: &Sandbox, file: &str, program: &Path) {
    let path = sandbox.home.join(file);
    write(&path, fs::read_to_string(&path).unwrap().replace(MEM, program.to_str().unwrap()));
}

fn script(sandbox: &Sandbox, body: &str) -> PathBuf {
    let path = sandbox.root.join("bin/mem");
    write(&path, format!("#!/bin/sh\n{body}\n"));
    chmod(&path, 0o700);
    path
}

/// Registers a shell script as the MCP server.
fn serve(sandbox: &Sandbox, body: &str) {
    repoint(sandbox, SERVERS, &script(sandbox, body));
}

fn minutes_ago(minutes: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_mins(minutes)
}

fn log(sandbox: &Sandbox, lines: &[(i64, &str)]) {
    let lines = lines.iter().map(|&(age, line)| format!("{} {line}\n", minutes_ago(age)));
    write(&sandbox.data("logs/mem.log"), lines.collect::<String>());
    chmod(&sandbox.data("logs/mem.log"), 0o600);
}

/// Writes the transcript of a session that began `age` minutes ago.
fn session(sandbox: &Sandbox, age: i64, entrypoint: &str) {
    let line = json!({
        "type": "user", "uuid": format!("line-{age}"), "sessionId": format!("session-{age}"),
        "timestamp": minutes_ago(age), "cwd": sandbox.project("shop").path, "entrypoint": entrypoint,
        "message": { "role": "user", "content": format!("Remember: the spare keys are on shelf {age}.") },
    });
    write(
        &sandbox.home.join(format!(".claude/projects/-work/session-{age}.jsonl")),
        format!("{line}\n"),
    );
}
