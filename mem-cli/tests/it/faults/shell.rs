//! Programs other than mem, and mem under a shell's limits.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Folder, run};

/// `command` with another program in place of its own, and `leading` before its arguments.
pub(super) fn replacing(command: &Command, program: &Path, leading: &[&str]) -> Command {
    let mut other = Command::new(program);
    other.args(leading).args(command.get_args()).current_dir(command.get_current_dir().unwrap());
    other.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    other
}

/// `command`, in the process of a shell that has run `setup`.
pub(super) fn after(setup: &str, command: &Command) -> Command {
    let script = format!("{setup}; exec \"$0\" \"$@\"");
    let program = command.get_program().to_str().unwrap();
    replacing(command, Path::new("/bin/sh"), &["-c", &script, program])
}

impl Folder<'_> {
    /// Runs a script that must succeed. `$MEM` is the program under test, and git has an author.
    #[track_caller]
    pub(super) fn sh(&self, script: &str) {
        let mut shell = replacing(&self.command(&[]), Path::new("/bin/sh"), &["-ec", script]);
        shell.env("MEM", crate::sandbox::MEM).env("GIT_CONFIG_NOSYSTEM", "1");
        shell.envs([("GIT_AUTHOR_NAME", "dev"), ("GIT_COMMITTER_NAME", "dev")]);
        shell.env("EMAIL", "dev@example.com");
        let output = run(shell, b"");
        assert_eq!(output.code, Some(0), "{script}: {output:?}");
    }
}
