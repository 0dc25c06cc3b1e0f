//! What changes while one server runs, and what switches it off.

use serde_json::json;

use crate::sandbox::{Client, Sandbox, assert_has};

#[tokio::test]
async fn broken_settings_and_a_broken_store_are_reported_until_mended() {
    let sandbox = Sandbox::new();
    let database = sandbox.environment.home.join("memories.db");
    std::fs::write(&database, "not a database ".repeat(100)).unwrap();
    sandbox.configure("[recall]\ntop_q = 1");
    let client = Client::start("claude-ai", sandbox.command(&sandbox.folder("app"))).await;
    assert_eq!(client.0.list_all_resources().await.unwrap().len(), 1);

    assert_has(&client.refusal("overview", json!({})).await, &["line 2", "top_q"], &[]);
    sandbox.configure("");
    assert_has(&client.refusal("overview", json!({})).await, &["damaged"], &[]);
    std::fs::remove_file(database).unwrap();
    client.remember(json!({"text": "It works again."})).await;
}

#[tokio::test]
async fn off_and_ignored_neither_read_nor_save() {
    let sandbox = Sandbox::new();
    let id = sandbox.say(None, "Always answer in Chinese.");
    let mut command = sandbox.command(&sandbox.folder("shop"));
    command.env("MEM_OFF", "1");
    let off = Client::start("claude-ai", command).await;
    assert_has(&off.instructions(), &["MEM_OFF"], &[&id]);
    let ignored = sandbox.claude_code("shop").await;
    assert_has(&ignored.answer("overview", json!({})).await, &[&id], &[]);
    sandbox.configure("[capture]\nignore = ['shop']");

    for (client, cause) in [(off, "MEM_OFF"), (ignored, "capture.ignore")] {
        for (tool, arguments) in [
            ("remember", json!({"text": "x", "scope": "global"})),
            ("recall", json!({"query": "Chinese"})),
            ("overview", json!({})),
            ("forget", json!({"id": id})),
        ] {
            assert_has(&client.refusal(tool, arguments).await, &[cause], &[]);
        }
    }
    assert!(sandbox.stored(&id).is_active());
}

#[tokio::test]
async fn hand_edits_and_a_branch_switch_are_noticed() {
    let sandbox = Sandbox::new();
    let git = |arguments: &[&str]| {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.current_dir(sandbox.folder("shop")).args(arguments);
        assert!(git.status().unwrap().success());
    };
    git(&["init", "-q", "-b", "main"]);
    let mut command = sandbox.command(&sandbox.folder("elsewhere"));
    command.env("CLAUDE_PROJECT_DIR", sandbox.folder("shop/src"));
    let client = Client::start("claude-code", command).await;
    let first = client.remember(json!({"text": "Invoices are numbered per year."})).await;

    git(&["switch", "-q", "-c", "refunds"]);
    let second = client.remember(json!({"text": "退款走原路返回"})).await;
    assert_eq!([&first, &second].map(|id| sandbox.stored(id).branch.unwrap()), ["main", "refunds"]);

    let db = rusqlite::Connection::open(sandbox.environment.home.join("memories.db")).unwrap();
    db.execute("UPDATE memories SET text = 'Receipts expire.' WHERE id = ?", [&first]).unwrap();
    assert_has(&client.answer("recall", json!({"query": "receipts"})).await, &[&first], &[]);
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs the prepared model in MEM_CACHE"]
async fn a_model_that_arrives_later_is_used_and_new_settings_still_are() {
    let prepared = std::env::var_os("MEM_CACHE").expect("MEM_CACHE should hold the model");
    let sandbox = Sandbox::new();
    let client = sandbox.claude_code("shop").await;
    let id = client.remember(json!({"text": "办公室的猫怕打雷"})).await;
    let query = json!({"query": "what frightens the cat?"});
    assert_has(&client.answer("recall", query.clone()).await, &["keywords only"], &[&id]);

    let cache = &sandbox.environment.cache;
    std::fs::create_dir_all(cache.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(std::fs::canonicalize(prepared).unwrap(), cache).unwrap();
    assert_has(&client.answer("recall", query.clone()).await, &[&id], &["keywords only"]);
    sandbox.configure("[capture]\nignore = ['shop']");
    assert_has(&client.refusal("recall", query).await, &["capture.ignore"], &[]);
}
