//! All that the person has said in a session, read fast enough for a hook.

use std::io;
use std::path::Path;

use memchr::memmem;

use super::calls::REFUSAL_WORDS;
use super::files;
use super::reader::EntryReader;
use crate::transcript::{Activity, Position, TurnEntry, UserMessages};

/// The client's note that a schedule has fired is among the last few lines.
const TAIL_BYTES: u64 = 16 << 10;

pub(super) fn read(transcript: &Path) -> io::Result<UserMessages> {
    let mut messages = UserMessages::default();
    let mut reader = match EntryReader::open(transcript, &Position::default()) {
        // A session has no transcript until its first prompt has been taken.
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(messages),
        opened => opened?,
    };
    reader.filter = may_matter;
    messages.is_schedule_firing = ends_in_firing(transcript)?;
    for entry in reader {
        let TurnEntry { turn, activity, .. } = entry?;
        let turn = turn.unwrap_or_default();
        match activity {
            Activity::Typed(words) => messages.said.push((turn, words)),
            Activity::Responded(responses) => {
                messages.said.extend(responses.into_iter().map(|response| (turn, response.words)));
            }
            Activity::Scheduled(prompt) => messages.scheduled.push(prompt),
            _ => {}
        }
    }
    Ok(messages)
}

/// The client notes that a schedule has fired before the hook runs, and records its prompt after.
fn ends_in_firing(transcript: &Path) -> io::Result<bool> {
    let tail = files::tail(transcript, TAIL_BYTES)?;
    Ok(memmem::rfind(&tail, br#""scheduled_task_fire""#) > memmem::rfind(&tail, br#""role""#))
}

/// Nearly all of a transcript's bytes are tool output and progress, which are passed over unparsed.
fn may_matter(line: &[u8]) -> bool {
    let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
    if has(r#""tool_use_id""#) {
        return has(REFUSAL_WORDS) || has(r#""answers""#);
    }
    !has(r#""assistant""#) || has(r#""tool_use""#)
}
