//! What a client tells a hook, in mem's terms.

use std::path::PathBuf;

use jiff::Timestamp;

/// One thing that has happened in a session, or is about to.
#[derive(Debug)]
pub(crate) struct Event {
    pub(crate) kind: EventKind,
    /// The client's name, as `mem install --client` takes it.
    pub(crate) client: &'static str,
    /// The client's name for it, which goes in the log.
    pub(crate) name: String,
    pub(crate) session_id: String,
    /// The subagent in whose context it happens.
    pub(crate) subagent: Option<String>,
    pub(crate) cwd: PathBuf,
    /// The folder in which the session started, where `cwd` may be another and no variable names it.
    pub(crate) start: Option<PathBuf>,
    pub(crate) transcript: Option<PathBuf>,
    /// Whether the client says here, and not in the environment, that a script drives the session.
    pub(crate) headless: bool,
    /// The most UTF-16 units that the client takes in one text of the answer.
    pub(crate) max_units: usize,
    pub(crate) delivery: Delivery,
}

/// What becomes of the answer to an event. The default is a client that does all that it is told.
#[derive(Debug, Default)]
pub(crate) struct Delivery {
    pub(crate) context: Reach,
    /// Whether nobody would be asked about a call, which is then refused instead.
    pub(crate) cannot_ask: bool,
    /// Whether lines for the person would be shown to nobody.
    pub(crate) cannot_tell: bool,
    /// What tells this event from the session's others, if the client may give it to two of mem's hooks.
    pub(crate) occurrence: Option<String>,
}

/// Whether an answer's context reaches the model.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    #[default]
    Direct,
    /// It does not, so it is left to a later answer. The reason for a pause still does.
    Dropped,
    /// It does, and makes up for one that was dropped: a prompt's with the briefing, and that after
    /// a call with the notes on it.
    CatchingUp {
        /// When the model last lost part of the conversation, of which no event has told.
        cut_at: Option<Timestamp>,
    },
}

#[derive(Debug)]
pub(crate) enum EventKind {
    SessionStart(StartReason),
    SubagentStart,
    /// A prompt as it is sent, and the part that the person typed, if any.
    Prompt {
        sent: String,
        typed: Option<String>,
    },
    BeforeTool(ToolUse),
    AfterTool {
        tool: ToolUse,
        output: String,
    },
    /// A command that ran to its end and failed, with what it printed.
    CommandFailed {
        command: String,
        output: String,
    },
    /// Of the session or of a subagent.
    TurnEnd,
    BeforeCompaction,
    SessionEnd,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum StartReason {
    New,
    Resumed,
    Cleared,
    Compacted,
}

impl StartReason {
    /// From the `source` that Claude Code and Codex give.
    pub(crate) fn named(source: Option<&str>) -> Self {
        match source {
            Some("resume") => Self::Resumed,
            Some("clear") => Self::Cleared,
            Some("compact") => Self::Compacted,
            _ => Self::New,
        }
    }
}

/// What the model asks of a tool. A path may be relative to the event's folder.
/// `ChangeMemory` is mem's own `remember` or `forget`, with the person's words as the model gives them.
#[derive(Debug)]
pub(crate) enum ToolUse {
    Run {
        command: String,
    },
    RunPowerShell {
        command: String,
    },
    Read {
        path: String,
    },
    Edit {
        path: String,
        before: String,
        after: String,
    },
    Write {
        path: String,
        content: String,
    },
    /// Changes to several files in one call.
    Patch(Vec<FileEdit>),
    ChangeMemory {
        quote: Option<String>,
    },
    Other,
}

impl ToolUse {
    /// A command for a client that runs PowerShell on Windows, and a POSIX shell elsewhere.
    pub(crate) fn in_system_shell(command: String) -> Self {
        if cfg!(windows) { Self::RunPowerShell { command } } else { Self::Run { command } }
    }
}

/// The lines that a patch takes out of one file, and those that it puts in.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct FileEdit {
    pub(crate) path: String,
    pub(crate) before: String,
    pub(crate) after: String,
}
