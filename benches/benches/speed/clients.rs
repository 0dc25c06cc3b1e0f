//! The same hooks, as each client sends them.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::corpus;
use crate::fixture::Fixture;
use crate::processes::{await_worker, run};
use crate::report::{Report, elapsed};

pub(crate) const FLAG: &str = "--clients";

const CLIENTS: [&str; 5] = ["Claude Code", "Codex", "Gemini CLI", "OpenCode", "Cursor"];

#[derive(Clone, Copy)]
enum Event<'a> {
    Start,
    Prompt(&'a str),
    Command(&'a str),
}

pub(crate) fn measure(fixture: &Fixture, report: &mut Report) -> Result<()> {
    let send = |client: usize, session: &str, event: Event, must_speak: bool| {
        let input =
            payload(fixture, CLIENTS[client], &format!("{client}-{session}"), event).to_string();
        await_worker(fixture)?;
        elapsed(|| {
            let output = run(fixture.mem(&["hook"]), &input)?;
            // A hook that does nothing must not pass for a fast one.
            ensure!(!must_speak || output.contains("mem-notes"), "{input} was answered {output:?}");
            Ok(())
        })
    };
    let names = |name: &str| CLIENTS.map(|client| format!("{name}, {client}"));
    // Together, as Gemini CLI is briefed with its first prompt.
    report.time_in_turn(&names("A start and its first prompt"), |client, number| {
        let (session, is_late) = (number.to_string(), CLIENTS[client] == "Gemini CLI");
        let start = send(client, &session, Event::Start, !is_late)?;
        Ok(start + send(client, &session, Event::Prompt(&corpus::prompt(number)), is_late)?)
    })?;
    report.time_in_turn(&names("A later prompt"), |client, number| {
        send(client, &number.to_string(), Event::Prompt(&corpus::prompt(number + 100)), false)
    })?;
    for (name, command, is_paused) in
        [("A command", "ls -la | wc -l", false), ("A pause", "pnpm add axios", true)]
    {
        report.time_in_turn(&names(name), |client, number| {
            send(client, &number.to_string(), Event::Command(command), is_paused)
        })?;
    }
    Ok(())
}

fn payload(fixture: &Fixture, client: &str, session: &str, event: Event) -> Value {
    let (folder, home) = (&fixture.project, &fixture.environment.user_home);
    let (mut payload, names, shell) = match client {
        "Codex" => (
            json!({"turn_id": "1", "model": "any", "transcript_path": home.join(".codex/sessions/rollout-1.jsonl")}),
            ["SessionStart", "UserPromptSubmit", "PreToolUse"],
            "Bash",
        ),
        "Gemini CLI" => (
            json!({"timestamp": "2026-03-02T09:00:00Z", "transcript_path": home.join(".gemini/tmp/a/chats/session-1.jsonl")}),
            ["SessionStart", "BeforeAgent", "BeforeTool"],
            "run_shell_command",
        ),
        "OpenCode" => return opencode(fixture, session, event),
        "Cursor" => (
            json!({"cursor_version": "3", "conversation_id": session, "workspace_roots": [folder]}),
            ["sessionStart", "beforeSubmitPrompt", "preToolUse"],
            "Shell",
        ),
        _ => (json!({}), ["SessionStart", "UserPromptSubmit", "PreToolUse"], "Bash"),
    };
    let fields = match event {
        Event::Start => json!({"hook_event_name": names[0], "source": "startup"}),
        Event::Prompt(prompt) => json!({"hook_event_name": names[1], "prompt": prompt}),
        Event::Command(command) => {
            json!({"hook_event_name": names[2], "tool_name": shell, "tool_input": {"command": command}})
        }
    };
    (payload["session_id"], payload["cwd"]) = (json!(session), json!(folder));
    fields.as_object().into_iter().flatten().for_each(|(key, value)| payload[key] = value.clone());
    payload
}

fn opencode(fixture: &Fixture, session: &str, event: Event) -> Value {
    let mut payload = match event {
        Event::Start => json!({"opencode_hook": "start"}),
        Event::Prompt(prompt) => {
            json!({"opencode_hook": "message", "parts": [{"type": "text", "text": prompt}]})
        }
        Event::Command(command) => {
            json!({"opencode_hook": "before", "tool": "bash", "args": {"command": command}})
        }
    };
    payload["lineage"] = json!([{"id": session, "time": {"created": 1}}]);
    (payload["directory"], payload["loaded"], payload["is_run"]) =
        (json!(fixture.project), json!(0), json!(false));
    payload
}
