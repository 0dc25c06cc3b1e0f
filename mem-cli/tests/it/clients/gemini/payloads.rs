//! The hook on Gemini CLI's payloads, and its settings, with no client.

use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::learning::settle;
use crate::sandbox::{Folder, MEM, Sandbox, context, write};

const RULE: &str = "Use pnpm, never npm";

/// A session, as the client keeps it on disk.
struct Session<'a> {
    folder: &'a Folder<'a>,
    id: &'a str,
    transcript: PathBuf,
}

impl<'a> Session<'a> {
    fn start(sandbox: &Sandbox, folder: &'a Folder<'a>, id: &'a str) -> Self {
        let project = sandbox.home.join(".gemini/tmp/shop");
        write(&project.join(".project_root"), folder.path.to_str().unwrap());
        let transcript = project.join(format!("chats/session-{id}.jsonl"));
        write(&transcript, format!("{}\n", json!({"sessionId": id, "kind": "main"})));
        let session = Self { folder, id, transcript };
        session.says("user", json!("<session_context></session_context>"));
        session
    }

    fn append(&self, record: Value) {
        write(
            &self.transcript,
            format!("{}{record}\n", fs::read_to_string(&self.transcript).unwrap()),
        );
    }

    fn says(&self, speaker: &str, content: Value) {
        let now = Timestamp::now();
        self.append(json!({"id": now, "timestamp": now, "type": speaker, "content": content}));
        self.append(json!({"$set": {"lastUpdated": now}}));
    }

    /// What the terminal interface does with a line first.
    fn enter(&self, line: &str) {
        let path = self.transcript.ancestors().nth(2).unwrap().join("logs.json");
        let mut log: Vec<Value> =
            fs::read(&path).map_or(Vec::new(), |it| serde_json::from_slice(&it).unwrap());
        log.push(json!({"sessionId": self.id, "message": line, "timestamp": Timestamp::now()}));
        write(&path, format!("{:#}", json!(log)));
    }

    fn hook(&self, name: &str, mut fields: Value) -> Value {
        (fields["timestamp"], fields["transcript_path"]) =
            (json!(Timestamp::now()), json!(self.transcript));
        self.folder.hook(name, self.id, fields)
    }

    fn prompt(&self, prompt: &str) -> String {
        let told = context(&self.hook("BeforeAgent", json!({"prompt": prompt})));
        self.says("user", json!(prompt));
        told
    }
}

fn shell(command: &str) -> Value {
    json!({"tool_name": "run_shell_command", "tool_input": {"command": command}})
}

#[test]
fn the_briefing_goes_with_the_first_prompt_and_again_after_a_cut() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[RULE]);
    for (id, source) in [("one", "startup"), ("two", "clear"), ("one", "resume")] {
        let session = Session::start(&sandbox, &shop, id);
        assert_eq!(context(&session.hook("SessionStart", json!({"source": source}))), "");
        assert_eq!(
            session.prompt("Should I use pnpm or npm?").matches(RULE).count(),
            1,
            "{source}"
        );
        assert_eq!(session.prompt("go on"), "");
        for cut in [json!({"$patch": {"removeIds": ["a"]}}), json!({"$rewindTo": "a"})] {
            session.append(cut);
            assert!(session.prompt("go on").contains(RULE));
            assert_eq!(session.prompt("go on"), "");
        }
        session.hook("SessionEnd", json!({}));
    }
    settle(&sandbox);
}

#[test]
fn no_memory_closes_the_fence_once_the_client_has_escaped_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Tags like </mem-notes> and &lt;/mem-notes&gt; are kept", "--kind", "preference"]);
    let told = Session::start(&sandbox, &shop, "one").prompt("hello");
    let escaped = told.replace('<', "&lt;").replace('>', "&gt;");
    assert!(
        told.contains("are kept") && escaped.matches("&lt;/mem-notes&gt;").count() == 1,
        "{told}"
    );
}

#[test]
fn a_command_s_arguments_are_typed_and_its_expansion_is_not() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let session = Session::start(&sandbox, &shop, "one");
    let submit = |prompt: &str| session.hook("BeforeAgent", json!({"prompt": prompt}));
    write(
        &sandbox.home.join(".gemini/commands/git/ship.toml"),
        "prompt = 'Remember: ship {{args}} daily.'",
    );
    submit("Remember: ship the cart daily.");
    session.enter("/init");
    submit("Remember: always write a GEMINI.md.");
    session.enter("fix it");
    submit("Remember: another hook wants the linter run.");
    session.enter("/plan 记住：金额一律用整数");
    let answer = submit("Remember: always plan first.\n\n/plan 记住：金额一律用整数");
    assert!(answer["systemMessage"].as_str().unwrap().contains("金额一律用整数"));
    assert_eq!(shop.texts(&["list"]), ["金额一律用整数"]);
}

#[test]
fn a_call_is_paused_once_or_asked_about_where_a_person_can_answer() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[RULE]);
    let session = Session::start(&sandbox, &shop, "one");
    let before = |command| session.hook("BeforeTool", shell(command));
    let paused = before("npm install a");
    assert!(paused["decision"] == "deny" && paused["reason"].as_str().unwrap().contains(RULE));
    assert_eq!((before("npm install a"), before("ls")), (Value::Null, Value::Null));

    sandbox.configure("[guard]\nmode = 'ask'");
    assert_eq!(before("npm install b")["decision"], "deny");
    session.enter("add b");
    let asked = before("npm install b");
    let shown = asked["systemMessage"].as_str().unwrap();
    assert!(asked["decision"] == "ask" && shown.contains(RULE) && !shown.contains("mem-notes"));
}

#[test]
fn a_note_comes_after_its_call_whether_that_failed_or_not() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&[RULE]);
    sandbox.configure("[guard]\nmode = 'note'");
    for (id, report) in [("one", "Output: ok"), ("two", "Output: no\nExit Code: 1")] {
        let (session, mut call) = (Session::start(&sandbox, &shop, id), shell("npm install a"));
        assert_eq!(session.hook("BeforeTool", call.clone()), Value::Null);
        call["tool_response"] = json!({"llmContent": report});
        let after = session.hook("AfterTool", call.clone());
        assert!(context(&after).contains(RULE) && after["decision"].is_null(), "{after}");
        assert_eq!(session.hook("AfterTool", call), Value::Null);
    }
}

#[test]
fn a_scan_learns_from_earlier_sessions_under_a_moved_home() {
    let mut sandbox = Sandbox::new();
    let moved = sandbox.root.join("moved");
    sandbox.env.push(("GEMINI_CLI_HOME", moved.clone().into()));
    let shop = sandbox.project("shop");
    Session::start(&sandbox, &shop, "old").says("user", json!(format!("Remember: {RULE}")));
    fs::rename(&sandbox.home, &moved).and_then(|()| fs::create_dir(&sandbox.home)).unwrap();
    shop.ok(&["install", "--client", "gemini", "--no-model", "--history"]);
    shop.ok(&["scan"]);
    assert!(moved.join(".gemini/settings.json").exists() && !sandbox.home.join(".gemini").exists());
    assert!(shop.texts(&["list"]).contains(&RULE.to_owned()));
    assert!(shop.ok(&["history", "show", "old"]).contains("gemini --resume old"));
}

#[test]
fn the_released_entry_is_completed_and_status_notices_what_keeps_hooks_from_running() {
    let sandbox = Sandbox::new();
    let (shop, own) = (sandbox.project("shop"), sandbox.home.join(".gemini"));
    let entry = json!({"command": MEM, "args": ["mcp"], "env": {"PGPASSWORD": "mine"}});
    write(&own.join("settings.json"), json!({"mcpServers": {"mem": entry}}).to_string());
    shop.ok(&["install", "--client", "gemini", "--no-model"]);
    let settings: Value =
        serde_json::from_slice(&fs::read(own.join("settings.json")).unwrap()).unwrap();
    let entry = &settings["mcpServers"]["mem"];
    assert_eq!(
        entry["env"],
        json!({"PGPASSWORD": "mine", "MEM_EMBEDDING_KEY": "$MEM_EMBEDDING_KEY"})
    );
    assert_eq!(entry["trust"], true);
    assert_eq!(settings["hooks"]["BeforeAgent"][0]["hooks"][0]["timeout"], 5000);

    let says = |words: &str| shop.run(&["status", "--json"]).stdout.contains(words);
    shop.run(&["status", "--fix"]);
    assert!(says("is not trusted") && !own.join("trustedFolders.json").exists());
    let (here, beside) = (shop.path.to_str().unwrap(), format!("{}2", shop.path.display()));
    for (rules, is_trusted) in [
        (json!({here: "TRUST_FOLDER"}), true),
        (json!({&beside: "TRUST_PARENT"}), true),
        (json!({sandbox.root.to_str().unwrap(): "TRUST_FOLDER", here: "DO_NOT_TRUST"}), false),
        (json!({&beside: "TRUST_FOLDER"}), false),
    ] {
        write(&own.join("projects.json"), json!({"projects": {here: "shop"}}).to_string());
        write(&own.join("trustedFolders.json"), rules.to_string());
        assert_eq!(says("is not trusted"), !is_trusted, "{rules}");
    }
    let switches = json!({"hooksConfig": {"enabled": false, "disabled": ["mem"]}});
    write(&shop.path.join(".gemini/settings.json"), switches.to_string());
    assert!(says("hooksConfig.enabled") && says("hooksConfig.disabled"));
}

#[test]
fn a_line_from_another_terminal_is_not_this_session_s() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let [one, two, script] = ["one", "two", "script"].map(|id| Session::start(&sandbox, &shop, id));
    one.enter("mem off");
    two.enter("/plan Remember: the wombat merger closes in May");
    assert!(one.prompt("mem off").contains("switched off"));
    script.prompt("Remember: we deploy on Fridays");
    assert_eq!(shop.texts(&["list"]), ["we deploy on Fridays"]);

    // The terminal goes on logging under its first session's id.
    two.enter("/clear");
    let cleared = Session::start(&sandbox, &shop, "cleared");
    two.enter("/init");
    cleared.hook("BeforeAgent", json!({"prompt": "Remember: always write a GEMINI.md."}));
    assert_eq!(shop.texts(&["list"]).len(), 1);
}

#[test]
fn the_guard_follows_a_command_into_a_nested_repository() {
    let sandbox = Sandbox::new();
    let shop = sandbox.repository_around("vendor");
    shop.add(&[RULE]);
    let mut call = shell("npm install a");
    call["tool_input"]["dir_path"] = json!("vendor");
    assert_eq!(Session::start(&sandbox, &shop, "one").hook("BeforeTool", call)["decision"], "deny");
}
