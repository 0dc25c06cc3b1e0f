//! The person's own Codex as the reviewing model, asked through `codex exec`.

use std::io;
use std::process::ExitStatus;

use mem_core::SummarizeError;
use serde_json::{Value, json};

use super::CLIENT;
use crate::chat::{Chat, ChatRequest, Completion, program};
use crate::json;
use crate::settings::{SettingsFile, Syntax};

const PROGRAM: &str = "codex";
/// `--ignore-user-config` would be shorter, but drops the provider that the person chose, and the
/// session would go to another.
const ISOLATION: [&str; 22] = [
    "features.hooks=false",
    "features.plugins=false",
    "features.apps=false",
    "features.memories=false",
    "notify=[]",
    // No setting takes every tool off the list. Those that stay cannot run, or cannot write.
    "features.code_mode_host=false",
    "features.shell_tool=false",
    "features.shell_snapshot=false",
    "features.view_image=false",
    "features.image_generation=false",
    "features.sleep_tool=false",
    "agents.enabled=false",
    "web_search='disabled'",
    "approval_policy='never'",
    // Nothing of a project that lies around the folder, and none of a coding agent's context.
    "project_root_markers=[]",
    "project_doc_max_bytes=0",
    "developer_instructions=''",
    "skills.include_instructions=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "include_collaboration_mode_instructions=false",
    "model_reasoning_effort='low'",
];

pub(super) fn complete(chat: &Chat, request: &ChatRequest) -> Result<Completion, SummarizeError> {
    let (status, output) =
        run(chat, request).map_err(|cause| program::failure(PROGRAM, chat, &cause))?;
    let events = output.split(|&byte| byte == b'\n').filter_map(|line| json::from_slice(line).ok());
    let events: Vec<Value> = events.collect();
    let reply = events.iter().rfind(|event| event["item"]["type"] == "agent_message");
    let text = reply.and_then(|event| event["item"]["text"].as_str()).filter(|_| status.success());
    let tokens = events.iter().rev().find_map(|event| {
        let count = |name| event["usage"][name].as_u64();
        count("input_tokens")?.checked_add(count("output_tokens")?)
    });
    text.map(|text| Completion { text: text.to_owned(), tokens }).ok_or_else(|| {
        SummarizeError::new(format!(
            "codex gave no answer ({status}); check summary.model, and its login and version with `codex exec --ephemeral hi`"
        ))
    })
}

fn run(chat: &Chat, request: &ChatRequest) -> io::Result<(ExitStatus, Vec<u8>)> {
    let instructions = tempfile::NamedTempFile::new_in(chat.folder)?.into_temp_path();
    std::fs::write(&instructions, request.system)?;
    let own = [
        format!("model_instructions_file={}", json!(instructions.to_string_lossy())),
        no_servers(chat)?,
    ];
    let mut command = program::command(PROGRAM, chat);
    command
        .args(["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"])
        .args(ISOLATION.into_iter().chain(own.iter().map(String::as_str)).flat_map(|it| ["-c", it]))
        .args(chat.model.into_iter().flat_map(|model| ["--model", model]))
        .arg("-");
    // A `$name` would bring that skill's file in. People's words are JSON strings, where this says the same.
    program::run(command, chat, &request.input.replace('$', r"\u0024"))
}

/// The setting that switches each of the person's MCP servers off. An empty table would change nothing.
fn no_servers(chat: &Chat) -> io::Result<String> {
    let path = &chat.client_settings;
    let config = SettingsFile::read(path.clone(), Syntax::Toml)
        .map_err(|_| io::Error::other(format!("{} is unreadable", path.display())))?;
    let servers =
        config.get(&[CLIENT.servers_key]).and_then(Value::as_object).into_iter().flatten();
    let off = Vec::from_iter(servers.map(|(name, _)| format!("{}={{enabled=false}}", json!(name))));
    Ok(format!("{}={{{}}}", CLIENT.servers_key, off.join(",")))
}
