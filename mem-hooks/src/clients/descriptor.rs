//! What mem needs to know of a client.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mem_store::config::Provider;
use serde_json::{Value, json};

use super::extras::{Commands, Plugin};
use super::hook_table;
use super::places::{Launch, Places, Variables};
use crate::answer::Answer;
use crate::chat::ChatBackend;
use crate::event::Event;
use crate::settings::{Diagnosis, Error, Layers, Scope, Server, SettingsFile, Syntax, server};
use crate::transcript::{Position, Stamp, TranscriptReader, UserMessages};

pub(crate) struct Descriptor {
    /// As `mem install --client` takes it.
    pub(crate) name: &'static str,
    /// As people write it.
    pub(crate) title: &'static str,
    pub(crate) read_variables: fn(&Variables<'_>, &mut Launch),
    /// The files of a project that it gives the model by itself.
    pub(crate) instruction_files: &'static [&'static str],

    /// The file that lists the user's MCP servers.
    pub(crate) user_file: fn(&Places) -> PathBuf,
    /// The one that a project commits. It can override the user's, so mem reads it, but never writes it.
    pub(crate) shared_file: Option<&'static str>,
    pub(crate) syntax: Syntax,
    pub(crate) servers_key: &'static str,
    /// Where the user's file has the settings of the project with a given root, if it has any.
    pub(crate) project_keys: fn(&Path) -> Option<Vec<String>>,
    /// The entry that starts a program as mem's server. An entry that is there gets what it lacks of this.
    pub(crate) server_entry: fn(&str) -> Value,
    /// Reports the lists in one of its files that keep mem's server from running.
    pub(crate) check_server_lists: fn(&SettingsFile, &Server, &mut Diagnosis<'_>),

    pub(crate) protocol: Option<&'static dyn HookProtocol>,
    pub(crate) hook_settings: Option<&'static dyn HookSettings>,
    pub(crate) plugin: Option<&'static Plugin>,
    pub(crate) commands: Option<&'static Commands>,
    pub(crate) transcripts: Option<&'static dyn TranscriptFormat>,
    /// The command that takes a session up again, in its folder and before its id.
    pub(crate) resume: Option<&'static str>,
    /// The `summary.provider` under which it reviews sessions, and how it is asked.
    pub(crate) reviewer: Option<(Provider, ChatBackend)>,
}

/// The input and the output of a client's hooks.
pub(crate) trait HookProtocol {
    /// `None` for an event that mem does not handle. The error says why `input` is not this
    /// client's, and never quotes it, as it may hold a prompt.
    fn parse(&self, input: &[u8]) -> Result<Option<Event>, String>;

    /// The transcript of a session whose events name none.
    fn find_transcript(&self, _: &Places, _session_id: &str) -> Option<PathBuf> {
        None
    }

    /// What the hook prints, if anything.
    fn render(&self, event: &Event, answer: &Answer) -> Option<String>;

    /// What it prints for want of an answer, if `input` looks like this client's and printing
    /// nothing could block a call there.
    fn silence(&self, _input: &[u8]) -> Option<&'static str> {
        None
    }

    /// The same if only the variables say that this client runs the hook.
    fn silence_under(&self, _: &Variables<'_>) -> Option<&'static str> {
        None
    }

    /// The files that the client gives the model by itself in the project at `root`, and in which
    /// a rule that was imported from `source` may stand.
    fn loaded_files(&self, places: &Places, root: &Path, source: &str) -> Vec<PathBuf>;

    /// Whether the client measures a text in bytes, so that those are an event's units.
    fn counts_bytes(&self) -> bool {
        false
    }

    /// The part of a prompt in which the person may have typed one of mem's commands.
    fn command_text<'a>(&self, _sent: &'a str, typed: Option<&'a str>) -> Option<&'a str> {
        typed
    }
}

/// mem's hooks, and the permission to call its tools, in a client's settings. By default they are
/// found and removed in the form of [`hook_table`].
pub(crate) trait HookSettings {
    /// The file that mem writes for `scope`.
    fn file(&self, places: &Places, scope: &Scope) -> PathBuf;

    fn syntax(&self) -> Syntax {
        Syntax::Json
    }

    /// All that the client reads in the project at `root`.
    fn layers(&self, places: &Places, root: &Path) -> Layers<PathBuf>;

    /// The programs that its hooks run.
    fn programs(&self, file: &SettingsFile) -> Vec<PathBuf> {
        hook_table::programs(file)
    }

    /// Whether any of its hooks is not in the form that [`add`](Self::add) gives it.
    fn is_outdated(&self, file: &SettingsFile) -> bool;

    /// Makes `file` run `program` for each event, and allow its tools.
    fn add(&self, file: &mut SettingsFile, program: &str) -> Result<(), Error>;

    fn remove_hooks(&self, file: &mut SettingsFile) -> Result<(), Error> {
        hook_table::remove_all(file)
    }

    fn remove_permission(&self, _: &mut SettingsFile) -> Result<(), Error> {
        Ok(())
    }

    /// Reports whatever keeps a hook from running, or a tool from being called.
    fn check(&self, places: &Places, diagnosis: &mut Diagnosis<'_>);

    /// What the person must do in the client before it runs the hooks. mem never does that for them.
    fn next_step(&self) -> Option<&'static str> {
        None
    }
}

/// Where a client keeps its transcripts, and how they are read. A transcript's path need not be a file's.
pub(crate) trait TranscriptFormat {
    /// The transcripts of its sessions, in order of path.
    fn find(&self, places: &Places) -> Vec<PathBuf>;

    fn recognises(&self, transcript: &Path) -> bool;

    /// Where a transcript that is gone is now, if the client moves them.
    fn moved_to(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn session_id(&self, transcript: &Path) -> Option<String>;

    /// `None` if the transcript is not there. A scan asks this of every session.
    fn stamp(&self, transcript: &Path) -> Option<Stamp> {
        let file = transcript.metadata().ok()?;
        Some(Stamp { bytes: file.len(), modified: file.modified().ok() })
    }

    fn open(&self, transcript: &Path, from: &Position) -> io::Result<Box<dyn TranscriptReader>>;

    /// Reads only the person's part, fast enough for a hook. A missing transcript has none.
    fn user_messages(&self, transcript: &Path) -> io::Result<UserMessages>;

    /// The transcripts of the session's subagents, each after a name that no other has.
    fn subagents(&self, transcript: &Path) -> Vec<(String, PathBuf)>;

    /// When the session was made, if the client records that, so that all earlier entries are a
    /// fork's copies. Otherwise those are found by comparing files, through the next three.
    fn created_at(&self, _: &Path) -> Option<Timestamp> {
        None
    }

    /// The sessions' transcripts in `folder`, whose history a fork there may have copied.
    fn sessions_in(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The first time in the file. In a fork, that may be later than the history below it.
    fn opened_at(&self, _: &Path) -> Option<Timestamp> {
        None
    }

    /// The latest time at its end. Unlike the file's own time, it survives a copy.
    fn written_until(&self, _: &Path) -> Option<Timestamp> {
        None
    }
}

impl Descriptor {
    /// A client that gets only the MCP server, under `mcpServers` in a JSON file.
    pub(super) const fn new(
        name: &'static str,
        title: &'static str,
        user_file: fn(&Places) -> PathBuf,
    ) -> Self {
        Self {
            name,
            title,
            read_variables: |_, _| {},
            instruction_files: &[],
            user_file,
            shared_file: None,
            syntax: Syntax::Json,
            servers_key: "mcpServers",
            project_keys: |_| None,
            server_entry: |program| json!({"command": program, "args": ["mcp"]}),
            check_server_lists: |_, _, _| {},
            protocol: None,
            hook_settings: None,
            plugin: None,
            commands: None,
            transcripts: None,
            resume: None,
            reviewer: None,
        }
    }

    /// Where the entry of mem's server is for `scope`, if the client has that scope.
    pub(crate) fn server_keys(&self, scope: &Scope) -> Option<Vec<String>> {
        let mut keys = match scope {
            Scope::User => Vec::new(),
            Scope::Project(root) => (self.project_keys)(root)?,
        };
        keys.extend([self.servers_key.into(), server::NAME.into()]);
        Some(keys)
    }
}
