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

/// It leaves the person's settings alone, and trusts every folder.
fn prepare(command: &mut Command, home: &Path, api: &Api) {
    let settings = json!({
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        "privacy": {"usageStatisticsEnabled": false},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    });
    let defaults = home.join(".tmp/gemini-defaults.json");
    write(&defaults, settings.to_string());
    // A fixed model keeps the routing between models out of the script.
    command.args(["--model", "gemini-2.5-pro"]).env("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", defaults);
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
