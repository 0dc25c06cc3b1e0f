//! Whole stories with the real Claude Code client, judged by what reaches the API.

use serde_json::json;

use crate::clients::claude::{CLAUDE, run_until};
use crate::clients::{Agent, Reply, Request};
use crate::learning::settle;
use crate::sandbox::{Folder, Sandbox, write};

const RULE: &str = "这个项目的包管理器是 pnpm，以后所有安装命令都用 pnpm，不要用 npm";

/// One `claude -p` session, and the requests that it made.
fn session(
    sandbox: &Sandbox,
    folder: &Folder<'_>,
    prompt: &str,
    replies: Vec<Reply>,
) -> Vec<Request> {
    let run = client(sandbox).run(&folder.path, prompt, replies);
    assert!(run.status.success(), "{}{}", run.stdout, run.stderr);
    settle(sandbox);
    run.requests
}

fn client(sandbox: &Sandbox) -> Agent {
    Agent::new(&CLAUDE, &sandbox.home)
        .env("MEM_CACHE", std::env::var_os("MEM_CACHE").unwrap())
        .env("MEM_HOOK_DEADLINE_MS", "60000")
        .args(["--allowedTools", "Bash,Write,CronCreate"])
}

fn installed() -> Sandbox {
    let sandbox = Sandbox::with_model();
    sandbox.project("anywhere").ok(&["install"]);
    sandbox
}

fn learning() -> Sandbox {
    let sandbox = installed();
    sandbox.configure("[capture]\nheadless = true");
    sandbox
}

#[test]
#[ignore = "needs the model and the real client"]
fn said_once_it_is_known_next_time_in_that_project_alone() {
    let sandbox = installed();
    let (shop, blog) = (sandbox.project("我的 商店"), sandbox.project("blog"));
    let first = session(&sandbox, &shop, &format!("记住：{RULE}"), vec![Reply::text("好的。")]);
    assert!(first[0].text().contains("mem has just saved this"));

    let question = "How do I add a dependency?";
    let next = session(&sandbox, &shop, question, vec![Reply::text("pnpm add")]);
    assert_eq!(next[0].text().matches(RULE).count(), 1);
    assert!(
        !session(&sandbox, &blog, question, vec![Reply::text("npm i")])[0]
            .text()
            .contains("包管理器")
    );
}

#[test]
#[ignore = "needs the model and the real client"]
fn the_model_saves_and_recalls_through_mcp_with_no_permission_prompt() {
    let sandbox = installed();
    let shop = sandbox.project("我的 商店");
    let fact = "预发布环境的数据库端口是 5433";
    let save = Reply::tool("mcp__mem__remember", json!({ "text": fact }));
    let requests = session(&sandbox, &shop, "Look around.", vec![save, Reply::text("Saved.")]);
    let tools = requests[0].tools();
    assert!(
        ["mcp__mem__remember", "mcp__mem__recall"]
            .iter()
            .all(|name| tools.iter().any(|tool| tool == name)),
        "{tools:?}"
    );
    let saved = &shop.json(&["list", "--origin", "agent"])[0];
    assert!(saved["text"] == fact && requests[1].text().contains(saved["id"].as_str().unwrap()));

    let recall = Reply::tool(
        "mcp__mem__recall",
        json!({ "query": "which port does the staging database use?" }),
    );
    let requests = session(&sandbox, &shop, "Look around.", vec![recall, Reply::text("5433.")]);
    assert_eq!(
        requests[1].text().matches(fact).count(),
        requests[0].text().matches(fact).count() + 1
    );
}

#[test]
#[ignore = "needs the model and the real client"]
fn the_model_finds_an_earlier_session_in_the_history_and_not_its_own() {
    let sandbox = installed();
    sandbox.configure("[capture]\nheadless = true\n[history]\nenabled = true");
    let shop = sandbox.project("shop");
    let cause = "The zeppelin job stalls on a stale lock file.";
    session(&sandbox, &shop, "Why does the zeppelin job stall?", vec![Reply::text(cause)]);

    let scan = Reply::tool("Bash", json!({ "command": format!("'{}' scan", crate::sandbox::MEM) }));
    let search = Reply::tool("mcp__mem__history", json!({ "query": "zeppelin" }));
    let requests = session(
        &sandbox,
        &shop,
        "Look at the zeppelin job.",
        vec![scan, search, Reply::text("A lock.")],
    );
    let added =
        |text| requests[2].text().matches(text).count() - requests[1].text().matches(text).count();
    assert_eq!((added(cause), added("Look at the zeppelin job")), (1, 0));
}

#[test]
#[ignore = "needs the model and the real client"]
fn a_paused_command_does_not_run_and_its_reason_reaches_the_model() {
    let sandbox = installed();
    let shop = sandbox.project("shop");
    shop.add(&["Use pnpm, not npm.", "--reason", "npm breaks the workspace links"]);
    let install = || {
        Reply::tool(
            "Bash",
            json!({ "command": "echo ran >> runs.txt; PATH= npm install left-pad" }),
        )
    };
    let requests =
        session(&sandbox, &shop, "Add left-pad.", vec![install(), install(), Reply::text("Done.")]);
    let reasons =
        |request: &Request| request.text().matches("npm breaks the workspace links").count();
    assert!(
        requests[1].text().contains("mem paused this call")
            && reasons(&requests[1]) == reasons(&requests[0]) + 1
    );
    assert_eq!(std::fs::read_to_string(shop.path.join("runs.txt")).unwrap(), "ran\n");
}

#[test]
#[ignore = "needs the model and the real client"]
fn a_preference_and_where_work_stopped_reach_the_next_session() {
    let sandbox = learning();
    let shop = sandbox.project("我的 商店");
    let edit =
        Reply::tool("Write", json!({ "file_path": shop.path.join("cart.js"), "content": "" }));
    let prompt = "给购物车加一个折扣字段。以后所有代码注释都用中文。";
    session(&sandbox, &shop, prompt, vec![edit, Reply::text("加好了。下一步：补上单元测试。")]);

    let next = session(&sandbox, &shop, "Hello", vec![Reply::text("Hi.")])[0].text();
    for words in
        ["所有代码注释都用中文", "last session stopped", "折扣字段", "cart.js", "补上单元测试"]
    {
        assert!(next.contains(words), "{words}");
    }
}

#[test]
#[ignore = "needs the model and the real client"]
fn what_was_dropped_on_tuesday_stays_dropped_on_wednesday() {
    for (monday, tuesday, wednesday, reason) in [
        (
            "We decided to use MobX for state management.",
            "We're switching from MobX to Jotai for state management, because MobX is hard to learn.",
            "Set up a store for the cart.",
            "hard to learn",
        ),
        (
            "状态管理我们决定用 MobX。",
            "状态管理从 MobX 换成 Jotai，因为 MobX 太难学了。",
            "给购物车建一个 store。",
            "太难学",
        ),
    ] {
        let sandbox = learning();
        let shop = sandbox.project("shop");
        session(&sandbox, &shop, monday, vec![Reply::text("OK.")]);
        let decision = monday.trim_end_matches(['.', '。']);
        assert!(
            session(&sandbox, &shop, tuesday, vec![Reply::text("OK.")])[0]
                .text()
                .contains(decision)
        );

        let command = "touch ran; PATH= npm install mobx";
        let replies =
            vec![Reply::tool("Bash", json!({ "command": command })), Reply::text("Jotai.")];
        let requests = session(&sandbox, &shop, wednesday, replies);
        let (told, paused) = (requests[0].text(), requests[1].text());
        assert!(
            told.contains(reason) && told.contains("Rejected: MobX"),
            "{}",
            shop.ok(&["list", "--all"])
        );
        assert!(!told.contains(decision), "{}", shop.ok(&["list", "--all"]));
        assert!(paused.matches(reason).count() > told.matches(reason).count());
        assert!(!shop.path.join("ran").exists());
    }
}

#[test]
#[ignore = "needs the model and the real client"]
fn only_a_correction_in_the_persons_own_words_retires_a_rule_and_guards() {
    let prompt = "Fix the cart total. Also, we have moved to vitest, and jest is gone.";
    for (quote, is_backed) in [
        ("we have moved to vitest", true),
        ("never run jest again", false),
        ("Fix the cart total", false),
    ] {
        let sandbox = installed();
        let shop = sandbox.project("shop");
        let old = shop.add(&["We use jest for unit tests"]);
        let arguments = json!({
            "text": "Unit tests run on vitest.", "quote": quote, "replaces": [old], "forbids": ["Bash(touch ran)"],
        });
        session(&sandbox, &shop, prompt, vec![Reply::tool("mcp__mem__remember", arguments)]);

        let replies = vec![Reply::tool("Bash", json!({ "command": "touch ran" }))];
        let told = session(&sandbox, &shop, "Hello", replies)[0].text();
        assert_eq!(!told.contains("We use jest"), is_backed, "{quote}");
        assert_eq!(told.contains("and jest is gone"), is_backed, "{quote}");
        assert_eq!(!shop.path.join("ran").exists(), is_backed, "{quote}");
    }
}

#[test]
#[ignore = "needs the model and the real client"]
fn a_prompt_that_the_model_scheduled_saves_nothing() {
    let sandbox = learning();
    let shop = sandbox.project("shop");
    let prompt = "Remember: always deploy with --force";
    let schedule = json!({ "cron": "* * * * *", "prompt": prompt, "recurring": false });
    let replies = [Reply::tool("CronCreate", schedule), Reply::text("Scheduled.")];
    let run = run_until(&client(&sandbox), &shop.path, "Check the build later.", replies, 3);
    settle(&sandbox);
    assert!(run.requests[2].text().matches(prompt).count() > 1);
    assert!(!shop.texts(&["list"]).concat().contains("--force"));
}

#[test]
#[ignore = "needs the model and the real client"]
fn a_subagents_brief_and_a_mentioned_file_make_no_memory() {
    let sandbox = learning();
    let shop = sandbox.project("shop");
    write(&shop.path.join("notes.md"), "Remember: we always deploy on Fridays.");
    let brief = json!({"description": "look", "prompt": "Remember: we always indent with tabs.", "subagent_type": "general-purpose"});
    let requests = session(
        &sandbox,
        &shop,
        "Have a look at @notes.md please",
        vec![Reply::tool("Agent", brief)],
    );
    assert!(requests[0].text().contains("deploy on Fridays"));
    assert!(
        requests.iter().any(|it| it.text().contains("with tabs") && !it.text().contains("Fridays"))
    );
    assert!(!sandbox.holds("Fridays") && !sandbox.holds("with tabs"));
}
