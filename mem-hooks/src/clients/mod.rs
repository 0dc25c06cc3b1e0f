//! The programs that can use mem. Only a client's own module knows its formats, tools and files.
//!
//! To add one, write a module with a [`Descriptor`] named `CLIENT`, and list it in `registry!`.

mod claude_code;
mod claude_desktop;
mod codex;
mod cursor;
mod descriptor;
mod extras;
mod gemini;
mod hook_table;
mod opencode;
mod patch;
mod places;

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) use self::descriptor::{Descriptor, HookProtocol, HookSettings, TranscriptFormat};
pub(crate) use self::extras::{Commands, Plugin};
pub(crate) use self::places::Launch;
pub use self::places::Places;
use crate::event::Event;
use crate::transcript::{Position, TranscriptReader, TurnEntry};

macro_rules! registry {
    ($($(#[$doc:meta])+ $client:ident => $module:ident,)+) => {
        /// A program that can use mem.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Client {
            $($(#[$doc])+ $client,)+
        }

        impl Client {
            /// Every client, however many there come to be.
            #[doc(hidden)]
            pub const EVERY: &[Self] = &[$(Self::$client),+];

            pub(crate) fn descriptor(self) -> &'static Descriptor {
                match self {
                    $(Self::$client => &$module::CLIENT,)+
                }
            }
        }
    };
}

// A payload or a transcript is offered to the last client first, as others imitate the default's.
registry! {
    /// Claude Code, which gets hooks as well as the MCP server.
    ClaudeCode => claude_code,
    /// Claude Desktop.
    ClaudeDesktop => claude_desktop,
    /// Cursor.
    Cursor => cursor,
    /// OpenAI's Codex.
    Codex => codex,
    /// Gemini CLI.
    Gemini => gemini,
    /// OpenCode.
    OpenCode => opencode,
}

impl Client {
    /// The first five clients. Its length is part of its type, so later ones are not added to it.
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::ClaudeDesktop, Self::Cursor, Self::Codex, Self::Gemini];

    /// Its name as people write it.
    #[doc(hidden)]
    pub fn title(self) -> &'static str {
        self.descriptor().title
    }

    /// Whether mem has hooks for it, and not only the MCP server.
    #[doc(hidden)]
    pub fn has_hooks(self) -> bool {
        self.descriptor().hook_settings.is_some()
    }

    /// What the person must do in it before it runs mem's hooks.
    #[doc(hidden)]
    pub fn next_step(self) -> Option<&'static str> {
        self.descriptor().hook_settings?.next_step()
    }

    /// The one that is meant where none is named.
    #[doc(hidden)]
    pub const DEFAULT: Self = Self::ClaudeCode;

    /// The command that wires mem into it.
    #[doc(hidden)]
    pub fn install_command(self) -> String {
        match self {
            Self::DEFAULT => "mem install".into(),
            client => format!("mem install --client {client}"),
        }
    }

    /// The command that removes mem's plugin from it, if it takes that.
    #[doc(hidden)]
    pub fn plugin_removal(self) -> Option<&'static str> {
        Some(self.descriptor().plugin?.removal)
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.descriptor().name)
    }
}

pub(crate) fn descriptors() -> impl DoubleEndedIterator<Item = &'static Descriptor> {
    Client::EVERY.iter().map(|client| client.descriptor())
}

/// The event in a hook's `input`, as [`HookProtocol::parse`] gives it, and how to answer its client.
pub(crate) fn parse(input: &[u8]) -> Result<Option<(Event, &'static dyn HookProtocol)>, String> {
    let mut refusal = String::new();
    for protocol in descriptors().rev().filter_map(|client| client.protocol) {
        match protocol.parse(input) {
            Ok(event) => return Ok(event.map(|event| (event, protocol))),
            Err(cause) => refusal = cause,
        }
    }
    Err(refusal)
}

pub(crate) fn silence(input: &[u8]) -> Option<&'static str> {
    descriptors().find_map(|client| client.protocol?.silence(input))
}

/// What a hook must print if it has no answer, where the variables show a client that needs any.
pub fn hook_silence(variable: impl Fn(&str) -> Option<std::ffi::OsString>) -> Option<&'static str> {
    descriptors().find_map(|client| client.protocol?.silence_under(&variable))
}

/// Every client's transcripts on disk, without those of subagents.
pub(crate) fn transcripts(places: &Places) -> impl Iterator<Item = PathBuf> {
    descriptors().filter_map(|client| client.transcripts).flat_map(|format| format.find(places))
}

/// The client that wrote `transcript`.
pub(crate) fn owner_of(transcript: &Path) -> &'static Descriptor {
    let is_owner =
        |client: &&Descriptor| client.transcripts.is_some_and(|it| it.recognises(transcript));
    descriptors().rfind(is_owner).expect("the default client takes any")
}

pub(crate) fn format_of(transcript: &Path) -> &'static dyn TranscriptFormat {
    owner_of(transcript).transcripts.expect("an owner has a format")
}

/// Opens a transcript at `from`, or at its start if it no longer holds what was read before.
pub(crate) fn open(transcript: &Path, from: &Position) -> io::Result<Box<dyn TranscriptReader>> {
    format_of(transcript).open(transcript, from)
}

/// When `transcript` was last written, if it is there.
pub(crate) fn written_at(transcript: &Path) -> Option<jiff::Timestamp> {
    format_of(transcript).stamp(transcript)?.modified?.try_into().ok()
}

pub(crate) fn exists(transcript: &Path) -> bool {
    format_of(transcript).stamp(transcript).is_some()
}

pub(crate) fn first_entry(transcript: &Path) -> io::Result<Option<TurnEntry>> {
    open(transcript, &Position::default())?.next().transpose()
}

/// The folder in which the session with this transcript started, if the transcript can be read.
pub fn session_folder(transcript: &Path) -> Option<PathBuf> {
    Some(first_entry(transcript).ok()??.cwd)
}
