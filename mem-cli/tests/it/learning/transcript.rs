//! Writes sessions as Claude Code records them.

use std::io::Write;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::sandbox::{Folder, write};

pub(crate) struct Transcript {
    pub(crate) path: PathBuf,
    session: String,
    cwd: PathBuf,
    pub(crate) at: Timestamp,
    pub(crate) entrypoint: &'static str,
}

impl Transcript {
    /// A session in `folder` on this day of March 2026, at the path that the sandbox's events name.
    pub(crate) fn new(folder: &Folder<'_>, session: &str, day: u8) -> Self {
        let event = folder.event("Stop", session, json!({}));
        let path = PathBuf::from(event["transcript_path"].as_str().unwrap());
        write(&path, "");
        Self {
            path,
            session: session.to_owned(),
            cwd: folder.path.clone(),
            at: format!("2026-03-{day:02}T09:00:00Z").parse().unwrap(),
            entrypoint: "cli",
        }
    }

    /// A new session that starts with a copy of this one.
    pub(crate) fn fork(&self, folder: &Folder<'_>, session: &str) -> Self {
        let fork = Self { at: self.at, ..Self::new(folder, session, 1) };
        let history = std::fs::read_to_string(&self.path).unwrap();
        let field = |session: &str| format!("\"sessionId\":\"{session}\"");
        write(&fork.path, history.replace(&field(&self.session), &field(session)));
        fork
    }

    pub(crate) fn typed(&mut self, text: &str) -> &mut Self {
        self.line("user", json!(text))
    }

    pub(crate) fn reply(&mut self, text: &str) -> &mut Self {
        self.line("assistant", json!([{ "type": "text", "text": text }]))
    }

    pub(crate) fn edit(&mut self, file: &str) -> &mut Self {
        self.tool("Edit", json!({ "file_path": self.cwd.join(file) }), "ok")
    }

    pub(crate) fn ran(&mut self, command: &str) -> &mut Self {
        self.tool("Bash", json!({ "command": command }), "ok")
    }

    pub(crate) fn failed(&mut self, command: &str, output: &str) -> &mut Self {
        self.call("Bash", json!({ "command": command }), &format!("Exit code 1\n{output}"), true)
    }

    pub(crate) fn tool(&mut self, name: &str, input: Value, output: &str) -> &mut Self {
        self.call(name, input, output, false)
    }

    /// A command whose result is an error of the client's own, and not an exit status.
    pub(crate) fn refused(&mut self, command: &str, result: &str) -> &mut Self {
        self.call("Bash", json!({ "command": command }), result, true)
    }

    fn call(&mut self, name: &str, input: Value, output: &str, is_error: bool) -> &mut Self {
        let id = format!("call-{}", self.at);
        let result = json!({ "type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error });
        self.line(
            "assistant",
            json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]),
        )
        .line("user", json!([result]))
    }

    fn line(&mut self, role: &str, content: Value) -> &mut Self {
        self.at += SignedDuration::from_secs(10);
        let line = json!({
            "type": role,
            "uuid": format!("{}-{}", self.session, self.at),
            "timestamp": self.at,
            "sessionId": self.session,
            "cwd": self.cwd,
            "gitBranch": "main",
            "entrypoint": self.entrypoint,
            "message": { "role": role, "content": content },
        });
        let mut file = std::fs::File::options().append(true).open(&self.path).unwrap();
        file.write_all(format!("{line}\n").as_bytes()).unwrap();
        self
    }
}
