//! A home of its own in which mem runs at a time of the benchmark's choosing.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use mem_store::{Environment, Queue, QueueLock};
use serde_json::Value;

use crate::endpoint::Endpoint;

pub(crate) const PATH: &str = "/usr/bin:/bin";
/// The loader puts this system's folder of libraries in place of `$LIB`.
const FAKETIME: &str = "/usr/$LIB/faketime/libfaketimeMT.so.1";

pub(crate) struct Stage {
    /// The time at which each program starts.
    pub(crate) now: Timestamp,
    /// The folder in which it starts.
    pub(crate) folder: PathBuf,
    mem: PathBuf,
    root: PathBuf,
    cache: PathBuf,
    endpoint: Option<Endpoint>,
    /// While this is held no hook starts the worker, whose timing would make runs differ.
    lock: Option<QueueLock>,
}

impl Stage {
    pub(crate) fn new(mem: &Path, root: &Path, endpoint: Option<Endpoint>) -> Result<Self> {
        let own =
            Environment::from_variables(|name| std::env::var_os(name), jiff::tz::TimeZone::UTC)?;
        let mut settings = "[history]\nenabled = true\n".to_owned();
        if let Some(Endpoint { url, .. }) = &endpoint {
            settings += &format!(
                "[summary]\nprovider = 'endpoint'\nendpoint = '{url}'\ntool_output = true\ndaily_limit = 10000\ntimeout = 65535"
            );
        }
        fs::create_dir_all(root.join("home/.mem"))?;
        fs::write(root.join("home/.mem/config.toml"), settings)?;
        let (now, folder) = (Timestamp::UNIX_EPOCH, root.to_owned());
        let (mem, root) = (mem.to_owned(), root.to_owned());
        let stage = Self { now, folder, mem, root, cache: own.cache, endpoint, lock: None };
        let year = stage.command(Path::new("date")).arg("+%Y").output()?.stdout;
        ensure!(year == b"1970\n", "cannot set the clock: install libfaketime, as {FAKETIME}");
        Ok(stage)
    }

    /// Goes to the folder of `project`. The first call sets the home up, so set the time before.
    pub(crate) fn enter(&mut self, project: &str) -> Result<()> {
        self.folder = self.root.join("projects").join(project);
        fs::create_dir_all(&self.folder)?;
        fs::create_dir_all(self.transcripts())?;
        if self.lock.is_none() {
            self.run_unlocked(&["init"])?;
        }
        Ok(())
    }

    /// Where the client keeps the transcripts of the current project.
    pub(crate) fn transcripts(&self) -> PathBuf {
        self.root.join("home/.claude/projects").join(self.folder.file_name().unwrap_or_default())
    }

    /// Does the worker's work, and returns the tokens of each call to the model.
    pub(crate) fn scan(&mut self) -> Result<Vec<usize>> {
        let report = self.run_unlocked(&["scan", "--json"]);
        let calls = self.endpoint.iter().flat_map(|endpoint| endpoint.calls.try_iter());
        let calls = calls.collect::<Result<_>>()?;
        let failure = &serde_json::from_str::<Value>(&report?)?["unreviewed"];
        ensure!(failure.is_null(), "mem could not use an answer: {failure}");
        Ok(calls)
    }

    pub(crate) fn run(&self, arguments: &[&str], input: &str) -> Result<String> {
        let mut command = self.command(&self.mem);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        child.stdin.take().context("no input")?.write_all(input.as_bytes())?;
        let output = child.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "mem {arguments:?}: {complaint}");
        Ok(String::from_utf8(output.stdout)?)
    }

    fn run_unlocked(&mut self, arguments: &[&str]) -> Result<String> {
        self.lock = None;
        let output = self.run(arguments, "");
        self.lock = Some(Queue::new(&Environment::new(&self.root.join("home"))).lock()?);
        output
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear();
        command.envs([("HOME", &self.root.join("home")), ("MEM_CACHE", &self.cache)]);
        command.envs([("PATH", PATH), ("TZ", "UTC"), ("MEM_HOOK_DEADLINE_MS", "60000")]);
        command.env("FAKETIME", self.now.strftime("@%F %T").to_string());
        command.envs([
            ("LD_PRELOAD", FAKETIME),
            ("DONT_FAKE_MONOTONIC", "1"),
            ("NO_FAKE_STAT", "1"),
        ]);
        command
    }
}
