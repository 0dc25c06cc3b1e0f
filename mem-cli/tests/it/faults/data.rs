//! What is kept, who can read it, and what is gone when the person erases it.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use serde_json::json;

use super::client::events;
use super::files::{assert_sound, walk};
use super::shell::after;
use crate::learning::settle;
use crate::learning::transcript::Transcript;
use crate::sandbox::{Sandbox, run, write};
use crate::tool_call::tool_call;

#[test]
fn erased_text_is_in_no_file_and_nothing_brings_it_back() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    // With the server running, no other process is the last to close the database and empty its log.
    let mut server = shop.command(&["mcp"]);
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let call = tool_call("overview", json!({}));
    server.stdin.as_mut().unwrap().write_all(call.as_bytes()).unwrap();
    BufReader::new(server.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();

    shop.session("a", "Remember: we decided to host billing at Quetzalcorp");
    settle(&sandbox);
    let id = shop.json(&["list", "--kind", "decision"])[0]["id"].as_str().unwrap().to_owned();
    assert!(shop.texts(&["list", "--kind", "summary"])[0].contains("Quetzalcorp"));
    let export = shop.ok(&["export"]);
    shop.ok(&["edit", &id, "--text", "账单托管在羽蛇公司", "--topic", "Zanzibar"]);
    shop.hooks("b", "账单托管在哪里", "ls");
    settle(&sandbox);
    let words = ["Quetzalcorp", "quetzalcorp", "羽蛇", "Zanzibar", "zanzibar"];
    let held = || Vec::from_iter(words.into_iter().filter(|word| sandbox.holds(word)));
    assert!(held().len() >= 3);

    shop.ok(&["delete", &id]);
    assert_eq!(held(), [""; 0]);
    assert!(shop.fails(&["delete", &id]).contains("no memory has the id"));

    std::fs::remove_file(sandbox.data("state.db")).unwrap();
    shop.ok(&["scan"]);
    assert_eq!(run(shop.command(&["import", "--mine", "-"]), export.as_bytes()).code, Some(0));
    assert_eq!(held(), [""; 0]);
    drop(server.stdin.take());
    server.wait().unwrap();
    assert_sound(&sandbox);
}

#[test]
fn a_secret_in_any_field_or_failure_is_in_no_file() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let secret = |number: u8| format!("password=Hq7-x{number}-zz9");
    let text = |number| format!("The VPN needs {} <private>Hq7 aside</private>", secret(number));
    let lists = |number| json!([secret(number)]);
    shop.tool(
        "remember",
        json!({ "text": text(1), "reason": text(2), "topics": lists(3), "files": lists(4), "rejects": lists(5) }),
    );
    let line = json!({
        "text": format!("Backups need {}", secret(6)), "reason": text(7), "topics": lists(8),
        "author": secret(9), "branch": secret(10), "project": secret(11),
    });
    assert_eq!(run(shop.command(&["import", "-"]), line.to_string().as_bytes()).code, Some(0));
    write(&shop.path.join("README.md"), format!("A shop for tea growers, with {}", secret(12)));
    shop.sh("git init -q; git remote add origin https://dev:Hq7-x13-zz9@example.com/shop.git");
    shop.session("s", &format!("Remember: the printer needs {}", secret(14)));
    shop.tool("recall", json!({ "query": secret(15) }));
    settle(&sandbox);
    assert!(
        ["The VPN", "Backups need", "tea growers", "printer"].iter().all(|it| sandbox.holds(it))
    );

    // The parser's complaint quotes the value, and goes to the log.
    sandbox.configure(&format!("[recall]\ntop_k = '{}'", secret(16)));
    shop.briefing("t");
    sandbox.configure("");
    assert!(sandbox.holds("SessionStart error") && !sandbox.holds("Hq7"));
}

#[test]
fn every_file_of_the_home_is_its_owners_alone_under_any_umask() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    write(&sandbox.home.join(".claude/settings.json"), "{\"model\": \"opus\"}");
    let open = |args: &[&str], input: &str| {
        let output = run(after("umask 0", &shop.command(args)), input.as_bytes());
        assert_eq!(output.code, Some(0), "{output:?}");
    };
    for args in [&["install", "--no-model"][..], &["add", "Use pnpm.", "--global"], &["backup"]] {
        open(args, "");
    }
    Transcript::new(&shop, "s", 1).typed("Add gift cards").edit("gift.js");
    for (name, fields) in events("Remember: we deploy on Tuesdays", "ls") {
        open(&["hook"], &shop.event(name, "s", fields).to_string());
    }
    settle(&sandbox);
    open(&["hook"], &shop.event("UserPromptSubmit", "s", json!({})).to_string());

    let mut paths = walk(&sandbox.data(""));
    assert!(paths.len() > 10, "{paths:?}");
    paths.retain(|path| path.metadata().is_ok_and(|file| file.mode() & 0o077 != 0));
    assert!(paths.is_empty(), "{paths:?}");
}

#[test]
fn no_conversation_is_stored_and_the_log_rotates() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let mut session = Transcript::new(&shop, "s", 1);
    session.typed("Add gift cards").edit("gift.js");
    for _ in 0..20 {
        // A summary quotes how a message and a reply begin, and no more.
        let [typed, reply] =
            [("Find out why it fails. ", "Aardvark"), ("It rounds twice. ", "Basilisk")].map(
                |(opening, word)| opening.repeat(20) + &format!("See {word} too. ").repeat(500),
            );
        session.typed(&typed).reply(&reply);
        session.tool("Bash", json!({ "command": "cat Capybara" }), &"Dugong ".repeat(5_000));
    }
    for log in ["logs/mem.log", "logs/mem.log.1"] {
        write(&sandbox.data(log), "old\n".repeat(1 << 18));
    }
    shop.hooks("s", "why does Aardvark fail?", "cat Capybara");
    settle(&sandbox);

    assert!(sandbox.holds("Add gift cards"));
    for word in ["Aardvark", "Basilisk", "Capybara", "Dugong"] {
        assert!(!sandbox.holds(word), "{word}");
    }
    assert_eq!(sandbox.data("logs").read_dir().unwrap().count(), 2);
    assert!(!std::fs::read_to_string(sandbox.data("logs/mem.log")).unwrap().contains("old\n"));
}

#[test]
fn a_changed_number_or_a_negation_wins_and_the_history_says_why() {
    let sandbox = Sandbox::new();
    for (at, (old, new)) in [
        ("The request timeout is 30 seconds.", "The request timeout is 60 seconds."),
        ("接口超时时间是 30 秒", "接口超时时间是 60 秒"),
        ("Always squash commits before merging.", "Never squash commits before merging."),
        ("测试里要 mock 数据库", "测试里不要 mock 数据库"),
    ]
    .into_iter()
    .enumerate()
    {
        let folder = sandbox.project(&at.to_string());
        let id = folder.add(&[old]);
        assert_ne!(folder.add(&[new]), id);
        assert_eq!(folder.texts(&["list"]), [new]);
        let retired = folder.json(&["show", &id]);
        assert_eq!(retired["status"], "superseded");
        assert!(retired["history"][0]["why"].as_str().is_some_and(|why| !why.is_empty()));
    }
}

#[test]
fn small_talk_and_mems_own_words_add_nothing() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    shop.add(&["From now on, never mock the database in tests."]);
    let request = json!({ "prompt": "记住：以后都用 pnpm，不要用 npm" });
    let notice = shop.hook("UserPromptSubmit", "a", request)["systemMessage"].take();
    let before = shop.json(&["list", "--all"]);
    let briefing = shop.briefing("b");
    let entries = briefing.lines().filter(|line| line.starts_with("- ["));
    let entries = Vec::from_iter(entries).join("\n");
    let own = [
        briefing,
        entries,
        shop.tool("recall", json!({ "query": "pnpm" })),
        notice.as_str().unwrap().into(),
    ];
    let talk = ["hi", "thanks, that works!", "ok go on", "你好", "好的，谢谢", "哈哈，不错"];

    // In another project, nothing could be dropped as a mere repeat.
    let blog = sandbox.project("blog");
    for (at, text) in own.iter().map(String::as_str).chain(talk).enumerate() {
        let session = format!("s{at}");
        Transcript::new(&blog, &session, 1).typed(text).tool("Read", json!({}), text).reply(text);
        blog.prompt(&session, text);
    }
    assert_eq!(blog.json(&["scan"])["failures"], json!([]));
    settle(&sandbox);
    assert_eq!(shop.json(&["list", "--all", "--all-projects"]), before);
}

#[test]
fn each_save_is_shown_with_a_way_to_undo_it() {
    let sandbox = Sandbox::new();
    let shop = sandbox.project("shop");
    let asked =
        shop.hook("UserPromptSubmit", "a", json!({ "prompt": "Remember: we ship on Tuesdays" }));
    let answer = shop.tool("remember", json!({ "text": "Staging is on port 5433." }));
    let call = json!({ "tool_name": "mcp__mem__remember", "tool_response": [{ "text": answer }] });
    let by_model = shop.hook("PostToolUse", "a", call);
    Transcript::new(&shop, "a", 1).typed("From now on, never mock the database in tests");
    shop.ok(&["scan"]);
    let learned = shop.hook("SessionStart", "b", json!({}));
    settle(&sandbox);

    for (answer, origin, words) in [
        (asked, "direct", "Tuesdays"),
        (by_model, "agent", "5433"),
        (learned, "auto", "never mock"),
    ] {
        let message = answer["systemMessage"].as_str().unwrap();
        let id = message.split_once("undo: mem delete ").unwrap().1.split(')').next().unwrap();
        assert!(message.contains(words), "{message}");
        assert!(shop.ok(&["show", id]).contains(&format!("{origin}: ")), "{origin}");
        shop.ok(&["delete", id]);
    }
    assert_eq!(shop.json(&["list", "--all"]), json!([]));
}
