//! Claude Code, and the Messages API that it speaks.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::api::{Api, Reply, Response, Script, next_id};
use super::{Agent, Driver, Run};

pub(crate) const CLAUDE: Driver = Driver {
    name: "claude-code",
    variable: "MEM_TEST_CLAUDE",
    serve,
    prepare,
    shell: |command| Reply::tool("Bash", json!({ "command": command })),
    unattended: &["--allowedTools", "Bash"],
};

/// The variables that make the client use `api` and no other host.
pub(crate) fn env(api: &Api) -> Vec<(&'static str, String)> {
    let own = [
        ("ANTHROPIC_API_KEY", "dummy-key".into()),
        ("ANTHROPIC_BASE_URL", api.url()),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
    ];
    Api::PROXY.into_iter().map(|(name, value)| (name, value.into())).chain(own).collect()
}

/// One session, which stays open until it has made this many `requests`.
pub(crate) fn run_until(
    claude: &Agent,
    project: &Path,
    prompt: &str,
    replies: impl IntoIterator<Item = Reply>,
    requests: usize,
) -> Run {
    let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
    let streaming =
        ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
    claude.clone().args(streaming).converse(project, &format!("{message}\n"), replies, requests)
}

fn prepare(command: &mut Command, home: &Path, api: &Api) {
    command.arg("-p").env("CLAUDE_CODE_TMPDIR", home.join(".tmp")).envs(env(api));
}

fn serve(path: &str, request: Value, script: &mut Script) -> Option<Response> {
    match path {
        "/v1/messages" => Some(render(&script.answer(&request), &request)),
        "/v1/messages/count_tokens" => {
            Some(Response::json(&json!({"input_tokens": request.to_string().len() / 4})))
        }
        _ => None,
    }
}

fn render(reply: &Reply, request: &Value) -> Response {
    let id = next_id();
    let (block, start, delta, stop_reason) = match reply {
        Reply::Text(text) => (
            json!({"type": "text", "text": text}),
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        Reply::Tool(name, input) => {
            let call = |input: &Value| json!({"type": "tool_use", "id": format!("toolu_{id}"), "name": name, "input": input});
            let delta = json!({"type": "input_json_delta", "partial_json": input.to_string()});
            (call(input), call(&json!({})), delta, "tool_use")
        }
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10});
    let message = |content: Value, stop_reason: Option<&str>| {
        json!({
            "id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": request["model"],
            "content": content, "stop_reason": stop_reason, "stop_sequence": null, "usage": usage,
        })
    };
    if request["stream"] != true {
        return Response::json(&message(json!([block]), Some(stop_reason)));
    }
    let events = [
        json!({"type": "message_start", "message": message(json!([]), None)}),
        json!({"type": "content_block_start", "index": 0, "content_block": start}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    Response::events(events)
}

#[test]
#[ignore = "needs the Claude Code client in MEM_TEST_CLAUDE"]
fn the_client_follows_the_script() {
    let home = tempfile::tempdir().unwrap();
    let project = home.path().join("我的 项目");
    std::fs::create_dir(&project).unwrap();
    let claude =
        Agent::new(&CLAUDE, home.path()).env("GREETING", "你好").args(["--allowedTools", "Bash"]);
    let replies =
        [Reply::tool("Bash", json!({"command": "printenv GREETING"})), Reply::text("完成。")];

    let run = claude.run(&project, "What is the greeting?", replies);

    assert!(run.status.success(), "{}{}", run.stdout, run.stderr);
    assert_eq!(run.stdout.trim(), "完成。");
    let [first, second] = &run.requests[..] else { panic!("{} requests", run.requests.len()) };
    assert!(first.text().contains("What is the greeting?") && !first.text().contains("你好"));
    assert!(first.tools().contains(&"Bash"));
    assert!(second.text().contains("你好"));
}
