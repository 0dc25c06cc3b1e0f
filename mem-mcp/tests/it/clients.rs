//! What differs between the clients that may have mem's hooks.

use mem_core::Timestamp;
use mem_store::Home;
use serde_json::json;

use crate::sandbox::{Client, Sandbox, assert_has};

#[tokio::test]
async fn hooks_count_only_once_they_have_run_beside_this_server() {
    for (handshake, name) in [
        ("codex-mcp-client", "codex"),
        ("gemini-cli-mcp-client", "gemini"),
        ("opencode", "opencode"),
    ] {
        let sandbox = Sandbox::new();
        let shop = sandbox.folder("shop");
        let client = Client::start(handshake, sandbox.command(&shop)).await;
        let first_line = client.instructions().lines().next().unwrap().to_owned();
        assert_has(&first_line, &["memory", "recall", "remember", "Call overview"], &[]);

        let mut home = Home::open(&sandbox.environment).unwrap();
        let project = home.locate(&shop).unwrap().project.id;
        let hook_ran = |at| home.state.mark_heard(name, &project, "s", at).unwrap();
        hook_ran(Timestamp::UNIX_EPOCH);
        client.remember(json!({ "text": "Deploys go out on Tuesdays." })).await;
        assert_has(&client.answer("overview", json!({})).await, &["Tuesdays"], &[]);
        hook_ran(Timestamp::now());
        assert_has(&client.answer("overview", json!({})).await, &[], &["Tuesdays"]);
    }
}

#[tokio::test]
async fn under_cursor_the_home_folder_is_no_project() {
    let sandbox = Sandbox::new();
    for (client, folder, scope) in [
        ("cursor-vscode", "", "(global "),
        ("Cursor", "shop", "(project "),
        ("opencode", "", "(project "),
    ] {
        let server = Client::start(client, sandbox.command(&sandbox.folder(folder))).await;
        let saved =
            server.answer("remember", json!({ "text": format!("{client} is in use.") })).await;
        assert_has(&saved, &[scope], &[]);
    }
}

#[tokio::test]
async fn a_client_takes_its_folder_from_no_other_clients_variable() {
    let sandbox = Sandbox::new();
    let texts =
        ["Deploys go out on Tuesdays.", "金额一律用整数。", "Posts are written in Markdown."];
    for (project, text) in ["outer", "workspace", "here"].into_iter().zip(texts) {
        sandbox.say(Some(project), text);
    }
    for (client, text) in ["claude-code", "cursor-vscode", "opencode"].into_iter().zip(texts) {
        let mut command = sandbox.command(&sandbox.folder("here"));
        command.env("CLAUDE_PROJECT_DIR", sandbox.folder("outer"));
        command.env("CURSOR_PROJECT_DIR", sandbox.folder("workspace"));
        let server = Client::start(client, command).await;
        assert_has(&server.answer("recall", json!({ "query": text })).await, &[text], &[]);
    }
}
