//! Past sessions: what of them is kept, which one answers a question, and with which passages.

mod bearings;
mod cause;
mod cut;
mod erasures;
mod excerpt;
mod fix;
mod inquiry;
mod log;
mod query;
mod quote;
mod rank;
mod script;

use jiff::Timestamp;
use serde::{Serialize, Serializer};

pub use self::bearings::{BEARINGS, bearings, open_ends};
pub use self::cut::{command_line, embedded, error_lines, pieces};
pub use self::erasures::{Erasures, SessionErasures};
pub use self::excerpt::{Candidate, excerpts};
pub use self::fix::{Failure, Fix};
pub use self::inquiry::Inquiry;
pub use self::log::{SessionLog, Task, some_files};
pub use self::query::Question;
pub use self::quote::{Quotation, quoted};
pub use self::rank::{Matches, RankedSession, RankedTurn, Ranking, Segment, rank};
use crate::{Project, Scopes};

/// What a passage is. The numbers are stored, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PassageKind {
    /// The person's words: a message, or an answer to the model's question.
    Typed = 0,
    /// A plan that the person approved.
    Plan = 1,
    /// What the model said to the person.
    Reply = 2,
    /// What a subagent said to the model.
    Report = 3,
    /// A command line that the model ran.
    Command = 4,
    /// The telling lines of the output of the command before it, which failed.
    Error = 5,
    /// The path of a file that was changed, relative to the project.
    File = 6,
}

/// A piece of a session, of about a paragraph.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Passage {
    /// 1 from the person's first message on, and 0 before it.
    pub turn: u32,
    /// What it is.
    pub kind: PassageKind,
    /// Its words, free of secrets.
    pub text: String,
    /// When it was said.
    pub at: Timestamp,
    /// A command's exit status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<i32>,
}

/// A session that the history holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Session {
    /// The client's id for it.
    pub id: String,
    /// The client's name, such as `claude-code`.
    pub client: String,
    /// The project in which it started.
    pub project: Project,
    /// The git branch on which it last worked.
    pub branch: Option<String>,
    /// The folder in which it started, and from which it can be resumed.
    pub folder: String,
    /// The time of its first passage.
    pub started_at: Timestamp,
    /// That of its last.
    pub ended_at: Timestamp,
    /// The number of its last turn.
    pub turns: u32,
}

/// Which turns a search or a log covers.
#[derive(Debug, Clone, PartialEq)]
pub struct HistoryFilter {
    /// Their projects.
    pub scopes: Scopes,
    /// They went on until then at least.
    pub since: Option<Timestamp>,
    /// They began before then.
    pub until: Option<Timestamp>,
    /// They changed this file, or one in this folder.
    pub file: Option<String>,
    /// Their client.
    pub client: Option<String>,
    /// A session to leave out, such as the one that asks.
    pub except: Option<String>,
}

/// A session that may answer a question.
#[derive(Debug, Clone)]
pub struct HistoryHit {
    /// The session.
    pub session: Session,
    /// From 0 to 1, how likely it is to answer.
    pub score: f32,
    /// Its passages, the likeliest to hold the answer first.
    pub passages: Vec<Passage>,
    /// The files that were changed in their turns.
    pub files: Vec<String>,
}

impl PassageKind {
    const ALL: [Self; 7] = [
        Self::Typed,
        Self::Plan,
        Self::Reply,
        Self::Report,
        Self::Command,
        Self::Error,
        Self::File,
    ];

    /// The kind with this stored number. One from a later release reads as a reply.
    pub fn from_number(number: u8) -> Self {
        Self::ALL.get(usize::from(number)).copied().unwrap_or(Self::Reply)
    }

    /// Its name for a reader.
    pub fn as_str(self) -> &'static str {
        ["typed", "plan", "reply", "report", "command", "error", "file"][self as usize]
    }
}

impl Passage {
    /// Whether both are pieces of one message. Commands that were sent together are not.
    pub fn is_of_same_message(&self, other: &Self) -> bool {
        (self.turn, self.kind, self.at) == (other.turn, other.kind, other.at)
            && self.kind != PassageKind::Command
    }
}

/// In JSON, all that a model said is a reply.
impl Serialize for PassageKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = if matches!(self, Self::Plan | Self::Report) { Self::Reply } else { *self };
        serializer.serialize_str(kind.as_str())
    }
}

impl HistoryFilter {
    /// Every turn in `scopes`.
    pub fn new(scopes: Scopes) -> Self {
        Self { scopes, since: None, until: None, file: None, client: None, except: None }
    }
}

impl HistoryHit {
    /// Under this score, a session more often has no answer than one.
    pub const WEAK: f32 = 0.5;

    /// Whether it may only share a subject with the question.
    pub fn is_weak(&self) -> bool {
        self.score < Self::WEAK
    }
}
