//! Which entries of a session may be kept or sent: those of the person's own work in its project.

use std::io;
use std::path::{Path, PathBuf};

use mem_store::{Home, Place};

use super::Error;
use crate::clients;
use crate::transcript::{Activity, Privacy, TurnEntry};

/// Takes the entries of one session, in order.
pub(super) struct Screen<'a> {
    place: &'a Place,
    start: &'a Path,
    pub(super) privacy: Privacy,
    /// The turn whose message was not passed. The reply to a message can give it away.
    pub(super) withheld: Option<u32>,
    folder: PathBuf,
    is_here: bool,
}

impl<'a> Screen<'a> {
    /// For a session that began in the folder `start`, which is at `place`.
    pub(super) fn new(place: &'a Place, start: &'a Path, privacy: Privacy) -> Self {
        Self { place, start, privacy, withheld: None, folder: start.to_owned(), is_here: true }
    }

    /// `entry` without private words, unless it was made elsewhere or by a script, or `is_copied`
    /// from the session that this one forked.
    pub(super) fn pass(
        &mut self,
        home: &mut Home,
        entry: TurnEntry,
        is_copied: bool,
    ) -> Result<Option<TurnEntry>, Error> {
        let Some(entry) = self.privacy.screen(entry) else { return Ok(None) };
        if entry.cwd != self.folder {
            let there = home.locate_session(&entry.cwd, self.start)?;
            self.is_here = !there.ignored && there.project == self.place.project;
            self.folder.clone_from(&entry.cwd);
        }
        let is_scripted = entry.headless && !home.config.capture.headless;
        if !self.is_here || is_scripted || is_copied {
            let is_message = matches!(entry.activity, Activity::Typed(_));
            self.withheld = entry.turn.filter(|_| is_message).or(self.withheld);
            return Ok(None);
        }
        Ok(Some(entry).filter(|entry| self.withheld != Some(entry.turn.unwrap_or_default())))
    }
}

/// Private words are kept nowhere, so those up to a `turn` are read from the transcript again.
pub(super) fn privacy_until(transcript: &Path, turn: Option<u32>) -> io::Result<Privacy> {
    let mut said = clients::format_of(transcript).user_messages(transcript)?.said;
    said.retain(|(own, _)| turn.is_none_or(|last| *own <= last));
    Ok(Privacy::after(said.iter().map(|(_, words)| words.as_str())))
}

/// Whether a `command` that ran in `folder` names a file that `capture.ignore` covers.
pub(super) fn names_ignored_file(home: &Home, folder: &Path, command: &str) -> bool {
    let is_separator = |c: char| c.is_whitespace() || "\"'<>=;|&()".contains(c);
    !home.config.capture.ignore.is_empty()
        && command.split(is_separator).any(|word| home.ignores(&folder.join(word)))
}
