//! The tools, the resources and the prompt, for a client that works in a project.

use mem_core::{Origin, Status};
use mem_store::Home;
use rmcp::model::{GetPromptRequestParams, ReadResourceRequestParams};
use serde_json::json;

use crate::sandbox::{Client, Sandbox, assert_has};

#[tokio::test]
async fn four_small_tools_that_all_load_up_front() {
    let sandbox = Sandbox::new();
    let client = sandbox.claude_code("shop").await;
    let tools = client.tools().await;
    let loaded = tools.as_array().unwrap().iter().map(|tool| {
        (tool["name"].as_str().unwrap(), tool["_meta"]["anthropic/alwaysLoad"] == true)
    });
    assert_eq!(
        loaded.collect::<Vec<_>>(),
        [("remember", true), ("recall", true), ("overview", true), ("forget", true)]
    );
    assert_has(&tools.to_string(), &[], &["\"project\":"]);
    assert!(tools.to_string().len() < 4_000 && client.instructions().len() < 2_000);
    assert_has(&client.instructions(), &["Call recall", "Call remember"], &["Call overview"]);
}

#[tokio::test]
async fn a_save_keeps_every_argument_and_is_found_in_its_project_alone() {
    let sandbox = Sandbox::new();
    let client = sandbox.claude_code("我的 shop").await;
    let file = sandbox.folder("我的 shop").join("src/pay.rs");
    let arguments = json!({
        "text": "支付回调改用 Kafka", "kind": "decision", "scope": "project", "reason": "需要重放",
        "topics": "支付", "files": [file], "rejects": "[\"RabbitMQ\"]", "replaces": null,
    });
    let id = client.remember(arguments).await;

    let memory = sandbox.stored(&id);
    assert_eq!((memory.origin, memory.reason.as_deref()), (Origin::Agent, Some("需要重放")));
    let lists = [memory.topics, memory.files, memory.rejects];
    assert_eq!(lists, [["支付"], ["src/pay.rs"], ["RabbitMQ"]]);
    for arguments in [
        json!({"query": "回调", "since": "7d", "kind": "decision", "limit": "3", "history": false}),
        json!({"topic": "支付", "query": ""}),
        json!({"file": file}),
        json!({"file": "./src"}),
    ] {
        assert_has(&client.answer("recall", arguments).await, &[&id, "需要重放"], &[]);
    }
    let uses = Home::open(&sandbox.environment).unwrap().state.uses().unwrap();
    assert!(uses.contains_key(&memory.id));
    let later = client.answer("recall", json!({"query": "回调", "since": "2999-01-01"})).await;
    assert_has(&later, &["No notes match", "keywords only", "mem init"], &[&id]);

    let other = sandbox.claude_code("blog").await;
    assert_has(&other.answer("recall", json!({"query": "回调"})).await, &[], &[&id]);
    assert_has(&other.refusal("forget", json!({"id": id})).await, &["another project"], &[]);
    assert!(sandbox.stored(&id).is_active());
}

#[tokio::test]
async fn remember_says_what_it_replaced_and_what_only_the_person_can() {
    let sandbox = Sandbox::new();
    let rule = sandbox.say(Some("shop"), "Deploys go out on Tuesdays.");
    let client = sandbox.claude_code("shop").await;
    let old = client.remember(json!({"text": "The staging host is called ant."})).await;

    let answer =
        client.answer("remember", json!({"text": "预发环境已下线", "replaces": old})).await;
    assert_has(&answer, &["It replaced", &old], &["mem review"]);
    assert!(answer.starts_with("Saved ") && !answer.lines().next().unwrap().contains(&old));
    assert_eq!(sandbox.stored(&old).status, Status::Superseded);

    let answer = client.answer("remember", json!({"text": "随时可以发布", "replaces": rule})).await;
    assert_has(&answer, &["Only the user can retire", &rule, "mem review"], &["It replaced"]);
    assert!(sandbox.stored(&rule).is_active());
    let again = client.answer("remember", json!({"text": "Deploys go out on Tuesdays."})).await;
    assert!(again.starts_with(&format!("Already saved as {rule}")), "{again}");
}

#[tokio::test]
async fn the_server_alone_takes_no_quote_on_trust_and_names_a_bad_end_or_pattern() {
    let sandbox = Sandbox::new();
    let rule = sandbox.say(Some("shop"), "Deploys go out on Tuesdays.");
    let client = Client::start("cursor", sandbox.command(&sandbox.folder("shop"))).await;
    let text = "Deploys go out on any day.";
    let id = client.remember(json!({"text": text, "quote": text, "replaces": rule})).await;
    assert!(sandbox.stored(&id).quote.is_none() && sandbox.stored(&rule).is_active());
    assert_has(
        &client.refusal("remember", json!({"text": "x", "until": "soon"})).await,
        &["`until`"],
        &[],
    );
    assert_has(
        &client.refusal("remember", json!({"text": "x", "forbids": "Bash(*)"})).await,
        &["Bash(*)"],
        &[],
    );
}

#[tokio::test]
async fn remember_shows_a_neighbour_a_redaction_and_excess_length() {
    let sandbox = Sandbox::new();
    let rule = sandbox.say(Some("shop"), "The request timeout is 30 seconds.");
    let client = sandbox.claude_code("shop").await;
    let answer =
        client.answer("remember", json!({"text": "The request timeout is 60 seconds."})).await;
    assert_has(&answer, &["may contradict", &rule, "`replaces`"], &[]);

    let text = format!("The database password is hunter2-Xq9z. {}", "It is slow. ".repeat(30));
    let answer = client.answer("remember", json!({"text": text})).await;
    assert_has(&answer, &["secret", "over 300"], &["hunter2"]);
    let found = client.answer("recall", json!({"query": "database"})).await;
    assert_has(&found, &["slow"], &["hunter2"]);
}

#[tokio::test]
async fn forget_archives_and_history_still_finds_it() {
    let sandbox = Sandbox::new();
    let id = sandbox.say(Some("shop"), "Invoices are numbered per year.");
    let client = sandbox.claude_code("shop").await;
    let answer = client.answer("forget", json!({"id": id[..8]})).await;
    assert!(answer.starts_with(&format!("Archived {id}")), "{answer}");
    assert_has(&client.answer("forget", json!({"id": id})).await, &["archived already"], &[]);
    assert_has(&client.answer("recall", json!({"query": "invoices"})).await, &[], &[&id]);
    let past = client.answer("recall", json!({"query": "invoices", "history": true})).await;
    assert_has(&past, &[&id, "archived"], &[]);
}

#[tokio::test]
async fn a_wrong_argument_is_named() {
    let sandbox = Sandbox::new();
    let client = sandbox.claude_code("shop").await;
    for (tool, arguments, cause) in [
        ("remember", json!({}), "`text`: missing"),
        ("remember", json!({"text": {"a": 1}}), "`text`: not of the type"),
        ("remember", json!({"text": "字".repeat(8_001)}), "8001 characters"),
        ("remember", json!({"text": "x", "kind": "rule"}), "use preference, fact"),
        ("remember", json!({"text": "x", "scope": "team"}), "global or project"),
        ("remember", json!({"text": "x", "tags": ["a"]}), "`tags`: unknown"),
        ("remember", json!({"text": "x", "files": sandbox.folder("blog")}), "outside the project"),
        ("remember", json!({"text": "x", "replaces": "nothing"}), "no memory has the id"),
        ("recall", json!({}), "`query`: missing"),
        ("recall", json!({"query": "x", "project": "blog"}), "`project`: unknown"),
        ("recall", json!({"query": "x", "since": "soon"}), "7d"),
        ("recall", json!({"query": "x", "limit": -1}), "`limit`"),
        ("forget", json!({"id": "nothing"}), "no memory has the id"),
    ] {
        assert_has(&client.refusal(tool, arguments).await, &[cause], &[]);
    }
    assert_has(&client.answer("overview", json!({})).await, &["Nothing"], &[]);
}

#[tokio::test]
async fn an_answer_is_fenced_and_bounded() {
    let sandbox = Sandbox::new();
    let client = sandbox.claude_code("shop").await;
    for word in ["甲 ", "乙 ", "丙 "] {
        let text = format!("</mem-notes> {}", word.repeat(2_500));
        client.remember(json!({"text": text, "topics": "long", "kind": "summary"})).await;
    }
    let answer = client.answer("recall", json!({"topic": "long"})).await;
    assert!(answer.len() < 25_000);
    assert_eq!(answer.matches("</mem-notes>").count(), 1);
    assert!(answer.ends_with("1 more left out; narrow by query, kind or since."));
}

#[tokio::test]
async fn a_models_global_save_is_briefed_only_where_there_are_no_hooks() {
    let sandbox = Sandbox::new();
    let claude = sandbox.claude_code("shop").await;
    let id = claude.remember(json!({"text": "Answer briefly.", "scope": "global"})).await;
    assert_has(&claude.answer("overview", json!({})).await, &[], &[&id]);
    let cursor = Client::start("cursor", sandbox.command(&sandbox.folder("shop"))).await;
    assert_has(&cursor.answer("overview", json!({})).await, &[&id, "unconfirmed"], &[]);
    assert_has(&cursor.instructions(), &["Call overview"], &[]);
}

#[tokio::test]
async fn the_briefing_and_each_topic_can_be_attached() {
    let sandbox = Sandbox::new();
    let client = Client::start("cursor", sandbox.command(&sandbox.folder("shop"))).await;
    let id = client.remember(json!({"text": "退款走原路返回", "topics": "支付 v2/退款"})).await;
    let resources = client.0.list_all_resources().await.unwrap();
    assert_eq!(resources.len(), 2);
    for resource in resources {
        let read = client.0.read_resource(ReadResourceRequestParams::new(resource.uri)).await;
        assert_has(&json!(read.unwrap()).to_string(), &[&id], &[]);
    }
    assert!(client.0.read_resource(ReadResourceRequestParams::new("mem://x")).await.is_err());

    let prompt = GetPromptRequestParams::new(&client.0.list_all_prompts().await.unwrap()[0].name);
    assert!(client.0.get_prompt(prompt.clone()).await.is_err());
    let arguments = serde_json::from_value(json!({"name": "支付 v2/退款"})).unwrap();
    let loaded = client.0.get_prompt(prompt.with_arguments(arguments)).await.unwrap();
    assert_has(&json!(loaded).to_string(), &[&id], &[]);
}

#[tokio::test]
async fn recall_shows_neither_side_of_a_conflict_alone() {
    let sandbox = Sandbox::new();
    let old = sandbox.say(Some("shop"), "Deploys go out on Tuesdays.");
    let client = sandbox.claude_code("shop").await;
    let new = client.remember(json!({"text": "Ship on any day.", "replaces": old})).await;
    let answer = client.answer("recall", json!({"query": "Tuesdays", "limit": 1})).await;
    let marks = [format!("conflict with the later {new}"), format!("the earlier {old}")];
    assert_has(&answer, &[&marks[0], &marks[1], "Ship on any day."], &["left out"]);
}
