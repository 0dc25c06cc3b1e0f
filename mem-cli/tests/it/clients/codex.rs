//! Codex, and the Responses API that it speaks.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::api::{Api, Reply, Response, Script, next_id};
use super::{Agent, Driver, search_path};

/// It runs hooks without the person's trust, and so writes none to the home's settings.
pub(crate) const CODEX: Driver = Driver {
    prepare: |command, home, api| {
        prepare(command, home, api);
        command.arg("--dangerously-bypass-hook-trust");
    },
    ..WARY_CODEX
};

/// It runs only the hooks that were [`trust`]ed.
pub(crate) const WARY_CODEX: Driver = Driver {
    name: "codex",
    variable: "MEM_TEST_CODEX",
    serve,
    prepare,
    shell: |command| call("exec_command", json!({ "cmd": command })),
    unattended: &["--dangerously-bypass-approvals-and-sandbox"],
};

/// The default models call each tool from JavaScript.
pub(crate) fn call(tool: &str, input: Value) -> Reply {
    Reply::tool("exec", json!(format!("text(await tools.{tool}({input}));")))
}

/// The lines of TOML that make the client use `api` and no other host.
pub(crate) fn settings(api: &Api) -> Vec<String> {
    let fixed = [
        "model_provider='scripted'",
        "model_providers.scripted.name='scripted'",
        "analytics.enabled=false",
        "otel.metrics_exporter='none'",
        "features.apps=false",
        "features.remote_plugin=false",
    ];
    let url = format!("model_providers.scripted.base_url='{}/v1'", api.url());
    fixed.map(str::to_owned).into_iter().chain([url]).collect()
}

/// Does what the person does at "Hooks need review", with the keys and digests that the client gives.
pub(crate) fn trust(codex: &Agent, project: &Path) {
    let api = Api::start(&CODEX, []);
    let mut server = Command::new(&codex.program)
        .arg("app-server")
        .args(settings(&api).iter().flat_map(|setting| ["-c", setting]))
        .current_dir(project)
        .env_clear()
        .envs([("HOME", codex.home.clone().into()), ("PATH", search_path())])
        .envs(Api::PROXY)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = |method: &str, params: Value| {
        writeln!(input, "{}", json!({"id": method, "method": method, "params": params})).unwrap();
        let mut messages = lines.by_ref().map(|line| line.unwrap().parse::<Value>().unwrap());
        messages.find(|message| message["id"] == method).unwrap()["result"].take()
    };
    ask("initialize", json!({"clientInfo": {"name": "test", "version": "1"}}));
    let listed = ask("hooks/list", json!({ "cwds": [project] }));
    drop(input);
    server.wait().unwrap();

    let path = codex.home.join(".codex/config.toml");
    let mut config = std::fs::File::options().append(true).open(path).unwrap();
    for hook in listed["data"][0]["hooks"].as_array().unwrap() {
        writeln!(config, "[hooks.state.{}]\ntrusted_hash = {}", hook["key"], hook["currentHash"])
            .unwrap();
    }
}

fn prepare(command: &mut Command, _: &Path, api: &Api) {
    command.args(["exec", "--skip-git-repo-check"]);
    command.args(settings(api).iter().flat_map(|setting| ["-c", setting]));
}

fn serve(path: &str, request: Value, script: &mut Script) -> Option<Response> {
    (path == "/v1/responses").then(|| render(script.answer(&request)))
}

/// A tool's name may follow its namespace and a dot. A string is the input of a tool that takes plain text.
fn render(reply: Reply) -> Response {
    let id = next_id();
    let item = match reply {
        Reply::Text(text) => json!({
            "type": "message", "id": format!("msg_{id}"), "role": "assistant",
            "content": [{"type": "output_text", "text": text}],
        }),
        Reply::Tool(name, input) => {
            let mut item = match input {
                Value::String(text) => json!({"type": "custom_tool_call", "input": text}),
                input => json!({"type": "function_call", "arguments": input.to_string()}),
            };
            item["call_id"] = json!(format!("call_{id}"));
            item["name"] = json!(name.rsplit('.').next());
            item["namespace"] = json!(name.rsplit_once('.').map(|(namespace, _)| namespace));
            item
        }
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 10, "total_tokens": 110});
    let response = json!({"id": format!("resp_{id}"), "usage": usage});
    Response::events([
        json!({"type": "response.created", "response": response}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": response}),
    ])
}
