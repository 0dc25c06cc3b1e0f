//! Runs the real clients against a scripted model on loopback, with no account.

mod api;
pub(crate) mod claude;
pub(crate) mod codex;
mod cursor;
pub(crate) mod gemini;
pub(crate) mod opencode;
mod plugin;
mod together;

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use wait_timeout::ChildExt;

pub(crate) use self::api::{Api, Reply, Request};
use self::api::{Response, Script};

const TIMEOUT: Duration = Duration::from_secs(180);

/// How one client is run, and how its model answers.
pub(crate) struct Driver {
    /// As `mem install --client` takes it.
    pub(crate) name: &'static str,
    /// The variable that holds the path of its program.
    variable: &'static str,
    /// Answers the request for a path, if the API has that path.
    serve: fn(&str, Value, &mut Script) -> Option<Response>,
    /// Has the client in a home use the API, and run one turn on a prompt from standard input.
    prepare: fn(&mut Command, &Path, &Api),
    /// The model's call that runs a command line.
    pub(crate) shell: fn(&str) -> Reply,
    /// The arguments with which it runs commands without asking.
    pub(crate) unattended: &'static [&'static str],
}

/// A client in a home of its own, with nothing inherited.
#[derive(Clone)]
pub(crate) struct Agent {
    driver: &'static Driver,
    program: PathBuf,
    home: PathBuf,
    env: Vec<(OsString, OsString)>,
    args: Vec<OsString>,
}

/// What one run of a client did.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    /// The requests for a message, in order.
    pub(crate) requests: Vec<Request>,
}

impl Agent {
    pub(crate) fn new(driver: &'static Driver, home: &Path) -> Self {
        let program =
            std::env::var_os(driver.variable).and_then(|it| std::fs::canonicalize(it).ok());
        let program = program
            .unwrap_or_else(|| panic!("{} should be the path of {}", driver.variable, driver.name));
        Self { driver, program, home: home.into(), env: Vec::new(), args: Vec::new() }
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

    fn converse(
        &self,
        project: &Path,
        input: &str,
        replies: impl IntoIterator<Item = Reply>,
        requests: usize,
    ) -> Run {
        let api = Api::start(self.driver, replies);
        let scratch = self.home.join(".tmp");
        std::fs::create_dir_all(&scratch).unwrap();
        // Files rather than pipes, which a detached grandchild could hold open.
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let mut command = Command::new(&self.program);
        command
            .current_dir(project)
            .env_clear()
            .envs([("HOME", &self.home), ("TMPDIR", &scratch)])
            .envs([
                ("PATH", search_path()),
                ("SHELL", "/bin/bash".into()),
                ("LANG", "C.UTF-8".into()),
            ])
            .envs(Api::PROXY);
        (self.driver.prepare)(&mut command, &self.home, &api);
        let mut child = command
            .args(&self.args)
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

/// The system's folders, and that of Node.js, in which some clients are written.
fn search_path() -> OsString {
    let node = std::env::var_os("MEM_TEST_NODE").map(PathBuf::from);
    let folders = ["/usr/bin", "/bin"].map(Path::new).into_iter();
    std::env::join_paths(folders.chain(node.as_deref().and_then(Path::parent))).unwrap()
}
