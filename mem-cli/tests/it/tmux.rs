//! A real terminal.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::sandbox::{Folder, MEM, Sandbox, write};

const PATIENCE: Duration = Duration::from_secs(60);

/// A tmux server of this test's own, with one pane of 80×24.
pub(crate) struct Tmux<'a> {
    sandbox: &'a Sandbox,
    socket: PathBuf,
}

impl<'a> Tmux<'a> {
    /// Starts the shell script `script` in `folder`, with the program in `$MEM`.
    pub(crate) fn start(sandbox: &'a Sandbox, folder: &Folder, name: &str, script: &str) -> Self {
        write(&folder.path.join("script.sh"), script);
        let tmux = Self { sandbox, socket: sandbox.root.join(name) };
        let path = folder.path.to_str().unwrap();
        tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "-c", path, "sh", "script.sh"]);
        tmux
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        command.env_clear().envs(self.sandbox.env.iter().cloned());
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("MEM", MEM);
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(&self.socket);
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> String {
        let output = self.command().args(args).output().expect("tmux is installed");
        assert!(output.status.success(), "tmux {args:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn send(&self, keys: &[&str]) {
        self.run(&[&["send-keys"], keys].concat());
    }

    pub(crate) fn state(&self) -> String {
        self.run(&["display", "-p", "alternate #{alternate_on}, cursor #{cursor_flag}"])
            .trim()
            .into()
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, text: &str) -> String {
        let start = Instant::now();
        loop {
            let screen = self.run(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return screen;
            }
            assert!(start.elapsed() < PATIENCE, "{text:?} never came:\n{screen}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}
