//! OpenCode's sessions, which are rows of one SQLite file.
//!
//! A session's transcript is named as if that file were a folder: `…/opencode.db/ses_…`.

mod commands;
mod database;
mod parts;
mod reader;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use self::database::SessionRows;
pub(super) use self::database::sessions;
use self::reader::EntryReader;
use super::{OpenCode, folders};
use crate::clients::{Places, TranscriptFormat};
use crate::transcript::{Position, Stamp, TranscriptReader, UserMessages};

impl TranscriptFormat for OpenCode {
    fn find(&self, places: &Places) -> Vec<PathBuf> {
        // `mem status` names a database that cannot be read.
        folders::databases(places).iter().flat_map(|it| sessions(it).unwrap_or_default()).collect()
    }

    fn recognises(&self, transcript: &Path) -> bool {
        self.session_id(transcript).is_some_and(|id| is_session_id(&id))
    }

    fn session_id(&self, transcript: &Path) -> Option<String> {
        Some(transcript.file_name()?.to_str()?.to_owned())
    }

    fn stamp(&self, transcript: &Path) -> Option<Stamp> {
        SessionRows::at(transcript).ok()?.stamp().ok()?
    }

    fn open(&self, transcript: &Path, from: &Position) -> io::Result<Box<dyn TranscriptReader>> {
        Ok(Box::new(EntryReader::open(SessionRows::at(transcript)?, from)?))
    }

    fn user_messages(&self, transcript: &Path) -> io::Result<UserMessages> {
        UserMessages::read(SessionRows::at(transcript).and_then(EntryReader::of_person))
    }

    fn subagents(&self, transcript: &Path) -> Vec<(String, PathBuf)> {
        let ids = SessionRows::at(transcript).and_then(|rows| rows.subagents()).unwrap_or_default();
        ids.into_iter().map(|id| (id.clone(), transcript.with_file_name(id))).collect()
    }

    fn created_at(&self, transcript: &Path) -> Option<Timestamp> {
        Some(SessionRows::at(transcript).ok()?.header().ok()?.created)
    }
}

pub(super) fn of_session(places: &Places, id: &str) -> Option<PathBuf> {
    let mut paths = Vec::from_iter(folders::databases(places).iter().map(|file| file.join(id)));
    // With the usual single database, a hook is spared opening it.
    if paths.len() > 1 {
        paths.retain(|path| OpenCode.stamp(path).is_some());
    }
    paths.pop().filter(|_| is_session_id(id))
}

fn is_session_id(name: &str) -> bool {
    name.strip_prefix("ses_").is_some_and(|rest| !rest.contains(['.', '/', '\\']))
}
