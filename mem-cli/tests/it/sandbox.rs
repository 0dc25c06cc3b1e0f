//! A temporary home in which the real binary runs with a cleared environment.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mem_store::platform::{HOME_VARIABLE, real_path};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const MEM: &str = env!("CARGO_BIN_EXE_mem");

pub(crate) struct Sandbox {
    _folder: TempDir,
    pub(crate) root: PathBuf,
    /// The user's home; mem's is `.mem` inside it.
    pub(crate) home: PathBuf,
    pub(crate) env: Vec<(&'static str, OsString)>,
}

/// A folder in the sandbox from which commands and hooks are run.
pub(crate) struct Folder<'a> {
    sandbox: &'a Sandbox,
    pub(crate) path: PathBuf,
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    /// With no model, and a hub that cannot be reached.
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = real_path(folder.path());
        let home = root.join("home");
        std::fs::create_dir(&home).unwrap();
        let mut env = vec![
            (HOME_VARIABLE, home.clone().into()),
            ("TZ", "UTC".into()),
            // Tests share their cores, and must not fail for being slow.
            ("MEM_HOOK_DEADLINE_MS", "60000".into()),
            ("HF_ENDPOINT", "http://127.0.0.1:1".into()),
        ];
        env.extend(system_variables());
        Self { _folder: folder, root, home, env }
    }

    /// With the prepared model in the folder that `MEM_CACHE` names.
    pub(crate) fn with_model() -> Self {
        let mut sandbox = Self::new();
        sandbox.env.push((
            "MEM_CACHE",
            std::env::var_os("MEM_CACHE").expect("MEM_CACHE names the prepared model"),
        ));
        sandbox
    }

    /// A plain folder, which is a project of its own.
    pub(crate) fn project(&self, name: &str) -> Folder<'_> {
        let path = self.root.join("work").join(name);
        std::fs::create_dir_all(&path).unwrap();
        Folder { sandbox: self, path }
    }

    /// A repository with another in its folder `inner`.
    pub(crate) fn repository_around(&self, inner: &str) -> Folder<'_> {
        let outer = self.project("shop");
        for root in [&outer.path, &outer.path.join(inner)] {
            write(&root.join(".git/HEAD"), "ref: refs/heads/main\n");
        }
        outer
    }

    /// A path in mem's home.
    pub(crate) fn data(&self, name: &str) -> PathBuf {
        self.home.join(".mem").join(name)
    }

    pub(crate) fn configure(&self, toml: &str) {
        write(&self.data("config.toml"), toml);
    }

    /// Whether any file in mem's home holds `text`.
    pub(crate) fn holds(&self, text: &str) -> bool {
        fn holds(path: &Path, text: &[u8]) -> bool {
            match path.read_dir() {
                Ok(entries) => entries.flatten().any(|entry| holds(&entry.path(), text)),
                Err(_) => std::fs::read(path)
                    .is_ok_and(|bytes| bytes.windows(text.len()).any(|window| window == text)),
            }
        }
        holds(&self.data(""), text.as_bytes())
    }
}

impl Folder<'_> {
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(MEM);
        command
            .args(args)
            .current_dir(&self.path)
            .env_clear()
            .envs(self.sandbox.env.iter().cloned());
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Output {
        run(self.command(args), b"")
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub(crate) fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, Some(0), "mem {args:?}: {output:?}");
        output.stdout
    }

    /// What a command that must fail says.
    #[track_caller]
    pub(crate) fn fails(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, Some(1), "mem {args:?}: {output:?}");
        output.stderr
    }

    #[track_caller]
    pub(crate) fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&args[..1], &["--json"], &args[1..]].concat())).unwrap()
    }

    /// The texts of the memories that a command lists.
    #[track_caller]
    pub(crate) fn texts(&self, args: &[&str]) -> Vec<String> {
        self.json(args)
            .as_array()
            .unwrap()
            .iter()
            .map(|memory| memory["text"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Runs `mem add` and returns the id.
    #[track_caller]
    pub(crate) fn add(&self, args: &[&str]) -> String {
        self.json(&[&["add"], args].concat())["id"].as_str().unwrap().to_owned()
    }

    /// An event as Claude Code sends it from this folder, with `fields` added.
    pub(crate) fn event(&self, name: &str, session: &str, fields: Value) -> Value {
        let transcript =
            self.sandbox.home.join(".claude/projects/-work").join(format!("{session}.jsonl"));
        let mut event = json!({ "hook_event_name": name, "session_id": session, "cwd": self.path, "transcript_path": transcript });
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        event
    }

    /// What the hook answers, or null. It must exit 0 and say nothing on standard error.
    #[track_caller]
    pub(crate) fn hook(&self, name: &str, session: &str, fields: Value) -> Value {
        let output =
            run(self.command(&["hook"]), self.event(name, session, fields).to_string().as_bytes());
        assert_eq!((output.code, &*output.stderr), (Some(0), ""));
        if output.stdout.is_empty() {
            Value::Null
        } else {
            serde_json::from_str(&output.stdout).unwrap()
        }
    }

    /// What a new session is told.
    #[track_caller]
    pub(crate) fn briefing(&self, session: &str) -> String {
        context(&self.hook("SessionStart", session, json!({ "source": "startup" })))
    }

    /// Whether the guard stops `command`.
    #[track_caller]
    pub(crate) fn pauses(&self, session: &str, command: &str) -> bool {
        let call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
        self.hook("PreToolUse", session, call)["hookSpecificOutput"]["permissionDecision"] == "deny"
    }

    /// What a prompt brings to the model.
    #[track_caller]
    pub(crate) fn prompt(&self, session: &str, prompt: &str) -> String {
        context(&self.hook("UserPromptSubmit", session, json!({ "prompt": prompt })))
    }
}

/// What git and the system's own libraries need in a cleared environment.
pub(crate) fn system_variables() -> Vec<(&'static str, OsString)> {
    if !cfg!(windows) {
        return vec![("PATH", "/usr/bin:/bin".into())];
    }
    // git has no fixed place there, and without `SYSTEMROOT` no socket opens.
    let names = ["PATH", "SYSTEMROOT", "TEMP"].into_iter();
    names.filter_map(|name| Some((name, std::env::var_os(name)?))).collect()
}

/// The text for the model in a hook's answer.
pub(crate) fn context(answer: &Value) -> String {
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

pub(crate) fn run(mut command: Command, stdin: &[u8]) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The program may rightly stop reading early.
    let _ = child.stdin.take().unwrap().write_all(stdin);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Writes a file, and the folders around it.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}
