//! A turn, and the entries that make it up.

use std::path::PathBuf;

use jiff::Timestamp;

/// One message of the person's, and what followed it.
#[derive(Debug, Default)]
pub(crate) struct Turn {
    /// 0 for work that came before any message, as from an approved plan.
    pub(crate) number: u32,
    pub(crate) began: Timestamp,
    pub(crate) ended: Timestamp,
    pub(crate) branch: Option<String>,
    pub(crate) typed: String,
    pub(crate) responses: Vec<UserResponse>,
    pub(crate) commands: Vec<ShellCommand>,
    pub(crate) changed_files: Vec<PathBuf>,
    /// The closing reply.
    pub(crate) reply: String,
}

/// One thing that happened in a turn. A reader can stop, and later resume, after any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TurnEntry {
    /// A forked session repeats the ids of the history that it copies.
    pub(crate) id: String,
    /// A subagent's entries carry their parent's.
    pub(crate) session_id: String,
    /// How many messages the person has typed, this one included.
    pub(crate) turn: Option<u32>,
    pub(crate) at: Timestamp,
    /// The client's working folder, which follows the model's `cd`.
    pub(crate) cwd: PathBuf,
    /// The git branch, if one was checked out.
    pub(crate) branch: Option<String>,
    /// Whether a script drove the client.
    pub(crate) headless: bool,
    pub(crate) activity: Activity,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// What the person typed, exactly as the prompt's event gave it.
    Typed(String),
    /// What the model said to the person.
    Reply(String),
    /// A plan that the person approved.
    Planned(String),
    /// What a subagent said to the model.
    Reported(String),
    /// A file that the model or a subagent edited or wrote.
    FileChanged(PathBuf),
    /// The unfinished items of the model's todo list, after each change to it.
    Todos(Vec<String>),
    Responded(Vec<UserResponse>),
    Ran(ShellCommand),
    /// A prompt that the model has arranged to be sent later.
    Scheduled(String),
}

/// What the person told the client within a turn: to its question, or on refusing a tool call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UserResponse {
    /// `None` if they refused a call.
    pub(crate) question: Option<String>,
    pub(crate) words: String,
}

/// A command line that the model ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ShellCommand {
    pub(crate) line: String,
    /// The client's working folder when it had run.
    pub(crate) folder: PathBuf,
    pub(crate) exit: i32,
    /// Its output, if it failed.
    pub(crate) failure: Option<String>,
}

impl Turn {
    /// The turn of `entry`: the last of `turns` or a new one, made to last until then.
    pub(crate) fn of<'a>(entry: &TurnEntry, turns: &'a mut Vec<Self>) -> &'a mut Self {
        let number = entry.turn.unwrap_or_default();
        if turns.last().is_none_or(|last| last.number != number) {
            let (at, branch) = (entry.at, entry.branch.clone());
            turns.push(Self { number, began: at, ended: at, branch, ..Self::default() });
        }
        let turn = turns.last_mut().expect("there is one by now");
        turn.ended = turn.ended.max(entry.at);
        turn
    }

    pub(crate) fn add(&mut self, activity: Activity) {
        match activity {
            Activity::Typed(typed) => self.typed = typed,
            Activity::Reply(reply) => self.reply = reply,
            Activity::FileChanged(path) => self.changed_files.push(path),
            Activity::Responded(responses) => self.responses.extend(responses),
            Activity::Ran(command) => self.commands.push(command),
            Activity::Planned(_)
            | Activity::Reported(_)
            | Activity::Todos(_)
            | Activity::Scheduled(_) => {}
        }
    }

    /// The person's own words in it, each with its number.
    pub(crate) fn said(&self) -> impl Iterator<Item = (u32, String)> {
        let responses = self.responses.iter().map(|response| &response.words);
        std::iter::once(&self.typed).chain(responses).map(|words| (self.number, words.clone()))
    }
}
