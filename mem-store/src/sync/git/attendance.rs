//! Whom git may ask for credentials, and for how long it is waited for.

use std::process::{Child, Command, ExitStatus};
use std::time::Instant;

use wait_timeout::ChildExt;

use super::Error;
use crate::platform;
use crate::sync::SyncOptions;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Attendance {
    /// A person at a terminal.
    Person,
    /// A script, which may have given git a program to ask.
    Script,
    /// Nobody, so a git that hangs must be ended.
    Nobody { deadline: Instant },
}

impl Attendance {
    pub(crate) fn of(options: &SyncOptions) -> Self {
        match options.unattended.and_then(|limit| Instant::now().checked_add(limit)) {
            Some(deadline) => Self::Nobody { deadline },
            None if options.git_may_prompt => Self::Person,
            None => Self::Script,
        }
    }

    pub(super) fn restrain(self, git: &mut Command) {
        if let Self::Script | Self::Nobody { .. } = self {
            git.env("GIT_TERMINAL_PROMPT", "0").env("GCM_INTERACTIVE", "never");
            // ssh opens the terminal by itself, unless it has a program to ask instead.
            git.env("SSH_ASKPASS_REQUIRE", "force").env("SSH_ASKPASS", "false");
        }
        if let Self::Nobody { .. } = self {
            // An editor's terminal sets this to its own dialog. Empty, it also overrides `core.askPass`.
            git.env("GIT_ASKPASS", "").args(["-c", "credential.interactive=false"]);
            platform::detach_from_terminal(git);
        }
    }

    pub(super) fn wait(self, git: &mut Child) -> Result<ExitStatus, Error> {
        let Self::Nobody { deadline } = self else { return Ok(git.wait()?) };
        git.wait_timeout(deadline.saturating_duration_since(Instant::now()))?.ok_or_else(|| {
            platform::kill_group(git);
            Error::TimedOut
        })
    }
}
