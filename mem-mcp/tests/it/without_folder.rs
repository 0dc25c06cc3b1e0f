//! A client with no working folder, such as Claude Desktop.

use serde_json::json;

use crate::sandbox::{Client, Sandbox, assert_has};

#[tokio::test]
async fn the_scope_is_global_unless_a_project_is_named() {
    let sandbox = Sandbox::new();
    let fact = sandbox.say(Some("shop"), "Invoices are numbered per year.");
    let twin = sandbox.say(Some("a/api"), "Invoices are sent by post.");
    sandbox.say(Some("b/api"), "Invoices are sent by mail.");
    sandbox.say(Some("client-x"), "Invoices are confidential.");
    sandbox.configure("[capture]\nignore = ['client-x']");
    let folder = sandbox.folder("shop");
    let root = folder.ancestors().last().unwrap();
    let twin_project = sandbox.stored(&twin).scope.project_id().unwrap().to_string();

    for (name, folder) in [("claude-ai", &*folder), ("another", root)] {
        let client = Client::start(name, sandbox.command(folder)).await;
        let tools = client.tools().await.to_string();
        assert_eq!(tools.matches("\"project\":").count(), 4);
        assert!(tools.len() < 4_000, "{}", tools.len());
        let overview = client.answer("overview", json!({})).await;
        assert_has(&overview, &["\"shop\"", &twin_project], &[&fact, "client-x"]);

        let recall = |project| json!({"query": "invoices", "project": project});
        assert_has(&client.answer("recall", recall("")).await, &[], &[&fact]);
        assert_has(&client.answer("recall", recall("shop")).await, &[&fact], &[&twin]);
        assert_has(&client.answer("recall", recall(&twin_project)).await, &[&twin], &[]);
        assert_has(&client.refusal("recall", recall("api")).await, &["2 projects"], &[]);
        assert_has(&client.refusal("recall", recall("client-x")).await, &["0 projects"], &[]);

        let id = client.remember(json!({"text": name})).await;
        assert!(sandbox.stored(&id).scope.is_global());
        let id = client.remember(json!({"text": name, "project": "shop"})).await;
        assert_eq!(sandbox.stored(&id).scope, sandbox.stored(&fact).scope);
    }
}

#[tokio::test]
async fn standing_preferences_are_in_the_instructions_up_to_their_limit() {
    let sandbox = Sandbox::new();
    let desktop = || Client::start("claude-ai", sandbox.command(&sandbox.folder("app")));
    let rule = sandbox.say(None, "Always answer in Chinese.");
    let local = sandbox.say(Some("app"), "Always use tabs.");
    let client = desktop().await;
    assert_has(&client.instructions(), &[&rule], &[&local, "overview has more"]);

    for word in ["甲", "乙", "丙", "丁"] {
        client.remember(json!({"text": word.repeat(120), "kind": "preference"})).await;
    }
    let instructions = desktop().await.instructions();
    assert_has(&instructions, &[&rule, "unconfirmed", "overview has more"], &[]);
    assert!(instructions.len() <= 2_000);
}

#[tokio::test]
async fn with_injection_off_the_instructions_hold_no_memory() {
    let sandbox = Sandbox::new();
    sandbox.say(None, "Always answer briefly.");
    sandbox.configure("[recall]\ninject = false");
    let client = Client::start("claude-ai", sandbox.command(&sandbox.folder("app"))).await;
    assert_has(&client.instructions(), &["Call remember"], &["briefly", "without being asked"]);
    assert_has(&client.answer("overview", json!({})).await, &["briefly"], &[]);
}
