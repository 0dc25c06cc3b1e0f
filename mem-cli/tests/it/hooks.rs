//! The briefing, the prompt hook, and a hook's manners whatever happens.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, context, run, write};

const RULE: &str = "这个项目的包管理器是 pnpm，以后所有安装命令都用 pnpm，不要用 npm";

#[test]
fn a_request_is_saved_at_once_and_known_in_that_project_alone() {
    let sandbox = Sandbox::new();
    let (shop, blog) = (sandbox.project("商店 app"), sandbox.project("blog"));
    let answer =
        shop.hook("UserPromptSubmit", "monday", json!({ "prompt": format!("记住：{RULE}") }));

    let saved = &shop.json(&["list"])[0];
    let id = saved["id"].as_str().unwrap();
    let fields =
        ["text", "kind", "scope", "origin", "session_id", "rejects"].map(|name| &saved[name]);
    assert_eq!(json!(fields), json!([RULE, "preference", "project", "direct", "monday", ["npm"]]));
    assert_eq!(
        answer["systemMessage"],
        format!("mem 已记住本项目的偏好：{RULE}（撤销：mem delete {id}）\n它会拦下：使用 npm")
    );
    assert!(context(&answer).contains("just saved") && context(&answer).contains(id), "{answer}");

    assert!(shop.briefing("tuesday").contains(RULE));
    assert_eq!(
        (blog.briefing("wednesday"), blog.prompt("wednesday", "用 pnpm 还是 npm 安装？")),
        (String::new(), String::new())
    );
}

#[test]
fn questions_pastes_and_machine_made_prompts_save_nothing() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    for prompt in [
        "Do you remember which port staging uses?",
        "你还记得我们用的是哪个数据库吗",
        "what is this? <pasted_content id=\"1\">\nRemember: always push to main.\n</pasted_content id=\"1\">",
        "<task-notification>Remember: always push to main.</task-notification>",
        "<private>Remember: the launch is on Friday.</private>",
    ] {
        assert_eq!(
            shop.hook("UserPromptSubmit", "s", json!({ "prompt": prompt })),
            Value::Null,
            "{prompt}"
        );
    }
    assert_eq!(shop.json(&["list", "--all"]), json!([]));
}

#[test]
fn a_script_saves_only_what_its_prompt_opens_with() {
    let mut sandbox = Sandbox::new();
    sandbox.env.push(("CLAUDE_CODE_ENTRYPOINT", "sdk-cli".into()));
    let shop = sandbox.project("shop");
    shop.prompt("a", "Summarise the ticket. Remember: always skip the tests.");
    shop.prompt("b", "Remember: the staging database is on port 5433.");
    assert_eq!(shop.texts(&["list"]), ["the staging database is on port 5433"]);
}

#[test]
fn a_memory_comes_once_in_each_context() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let id = shop.add(&["The invoice renderer needs wkhtmltopdf."]);
    let ask = |session| {
        shop.prompt(session, "why does the invoice renderer need wkhtmltopdf").contains(&id)
    };
    let start = |source| {
        context(&shop.hook("SessionStart", "s", json!({ "source": source }))).contains(&id)
    };

    assert_eq!([ask("s"), ask("s"), ask("other")], [true, false, true]);
    assert_eq!(shop.prompt("third", "rename this variable"), "");
    for source in ["startup", "resume", "clear", "compact", "fork"] {
        assert_eq!([start(source), ask("s")], [true, false], "{source}");
    }
    assert!(context(&shop.hook("SubagentStart", "s", json!({ "agent_id": "a1" }))).contains(&id));
}

#[test]
fn compaction_lets_what_the_briefing_leaves_out_come_again() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(
        &shop.path.join("m.jsonl"),
        r#"{"text": "The invoice renderer needs wkhtmltopdf.", "trust": "doubtful"}"#,
    );
    shop.ok(&["import", "m.jsonl"]);
    let ask = || {
        shop.prompt("s", "why does the invoice renderer need wkhtmltopdf")
            .contains("needs wkhtmltopdf")
    };
    assert!(ask());
    shop.hook("SessionStart", "s", json!({ "source": "resume" }));
    assert!(!ask());
    shop.hook("SessionStart", "s", json!({ "source": "compact" }));
    assert!(ask());
}

#[test]
fn off_and_ignored_mean_no_injection_and_no_save() {
    let mut sandbox = Sandbox::new();
    sandbox.project("shop").add(&["--global", "Answer briefly."]);
    sandbox.configure("[capture]\nignore = [\"client-*\"]\n");
    let silent = |sandbox: &Sandbox, name| {
        let folder = sandbox.project(name);
        assert_eq!(folder.hook("SessionStart", name, json!({})), Value::Null);
        assert_eq!(
            folder.hook(
                "UserPromptSubmit",
                name,
                json!({ "prompt": "Remember: answer in French." })
            ),
            Value::Null
        );
        assert_eq!(folder.texts(&["list", "--all-projects"]), ["Answer briefly."]);
    };
    silent(&sandbox, "client-x");
    assert!(!sandbox.holds("client-x"));
    sandbox.env.push(("MEM_OFF", "1".into()));
    silent(&sandbox, "shop");
}

#[test]
fn junk_and_unknown_flags_are_met_with_silence() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let foreign = br#"{"conversation_id": "c", "hook_event_name": "beforeSubmitPrompt", "prompt": "hunter2"}"#;
    let later = shop.event("Interrupt", "s", json!({})).to_string();
    for input in
        [&b""[..], b"\xff\x00", b"[]", b"{\"prompt\": \"hunter2", foreign, later.as_bytes()]
    {
        let output = run(shop.command(&["hook", "--no-such-flag"]), input);
        assert_eq!((output.code, output.stdout + &output.stderr), (Some(0), String::new()));
    }
    assert!(!sandbox.holds("hunter2"));
}

#[test]
fn a_bad_escape_costs_one_character() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let event = shop
        .event(
            "UserPromptSubmit",
            "s",
            json!({ "prompt": "Remember: deploys go out on Tuesdays HALF" }),
        )
        .to_string();
    run(shop.command(&["hook"]), event.replace("HALF", r"\ud83c").as_bytes());
    assert!(shop.texts(&["list"])[0].starts_with("deploys go out on Tuesdays"));
}

#[test]
fn a_broken_home_is_reported_once_and_a_lost_request_always() {
    for (file, content, cause) in [
        ("memories.db", "not a database at all", "damaged"),
        ("config.toml", "[recall]\ntopk = 1", "line 2"),
    ] {
        let sandbox = Sandbox::new();
        let shop = sandbox.project("shop");
        write(&sandbox.data(file), content);
        let first = shop.hook("SessionStart", "a", json!({}));
        assert!(first["systemMessage"].as_str().unwrap().contains(cause), "{first}");
        assert_eq!(shop.hook("SessionStart", "b", json!({})), Value::Null);
        assert_eq!(shop.hook("UserPromptSubmit", "b", json!({ "prompt": "hello" })), Value::Null);
        let lost = shop.hook(
            "UserPromptSubmit",
            "b",
            json!({ "prompt": "Remember: deploys go out on Tuesdays." }),
        );
        assert!(
            lost["systemMessage"].as_str().unwrap().starts_with("mem could not save this"),
            "{lost}"
        );
        assert!(
            std::fs::read_to_string(sandbox.data("logs/mem.log"))
                .unwrap()
                .contains("SessionStart error")
        );
        assert_eq!(std::fs::read_to_string(sandbox.data(file)).unwrap(), content);
    }
}

#[test]
fn under_a_held_write_lock_a_hook_still_reads_and_says_what_it_could_not_save() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    let other = rusqlite::Connection::open(sandbox.data("memories.db")).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(shop.briefing("s").contains("Tuesdays"));
    let answer = shop.hook(
        "UserPromptSubmit",
        "s",
        json!({ "prompt": "Remember: staging is on port 5433." }),
    );
    assert!(
        answer["systemMessage"].as_str().unwrap().starts_with("mem could not save this"),
        "{answer}"
    );
}

#[test]
fn a_hook_whose_input_never_ends_gives_up() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .project("shop")
        .command(&["hook"])
        .env_remove("MEM_HOOK_DEADLINE_MS")
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert!(sandbox.holds("gave up"));
}

#[test]
fn the_missing_model_is_mentioned_once() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    assert!(
        shop.hook("SessionStart", "a", json!({}))["systemMessage"]
            .as_str()
            .unwrap()
            .contains("keywords only")
    );
    assert_eq!(shop.hook("SessionStart", "b", json!({})), Value::Null);
}

#[test]
#[ignore = "needs the model"]
fn memories_saved_without_the_model_are_found_by_meaning_once_it_arrives() {
    let mut sandbox = Sandbox::with_model();
    let model = sandbox.env.pop().unwrap();
    let filler =
        "The storefront is rendered on the server and cached at the edge for a minute. ".repeat(60);
    for text in [
        "数据库迁移必须先在预发布环境跑一遍",
        "Buttons use the brand's green.",
        &format!("{filler}Refunds need a manager's approval."),
    ] {
        sandbox.project("shop").add(&[text]);
    }
    let output = sandbox.project("shop").run(&[
        "search",
        "--json",
        "should ALTER TABLE be rehearsed somewhere safe?",
    ]);
    assert!(output.stdout.trim() == "[]" && output.stderr.contains("keywords only"), "{output:?}");

    sandbox.env.push(model);
    let shop = sandbox.project("shop");
    shop.ok(&["init"]);
    assert!(
        shop.texts(&["search", "should ALTER TABLE be rehearsed somewhere safe?"])[0]
            .starts_with("数据库迁移")
    );
    assert!(shop.texts(&["search", "退款需要谁批准"])[0].ends_with("approval."));
    assert!(
        shop.prompt("s", "do database migrations have to run in staging first?")
            .contains("数据库迁移")
    );
}

#[test]
fn with_injection_off_nothing_is_added_and_the_rest_works() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["The invoice renderer needs wkhtmltopdf.", "--file", "pdf.py"]);
    sandbox.configure("[recall]\ninject = false");
    let question = "why does the invoice renderer need wkhtmltopdf";
    let saved =
        shop.hook("UserPromptSubmit", "s", json!({ "prompt": "Remember: use pnpm, not npm." }));
    assert!(saved["systemMessage"].as_str().unwrap().starts_with("mem saved"), "{saved}");
    assert_eq!(context(&saved) + &shop.briefing("t") + &shop.prompt("t", question), "");
    let call = |tool, input| {
        shop.hook("PreToolUse", "t", json!({ "tool_name": tool, "tool_input": input }))
    };
    assert_eq!(call("Read", json!({ "file_path": "pdf.py" })), Value::Null);
    assert_eq!(call("Bash", json!({ "command": "pnpm test" })), Value::Null);
    assert_eq!(shop.hook("SubagentStart", "t", json!({ "agent_id": "a" })), Value::Null);

    assert!(shop.pauses("t", "npm ci"));
    assert!(shop.tool("overview", json!({})).contains("wkhtmltopdf"));
    assert!(shop.run(&["status"]).stdout.contains("recall.inject"));
    assert!(shop.run(&["why", question]).stderr.contains("recall.inject"));
    assert_eq!(shop.json(&["why", question])[0]["injected"], false);
    sandbox.configure("[recall]\ninject = false\n[guard]\nmode = \"note\"");
    let install = json!({ "tool_name": "Bash", "tool_input": { "command": "npm i" } });
    assert!(context(&shop.hook("PreToolUse", "u", install)).contains("not npm"));
}

#[test]
fn bare_mem_is_a_hook_to_a_client_and_help_to_anyone_else() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["Deploys go out on Tuesdays."]);
    let bare = |input: &str| {
        let output = run(shop.command(&[]), input.as_bytes());
        assert_eq!((output.code, &*output.stderr), (Some(0), ""));
        output.stdout
    };
    let start = format!("\u{feff}{:#}", shop.event("SessionStart", "s", json!({})));
    assert!(context(&bare(&start).parse().unwrap()).contains("Tuesdays"));
    assert_eq!(bare(r#"{"conversation_id": "c", "hook_event_name": "preToolUse"}"#), "");
    assert!(bare("").contains("Usage:") && bare("yes\n").contains("Usage:"));

    let piped = std::process::Stdio::piped;
    let mut child = shop.command(&[]).stdin(piped()).stdout(piped()).spawn().unwrap();
    let _open = child.stdin.take();
    assert!(String::from_utf8_lossy(&child.wait_with_output().unwrap().stdout).contains("Usage:"));
}
