//! Gemini CLI, and the API that it speaks.

mod payloads;
mod stories;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::Driver;
use super::api::{Api, Reply, Response, Script};
use crate::sandbox::write;

pub(crate) const GEMINI: Driver = Driver {
    name: "gemini",
    variable: "MEM_TEST_GEMINI",
    serve,
    prepare,
    shell: |command| Reply::tool("run_shell_command", json!({ "command": command })),
    unattended: &["--yolo"],
};

/// It trusts every folder. Its settings go in the project, so that the person's stay as mem left them.
fn prepare(command: &mut Command, _: &Path, api: &Api) {
    let settings = json!({
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        "privacy": {"usageStatisticsEnabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    });
    write(&command.get_current_dir().unwrap().join(".gemini/settings.json"), settings.to_string());
    // A fixed model keeps the routing between models out of the script.
    command.args(["--model", "gemini-2.5-pro"]);
    command.env("GOOGLE_GEMINI_BASE_URL", api.url()).envs([
        ("GEMINI_API_KEY", "dummy-key"),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ("GEMINI_CLI_NO_RELAUNCH", "true"),
    ]);
}

fn serve(path: &str, request: Value, script: &mut Script) -> Option<Response> {
    match path.rsplit_once(':')?.1 {
        "streamGenerateContent" => Some(Response::events([render(script.answer(&request))])),
        "generateContent" => Some(Response::json(&render(Reply::text("ok")))),
        "countTokens" => {
            Some(Response::json(&json!({"totalTokens": request.to_string().len() / 4})))
        }
        _ => None,
    }
}

fn render(reply: Reply) -> Value {
    let part = match reply {
        Reply::Text(text) => json!({"text": text}),
        Reply::Tool(name, args) => json!({"functionCall": {"name": name, "args": args}}),
    };
    json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    })
}
