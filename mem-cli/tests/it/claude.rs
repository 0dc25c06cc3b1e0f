//! Runs the real Claude Code client against a scripted Messages API on loopback, with no account.

mod api;

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;
use wait_timeout::ChildExt;

pub(crate) use self::api::{Api, Reply, Request};

const TIMEOUT: Duration = Duration::from_secs(120);

/// The client that `MEM_TEST_CLAUDE` names, in a home of its own and with nothing inherited.
#[derive(Clone)]
pub(crate) struct Claude {
    program: PathBuf,
    home: PathBuf,
    env: Vec<(OsString, OsString)>,
    args: Vec<OsString>,
}

/// What one `claude -p` did.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    /// The requests for a message, in order.
    pub(crate) requests: Vec<Request>,
}

impl Claude {
    pub(crate) fn new(home: &Path) -> Self {
        let program = std::env::var_os("MEM_TEST_CLAUDE")
            .expect("MEM_TEST_CLAUDE should be the path of the client");
        let program = std::fs::canonicalize(program).expect("MEM_TEST_CLAUDE should name a file");
        Self { program, home: home.into(), env: Vec::new(), args: Vec::new() }
    }

    /// Sets a variable for the client, and so for its hooks and servers.
    pub(crate) fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub(crate) fn args(mut self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Runs one session in `project`, in which the model answers with `replies`.
    pub(crate) fn run(
        &self,
        project: &Path,
        prompt: &str,
        replies: impl IntoIterator<Item = Reply>,
    ) -> Run {
        self.converse(project, prompt, replies, 0)
    }

    /// The same, but the session stays open until it has made this many `requests`.
    pub(crate) fn run_until(
        &self,
        project: &Path,
        prompt: &str,
        replies: impl IntoIterator<Item = Reply>,
        requests: usize,
    ) -> Run {
        let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
        let streaming =
            ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
        self.clone().args(streaming).converse(project, &format!("{message}\n"), replies, requests)
    }

    fn converse(
        &self,
        project: &Path,
        input: &str,
        replies: impl IntoIterator<Item = Reply>,
        requests: usize,
    ) -> Run {
        let api = Api::start(replies);
        let scratch = self.home.join(".tmp");
        std::fs::create_dir_all(&scratch).unwrap();
        // Files rather than pipes, which a detached grandchild could hold open.
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let mut child = Command::new(&self.program)
            .arg("-p")
            .args(&self.args)
            .current_dir(project)
            .env_clear()
            .envs([("HOME", &self.home), ("TMPDIR", &scratch), ("CLAUDE_CODE_TMPDIR", &scratch)])
            .envs([("PATH", "/usr/bin:/bin"), ("SHELL", "/bin/bash"), ("LANG", "C.UTF-8")])
            .envs(api.env())
            .envs(self.env.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(stdout.try_clone().unwrap())
            .stderr(stderr.try_clone().unwrap())
            .spawn()
            .expect("the client should start");
        let (mut stdin, started) = (child.stdin.take().unwrap(), Instant::now());
        stdin.write_all(input.as_bytes()).unwrap();
        while api.requests().len() < requests && started.elapsed() < TIMEOUT {
            std::thread::sleep(Duration::from_millis(100));
        }
        drop(stdin);
        let status = child.wait_timeout(TIMEOUT).unwrap();
        if status.is_none() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
        let [stdout, stderr] = [stdout, stderr].map(|mut file| {
            let mut text = String::new();
            file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
            text
        });
        let status = status.unwrap_or_else(|| {
            panic!("the client was still running after {TIMEOUT:?}:\n{stdout}{stderr}")
        });
        Run { status, stdout, stderr, requests: api.requests() }
    }
}

#[test]
#[ignore = "needs the Claude Code client in MEM_TEST_CLAUDE"]
fn the_client_follows_the_script() {
    let home = tempfile::tempdir().unwrap();
    let project = home.path().join("我的 项目");
    std::fs::create_dir(&project).unwrap();
    let claude = Claude::new(home.path()).env("GREETING", "你好").args(["--allowedTools", "Bash"]);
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
