//! The guard, as Claude Code meets it.

use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, context, write};

fn call(folder: &Folder<'_>, session: &str, tool: &str, input: Value) -> Value {
    folder.hook("PreToolUse", session, json!({ "tool_name": tool, "tool_input": input }))
}

fn bash(folder: &Folder<'_>, session: &str, command: &str) -> Value {
    call(folder, session, "Bash", json!({ "command": command }))
}

fn decision(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("none")
}

#[test]
fn a_rejected_tool_is_paused_once_in_a_session_with_its_reason() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&["Use pnpm, not npm.", "--reason", "the lock file is pnpm's"]);
    assert_eq!(bash(&shop, "a", "grep npm README.md"), Value::Null);

    let paused = bash(&shop, "a", "npm install left-pad");
    let reason = paused["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    assert!(
        decision(&paused) == "deny"
            && reason.contains(&id)
            && reason.contains("the lock file is pnpm's"),
        "{paused}"
    );
    assert_eq!(bash(&shop, "a", "npm install left-pad"), Value::Null);
    shop.hook("SessionStart", "a", json!({ "source": "compact" }));
    assert_eq!(decision(&bash(&shop, "a", "npm install left-pad")), "none");
    assert_eq!(decision(&bash(&shop, "b", "npm ci")), "deny");
    assert_eq!(bash(&sandbox.project("blog"), "c", "npm ci"), Value::Null);
}

#[test]
fn only_the_identical_call_passes_after_a_pause() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Use pnpm, not npm."]);
    let calls = ["npm view left-pad", "npm install left-pad", "npm view left-pad", "npm ci"];
    assert_eq!(calls.map(|call| shop.pauses("s", call)), [true, true, false, true]);

    // What the person refused must not run when it is repeated.
    sandbox.configure("[guard]\nmode = \"ask\"\n");
    for _ in 0..2 {
        let asked = bash(&shop, "t", "npm ci");
        let reason = asked["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
        assert_eq!(decision(&asked), "ask");
        assert!(reason.starts_with("`npm ci` goes against \"Use pnpm, not npm.\"\n"), "{reason}");
        assert!(!reason.contains("mem-notes"), "{reason}");
    }
}

#[test]
fn the_mode_decides_how_firmly() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["用 uv，不要用 pip"]);
    for (mode, expected, is_told) in
        [("ask", "ask", true), ("note", "none", true), ("off", "none", false)]
    {
        sandbox.configure(&format!("[guard]\nmode = \"{mode}\"\n"));
        let answer = bash(&shop, mode, "cd api && FOO=1 sudo pip install -e .");
        assert_eq!(
            (decision(&answer), context(&answer).contains("不要用 pip")),
            (expected, is_told),
            "{mode}"
        );
    }
}

#[test]
fn edits_that_add_a_rejected_package_or_touch_a_protected_file_are_paused() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["We use date-fns instead of moment."]);
    shop.add(&["Never edit src/generated/ by hand."]);
    let (manifest, generated) =
        (shop.path.join("package.json"), shop.path.join("src/generated/api.ts"));
    let with_moment = "{\n  \"dependencies\": {\n    \"moment\": \"^2.30.0\"\n  }\n}\n";
    let rewrite = |session| {
        call(&shop, session, "Write", json!({ "file_path": manifest, "content": with_moment }))
    };

    assert_eq!(decision(&rewrite("a")), "deny");
    write(&manifest, with_moment);
    assert_eq!(decision(&rewrite("b")), "none");
    let edit = json!({ "file_path": generated, "old_string": "a", "new_string": "b" });
    assert_eq!(decision(&call(&shop, "c", "Read", json!({ "file_path": generated }))), "none");
    assert_eq!(decision(&call(&shop, "c", "Edit", edit)), "deny");
}

#[test]
fn a_file_brings_its_notes_once_in_each_context() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&[
        "支付模块的鉴权改成异步",
        "--reason",
        "同步调用会卡住回调",
        "--file",
        "src/pay/",
    ]);
    let read = |fields: Value| {
        let mut event = json!({ "tool_name": "Read", "tool_input": { "file_path": shop.path.join("src/pay/auth.py") } });
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        context(&shop.hook("PreToolUse", "s", event)).contains(&id)
    };
    assert_eq!(
        [read(json!({})), read(json!({})), read(json!({ "agent_id": "sub" }))],
        [true, false, true]
    );
    assert_eq!(shop.json(&["review"]), json!([{ "problem": "stale", "ids": [id] }]));
    write(&shop.path.join("src/pay/auth.py"), "");
    assert_eq!(shop.json(&["review"]), json!([]));
}

#[test]
fn an_imported_rule_is_only_a_note() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(
        &shop.path.join("rules.jsonl"),
        r#"{"text": "Use pnpm, not npm.", "origin": "direct", "trust": "confirmed"}"#,
    );
    shop.ok(&["import", "rules.jsonl"]);
    let answer = bash(&shop, "s", "npm install");
    assert!(decision(&answer) == "none" && context(&answer).contains("Use pnpm"), "{answer}");
}

#[test]
fn every_command_and_every_write_of_a_long_script_is_checked() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Use pnpm, not npm."]);
    shop.add(&["The seeds took a week to make.", "--forbids", "Edit(db/seeds/*.sql)"]);
    let filler = String::from_iter((0..1_500).map(|n| format!("(cd app{n} && cp a b{n})\n")));
    assert!(!shop.pauses("s", &filler));
    for command in ["(cd last && npm ci)", "rm db/seeds/users.sql"] {
        assert!(shop.pauses("s", &format!("{filler}{command}")), "{command}");
        assert!(shop.pauses("s", &format!("{command}\n{filler}echo 'open")), "{command}");
    }
}

#[test]
fn neither_a_small_budget_nor_many_rules_switch_it_off() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    sandbox.configure("[recall]\nmax_tokens = 10");
    let rule = |n| json!({ "text": format!("Rule {n} of the team."), "forbids": [format!("Bash(git task{n})")] });
    write(
        &shop.path.join("m.jsonl"),
        String::from_iter((0..100).map(|n| format!("{}\n", rule(n)))),
    );
    shop.ok(&["import", "--mine", "m.jsonl"]);
    assert!((0..100).step_by(11).all(|n| shop.pauses("s", &format!("git task{n}"))));
}

#[test]
fn powershell_is_held_to_the_same_rules() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Never edit src/generated/ by hand."]);
    shop.add(&[
        "Keep these.",
        "--forbids",
        "Bash(git push --force)",
        "--forbids",
        "Bash(rm -rf dist)",
    ]);
    for (command, expected) in [
        ("git fetch; & git.exe push `\n  -f origin main", "deny"),
        (r"'x' | Set-Content -Path .\src\generated\api.ts", "deny"),
        (r"Remove-Item .\dist -Recurse -Force", "deny"),
        (r"Get-Content src\generated\api.ts > copy.ts; Write-Host 'git push -f'", "none"),
    ] {
        let answer = call(&shop, "s", "PowerShell", json!({ "command": command }));
        assert_eq!(decision(&answer), expected, "{command}");
    }
}
