//! A session as Codex records it, and the events that it sends of that.

use std::io::Write;
use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::sandbox::{Folder, Sandbox, write};

pub(crate) struct Rollout<'a> {
    folder: &'a Folder<'a>,
    id: &'a str,
    home: PathBuf,
    path: PathBuf,
}

impl<'a> Rollout<'a> {
    /// The `source` is `cli`, `exec` for a script, or `review` for that subagent.
    pub(crate) fn new(
        sandbox: &Sandbox,
        folder: &'a Folder<'a>,
        id: &'a str,
        source: &str,
    ) -> Self {
        let home = sandbox.home.join(".codex");
        let path = home.join(format!("sessions/2026/03/02/rollout-2026-03-02T09-00-00-{id}.jsonl"));
        write(&path, "");
        let source = if source == "review" { json!({ "subagent": source }) } else { json!(source) };
        let header = json!({
            "id": id, "timestamp": Timestamp::now(), "cwd": folder.path, "source": source,
            "history_mode": "paginated",
        });
        let rollout = Self { folder, id, home, path };
        rollout.line("session_meta", header);
        rollout
    }

    pub(crate) fn typed(&self, text: &str) -> &Self {
        self.item(json!({"type": "UserMessage", "content": [{"type": "text", "text": text}]}))
    }

    pub(crate) fn reply(&self, text: &str) -> &Self {
        self.item(json!({"type": "AgentMessage", "content": [{"type": "Text", "text": text}]}))
    }

    pub(crate) fn ran(&self, call: &str, line: &str, failure: Option<&str>) -> &Self {
        self.item(json!({
            "type": "CommandExecution", "id": call, "command": ["bash", "-lc", line],
            "cwd": self.folder.path, "source": "unified_exec_startup",
            "status": if failure.is_some() { "failed" } else { "completed" },
            "exit_code": i32::from(failure.is_some()), "aggregated_output": failure,
        }))
    }

    /// As `codex archive` does.
    pub(crate) fn archive(self) {
        let archive = self.home.join("archived_sessions");
        std::fs::create_dir_all(&archive).unwrap();
        std::fs::rename(&self.path, archive.join(self.path.file_name().unwrap())).unwrap();
    }

    /// What the hook answers to an event with these `fields` beside the usual ones.
    pub(crate) fn hook(&self, name: &str, mut fields: Value) -> Value {
        let object = fields.as_object_mut().unwrap();
        object.entry("transcript_path").or_insert(json!(self.path));
        object.insert("model".into(), json!("gpt"));
        self.folder.hook(name, self.id, fields)
    }

    fn item(&self, item: Value) -> &Self {
        self.line("event_msg", json!({"type": "item_completed", "item": item}));
        self
    }

    fn line(&self, kind: &str, payload: Value) {
        let line = json!({"timestamp": format!("{:.3}", Timestamp::now()), "type": kind, "payload": payload});
        let mut file = std::fs::File::options().append(true).open(&self.path).unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
    }
}
