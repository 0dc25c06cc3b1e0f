//! mem in Codex, on its payloads and rollouts.

mod real;
pub(crate) mod rollout;

use serde_json::{Value, json};

use self::rollout::Rollout;
use crate::learning::settle;
use crate::sandbox::{Folder, Sandbox, context, write};

const HISTORY: &str = "[history]\nenabled = true\n";
const REFUSED: &str = "Error: connect ECONNREFUSED 127.0.0.1:5432";
const NO_NPM: [&str; 3] = ["We use pnpm here, not npm", "--forbids", "Bash(npm)"];
const FROZEN: [&str; 3] = ["Never edit the migrations", "--forbids", "Edit(db/**)"];
const PATCH: &str =
    "*** Begin Patch\n*** Add File: a.txt\n+a\n*** Add File: db/1.sql\n+b\n*** End Patch\n";

fn tool(name: &str, command: &str) -> Value {
    json!({"tool_name": name, "tool_input": {"command": command}})
}

fn denial(answer: &Value) -> Option<&str> {
    let output = &answer["hookSpecificOutput"];
    output["permissionDecisionReason"].as_str().filter(|_| output["permissionDecision"] == "deny")
}

fn install(folder: &Folder<'_>) -> String {
    folder.ok(&["install", "--client", "codex", "--no-model"])
}

#[test]
fn the_guard_follows_a_command_out_of_the_folder_and_into_a_patch() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&NO_NPM);
    shop.add(&FROZEN);
    let session = Rollout::new(&sandbox, &shop, "a", "cli");
    let mut elsewhere = tool("Bash", "npm ci");
    elsewhere["cwd"] = json!(sandbox.project("shop/web").path);
    for call in [elsewhere, tool("apply_patch", PATCH)] {
        assert!(denial(&session.hook("PreToolUse", call.clone())).is_some(), "{call}");
        assert_eq!(denial(&session.hook("PreToolUse", call)), None);
    }
    let odd = json!({"tool_name": "mcp__x__y", "tool_input": {"command": [1], "edits": 2}});
    assert_eq!(session.hook("PreToolUse", odd), Value::Null);

    sandbox.configure("[guard]\nmode = 'ask'");
    for _ in 0..2 {
        let answer = session.hook("PreToolUse", tool("Bash", "npm ci"));
        assert!(denial(&answer).unwrap().contains("needs the user's consent"), "{answer}");
    }
}

#[test]
fn a_briefing_fits_the_clients_bytes_and_uses_them() {
    for rule in
        ["订单模块的第N号金额字段一律以分为单位保存", "Field N of an order is always kept in cents"]
    {
        let sandbox = Sandbox::new();
        sandbox.configure("[recall]\nmax_tokens = 20000");
        let shop = sandbox.project("shop");
        let rules = (0..90).map(|n| {
            let text = rule.replace('N', &n.to_string()).repeat(4);
            format!(
                "{}\n",
                json!({"text": text, "origin": "direct", "kind": "preference", "pinned": true})
            )
        });
        write(&shop.path.join("rules.jsonl"), String::from_iter(rules));
        shop.ok(&["import", "--mine", "rules.jsonl"]);
        let start = Rollout::new(&sandbox, &shop, "a", "cli").hook("SessionStart", json!({}));
        let briefing = context(&start);
        assert!((7_000..=9_000).contains(&briefing.len()), "{}: {briefing}", briefing.len());
        settle(&sandbox);
    }
}

#[test]
fn the_rollout_says_who_wrote_a_prompt_whatever_an_outer_claude_code_left_set() {
    let mut sandbox = Sandbox::new();
    let outer = sandbox.project("outer").path;
    sandbox.env.push(("CLAUDE_PROJECT_DIR", outer.into()));
    sandbox.env.push(("CLAUDE_CODE_SESSION_ATTENDED", "0".into()));
    let shop = sandbox.project("shop");
    let ask = |id, source, rule: &str, mut fields: Value| {
        fields["prompt"] = json!(format!("Fix the cart. Remember: {rule}"));
        Rollout::new(&sandbox, &shop, id, source).hook("UserPromptSubmit", fields);
    };
    ask("a", "cli", "we deploy on Fridays", json!({}));
    ask("b", "exec", "we use tabs", json!({}));
    ask("c", "cli", "we use yarn", json!({"transcript_path": null}));
    ask("r", "review", "we use mocha", json!({}));
    ask("d", "cli", "we use jest", json!({"agent_id": "e"}));

    sandbox.env.retain(|(name, _)| !name.starts_with("CLAUDE"));
    let saved = sandbox.project("shop").texts(&["list"]);
    assert!(matches!(&saved[..], [text] if text.contains("Fridays")), "{saved:?}");
}

#[test]
fn a_models_save_is_backed_by_what_the_rollout_has_typed() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let session = Rollout::new(&sandbox, &shop, "a", "cli");
    session.typed("## My notes\n## My request for Codex:\nok, prices are kept in cents here");
    let input = json!({"text": "Prices are kept in cents.", "quote": "prices are kept in cents"});
    let response =
        json!({"content": [{"type": "text", "text": shop.tool("remember", input.clone())}]});
    let save =
        json!({"tool_name": "mcp__mem__remember", "tool_input": input, "tool_response": response});
    assert!(context(&session.hook("PostToolUse", save)).contains("in the briefing"));
    assert_eq!(shop.json(&["list"])[0]["quote"], "ok, prices are kept in cents here");
}

#[test]
fn past_sessions_are_learned_once_and_their_fix_follows_only_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.configure(HISTORY);
    let shop = sandbox.project("shop");
    let past = Rollout::new(&sandbox, &shop, "past", "cli");
    past.typed("Run the integration tests. From now on, never mock the database in tests");
    past.ran("1", "npm test", Some(REFUSED)).ran("2", "docker compose up -d db", None);
    past.ran("3", "npm test", None).reply("They pass.");
    Rollout::new(&sandbox, &shop, "script", "exec").typed("From now on, always use tabs");
    let known = || {
        shop.ok(&["scan"]);
        (shop.texts(&["list", "--all"]), shop.ok(&["history", "show", "past"]))
    };
    let (memories, shown) = known();
    assert!(memories.iter().any(|text| text.contains("never mock")), "{memories:?}");
    assert!(!memories.concat().contains("tabs") && shown.contains("codex resume past"), "{shown}");
    past.archive();
    assert_eq!(known(), (memories, shown));

    for (id, written) in [("a", Some(Some(REFUSED))), ("b", Some(None)), ("c", None)] {
        let next = Rollout::new(&sandbox, &shop, id, "cli");
        written.map(|failure| next.ran("call", "npm test", failure));
        let mut call = tool("Bash", "npm test");
        (call["tool_use_id"], call["tool_response"]) = (json!("call"), json!(REFUSED));
        let hint = context(&next.hook("PostToolUse", call));
        assert_eq!(hint.contains("docker compose up"), written != Some(None), "{id}: {hint}");
    }
}

#[test]
fn install_completes_the_released_entry_and_status_names_what_codex_skips() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let [config, hooks] =
        ["config.toml", "hooks.json"].map(|it| sandbox.home.join(".codex").join(it));
    let own = "# mine\nmodel = 'o3'\n";
    let theirs = "{\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]}\n}";
    write(&config, format!("{own}\n[mcp_servers.mem]\ncommand = '/old/mem'\nargs = ['mcp']\n"));
    write(&hooks, theirs);
    assert!(!shop.run(&["status"]).stdout.contains("no hook for"));
    install(&shop);
    let installed = std::fs::read_to_string(&config).unwrap();
    assert!(["\"MEM_OFF\"", "\"deferred\"", "\"approve\""].iter().all(|it| installed.contains(it)));
    assert!(!installed.contains("hooks"), "{installed}");

    let state = format!("[hooks.state.'{}:stop:1:0']", hooks.display());
    for (more, said) in [
        (String::new(), "not trusted"),
        (format!("{state}\ntrusted_hash = 'sha256:0'"), "not trusted: Stop"),
        (format!("{state}\nenabled = false"), "switched off: Stop"),
        ("[features]\nhooks = false".into(), "switches every hook off"),
    ] {
        write(&config, format!("{installed}{more}"));
        let status = shop.run(&["status"]).stdout;
        assert!(status.contains(said), "{said}: {status}");
    }
    write(&config, installed);
    shop.ok(&["uninstall", "--client", "codex"]);
    assert_eq!([config, hooks].map(|path| std::fs::read_to_string(path).unwrap()), [own, theirs]);
}

#[test]
fn a_command_is_answered_only_where_the_person_typed_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&NO_NPM);
    let submit = |id, source, prompt: &str| {
        Rollout::new(&sandbox, &shop, id, source)
            .hook("UserPromptSubmit", json!({"prompt": prompt}))
    };
    assert!(submit("r", "review", "mem:undo")["decision"].is_null());
    let in_editor = "# Context from my IDE setup:\n\n## My request for Codex:\nmem:search pnpm";
    assert!(submit("a", "cli", in_editor)["reason"].as_str().unwrap().contains(NO_NPM[0]));
}

#[test]
fn the_plugin_stands_aside_only_for_a_hook_that_the_client_runs() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let file = sandbox.home.join(".codex/hooks.json");
    let own = json!([{"hooks": [{"type": "command", "command": "mem hook"}]}]);
    let answers = |event: &str| {
        write(&file, json!({"hooks": {event: own}}).to_string());
        let fields = json!({"prompt": "mem:search", "transcript_path": null, "model": "m"});
        let input = shop.event("UserPromptSubmit", "a", fields).to_string();
        let hook = shop.command(&["hook", "--plugin", "codex"]);
        !crate::sandbox::run(hook, input.as_bytes()).stdout.is_empty()
    };
    assert!(answers("UserPromptSubmit"));
    let key = format!("{}:user_prompt_submit:0:0", file.display());
    write(
        &file.with_file_name("config.toml"),
        format!("[hooks.state.'{key}']\ntrusted_hash = 'x'"),
    );
    assert!(!answers("UserPromptSubmit") && answers("Stop"));
}
